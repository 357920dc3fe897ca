//! Runs the turn order of a tabletop fight from a rules file.

pub mod compile;
pub mod dice;
pub mod engine;
pub mod ir;
pub mod library;
pub mod limits;
pub mod source;
pub mod syntax;
