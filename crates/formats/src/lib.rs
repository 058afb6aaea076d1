//! Reading and writing graphs, partitions and points. `docs/input-files.md` has the rules.

mod cells;
mod columns;
mod declared;
mod edge_list;
mod error;
mod format;
mod gml;
mod graph_file;
mod graphml;
mod matrix_market;
mod metis;
mod names;
mod numbering;
mod options;
mod partition_file;
mod point_file;
mod rows;
mod source;
mod spreadsheet;
mod table;
mod write;

pub use error::ReadError;
pub use format::Format;
pub use graph_file::{GraphFile, parse_graph, read_graph};
pub use names::Names;
pub use options::{OPTIONS, OptionSpec, ReadOptions, TruthFormat};
pub use partition_file::{parse_partition, read_partition};
pub use point_file::{PointFile, parse_points, read_points};
pub use spreadsheet::{spreadsheet_plain, spreadsheet_safe};
pub use write::{write_edges, write_labels, write_partition};

/// The most vertices in a file.
pub const MAX_VERTICES: usize = graph::Graph::MAX_VERTICES;
/// The most edge records in a file.
pub const MAX_EDGES: u64 = 4_000_000_000;
/// The most vertices that a header may declare beyond those that its edges can touch.
pub const MAX_UNLISTED_VERTICES: u64 = 10_000_000;
/// The most columns in a row of delimited text.
pub const MAX_COLUMNS: usize = 1_000_000;
/// The deepest nesting of GML lists and GraphML elements.
pub const MAX_NESTING: usize = 100;
/// The most bytes in a file, after decompression.
pub const MAX_BYTES: u64 = 64 << 30;
/// The most that gzip may expand a file of more than 64 MiB of text. Real data stays below 50.
pub const MAX_EXPANSION: u64 = 200;
