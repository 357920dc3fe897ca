//! Reads the text of a ruleset into a syntax tree with spans.

mod brackets;
mod clause;
mod document;
mod expression;
mod layout;
mod node;
mod occasion;
mod phrase;
mod step;
pub mod tree;

pub use document::parse;
pub use phrase::keywords;
