//! The quantities, bounds and verdicts of Mizutani's theorems.
