//! The fight as the players may see it. It is built up from what is known to be public, so that
//! whatever is added to a fight later stays secret until it is added here.

use super::veil::Veil;
use crate::engine::{Effect, Id, Place, Standing, Wait};
use crate::ir::{self, Type};
use crate::source::spoken;
use crate::table::{Gauge, Table};
use serde_json::{Value, json};

pub fn players_view(table: &mut Table) -> Value {
    let veil = Veil::new(&table.words());
    let ids: Vec<Id> = table.state().creatures().filter(|who| !veil.hides(*who)).collect();
    let combatants: Vec<Value> = ids.iter().map(|who| combatant(table, *who, &veil)).collect();
    let (places, counters) = (table.places(), table.counters());
    let (words, rules) = (table.words(), table.rules());
    let is_seen = |place: &Place| !veil.hides(place.who) && !veil.hides(place.maker);
    // Where the next is named, nobody was acting while the DM chose.
    let is_unseen_turn = places.iter().any(|it| it.standing == Standing::Now && !is_seen(it))
        && !matches!(rules.order.next, ir::Next::Named { .. });
    let mut places: Vec<Place> = places.into_iter().filter(is_seen).collect();
    // While a hidden creature acts, the screen stays as it was.
    if let Some(last) =
        places.iter_mut().rfind(|it| is_unseen_turn && it.standing == Standing::Done)
    {
        last.standing = Standing::Now;
    }
    let slots = places.iter().enumerate().map(|(at, place)| {
        let roll = rules.slots[place.rule].roll.map(|roll| &rules.rolls[roll]);
        let is_open = roll.is_none_or(|roll| roll.secret.is_never());
        let before = at.checked_sub(1).map(|at| places[at].together);
        json!({
            "name": words.slot_name(place.who, Some(place.rule)),
            "combatant": ids.binary_search(&place.who).ok(),
            "count": place.count.filter(|_| is_open),
            "card": words.card_name(place).filter(|_| is_open),
            "together": place.together.is_some() && before == Some(place.together),
            "state": place.standing.word(),
        })
    });
    let clock = places.iter().find(|it| it.standing == Standing::Now && !rules.has_rounds);
    let clock = clock
        .filter(|it| rules.slots[it.rule].roll.is_none_or(|at| rules.rolls[at].secret.is_never()));
    let counters = counters.into_iter().filter(|(_, it)| veil.pass(it.to_string()).is_some());
    json!({
        "title": super::title(rules),
        "seconds": super::seconds(rules),
        "has_secret_places": super::has_secret_places(rules),
        "round": rules.has_rounds.then_some(words.state.round),
        "count": clock.and_then(|place| place.count),
        "over": words.state.wait == Wait::Over,
        "counters": counters.collect::<serde_json::Map<String, Value>>(),
        "slots": slots.collect::<Vec<Value>>(),
        "combatants": combatants,
    })
}

fn combatant(table: &mut Table, who: Id, veil: &Veil) -> Value {
    let whole = table.combatant(who);
    let (words, gauges) = (table.words(), whole.gauges());
    let effects = words.state.effects_on(who).filter(|effect| !words.is_quiet(effect));
    let effects = effects.filter_map(|effect| {
        // A count could be a hidden creature's, or a secret card.
        let mut parts: Vec<Effect> = words.state.with_riders(effect).cloned().collect();
        parts.iter_mut().flat_map(|it| &mut it.timer).for_each(|timer| timer.count = ir::EMPTY);
        let ends = words.ends(&parts);
        let text = match whole.party {
            _ if is_private(table, effect, whole.party, ends.is_some()) => return None,
            true => words.effect_title(effect),
            false => spoken(words.effect_name(effect)),
        };
        Some(json!({"text": veil.pass(text)?, "ends": ends.and_then(|ends| veil.pass(ends))}))
    });
    json!({
        "name": whole.name,
        "party": whole.party,
        "out": whole.out,
        "suspended": words.state.is_suspended(who),
        "health": gauges.first().filter(|_| !whole.party).map(health),
        "gauges": if whole.party { &gauges[..] } else { &[] },
        "tokens": if whole.party { &whole.left[..] } else { &[] },
        "effects": effects.collect::<Vec<Value>>(),
    })
}

/// A label that came with a creature may be a note. A monster's powers and plans are the DM's.
fn is_private(table: &Table, effect: &Effect, party: bool, ends: bool) -> bool {
    let rule = &table.rules().effects[effect.kind];
    let holds_text = rule.parameters.iter().any(|it| it.value_type == Type::Text);
    let is_own = effect.source == effect.bearer;
    let is_trait = is_own && !ends;
    match effect.kind {
        ir::Effect::LABEL => is_trait,
        _ => {
            !party
                && (holds_text && is_own || is_trait && rule.bounds.forbids.is_empty() && !rule.out)
        }
    }
}

fn health(gauge: &Gauge) -> &'static str {
    match gauge.now.saturating_mul(4) {
        ..=0 => "Down",
        _ if gauge.now >= gauge.most => "Unhurt",
        quarters if quarters > gauge.most.saturating_mul(2) => "Hurt",
        quarters if quarters > gauge.most => "Badly hurt",
        _ => "Barely standing",
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rulesets::{Shipped, catalog};
    use crate::table::{Manner, Setup};

    const SHEET: &str = "name,side,count,hp,hidden,lair,tags,notes\n\
        Ann,party,,20,,,cursed ring,owes the guild\n\
        Imp,foes,,137,,,in disguise,wears a wig\n\
        Imp Zyzzyx,lurkers,2,61,yes,yes,,\n";

    #[test]
    fn no_ruleset_shows_what_is_secret() {
        for listed in catalog(&Shipped) {
            let compiled = crate::compile::compile(&listed.id, &[], &Shipped);
            let rows = crate::encounter::read("sheet.csv", SHEET.as_bytes()).unwrap();
            let (setup, manner) = (
                Setup { rows, ..Setup::default() },
                Manner { defaults: true, ..Manner::default() },
            );
            let (rules, sources) = (compiled.rules.unwrap().into(), compiled.sources.into());
            let mut table = Table::open(rules, sources, setup, manner).unwrap();
            for line in [
                "effect Ann \"held by imp-zyzzyx\" for 9 rounds",
                "effect Ann \"stung by the Imp\" until end of fight",
                "effect Ann \"bitten by Zyzzyx\" for 9 rounds",
                "effect Ann \"the zyzzyxs mark\" for 9 rounds",
                "effect Imp marked until end of Imp Zyzzyx 2",
                "note Imp a turncoat",
            ] {
                table.command(line).unwrap();
            }
            for turn in 0..25 {
                let shown = players_view(&mut table).to_string().to_lowercase();
                let secrets =
                    ["zyzzyx", "lurkers", "guild", "wig", "137", "cursed", "disguise", "turncoat"];
                assert_eq!(secrets.iter().find(|it| shown.contains(**it)), None, "{}", listed.id);
                assert!(shown.contains("stung by the imp") && shown.contains("unhurt"));
                table.command(if turn == 12 { "remove Imp Zyzzyx 2" } else { "next" }).unwrap();
            }
            table.command("set Imp Zyzzyx 1 hidden=no").unwrap();
            assert!(players_view(&mut table).to_string().contains("Imp Zyzzyx 1"));
        }
    }
}
