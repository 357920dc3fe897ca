//! Reads `effect` and `clear`.

use super::Table;
use super::deed::{Read, parameter_usage, without_filler};
use super::run::{Done, Run};
use super::words::{Understood, Word, finished, join, longest, runs, skip, slip, strip};
use crate::dice;
use crate::engine::{Effect, Id, Input, NOBODY, Term};
use crate::ir::{self, Type, moment, parse_number};
use crate::source::{Code, Diagnostic, closest, key, list, spoken};

const USAGE: &str = "effect NAMES EFFECT [AMOUNT] [DURATION]";
/// The unit that every ruleset has, even one that declares no durations.
const ROUNDS: &str = "rounds";

/// A term, or a duration whose arguments may still need rolling.
enum Lasts {
    Term(Term),
    Duration(usize, Read),
}

struct Asked {
    bearers: Vec<Id>,
    kind: usize,
    label: String,
    read: Read,
    lasts: Vec<Lasts>,
}

impl Table {
    fn starts_duration(&self, words: &[Word]) -> bool {
        let rules = &self.rules;
        let counted = matches!(words, [number, unit, ..] if parse_number(&number.text).is_some() && self.is_unit(unit));
        let own = longest(words, |name| rules.duration_named(name)).is_some();
        words.first().is_none_or(|first| {
            first.is_any(&["until", "for", ",", ";", "-dur"]) || !first.quoted && (own || counted)
        })
    }

    fn is_unit(&self, word: &Word) -> bool {
        let counts = |at: usize| {
            self.rules.effects[at]
                .parameters
                .first()
                .is_some_and(|it| it.value_type.is_number() && it.default.is_none())
        };
        word.is_any(&["round", ROUNDS]) || self.rules.duration_named(&word.text).is_some_and(counts)
    }

    fn read_effect(&self, bearers: Vec<Id>, doer: Id, words: &[Word]) -> Understood<Asked> {
        let end = (1..=words.len()).find(|at| self.starts_duration(&words[*at..]));
        let end =
            end.ok_or_else(|| slip("The effect is missing").help(format!("Type `{USAGE}`.")))?;
        let known = longest(words, |name| self.rules.effect_named(name))
            .map(|(kind, rest)| (kind, words.len() - rest.len()));
        let before_number = words[..end]
            .iter()
            .skip(1)
            .position(|word| dice::parse(&word.text).is_ok())
            .map(|at| at + 1);
        let unknown = if words[0].quoted { 1 } else { before_number.unwrap_or(end) };
        let (kind, length) = known.unwrap_or((ir::Effect::LABEL, unknown));
        let end =
            (length..=words.len()).find(|at| self.starts_duration(&words[*at..])).unwrap_or(end);
        // Any effect may carry an amount, if only to show it.
        let rule = &self.rules.effects[kind];
        let parameters = if rule.parameters.is_empty() {
            &self.rules.effects[ir::Effect::LABEL].parameters
        } else {
            &rule.parameters
        };
        let own: Vec<String> =
            parameters.iter().map(|it| parameter_usage(&self.rules, it)).collect();
        let usage = format!("effect NAMES {} {} [DURATION]", join(&words[..length]), own.join(" "));
        let (read, rest) = self.arguments(parameters, doer, &words[length..end], &usage)?;
        finished(&rest, &usage)?;
        let (mut rest, mut lasts) = (without_filler(&words[end..]), Vec::new());
        while !rest.is_empty() {
            let (one, after) = self.duration(doer, rest)?;
            lasts.push(one);
            rest = without_filler(after);
        }
        let label = if kind == ir::Effect::LABEL { join(&words[..length]) } else { String::new() };
        Ok(Asked { bearers, kind, label, read, lasts })
    }

