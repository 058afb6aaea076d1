//! Tables declared in TOML: means by method or parameter with paired tests, for LaTeX and Markdown.

mod estimates;
mod layout;
mod spec;
mod writing;

pub use layout::Typeset;
pub use spec::TableSpec;
