//! Why a creature stands where it does in the order.

use super::{Words, quote};
use crate::engine::{Event, Id, Place, Rolled, Standing};
use crate::ir::Kind;
use crate::source::{Span, spoken};
use serde::{Deserialize, Serialize};
use std::collections::HashMap;

const MOST_MOVES: usize = 12;

/// A roll, a tie or a move that bore on the order, worded when it happened.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Reason {
    who: Vec<Id>,
    text: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    roll: Option<Outcome>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Outcome {
    name: String,
    total: i64,
    secret: bool,
}

impl Words<'_> {
    pub fn reasons(&self, events: &[(Event, Span)]) -> Vec<Reason> {
        let mut thrown: HashMap<(Id, usize), &Rolled> = HashMap::new();
        let mut reasons = Vec::new();
        for (event, _) in events {
            let (who, text, roll) = match event {
                Event::Rolled(rolled)
                    if rolled.kept && self.rules.rolls[rolled.roll].makes_order =>
                {
                    if !rolled.shares {
                        thrown.insert((rolled.roller, rolled.roll), rolled);
                    }
                    // Another member may have thrown the dice that they share.
                    let Rolled { faces, cards, called, shares, .. } = thrown
                        .get(&(rolled.roller, rolled.roll))
                        .copied()
                        .unwrap_or(rolled)
                        .clone();
                    let text =
                        self.rolled(&Rolled { faces, cards, called, shares, ..(**rolled).clone() });
                    let name = self.rules.rolls[rolled.roll].name.clone();
                    (
                        vec![rolled.who],
                        text,
                        Some(Outcome { name, total: rolled.total, secret: rolled.secret }),
                    )
                }
                Event::Tie { link, count, results } => (
                    results.iter().map(|(who, _)| *who).collect(),
                    self.tie(*link, *count, results),
                    None,
                ),
                Event::Moved { who, to, added } => {
                    (vec![*who], self.moved(*who, *to, *added), None)
                }
                Event::Swapped(first, second) => {
                    let text =
                        format!("{} and {} swapped places", self.name(*first), self.name(*second));
                    (vec![*first, *second], text, None)
                }
                _ => continue,
            };
            reasons.push(Reason { who, text, roll });
        }
        reasons
    }

    /// `reasons` runs from the latest back to the earliest.
    pub fn why<'a>(
        &self,
        who: Id,
        places: &[Place],
        reasons: impl Iterator<Item = &'a Reason>,
    ) -> Vec<String> {
        let own = || (1..).zip(places).filter(|(_, place)| place.who == who);
        let placed = own().map(|(number, place): (usize, &Place)| {
            let count = place.count.map(|count| format!(", at {count}")).unwrap_or_default();
            format!(
                "{} is number {number} in the order{count}.",
                self.slot_name(who, Some(place.rule))
            )
        });
        let mut lines: Vec<String> = placed.collect();
        if lines.is_empty() {
            lines.push(format!("{} has no known place in this round's order.", self.name(who)));
        }
        let revealed =
            own().any(|(_, place)| matches!(place.standing, Standing::Now | Standing::Done));
        let (rolls, moves) = self.latest(who, reasons);
        lines.extend(rolls.iter().rev().map(|(roll, text)| match roll.secret && !revealed {
            true => format!("  Its {} is secret until it acts.", spoken(&roll.name)),
            false => format!("  {text}"),
        }));
        let plain = matches!(&rolls[..], [(only, _)] if own().all(|(_, place)| place.count == Some(only.total)));
        if !plain || !self.rules.order.ranks.is_empty() {
            let rules = count_rules(self, own().map(|(_, place)| place.rule));
            lines.extend(rules.map(|rule| format!("  The rule: {rule}")));
        }
        if revealed || rolls.iter().all(|(roll, _)| !roll.secret) {
            lines.extend(moves.into_iter().rev().map(|line| format!("  {line}")));
        }
        lines
    }

    /// The creature's latest result of each roll behind the order, and the ties and moves since.
    fn latest<'a>(
        &self,
        who: Id,
        reasons: impl Iterator<Item = &'a Reason>,
    ) -> (Vec<(&'a Outcome, &'a str)>, Vec<&'a str>) {
        let entity = &self.state.entities[who];
        let is_own = |reason: &&Reason| {
            [who, entity.group, entity.side].iter().any(|it| reason.who.contains(it))
        };
        let wanted = self.rules.rolls.iter().filter(|roll| roll.makes_order).count();
        let (mut rolls, mut moves): (Vec<(&Outcome, &str)>, _) = (Vec::new(), Vec::new());
        for reason in reasons.filter(is_own) {
            match &reason.roll {
                Some(roll)
                    if reason.who == [who]
                        && rolls.iter().all(|(known, _)| known.name != roll.name) =>
                {
                    rolls.push((roll, &reason.text));
                    if rolls.len() == wanted {
                        break;
                    }
                }
                None if rolls.is_empty() && moves.len() < MOST_MOVES => {
                    moves.push(reason.text.as_str())
                }
                _ => {}
            }
        }
        (rolls, moves)
    }
}

/// The clauses that turn a roll into a place.
fn count_rules(words: &Words, slots: impl Iterator<Item = usize>) -> impl Iterator<Item = String> {
    let names: Vec<&str> = slots.map(|slot| words.rules.slots[slot].name.as_str()).collect();
    let items = words.rules.outline.iter().filter(move |it| {
        it.kind == Kind::Order || it.kind == Kind::Slot && names.contains(&it.name.as_str())
    });
    let clauses = items.flat_map(|item| &item.clauses).map(|span| quote(words.sources, *span));
    clauses.filter(|clause| ["by ", "count ", "rank "].iter().any(|word| clause.starts_with(word)))
}
