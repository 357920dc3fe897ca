//! Combatants, from the files that people keep them in.

mod cell;
mod column;
mod delimited;
mod grid;
mod roster;

pub use cell::{effect_values, stat_value};
pub use column::is_party;
pub use roster::{Enlisted, Muster};

use crate::source::{Code, Diagnostic, key};
use serde::{Deserialize, Serialize};

/// One creature or group as it was written, whatever the rules.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Row {
    /// Where it came from, such as `ambush.csv, row 3`.
    pub place: String,
    /// Each column's heading and text. No text is empty.
    pub cells: Vec<(String, String)>,
}

impl Row {
    pub fn get(&self, heading: &str) -> Option<&str> {
        self.cells.iter().find(|(known, _)| key(known) == heading).map(|(_, text)| text.as_str())
    }
}

/// Reads an encounter file. `name` is what errors call it.
pub fn read(name: &str, bytes: &[u8]) -> Result<Vec<Row>, Diagnostic> {
    delimited::read(name, bytes)
}

fn wrong(place: &str, cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(Code::Encounter, format!("{place}: {cause}"))
}
