//! What the pages show, as JSON. Nothing here touches a file, the clock or the network.

mod controls;
mod dm;
mod lobby;
mod players;
mod veil;
mod workshop;

pub use dm::dm_view;
pub use lobby::{Choice, describe};
pub use players::players_view;
pub use workshop::Workshop;

use crate::ir::Rules;
use crate::source::{Diagnostic, Sources};
use serde_json::Value;

/// The column that keeps a creature off the players' screen.
const HIDDEN: &str = "hidden";
/// The option that gives each turn a countdown.
const SECONDS: &str = "seconds_to_act";

fn seconds(rules: &Rules) -> Option<i64> {
    let option = rules.options.iter().find(|it| it.name == SECONDS && it.value_type.is_number());
    option.map(|option| option.value).filter(|seconds| *seconds > 0)
}

/// Whether someone with no known place may yet go before those who have one.
fn has_secret_places(rules: &Rules) -> bool {
    rules.slots.iter().filter_map(|slot| slot.roll).any(|roll| !rules.rolls[roll].secret.is_never())
}

fn title(rules: &Rules) -> String {
    rules.layers.iter().map(|layer| layer.title.as_str()).collect::<Vec<_>>().join(" + ")
}

pub fn diagnostics(found: &[Diagnostic], sources: &Sources) -> Value {
    found.iter().take(50).map(|it| it.to_json(sources)).collect()
}