    fn duration<'a>(&self, doer: Id, words: &'a [Word]) -> Understood<(Lasts, &'a [Word])> {
        if let Some(rest) = strip(words, &["until"]) {
            return self.until(skip(rest, &["the"])).map(|(term, rest)| (Lasts::Term(term), rest));
        }
        let bare = skip(words, &["for", "-dur"]);
        let (number, rest) = match bare.split_first() {
            Some((first, rest)) if first.is_any(&["a", "an", "one"]) => ("1", rest),
            Some((first, rest)) if dice::parse(&first.text).is_ok() => (first.text.as_str(), rest),
            _ => ("", bare),
        };
        let unit = [Word { text: ROUNDS.into(), quoted: false }];
        let is_bare = !number.is_empty() && (rest.is_empty() || words[0].is("-dur"));
        let named = if is_bare { &unit[..] } else { rest };
        let Some((index, after)) = longest(named, |name| self.rules.duration_named(name)) else {
            let rounds = parse_number(number)
                .filter(|_| named.first().is_some_and(|unit| unit.is_any(&["round", ROUNDS])));
            let times = rounds.ok_or_else(|| self.unknown_duration(words))?;
            let anchor = Some(self.now.state.acting());
            return Ok((
                Lasts::Term(Term::Until { moment: moment::TURN_START, anchor, next: true, times }),
                rest.get(1..).unwrap_or_default(),
            ));
        };
        let used = if is_bare { 0 } else { named.len() - after.len() };
        let (rule, after) = (&self.rules.effects[index], &rest[used..]);
        let end = (0..=after.len())
            .find(|at| self.starts_duration(&after[*at..]) || after[*at].is("and"))
            .unwrap_or(0);
        let counts = self.is_unit(&named[0]) && number.is_empty() && end == 0;
        let number = Some(Word { text: if counts { "1" } else { number }.into(), quoted: false })
            .filter(|it| !it.text.is_empty());
        let own: Vec<Word> = number.into_iter().chain(after[..end].iter().cloned()).collect();
        let usage = [spoken(&rule.name)]
            .into_iter()
            .chain(rule.parameters.iter().map(|it| parameter_usage(&self.rules, it)));
        let usage = usage.collect::<Vec<_>>().join(" ");
        let (read, extra) = self.arguments(&rule.parameters, doer, &own, &usage)?;
        finished(&extra, &usage)?;
        if self.is_unit(&named[0])
            && matches!(read.first(), Some(Some(super::deed::Argument::Value(..=0))))
        {
            return Err(slip("A duration must be at least 1"));
        }
        Ok((Lasts::Duration(index, read), &after[end..]))
    }

    fn unknown_duration(&self, words: &[Word]) -> Diagnostic {
        let own = self.rules.effects.iter().filter(|it| it.is_duration && !it.quiet).map(|it| {
            let counts = it
                .parameters
                .first()
                .is_some_and(|first| first.value_type == Type::Number && first.default.is_none());
            format!("`{}{}`", if counts { "for N " } else { "" }, spoken(&it.name))
        });
        let all = ["`until start of NAME`", "`until end of NAME`", "`until end of fight`"]
            .map(String::from)
            .into_iter()
            .chain(own);
        slip(format!("`{}` is not a duration", join(words)))
            .help(format!("These rules have {}.", list(all, "and")))
    }

    fn until<'a>(&self, all: &'a [Word]) -> Understood<(Term, &'a [Word])> {
        let is_end = all.first().is_some_and(|first| first.is("end"));
        let words =
            strip(all, &["start", "end", "beginning"]).ok_or_else(|| self.unknown_duration(all))?;
        let words = skip(skip(words, &["of"]), &["the"]);
        let term = |moment: usize, anchor: Option<Id>, next: bool| Term::Until {
            moment: moment + usize::from(is_end),
            anchor,
            next,
            times: 1,
        };
        for length in runs(words) {
            let mut name = words[..length].to_vec();
            name.last_mut().into_iter().for_each(|last| {
                last.text = last.text.trim_end_matches("'s").trim_end_matches("’s").to_owned()
            });
            let is_keyword =
                words[0].is_any(&["fight", "encounter", "combat", "round", "turn", "this", "next"]);
            let found = self
                .finder()
                .find(&words[..length], false)
                .or_else(|| self.finder().find(&name, !is_keyword));
            // A group's turns begin with its first member's, and end with its last's.
            if let Some(anchor) =
                found.and_then(|group| if is_end { group.last() } else { group.first() }.copied())
            {
                let rest = skip(skip(skip(&words[length..], &["'s"]), &["next"]), &["turn"]);
                return Ok((term(moment::TURN_START, Some(anchor), true), rest));
            }
        }
        let is_next = words.first().is_some_and(|first| first.is("next"));
        let Some((what, rest)) = skip(words, &["this", "next"]).split_first() else {
            return Err(self.unknown_duration(all));
        };
        Ok((
            match what {
                _ if what.is_any(&["fight", "encounter", "combat"]) && is_end => {
                    term(moment::FIGHT_START, None, false)
                }
                _ if what.is("round") => {
                    let times = 1 + i64::from(is_next && is_end);
                    Term::Until {
                        moment: moment::ROUND_START + usize::from(is_end),
                        anchor: None,
                        next: false,
                        times,
                    }
                }
                _ if what.is("turn") => {
                    term(moment::TURN_START, Some(self.now.state.acting()), is_next)
                }
                _ => return Err(self.finder().unknown(words)),
            },
            rest,
        ))
    }

    /// The effects on a creature that a typed name means.
    fn called(&self, who: Id, typed: &str) -> Vec<i64> {
        let (words, state) = (self.words(), &self.now.state);
        let effects = || state.effects_on(who).filter(|effect| effect.parent == 0);
        let kind = self.rules.effect_named(typed);
        let mark = self.rules.marks.iter().position(|mark| mark == typed);
        let has_mark = |it: &Effect| {
            state.with_riders(it).any(|part| {
                mark.is_some_and(|mark| self.rules.effects[part.kind].marks.contains(&mark))
            })
        };
        let tests: [&dyn Fn(&Effect) -> bool; 3] = [
            &|it| {
                Some(it.kind) == kind
                    || [words.handle(it), words.effect_title(it)]
                        .iter()
                        .any(|name| key(name) == typed)
            },
            // An effect that only counts as the named one is not what was meant.
            &|it| kind.is_none() && has_mark(it),
            &|it| {
                kind.is_none() && !words.is_quiet(it) && key(&words.handle(it)).starts_with(typed)
            },
        ];
        let found = tests
            .into_iter()
            .map(|test| effects().filter(|it| test(it)).map(|it| it.id).collect::<Vec<_>>());
        found.into_iter().find(|ids| !ids.is_empty()).unwrap_or_default()
    }
}

