//! Why a creature stands where it does in the order.

use super::{Words, quote};
use crate::engine::{Event, Id, Place, Rolled, Standing};
use crate::ir::Kind;
use crate::source::spoken;

/// `events` runs from the latest back to the earliest.
pub fn why<'a>(
    words: &Words,
    who: Id,
    places: &[Place],
    events: impl Iterator<Item = &'a Event>,
) -> Vec<String> {
    let name = words.name(who);
    let own = || (1..).zip(places).filter(|(_, place)| place.who == who);
    let mut lines: Vec<String> = own()
        .map(|(number, place): (usize, &Place)| {
            let count = place.count.map(|count| format!(", at {count}")).unwrap_or_default();
            format!(
                "{} is number {number} in the order{count}.",
                words.slot_name(who, Some(place.rule))
            )
        })
        .collect();
    if lines.is_empty() {
        lines.push(format!("{name} has no known place in this round's order."));
    }
    let revealed = own().any(|(_, place)| matches!(place.standing, Standing::Now | Standing::Done));
    let (rolls, later) = history(words, who, events);
    for rolled in rolls.iter().rev() {
        lines.push(match rolled.secret && !revealed {
            true => format!(
                "  Its {} is secret until it acts.",
                spoken(&words.rules.rolls[rolled.roll].name)
            ),
            false => format!("  {}", words.rolled(rolled)),
        });
    }
    let plain =
        matches!(&rolls[..], [only] if own().all(|(_, place)| place.count == Some(only.total)));
    if !plain || !words.rules.order.ranks.is_empty() {
        lines.extend(
            count_rules(words, own().map(|(_, place)| place.rule))
                .map(|rule| format!("  The rule: {rule}")),
        );
    }
    if revealed || rolls.iter().all(|rolled| !rolled.secret) {
        lines.extend(later.into_iter().rev().map(|line| format!("  {line}")));
    }
    lines
}

/// The creature's latest result of each roll behind the order, and the ties and moves since.
fn history<'a>(
    words: &Words,
    who: Id,
    events: impl Iterator<Item = &'a Event>,
) -> (Vec<Rolled>, Vec<String>) {
    let entity = &words.state.entities[who];
    let is_own = |other: Id| [who, entity.group, entity.side].contains(&other);
    let wanted = words.rules.rolls.iter().filter(|roll| roll.makes_order).count();
    let (mut rolls, mut later): (Vec<Rolled>, Vec<String>) = (Vec::new(), Vec::new());
    let lacks_dice = |it: &Rolled| it.shares;
    for event in events {
        match event {
            Event::Rolled(rolled) if rolled.kept && words.rules.rolls[rolled.roll].makes_order => {
                match rolls.iter_mut().find(|known| known.roll == rolled.roll) {
                    // Another member threw the dice that they share.
                    Some(known) if lacks_dice(known) && known.roller == rolled.roller => {
                        (known.faces, known.cards, known.called) =
                            (rolled.faces.clone(), rolled.cards.clone(), rolled.called);
                        known.shares = rolled.shares;
                    }
                    None if rolled.who == who => rolls.push((**rolled).clone()),
                    _ => {}
                }
                if rolls.len() == wanted && !rolls.iter().any(lacks_dice) {
                    break;
                }
            }
            _ if !rolls.is_empty() || later.len() >= 12 => {}
            Event::Tie { link, count, results }
                if results.iter().any(|(other, _)| is_own(*other)) =>
            {
                later.push(words.tie(*link, *count, results));
            }
            Event::Moved { who: mover, to, added } if *mover == who => {
                later.push(words.moved(who, *to, *added))
            }
            Event::Swapped(first, second) if [*first, *second].contains(&who) => {
                later.push(format!(
                    "{} and {} swapped places",
                    words.name(*first),
                    words.name(*second)
                ));
            }
            _ => {}
        }
    }
    (rolls, later)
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
