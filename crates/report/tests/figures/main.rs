//! Figures and tables from synthetic results. With `FIGURE_GALLERY=DIR` the tests leave their
//! figures in that folder.

mod drawing;
mod numbers;
mod specs;
mod styles;
mod support;
mod tables;
