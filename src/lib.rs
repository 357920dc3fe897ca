//! Runs the turn order of a tabletop fight from a rules file.

#[cfg(feature = "cli")]
pub mod cli;
pub mod compile;
pub mod dice;
pub mod encounter;
pub mod engine;
pub mod ir;
pub mod library;
pub mod limits;
pub mod odds;
#[cfg(feature = "web")]
mod page;
pub mod report;
pub mod scenario;
pub mod source;
#[cfg(feature = "store")]
pub mod store;
pub mod syntax;
pub mod table;
#[cfg(feature = "web")]
mod web;
