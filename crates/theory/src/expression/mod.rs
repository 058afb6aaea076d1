//! Arithmetic and conditions over named quantities, evaluated on intervals.
//!
//! ```
//! use theory::expression::{Expression, Truth};
//! use theory::{Bounded, Cell};
//!
//! let x = |_: &str| Cell::from(Bounded::within(1e-20, 1e-22));
//! assert_eq!(Expression::parse("x <= 1e-26")?.evaluate(&x).truth, Truth::False);
//! assert_eq!(Expression::parse("x < 1.001e-20")?.evaluate(&x).truth, Truth::Unknown);
//! # Ok::<(), String>(())
//! ```

mod arithmetic;
mod evaluate;
mod parse;
mod reduce;
mod resolve;
mod syntax;
#[cfg(test)]
mod tests;
mod value;

pub use reduce::Source;
pub use resolve::{Meaning, Resolved};
pub use syntax::{Expression, RESERVED, Shape};
pub use value::{Sides, Truth, Value};
