//! A command that has stopped for an answer or for real dice, and the replies that move it on.

use super::Table;
use super::dealer::{Told, Wanted};
use super::history::Command;
use super::words::{Understood, Word, join, runs, slip};
use crate::engine::{Choice, Event, Id, Question, Topic};
use crate::ir::{Field, Type, parse_number, parse_yes_no};
use crate::source::{Span, key, list, spoken};
use crate::wording::{Asked, signed};

#[derive(Clone, Debug)]
pub enum Need {
    Answer(Question),
    Rolls(Vec<Wanted>),
}

/// The fight shows how far the command got, but the command is not yet in its history.
#[derive(Clone, Debug)]
pub struct Pending {
    pub command: Command,
    pub need: Need,
    pub events: Vec<(Event, Span)>,
}

impl Table {
    pub(super) fn reply(
        &mut self,
        verb: Option<&str>,
        all: &[Word],
        rest: &[Word],
    ) -> Understood<()> {
        let Some(Pending { command, need, events }) = self.pending.clone() else { return Ok(()) };
        let words = if verb == Some("answer") || verb == Some("next") && rest.is_empty() {
            rest
        } else {
            all
        };
        let mut next = command.clone();
        match need {
            _ if verb == Some("undo") => return self.take_back(command),
            Need::Answer(question) if words.is_empty() => next.answers.push_back(question.default),
            Need::Answer(question) => next.answers.push_back(self.choice(&question, words)?),
            Need::Rolls(wanted) => next.told.extend(self.told(&wanted, words)?),
        }
        self.resume_command(next, events.len()).inspect_err(|_| {
            // It paused before, and so it does again.
            let _ = self.resume_command(command, usize::MAX);
        })
    }

    fn resume_command(&mut self, command: Command, shown: usize) -> Understood<()> {
        self.pending = None;
        self.rewind(self.history.entries.len());
        let done = self.attempt(command, shown);
        self.warnings.clear();
        done
    }

    /// Starts the command's questions over, or drops it if none has been answered.
    fn take_back(&mut self, command: Command) -> Understood<()> {
        if !command.answers.is_empty() || !command.told.is_empty() {
            self.say("undo", "Undone: the answers so far");
            return self.resume_command(
                Command { answers: Default::default(), told: Vec::new(), ..command },
                0,
            );
        }
        if command.line.is_empty() {
            return Err(slip("There is nothing to undo"));
        }
        self.pending = None;
        self.rewind(self.history.entries.len());
        self.say("undo", format!("Undone: {}", command.line));
        Ok(())
    }

    /// The choice that some words mean: all of one, or a part that fits only one.
    pub(super) fn choice(&self, question: &Question, words: &[Word]) -> Understood<Choice> {
        let (typed, asked) = (join(words), self.words().question(question));
        let several = matches!(question.value_type, Type::Words { several: true, .. });
        if question.choices.is_empty() || several {
            let value = self.rules.parse_value(question.value_type, &typed).map_err(slip);
            return value.map(Choice::of).map_err(|error| {
                error.help(format!("{} Enter gives {}.", asked.text, asked.default))
            });
        }
        let name = key(&typed);
        let names =
            || asked.choices.iter().map(|choice| key(choice)).zip(question.choices.iter().copied());
        let only =
            |mut found: Vec<Choice>| found.pop().filter(|_| found.is_empty() && !name.is_empty());
        let takers: Vec<Choice> =
            question.choices.iter().copied().filter(|choice| choice.action.is_some()).collect();
        let by_word = match (parse_yes_no(&typed), &question.topic) {
            (Some(true), Topic::Offers(_)) => only(takers.clone()),
            (Some(false), Topic::Offers(_)) => Some(question.default),
            (None, Topic::Offers(_))
                if ["none", "nobody", "decline", "pass"].contains(&name.as_str()) =>
            {
                Some(question.default)
            }
            (Some(yes), _) if question.value_type.is_yes_no() => {
                Some(Choice::of(yes.into())).filter(|it| question.choices.contains(it))
            }
            _ => None,
        };
        let in_full = |it: &Choice| {
            Some(key(&format!(
                "{} {}",
                self.words().name(it.value as Id),
                self.words().action(it.action?)
            )))
        };
        let by_creature = || {
            let found = self
                .finder()
                .find(words, true)
                .filter(|_| question.value_type == Type::Creature)?;
            let entities = &self.now.state.entities;
            let owners: Vec<Id> = found
                .iter()
                .flat_map(|id| [*id, entities[*id].group, entities[*id].side])
                .collect();
            owners.into_iter().find_map(|id| {
                question.choices.iter().copied().find(|choice| choice.value == id as i64)
            })
        };
        (names().find(|(choice, _)| *choice == name).map(|(_, choice)| choice))
            .or(by_word)
            .or_else(|| takers.iter().copied().find(|it| in_full(it) == Some(name.clone())))
            .or_else(|| {
                only(
                    names()
                        .filter(|(choice, _)| choice.starts_with(&name))
                        .map(|(_, choice)| choice)
                        .collect(),
                )
            })
            .or_else(by_creature)
            .ok_or_else(|| {
                let choices = list(asked.choices.iter().take(20), "or");
                slip(format!("`{typed}` does not answer the open question"))
                    .help(format!("{} Type {choices}.", asked.text))
            })
    }

