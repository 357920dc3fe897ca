//! Reads an action or one of the rules' own commands, with its arguments and targets.

use super::Table;
use super::directory::Target;
use super::run::{Done, Run};
use super::words::{self, Understood, Word, finished, join, longest, runs, slip};
use crate::dice::{self, Notation};
use crate::engine::{Aim, Arguments, Deed, Id, Input, NO_ARGUMENTS, NOBODY};
use crate::ir::{Action, Kind, Parameter, Rules, Type};
use crate::source::{did_you_mean, key, list, split_guess, spoken};

/// An argument as it was read, before any dice are rolled or texts kept.
#[derive(Clone, Debug)]
pub enum Argument {
    Value(i64),
    Roll(Notation),
    Dice(Notation),
    Text(String),
}

pub type Read = Vec<Option<Argument>>;

/// How an action is typed, such as `damage NAMES AMOUNT [half]`.
pub fn usage(rules: &Rules, action: &Action) -> String {
    let mut parts = vec![
        if action.role == Kind::Command { String::new() } else { "do".to_owned() },
        action.name.clone(),
    ];
    parts.extend((action.each_target && action.role == Kind::Command).then(|| "NAMES".to_owned()));
    parts.extend(action.parameters.iter().map(|parameter| parameter_usage(rules, parameter)));
    parts.extend(
        (action.each_target && action.role != Kind::Command).then(|| "[on NAMES]".to_owned()),
    );
    parts.join(" ").trim().to_owned()
}

pub fn parameter_usage(rules: &Rules, parameter: &Parameter) -> String {
    let word = match parameter.value_type {
        _ if parameter.quiet => return String::new(),
        Type::Flag => parameter.name.clone(),
        Type::Words { list, .. } if rules.word_lists[list].len() <= 5 => {
            rules.word_lists[list].join("|")
        }
        _ => parameter.name.to_uppercase(),
    };
    if parameter.default.is_some() { format!("[{word}]") } else { word }
}

