//! Reading and writing graphs, partitions and points. `docs/input-files.md` has the rules.

mod adjacency;
mod arff;
mod cells;
mod classes;
mod columns;
mod declared;
mod dense;
mod edge_list;
mod error;
mod first_row;
mod foreign;
mod format;
mod gml;
mod graph_file;
mod graphml;
mod headings;
mod layout;
mod limits;
mod listing;
mod matrix;
mod matrix_market;
mod metis;
mod name_checks;
mod names;
mod numbering;
mod numpy;
mod options;
mod pajek;
mod partition_file;
mod partition_rows;
mod point_file;
mod point_roles;
mod preamble;
mod records;
mod rows;
mod sample;
mod source;
mod spreadsheet;
mod table;
mod weight_column;
mod write;

pub use error::ReadError;
pub use format::Format;
pub use graph_file::{graph_from_entries, parse_graph, read_graph};
pub use limits::{
    MAX_BYTES, MAX_COLUMNS, MAX_EDGES, MAX_EXPANSION, MAX_NESTING, MAX_UNLISTED_VERTICES,
    MAX_VERTICES,
};
pub use listing::GraphFile;
pub use names::Names;
pub use options::{OPTIONS, OptionSpec, ReadOptions, TruthFormat};
pub use partition_file::{parse_partition, read_partition};
pub use point_file::{PointFile, parse_points, read_points};
pub use records::read_records;
pub use spreadsheet::{spreadsheet_plain, spreadsheet_safe};
pub use write::{write_edges, write_labels, write_partition};
