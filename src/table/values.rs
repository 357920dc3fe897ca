//! The commands that change what a creature is: `set`, `note` and `declare`.

use super::run::{Done, Run};
use super::words::{Word, join, skip, slip};
use crate::encounter::{self, Muster};
use crate::engine::{Given, Id, Input, NOBODY};
use crate::ir::{EMPTY, Kind, Type, parse_number, parse_yes_no};
use crate::source::{did_you_mean, key, spoken};

use super::roster::pairs;

const SET: &str = "set NAMES STAT=VALUE";
/// The column that `note` writes.
const NOTE: &str = "note";

impl Run<'_> {
    pub fn keep_note(&mut self, words: &[Word]) -> Done {
        let (creatures, text) = self.finder().targets(words, &[], &mut |targets, rest| {
            let creatures = targets.iter().flat_map(|target| target.creatures.clone());
            Ok((creatures.collect::<Vec<Id>>(), join(skip(rest, &[":"]))))
        })?;
        self.touched = true;
        for who in creatures {
            let notes = &mut self.table.now.notes;
            let at = notes.binary_search_by_key(&who, |(id, _)| *id);
            let old = at.map(|at| notes.remove(at).1).unwrap_or_default();
            let kept = old.iter().filter(|(heading, _)| key(heading) != NOTE).cloned();
            let new = kept.chain((!text.is_empty()).then(|| (NOTE.to_owned(), text.clone())));
            notes.insert(at.unwrap_or_else(|at| at), (who, new.collect()));
            let change = if text.is_empty() { "dropped" } else { "kept" };
            self.note(format!("A note on {} is {change}", self.finder().name(who)));
        }
        Ok(())
    }

    pub fn set(&mut self, words: &[Word]) -> Done {
        let (name, pairs) = pairs(words)?;
        if pairs.is_empty() {
            return Err(slip("There is nothing to set").help(format!("Type `{SET}`.")).into());
        }
        let of_fight = name.is_empty() || matches!(&name[..], [word] if word.is("fight"));
        let creatures = if of_fight { vec![self.doer] } else { self.creatures(&name, SET)? };
        for (stat, text) in &pairs {
            creatures.iter().try_for_each(|who| self.set_one(*who, stat, text))?;
        }
        Ok(())
    }

    fn set_one(&mut self, who: Id, name: &str, text: &str) -> Done {
        let rules = self.table.rules.clone();
        let wrong = |cause: String| slip(format!("`{name}` cannot be set so: {cause}"));
        let stat = rules.stat_named(name);
        let who = if stat.is_some_and(|stat| rules.stats[stat].kind == Kind::Counter) {
            Some(NOBODY)
        } else {
            Some(who).filter(|who| *who != NOBODY)
        };
        let who = who.ok_or_else(|| slip("A name is missing").help(format!("Type `{SET}`.")))?;
        if let Some(stat) = stat {
            let value = match rules.stats[stat].value_type {
                _ if text.is_empty() || text == "empty" => EMPTY,
                Type::Creature => {
                    self.finder().one(&[Word { text: text.to_owned(), quoted: true }])? as i64
                }
                value_type => {
                    match encounter::stat_value(&rules, &mut self.table.lexicon, value_type, text)
                        .map_err(wrong)?
                    {
                        Given::Value(value) => value,
                        Given::Dice(dice) => {
                            let dice = self
                                .table
                                .lexicon
                                .dice(dice)
                                .cloned()
                                .ok_or_else(|| wrong(text.to_owned()))?;
                            self.dealer.roll(&self.table.now.state, self.doer, dice)?
                        }
                    }
                }
            };
            return self.input(Input::Set { who, stat, value });
        }
        if key(name) == "side" && !text.is_empty() {
            let table = &mut *self.table;
            let name = Muster::new(
                &rules,
                &mut table.lexicon,
                &table.now.state,
                self.dealer.spare_generator(),
            )
            .side(text);
            self.note(format!(
                "{} is now with {}",
                self.finder().name(who),
                self.table.lexicon.text(name)
            ));
            self.input(Input::Side { who, name, party: encounter::is_party(text) })?;
            self.table.directory = Default::default();
            return Ok(());
        }
        if let Some(budget) = rules.budgets.iter().position(|budget| budget.name == key(name)) {
            let value = rules.parse_value(Type::Number, text).map_err(wrong)?;
            return self.input(Input::SetBudget { who, budget, value });
        }
        let effect = rules.effect_named(name).ok_or_else(|| {
            let known = rules
                .stats
                .iter()
                .map(|it| it.name.as_str())
                .chain(rules.budgets.iter().map(|it| it.name.as_str()));
            slip(format!("These rules have no stat `{name}` to set"))
                .or_help(did_you_mean(name, known))
        })?;
        let old: Vec<i64> = self
            .table
            .now
            .state
            .effects_on(who)
            .filter(|it| it.kind == effect)
            .map(|it| it.id)
            .collect();
        old.into_iter().try_for_each(|old| self.input(Input::EndEffect(old)))?;
        let rule = &rules.effects[effect];
        let text = match parse_yes_no(text) {
            Some(false) => return Ok(()),
            Some(true) if rule.parameters.is_empty() || parse_number(text).is_none() => "",
            _ => text,
        };
        let values =
            encounter::effect_values(&rules, &mut self.table.lexicon, rule, text).map_err(wrong)?;
        self.input(Input::Apply {
            effect,
            label: 0,
            bearer: who,
            source: who,
            values,
            terms: Vec::new(),
        })
    }

    pub fn declare(&mut self, words: &[Word]) -> Done {
        let rules = self.table.rules.clone();
        if rules.declarations.is_empty() {
            return Err(slip("These rules have nothing to declare").into());
        }
        let read = |words: &[Word]| {
            let words = skip(words, &[":"]);
            let (plan, number) = match words.split_last() {
                Some((last, plan)) if parse_number(&last.text).is_some() => {
                    (plan, parse_number(&last.text))
                }
                _ => (words, None),
            };
            let mut cause = None;
            for (index, declaration) in rules.declarations.iter().enumerate() {
                let stat = &rules.stats[declaration.stat];
                match rules.parse_value(stat.value_type, &join(plan)) {
                    Ok(_) if number.is_some() && declaration.numbers.is_empty() => {
                        cause = Some(format!("A {} takes no number", spoken(&stat.name)))
                    }
                    Ok(words) => return Ok((index, words, number)),
                    Err(_) if plan.is_empty() => {
                        cause = Some(format!(
                            "The plan is missing. It is {}",
                            rules.describe(stat.value_type)
                        ))
                    }
                    Err(why) => cause = cause.or(Some(why)),
                }
            }
            Err(slip(cause.unwrap_or_default()))
        };
        for part in
            words.split(|word| word.is(";")).filter(|part| !part.is_empty() || words.is_empty())
        {
            let finder = self.finder();
            let named = finder.targets(part, &[], &mut |targets, rest| {
                Ok((
                    finder.living(targets).into_iter().map(|(id, _)| id).collect::<Vec<_>>(),
                    read(rest)?,
                ))
            });
            let own = |error| {
                read(part)
                    .ok()
                    .filter(|_| self.doer != NOBODY)
                    .map(|plan| (vec![self.doer], plan))
                    .ok_or(error)
            };
            let (creatures, (declaration, words, number)) = named.or_else(own)?;
            creatures.into_iter().try_for_each(|who| {
                self.input(Input::Declare { who, declaration, words, number })
            })?;
        }
        Ok(())
    }
}