impl Table {
    /// Reads the longest start of `words` that is a value of a type.
    fn argument<'a>(
        &self,
        parameter: &Parameter,
        is_last: bool,
        who: Id,
        words: &'a [Word],
    ) -> Result<(Argument, &'a [Word]), String> {
        let value_type = parameter.value_type;
        let by_run = |read: &dyn Fn(&[Word]) -> Result<Argument, String>| {
            let mut cause = String::new();
            for length in runs(words) {
                match read(&words[..length]) {
                    Ok(argument) => return Ok((argument, &words[length..])),
                    Err(shorter) => cause = shorter,
                }
            }
            Err(cause)
        };
        match value_type {
            Type::Text => {
                let before_number =
                    words.iter().position(|word| dice::parse(&word.text).is_ok() && !word.quoted);
                let length = if is_last {
                    words.len()
                } else if words[0].quoted {
                    1
                } else {
                    before_number.unwrap_or(words.len())
                };
                Ok((Argument::Text(join(&words[..length])), &words[length..]))
            }
            Type::Dice => by_run(&|run| dice::parse(&join(run)).map(Argument::Dice)),
            Type::Number | Type::Score => by_run(&|run| match dice::parse(&join(run)) {
                Ok(Notation::Number(number)) => Ok(Argument::Value(number)),
                read => read.map(Argument::Roll),
            }),
            Type::Creature => by_run(&|run| {
                self.finder().one(run).map(|id| Argument::Value(id as i64)).map_err(|it| it.message)
            }),
            Type::Action => by_run(&|run| {
                let found = self
                    .rules
                    .action_named(&join(run))
                    .map(|action| Argument::Value(action as i64 + 1));
                found.ok_or_else(|| format!("These rules have no action `{}`", join(run)))
            }),
            Type::Effect(kind) => by_run(&|run| {
                let found = self.borne(who, kind, &key(&join(run))).map(Argument::Value);
                found.ok_or_else(|| format!("{} has no `{}`", self.words().name(who), join(run)))
            }),
            _ => by_run(&|run| self.rules.parse_value(value_type, &join(run)).map(Argument::Value)),
        }
    }

    /// An effect on a creature, by what people call it.
    fn borne(&self, who: Id, kind: Option<usize>, name: &str) -> Option<i64> {
        let mut effects = self
            .now
            .state
            .effects_on(who)
            .filter(|it| it.parent == 0 && kind.is_none_or(|kind| kind == it.kind));
        effects.find(|effect| key(&self.words().handle(effect)) == name).map(|effect| effect.id)
    }

    /// Reads what it can for each parameter. A flag may stand anywhere.
    pub(super) fn arguments(
        &self,
        parameters: &[Parameter],
        who: Id,
        words: &[Word],
        usage: &str,
    ) -> Understood<(Read, Vec<Word>)> {
        let is_flag = |word: &Word, it: &Parameter| {
            it.value_type == Type::Flag && !word.quoted && key(&word.text) == it.name
        };
        let plain: Vec<Word> = words
            .iter()
            .filter(|word| !parameters.iter().any(|it| is_flag(word, it)))
            .cloned()
            .collect();
        let (mut rest, mut read) = (&plain[..], Vec::new());
        let last = parameters.iter().rposition(|it| it.value_type != Type::Flag && !it.quiet);
        for (at, parameter) in parameters.iter().enumerate() {
            let found = match rest {
                _ if parameter.value_type == Type::Flag => Ok((
                    Argument::Value(words.iter().any(|word| is_flag(word, parameter)).into()),
                    rest,
                )),
                _ if parameter.quiet => Err(String::new()),
                [] => Err(format!("The {} is missing", spoken(&parameter.name))),
                _ => self.argument(parameter, Some(at) == last, who, rest),
            };
            match found {
                Ok((argument, after)) => (rest, ()) = (after, read.push(Some(argument))),
                Err(_) if parameter.default.is_some() => read.push(None),
                Err(cause) => {
                    let (cause, guess) = split_guess(&cause);
                    return Err(slip(cause).or_help(guess).help(format!("Type `{usage}`.")));
                }
            }
        }
        Ok((read, rest.to_vec()))
    }

    /// An action by its name, or one whose first argument is what was typed: `do breath`.
    fn action<'a>(&self, who: Id, words: &'a [Word]) -> Understood<(usize, &'a [Word])> {
        let actions = &self.rules.actions;
        let takes_it =
            |action: &Action| match action.parameters.first().map(|first| first.value_type) {
                Some(Type::Effect(kind @ Some(_))) => {
                    longest(words, |name| self.borne(who, kind, name)).is_some()
                }
                _ => false,
            };
        let typed = words
            .first()
            .map(|word| key(&word.text))
            .ok_or_else(|| slip("`do` needs an action").help("`help actions` lists them."))?;
        let starting: Vec<usize> = (0..actions.len())
            .filter(|at| actions[*at].name.starts_with(&typed) && !typed.is_empty())
            .collect();
        let named = longest(words, |name| self.rules.action_named(name));
        let by_power = actions.iter().position(takes_it).map(|action| (action, words));
        let by_start = if let [only] = starting[..] { Some((only, &words[1..])) } else { None };
        named.or(by_power).or(by_start).ok_or_else(|| {
            let rivals = list(starting.iter().map(|at| &actions[*at].name), "or");
            slip(format!("These rules have no action `{}`", words[0].text))
                .or_help((!rivals.is_empty()).then(|| format!("Did you mean {rivals}?")))
                .or_help(did_you_mean(&typed, actions.iter().map(|action| action.name.as_str())))
                .help("`help actions` lists them, and a type's name alone pays for anything unlisted.")
        })
    }
}

