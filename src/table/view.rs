//! The fight as a screen or a script sees it.

use super::Table;
use crate::engine::{Driver, Id, Machine, NOBODY, Place, Stop, Wait};
use crate::ir::{EMPTY, FRACTION, Kind, Stat, Type};
use crate::wording::Asked;
use serde::Serialize;
use serde_json::{Map, Value};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct View {
    pub round: i64,
    pub count: Option<i64>,
    pub acting: Option<String>,
    /// This round's sequence as far as it is known, a name for each slot.
    pub order: Vec<String>,
    pub combatants: Vec<Combatant>,
    pub counters: Map<String, Value>,
    pub question: Option<Asked>,
    /// More about each slot, with those that come up only later.
    pub slots: Vec<SlotView>,
    /// The index in `combatants` of whoever is acting.
    pub actor: Option<usize>,
    pub started: bool,
    pub over: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SlotView {
    pub name: String,
    /// An index in `combatants`, unless a side or nobody holds the slot.
    pub combatant: Option<usize>,
    pub count: Option<i64>,
    /// The card that gave the count.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub card: Option<String>,
    pub together: Option<u32>,
    /// `done`, `now`, `waiting`, or `later` for one that this phase of the round passes over.
    pub state: &'static str,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Combatant {
    pub name: String,
    pub side: String,
    pub party: bool,
    pub out: bool,
    pub stats: Map<String, Value>,
    pub budgets: Map<String, Value>,
    pub effects: Vec<EffectView>,
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub notes: Map<String, Value>,
    /// The budgets worth showing.
    #[serde(skip)]
    pub left: Vec<BudgetView>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct BudgetView {
    pub name: String,
    pub left: i64,
    pub spent: i64,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct EffectView {
    pub name: String,
    /// The name with its values.
    pub text: String,
    pub ends: Option<String>,
    /// What `clear` and `do` call it.
    pub handle: String,
}

/// A stat that has a `max_` stat beside it. A `temp_` stat adds to it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Gauge {
    pub name: String,
    pub now: i64,
    pub most: i64,
    pub extra: i64,
}

impl Combatant {
    pub fn gauges(&self) -> Vec<Gauge> {
        let number = |name: &str| self.stats.get(name)?.as_i64();
        let gauge = |name: &String| {
            let (now, most) = (number(name)?, number(&format!("max_{name}"))?);
            Some(Gauge {
                name: name.clone(),
                now,
                most,
                extra: number(&format!("temp_{name}")).unwrap_or(0),
            })
        };
        self.stats.keys().filter_map(gauge).collect()
    }
}

/// Looks at a fight without playing it. No value that it reads can throw dice.
struct Onlooker;

impl Driver for Onlooker {
    const EVENTS: bool = false;

    fn pick(&mut self, _size: usize) -> Result<usize, Stop> {
        Ok(0)
    }
}

impl Table {
    fn look<T>(&mut self, read: impl FnOnce(&mut Machine<Onlooker>) -> T) -> T {
        read(&mut Machine::new(&self.rules, &self.lexicon, &mut self.now.state, &mut Onlooker))
    }

    pub fn places(&mut self) -> Vec<Place> {
        self.look(|machine| machine.places())
    }

    pub fn counters(&mut self) -> Map<String, Value> {
        self.stats(NOBODY)
    }

    pub fn may_take(&mut self, who: Id, action: usize) -> bool {
        self.look(|machine| machine.may_take(who, action))
    }

    /// The budgets that the acting creature has left and that nothing stops it from spending.
    pub fn spendable(&mut self) -> Vec<BudgetView> {
        let who = self.now.state.acting();
        let mut left = if who == NOBODY { Vec::new() } else { self.combatant(who).left };
        let rules = self.rules.clone();
        let index = |name: &str| rules.budgets.iter().position(|budget| budget.name == name);
        left.retain(|it| {
            index(&it.name)
                .is_some_and(|budget| self.look(|machine| machine.is_usable(who, budget)))
        });
        left
    }

    /// Takes `&mut self` only because the rules work some values out. The fight does not change.
    pub fn view(&mut self) -> View {
        let creatures: Vec<Id> = self.now.state.creatures().collect();
        let combatants = creatures.iter().map(|who| self.combatant(*who)).collect();
        let (places, counters) = (self.places(), self.counters());
        let (words, state) = (self.words(), &self.now.state);
        let slots: Vec<SlotView> = places
            .iter()
            .map(|place| SlotView {
                name: words.slot_name(place.who, Some(place.rule)),
                combatant: creatures.binary_search(&place.who).ok(),
                count: place.count,
                card: words.card_name(place).map(str::to_owned),
                together: place.together,
                state: place.standing.word(),
            })
            .collect();
        View {
            round: state.round,
            count: state.chance().and_then(|chance| chance.count),
            acting: state.chance().map(|chance| words.slot_name(chance.who, chance.slot)),
            order: slots
                .iter()
                .filter(|slot| slot.state != "later")
                .map(|slot| slot.name.clone())
                .collect(),
            combatants,
            counters,
            question: self.question(),
            slots,
            actor: creatures.binary_search(&state.acting()).ok(),
            started: state.wait != Wait::Start || self.pending.is_some(),
            over: state.wait == Wait::Over,
        }
    }

    pub fn combatant(&mut self, who: Id) -> Combatant {
        let stats = self.stats(who);
        let (words, state) = (self.words(), &self.now.state);
        let entity = &state.entities[who];
        let budgets = self.rules.budgets.iter().map(|budget| BudgetView {
            name: budget.name.clone(),
            left: state.cell(who, budget.cell),
            spent: state.cell(who, budget.cell + crate::ir::Budget::SPENT),
        });
        let shown = budgets
            .clone()
            .zip(&self.rules.actions)
            .filter(|(it, rule)| !rule.quiet && it.left + it.spent.min(1) > 0);
        let effects =
            state.effects_on(who).filter(|effect| !words.is_quiet(effect)).map(|effect| {
                EffectView {
                    name: words.effect_name(effect).to_owned(),
                    text: words.effect_title(effect),
                    handle: words.handle(effect),
                    ends: words.ends(state.with_riders(effect)),
                }
            });
        let notes = self
            .now
            .notes
            .binary_search_by_key(&who, |(id, _)| *id)
            .map(|at| &self.now.notes[at].1[..]);
        Combatant {
            name: words.name(who).to_owned(),
            side: words.name(entity.side).to_owned(),
            party: entity.party,
            out: entity.out,
            stats,
            budgets: budgets.map(|budget| (budget.name, budget.left.into())).collect(),
            effects: effects.collect(),
            notes: notes
                .unwrap_or_default()
                .iter()
                .map(|(name, text)| (name.clone(), text.as_str().into()))
                .collect(),
            left: shown.map(|(budget, _)| budget).collect(),
        }
    }

    /// A creature's stats, or for nobody the counters. One that is empty is left out.
    fn stats(&mut self, who: Id) -> Map<String, Value> {
        let rules = self.rules.clone();
        let is_shown = |stat: &Stat| {
            (stat.kind == Kind::Counter) == (who == NOBODY)
                && (stat.kind == Kind::Stat || !stat.quiet)
        };
        let shown = || rules.stats.iter().enumerate().filter(|(_, stat)| is_shown(stat));
        let values: Vec<i64> =
            self.look(|machine| shown().map(|(index, _)| machine.stat(who, index)).collect());
        let pairs = shown().zip(values).filter_map(|((_, stat), value)| {
            let value =
                if value == EMPTY && (stat.kind == Kind::Counter || stat.value_type.is_yes_no()) {
                    0
                } else {
                    value
                };
            Some((
                stat.name.clone(),
                match stat.value_type {
                    _ if value == EMPTY => return None,
                    Type::Number | Type::Score => value.into(),
                    Type::Fraction if value % FRACTION == 0 => (value / FRACTION).into(),
                    Type::YesNo | Type::Flag => (value != 0).into(),
                    Type::Words { .. } => rules.write_value(stat.value_type, value).into(),
                    value_type => self.words().value(value_type, value).into(),
                },
            ))
        });
        pairs.collect()
    }
}
