//! Tests that reach inside the crate. `src/lib.rs` brings them in, so that nothing is made public for them.

mod authors;
mod chaos;
mod errors;
mod files;
mod gauntlet;
mod odds;
mod properties;
mod rulesets;
mod saves;
mod sim;
mod support;
mod table;