impl Run<'_> {
    pub fn deed(&mut self, words: &[Word]) -> Done {
        let (table, who) = (&*self.table, self.doer);
        let (index, words) = table.action(who, words)?;
        let action = &table.rules.actions[index];
        let usage = usage(&table.rules, action);
        let amount = [Parameter {
            name: "amount".into(),
            value_type: Type::Number,
            default: Some(Default::default()),
            quiet: false,
        }];
        let parameters = if action.is_type() { &amount[..] } else { &action.parameters };
        let flags: Vec<&str> = parameters
            .iter()
            .filter(|it| it.value_type == Type::Flag)
            .map(|it| it.name.as_str())
            .collect();
        let all_of = |words: &[Word]| {
            let (read, rest) = table.arguments(parameters, who, words, &usage)?;
            finished(&rest, &usage).map(|()| read)
        };
        let owned = |targets: &[Target]| {
            table
                .finder()
                .living(targets)
                .into_iter()
                .map(|(id, flags)| (id, flags.to_vec()))
                .collect::<Vec<_>>()
        };
        let on = words.iter().rposition(|word| word.is_any(&["on", "at"]));
        let aimed = on.map(|on| {
            table.finder().targets(&words[on + 1..], &flags, &mut |targets, rest| {
                finished(rest, &usage)?;
                Ok((owned(targets), all_of(&words[..on])?))
            })
        });
        let names_first = action.each_target && action.role == Kind::Command && !words.is_empty();
        let (targets, read) = match aimed {
            Some(Ok(aimed)) => aimed,
            // "on" may be a word of a note.
            Some(Err(error))
                if parameters.last().is_none_or(|last| last.value_type != Type::Text) =>
            {
                return Err(error.into());
            }
            _ if names_first => table
                .finder()
                .targets(words, &flags, &mut |targets, rest| Ok((owned(targets), all_of(rest)?)))?,
            _ => all_of(words).map(|read| (vec![(NOBODY, Vec::new())], read)).or_else(|error| {
                // The `on` may be left out where nothing else fits.
                let (read, rest) = table.arguments(parameters, who, words, &usage)?;
                let named = table.finder().targets(&rest, &[], &mut |targets, rest| {
                    finished(rest, &usage).map(|()| owned(targets))
                });
                named.map(|targets| (targets, read)).map_err(|_| error)
            })?,
        };
        // An offer may bring a target of its own.
        let is_unaimed =
            matches!(targets[..], [(NOBODY, _)]) && !table.now.state.is_offered_any(who);
        if action.needs_target && is_unaimed {
            let error = slip(format!("`{}` needs a target", action.name));
            return Err(error.help(format!("Say whom: `{usage} on NAME`.")).into());
        }
        let flag_places: Vec<(usize, String)> =
            parameters.iter().map(|it| it.name.clone()).enumerate().collect();
        let shared = self.values(read)?;
        let aim = |(target, flags): (Id, Vec<String>)| {
            let mut arguments = shared;
            flag_places
                .iter()
                .filter(|(_, name)| flags.contains(name))
                .for_each(|(at, _)| arguments[*at] = 1);
            Aim { target, arguments }
        };
        self.input(Input::Do(Deed {
            who,
            action: index,
            aims: targets.into_iter().map(aim).collect(),
        }))
    }

    /// Rolls any dice, once for all the targets.
    pub fn values(&mut self, read: Read) -> Done<Arguments> {
        let mut values = NO_ARGUMENTS;
        for (value, argument) in values.iter_mut().zip(read) {
            *value = match argument {
                None => continue,
                Some(Argument::Value(value)) => value,
                Some(Argument::Roll(dice)) => {
                    self.dealer.roll(&self.table.now.state, self.doer, dice)?
                }
                Some(Argument::Dice(dice)) => self.table.lexicon.add_dice(dice) as i64,
                Some(Argument::Text(text)) => self.table.lexicon.add_text(&text) as i64,
            };
        }
        Ok(values)
    }
}

/// Skips the words that only make a command read better.
pub fn without_filler(words: &[Word]) -> &[Word] {
    words::skip(words::skip(words, &[",", ";"]), &["and"])
}
