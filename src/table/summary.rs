//! A fight in words alone, which any release can take up without replaying it.

use super::Table;
use super::run::{Done, Run};
use crate::encounter::{Row, stat_value};
use crate::engine::{
    Arguments, Effect, Given, Id, Input, NO_ARGUMENTS, NOBODY, Standing, Term, Wait,
};
use crate::ir::{self, EMPTY, Type, moment};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, HashMap};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub round: i64,
    pub over: bool,
    /// Each slot's owner, its count, and whether it has been taken.
    pub order: Vec<(String, Option<i64>, bool)>,
    pub counters: BTreeMap<String, String>,
    pub combatants: Vec<Creature>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Creature {
    pub name: String,
    pub side: String,
    pub stats: BTreeMap<String, String>,
    pub budgets: BTreeMap<String, i64>,
    pub effects: Vec<Borne>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Borne {
    pub name: String,
    pub source: String,
    pub values: Vec<String>,
    pub terms: Vec<Lasts>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Lasts {
    Until { moment: String, anchor: String, next: bool, times: i64 },
    Count(i64),
    Duration(String, Vec<String>),
}

impl Summary {
    pub fn rows(&self) -> Vec<Row> {
        let cells = |it: &Creature| {
            vec![("name".to_owned(), it.name.clone()), ("side".to_owned(), it.side.clone())]
        };
        self.combatants.iter().map(|it| Row { place: it.name.clone(), cells: cells(it) }).collect()
    }
}

impl Table {
    /// None in the middle of a command.
    pub fn summary(&mut self) -> Option<Summary> {
        let places = self.places();
        let (words, state) = (self.words(), &self.now.state);
        let creatures = state.creatures().map(|who| Creature {
            name: words.name(who).to_owned(),
            side: words.name(state.entities[who].side).to_owned(),
            stats: self.cells(who),
            budgets: self
                .rules
                .budgets
                .iter()
                .map(|it| (it.name.clone(), state.cell(who, it.cell)))
                .collect(),
            effects: state
                .effects_on(who)
                .filter(|it| !words.is_quiet(it))
                .map(|it| self.borne_summary(it))
                .collect(),
        });
        self.pending.is_none().then(|| Summary {
            round: state.round,
            over: state.wait == Wait::Over,
            order: places
                .iter()
                .map(|it| (words.name(it.who).to_owned(), it.count, it.standing == Standing::Done))
                .collect(),
            counters: self.cells(NOBODY),
            combatants: creatures.collect(),
        })
    }

    /// The cells that are not as a new row's would be.
    pub(super) fn cells(&self, who: Id) -> BTreeMap<String, String> {
        let changed = self
            .rules
            .stats
            .iter()
            .filter(|stat| self.now.state.raw(who, stat.cell) != self.rules.blank[stat.cell]);
        changed
            .map(|stat| {
                (
                    stat.name.clone(),
                    self.words().value(stat.value_type, self.now.state.raw(who, stat.cell)),
                )
            })
            .collect()
    }

    fn borne_summary(&self, effect: &Effect) -> Borne {
        let words = self.words();
        let values = |it: &Effect| {
            let types =
                self.rules.effects[it.kind].parameters.iter().map(|parameter| parameter.value_type);
            types.zip(it.values).map(|(value_type, value)| words.value(value_type, value)).collect()
        };
        let terms = self.now.state.with_riders(effect).filter_map(|part| {
            let rule = &self.rules.effects[part.kind];
            let has_rules =
                rule.is_duration && (!rule.listeners.is_empty() || rule.lasts.is_empty());
            let Some(timer) = part.timer.filter(|_| !has_rules) else {
                return has_rules.then(|| Lasts::Duration(rule.name.clone(), values(part)));
            };
            let Some(at) = timer.moment else { return Some(Lasts::Count(timer.remaining)) };
            let next = at == moment::TURN_END
                && timer.after == Some(self.now.state.entities[timer.anchor].turns);
            let (moment, anchor) =
                (self.rules.moments[at].wording.clone(), words.name(timer.anchor).to_owned());
            Some(Lasts::Until { moment, anchor, next, times: timer.remaining })
        });
        let (name, source) =
            (words.effect_name(effect).to_owned(), words.name(effect.source).to_owned());
        Borne { name, source, values: values(effect), terms: terms.collect() }
    }
}

type Names = HashMap<String, Id>;

impl Run<'_> {
    /// Brings a fight that has just started to where a summary left it. What the rules keep to
    /// themselves in quiet effects starts afresh.
    pub fn take_up(&mut self, summary: &Summary) -> Done {
        let (rules, words) = (self.table.rules.clone(), self.table.words());
        let names: Names =
            (1..words.state.entities.len()).map(|id| (words.name(id).to_owned(), id)).collect();
        let id = |name: &String| names.get(name).copied().unwrap_or(NOBODY);
        let order = summary
            .order
            .iter()
            .map(|(name, count, done)| (id(name), count.unwrap_or(EMPTY), *done))
            .collect();
        self.input(Input::Arrange { round: summary.round, order })?;
        let all = || summary.combatants.iter().map(|it| (id(&it.name), it));
        for (who, stats) in
            all().map(|(who, it)| (who, &it.stats)).chain([(NOBODY, &summary.counters)])
        {
            for (stat, text) in
                stats.iter().filter_map(|(name, text)| Some((rules.stat_named(name)?, text)))
            {
                let value = self.value_of(rules.stats[stat].value_type, text, &names);
                self.input(Input::Set { who, stat, value })?;
            }
        }
        for (who, _) in all() {
            let shown =
                self.table.now.state.effects_on(who).filter(|it| !self.table.words().is_quiet(it));
            shown
                .map(|it| it.id)
                .collect::<Vec<_>>()
                .into_iter()
                .try_for_each(|it| self.input(Input::EndEffect(it)))?;
        }
        for (who, creature) in all() {
            creature.effects.iter().try_for_each(|borne| self.bear(who, borne, &names))?;
            for (budget, value) in rules
                .budgets
                .iter()
                .enumerate()
                .filter_map(|(at, it)| Some((at, *creature.budgets.get(&it.name)?)))
            {
                self.input(Input::SetBudget { who, budget, value })?;
            }
        }
        let done = if summary.over { self.input(Input::End) } else { Ok(()) };
        self.dealer.events.clear();
        done
    }

    fn bear(&mut self, bearer: Id, borne: &Borne, names: &Names) -> Done {
        let rules = self.table.rules.clone();
        let effect = rules.effect_named(&borne.name).unwrap_or(ir::Effect::LABEL);
        let terms = borne.terms.iter().filter_map(|term| match term {
            Lasts::Count(times) => Some(Term::Count(*times)),
            Lasts::Duration(name, values) => rules
                .duration_named(name)
                .map(|kind| Term::Duration(kind, self.values_of(kind, values, names))),
            Lasts::Until { moment, anchor, next, times } => {
                let moment = rules.moments.iter().position(|known| known.wording == *moment)?;
                Some(Term::Until {
                    moment,
                    anchor: names.get(anchor).copied(),
                    next: *next,
                    times: *times,
                })
            }
        });
        let (terms, source) =
            (terms.collect(), names.get(&borne.source).copied().unwrap_or(bearer));
        let (values, label) = (
            self.values_of(effect, &borne.values, names),
            self.table.lexicon.add_text(&borne.name),
        );
        // Another effect's rules may have brought it already.
        let brought = self.table.now.state.effects_on(bearer).find(|it| {
            it.kind == effect
                && borne.terms.is_empty()
                && rules.effects[effect].parameters.iter().all(|it| it.quiet)
        });
        if brought.is_some() {
            Ok(())
        } else {
            self.input(Input::Apply { effect, label, bearer, source, values, terms })
        }
    }

    fn values_of(&mut self, effect: usize, texts: &[String], names: &Names) -> Arguments {
        let (rules, mut values) = (self.table.rules.clone(), NO_ARGUMENTS);
        for ((value, text), parameter) in
            values.iter_mut().zip(texts).zip(&rules.effects[effect].parameters)
        {
            *value = if parameter.quiet {
                EMPTY
            } else {
                self.value_of(parameter.value_type, text, names)
            };
        }
        values
    }

    fn value_of(&mut self, value_type: Type, text: &str, names: &Names) -> i64 {
        let table = &mut *self.table;
        match stat_value(&table.rules, &mut table.lexicon, value_type, text) {
            _ if value_type == Type::Creature => names.get(text).map_or(EMPTY, |id| *id as i64),
            Ok(Given::Value(value)) if !text.is_empty() => value,
            _ => EMPTY,
        }
    }
}
