//! Labels, from markup to placed glyphs and to captions.

pub mod font;
pub mod label;
pub mod markup;
pub mod math;
pub mod run;
pub mod spelling;
pub mod symbols;