    /// Whether a rule reads dice or cards that the total does not give away.
    fn needs_faces(&self, wanted: &Wanted) -> bool {
        let Wanted::Roll(call) = wanted else { return false };
        let roll = &self.rules.rolls[call.roll];
        let one_die = roll.fixed_dice.is_some_and(|dice| matches!(&self.rules.dice[dice], crate::dice::Notation::Pool(pool) if pool.count == 1));
        let reads = |(field, _): &(Field, usize)| {
            matches!(field, Field::Highest | Field::Lowest | Field::Die(_))
        };
        !roll.draws.is_empty() || !one_die && roll.fields.iter().any(reads)
    }

    /// Reads `Ann 15 Bo 7`, or totals alone in the order in which they were asked for.
    fn told(&self, wanted: &[Wanted], words: &[Word]) -> Understood<Vec<(Id, Told)>> {
        if words.is_empty() || matches!(words, [word] if word.is("roll")) {
            return Ok(wanted.iter().map(|it| (it.owner(), Told::RollForMe)).collect());
        }
        let parted = |word: &Word| -> Vec<Word> {
            let parts = word.text.split(['=', ',', ';', ':']).filter(|part| !part.is_empty());
            let plain = parts.map(|text| Word { text: text.to_owned(), quoted: false });
            if word.quoted { vec![word.clone()] } else { plain.collect() }
        };
        let words: Vec<Word> = words.iter().flat_map(parted).collect();
        let (mut left, mut rest, mut told): (Vec<&Wanted>, &[Word], _) =
            (wanted.iter().collect(), &words, Vec::new());
        let wrong = |what: &str| {
            slip(format!("`{what}` is not one of the rolls that are wanted"))
                .help(self.rolls_asked().text)
        };
        while let Some(first) = rest.first() {
            let named = self.owner_named(&left, rest);
            let (at, after) = named
                .or((!left.is_empty()).then_some((0, rest)))
                .ok_or_else(|| wrong(&first.text))?;
            let one = left.remove(at);
            let length = match self.needs_faces(one) {
                true => (1..after.len())
                    .find(|at| self.owner_named(&left, &after[*at..]).is_some())
                    .unwrap_or(after.len()),
                false => after.len().min(1),
            };
            let (own, later) = after.split_at(length);
            told.push((
                one.owner(),
                match own {
                    [] => {
                        return Err(slip(format!(
                            "{}'s roll is missing",
                            self.words().name(one.owner())
                        )));
                    }
                    [word] if word.is("roll") => Told::RollForMe,
                    _ if self.needs_faces(one) => {
                        Told::Faces(own.iter().map(|word| word.text.clone()).collect())
                    }
                    _ => Told::Total(
                        parse_number(&own[0].text)
                            .filter(|it| it.abs() < 1_000_000)
                            .ok_or_else(|| wrong(&own[0].text))?,
                    ),
                },
            ));
            rest = later;
        }
        Ok(told)
    }

