//! What the DM's screen and the players' show of a fight.

pub mod controls;
mod dm;
mod held;
mod places;
mod players;
mod veil;

pub use dm::{Desk, desk};
pub use held::{board, is_public};
pub use players::Board;

use crate::engine::Standing;
use crate::ir::Rules;
use serde::Serialize;

/// The time that a turn is allowed.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Countdown {
    seconds: i64,
    /// By the app's own clock, in milliseconds.
    began: u64,
}

fn countdown(rules: &Rules, began: u64) -> Option<Countdown> {
    rules.roles.countdown.map(|seconds| Countdown { seconds, began })
}

/// The slot that goes next. There is none while someone's secret place could come first.
fn next_slot(
    rules: &Rules,
    mut slots: impl Iterator<Item = Standing>,
    is_anyone_unplaced: bool,
) -> Option<usize> {
    let mut rolls = rules.slots.iter().filter_map(|slot| slot.roll);
    let is_unsure = is_anyone_unplaced && rolls.any(|roll| !rules.rolls[roll].secret.is_never());
    slots.position(|standing| standing == Standing::Waiting).filter(|_| !is_unsure)
}