impl Run<'_> {
    pub fn effect(&mut self, words: &[Word]) -> Done {
        let (table, source) = (&*self.table, self.doer);
        // The screen puts durations in brackets, so people type them so.
        let bare =
            |word: &Word| Word { text: word.text.trim_matches(['(', ')']).to_owned(), ..*word };
        let known = table
            .finder()
            .find(&words[..words.len().min(2)], false)
            .map_or(1, |_| 2)
            .min(words.len());
        let words =
            &[&words[..known], &words[known..].iter().map(bare).collect::<Vec<_>>()].concat();
        let Asked { bearers, kind, label, read, lasts } =
            table.finder().targets(words, &[], &mut |targets, rest| {
                table.read_effect(
                    table.finder().living(targets).into_iter().map(|(id, _)| id).collect(),
                    source,
                    rest,
                )
            })?;
        let known = |durations: bool| {
            table
                .rules
                .effects
                .iter()
                .filter(move |it| it.is_duration == durations && !it.quiet)
                .map(|it| it.name.as_str())
        };
        let mut endings = label.match_indices(' ').map(|(at, _)| &label[at..]);
        if let Some(guess) = closest(&label, known(false))
            .or_else(|| endings.find_map(|ending| closest(ending, known(true))))
        {
            let warning = Diagnostic::warning(
                Code::Command,
                format!("The rules do not know `{label}`, so it is a plain label"),
            );
            self.table.warnings.push(warning.help(format!("If you meant `{guess}`, type `undo`.")));
        }
        let (values, label) = (self.values(read)?, self.table.lexicon.add_text(&label));
        let terms = lasts.into_iter().map(|lasts| match lasts {
            Lasts::Term(term) => Ok(term),
            Lasts::Duration(index, read) => {
                self.values(read).map(|values| Term::Duration(index, values))
            }
        });
        let terms = terms.collect::<Done<Vec<Term>>>()?;
        bearers.into_iter().try_for_each(|bearer| {
            let source = if source == NOBODY { bearer } else { source };
            self.input(Input::Apply {
                effect: kind,
                label,
                bearer,
                source,
                values,
                terms: terms.clone(),
            })
        })
    }

    pub fn clear(&mut self, words: &[Word]) -> Done {
        let table = &*self.table;
        let effects = table.finder().targets(words, &[], &mut |targets, rest| {
            let bearers: Vec<Id> =
                targets.iter().flat_map(|target| target.creatures.clone()).collect();
            let typed = key(&join(rest));
            let found: Vec<i64> = bearers
                .iter()
                .filter(|_| !typed.is_empty())
                .flat_map(|who| table.called(*who, &typed))
                .collect();
            let names = table.words();
            let has = bearers
                .iter()
                .take(8)
                .flat_map(|who| table.now.state.effects_on(*who))
                .filter(|it| !names.is_quiet(it));
            let has = Some(list(has.map(|effect| names.handle(effect)), "and"))
                .filter(|has| !has.is_empty());
            let whose = list(bearers.iter().take(8).map(|who| names.name(*who)), "or");
            let message = if typed.is_empty() {
                "The effect is missing".to_owned()
            } else {
                format!("There is no `{}` on {whose}", join(rest))
            };
            if found.is_empty() {
                Err(slip(message).or_help(has.map(|has| format!("There is {has}."))))
            } else {
                Ok(found)
            }
        })?;
        effects.into_iter().try_for_each(|effect| self.input(Input::EndEffect(effect)))
    }
}