    fn owner_named<'a>(
        &self,
        wanted: &[&Wanted],
        words: &'a [Word],
    ) -> Option<(usize, &'a [Word])> {
        let names: Vec<String> =
            wanted.iter().map(|it| key(self.words().name(it.owner()))).collect();
        runs(words).filter(|length| *length < words.len()).find_map(|length| {
            let typed = key(&join(&words[..length]));
            let is_word = typed.starts_with(char::is_alphabetic)
                && !typed.ends_with(|c: char| c.is_ascii_digit());
            let mut parts = (0..names.len()).filter(|at| {
                is_word
                    && (names[*at].starts_with(&typed) || names[*at].contains(&format!("_{typed}")))
            });
            let part = parts.next().filter(|_| parts.next().is_none());
            Some((names.iter().position(|name| *name == typed).or(part)?, &words[length..]))
        })
    }

    /// What is being rolled for, and each roller with what to throw.
    pub fn wanted_rolls(&self) -> (String, Vec<(String, String)>) {
        let words = self.words();
        let wanted = match self.pending.as_ref().map(|pending| &pending.need) {
            Some(Need::Rolls(wanted)) => &wanted[..],
            _ => &[],
        };
        let one = |wanted: &Wanted| match wanted {
            Wanted::Dice(_, dice) => dice.to_string(),
            Wanted::Roll(call) => {
                let roll = &self.rules.rolls[call.roll];
                let dice = roll
                    .fixed_dice
                    .map_or_else(|| "dice".to_owned(), |dice| self.rules.dice[dice].to_string());
                let bonus = if call.bonus == 0 { String::new() } else { signed(call.bonus) };
                let edge = ["", ", advantage", ", disadvantage"][call.edge.rem_euclid(3) as usize];
                let what = match self.needs_faces(wanted) {
                    true if roll.draws.is_empty() => "each die's face".to_owned(),
                    true => {
                        let deck = roll.draws.first().map(|draw| &self.rules.decks[draw.value.1]);
                        let card = deck.and_then(|deck| deck.cards.last());
                        format!("a card, such as {}", card.map_or("", |card| &card.name))
                    }
                    false => format!("{dice}{bonus}"),
                };
                format!("{what}{edge}")
            }
        };
        let what = match wanted.first() {
            Some(Wanted::Roll(call)) => spoken(&self.rules.rolls[call.roll].name),
            _ => "the dice".to_owned(),
        };
        (what, wanted.iter().map(|it| (words.name(it.owner()).to_owned(), one(it))).collect())
    }

    fn rolls_asked(&self) -> Asked {
        let (what, wanted) = self.wanted_rolls();
        let chooser = wanted.first().map_or("DM", |(name, _)| name).to_owned();
        let how = if wanted.len() > 1 {
            format!("Type the results in any order, as `{chooser} 15`")
        } else {
            "Type the result".to_owned()
        };
        let text = format!(
            "Roll {what}: {}. {how}; Enter rolls for them.",
            list(wanted.iter().map(|(name, dice)| format!("{name} ({dice})")), "and")
        );
        Asked { chooser, text, choices: Vec::new(), default: "roll".to_owned() }
    }

    /// The open question, of any kind.
    pub fn question(&self) -> Option<Asked> {
        match self.pending.as_ref().map(|pending| &pending.need) {
            Some(Need::Rolls(_)) => Some(self.rolls_asked()),
            _ => self.open_question().map(|question| self.words().question(question)),
        }
    }

    /// The open question, unless it is for dice.
    pub fn open_question(&self) -> Option<&Question> {
        match self.pending.as_ref().map(|pending| &pending.need) {
            Some(Need::Rolls(_)) => None,
            Some(Need::Answer(question)) => Some(question),
            None => self.now.state.question(),
        }
    }
}
