mod common;
mod drawing;
mod layout;
mod pdf;
mod text;
