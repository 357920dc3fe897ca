//! Tests that reach inside the crate. `src/lib.rs` brings them in, so that nothing is made public for them.

mod authors;
mod errors;
mod files;
mod gauntlet;
mod odds;
mod rulesets;
mod saves;
mod sim;
mod support;
mod table;
