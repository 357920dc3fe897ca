//! Runs one command: reads its words, and gives the engine its inputs.

use super::asking::Need;
use super::dealer::Dealer;
use super::directory::Finder;
use super::history::{Command, Entry};
use super::words::{self, Understood, Word, finished, join, slip, strip};
use super::{Failed, Ran, Table, verbs};
use crate::engine::{Halt, Id, Input, Machine, NOBODY, OfferMode, OfferScope, Stop, Wait};
use crate::ir::Owner;
use crate::limits;
use crate::source::{Diagnostic, did_you_mean, key};

/// Why a command stopped short.
pub enum Short {
    Slip(Diagnostic),
    Engine(Stop),
}

impl From<Diagnostic> for Short {
    fn from(error: Diagnostic) -> Self {
        Self::Slip(error)
    }
}

impl From<Stop> for Short {
    fn from(stop: Stop) -> Self {
        Self::Engine(stop)
    }
}

pub type Done<T = ()> = Result<T, Short>;

/// A command while it runs.
pub struct Run<'a> {
    pub table: &'a mut Table,
    pub dealer: Dealer,
    /// Who does it: whoever it names first, or else the acting creature.
    pub doer: Id,
    forced: bool,
    pub touched: bool,
}

impl Table {
    pub(super) fn run(&mut self, command: &Command) -> Result<Ran, Failed> {
        self.directory.refresh(&self.now.state, &self.lexicon);
        let dealer = Dealer::new(std::mem::take(&mut self.now.queues), self.setup.seed, command);
        let doer = self.now.state.acting();
        let mut run = Run { table: self, dealer, doer, forced: false, touched: false };
        let done = if command.line.is_empty() { run.open() } else { run.line(&command.line) };
        let Run { mut dealer, touched, .. } = run;
        self.now.queues = std::mem::take(&mut dealer.queues);
        let touched = touched || !dealer.thrown.is_empty() || dealer.trouble.is_some();
        self.thrown = std::mem::take(&mut dealer.thrown);
        let words = self.words();
        let is_past = self.setup.last_round.is_some_and(|last| self.now.state.round > last);
        let done = if is_past && self.now.state.chances_so_far() > 0 { Ok(()) } else { done };
        let error = match done {
            _ if !dealer.wanted.is_empty() => {
                dealer.events.truncate(dealer.certain.unwrap_or(0));
                return Ok(Ran::Paused(Need::Rolls(dealer.wanted), dealer.events));
            }
            Ok(()) => {
                let Dealer { events, used_generator, .. } = dealer;
                return Ok(Ran::Done(Entry { command: command.clone(), events, used_generator }));
            }
            Err(Short::Slip(error)) => error,
            Err(Short::Engine(stop)) => match *stop.0 {
                Halt::Asking(question) => {
                    return Ok(Ran::Paused(Need::Answer(question), dealer.events));
                }
                Halt::Refused(refusal) => words.refusal(&refusal),
                Halt::Failed(failure, span, who) => words.failure(&failure, span, who),
                Halt::Driver => {
                    let owner = dealer.trouble.as_ref().map_or(NOBODY, |(owner, _)| *owner);
                    let name = if owner == NOBODY { "DM" } else { words.name(owner) };
                    dealer.bad_face(name).unwrap_or_else(|| slip("The dice stopped"))
                }
            },
        };
        Err(Failed { error: error.into(), touched })
    }
}

impl Run<'_> {
    pub fn input(&mut self, input: Input) -> Done {
        let Table { rules, lexicon, now, .. } = &mut *self.table;
        self.dealer.learn_names(rules, &now.state, lexicon);
        let mut machine = Machine::new(rules, lexicon, &mut now.state, &mut self.dealer);
        let done = machine.input(&input, self.forced);
        self.touched |= machine.touched();
        Ok(done?)
    }

    pub fn finder(&self) -> Finder<'_> {
        self.table.finder()
    }

    fn line(&mut self, line: &str) -> Done {
        let all = words::split(line)?;
        let mut words = self.overrule(&all);
        if let Some(colon) = words.iter().position(|word| word.is(":")) {
            let (name, is_verb) =
                (&words[..colon], verbs::verb(&self.table.rules, &words).0.is_some());
            if self.finder().find(name, false).is_some()
                || !is_verb && self.rule_command(&words).is_none()
            {
                self.doer = self.finder().one(name)?;
                words = self.overrule(&words[colon + 1..]);
            }
        }
        let (verb, rest) = verbs::verb(&self.table.rules, &words);
        match verb {
            Some("next") => self.next(rest),
            Some("do") => self.deed(rest),
            Some("answer") => self.answer(rest),
            Some("declare") => self.declare(rest),
            Some("effect") => self.effect(rest),
            Some("clear") => self.clear(rest),
            Some("add") => self.add(rest),
            Some("remove") => self.remove(rest),
            Some("set") => self.set(rest),
            Some("place") => self.place(rest),
            Some("dice") => self.queue_dice(rest),
            Some("export" | "saving" | "note") if self.rule_command(&words).is_some() => {
                self.deed(&words)
            }
            Some("note") => self.keep_note(rest),
            Some("offers") => self.offers(rest),
            Some("end") => {
                finished(words::skip(rest, &["fight"]), "end").map_err(|error| Diagnostic {
                    help: Some("`end` closes the fight, and `next` ends a turn.".into()),
                    ..error
                })?;
                self.input(Input::End)
            }
            Some(verb) => {
                Err(slip(format!("`{verb}` stands alone, with no name or `!` before it")).into())
            }
            None => self.other(&words),
        }
    }

    /// Takes a `!` off the front.
    fn overrule(&mut self, words: &[Word]) -> Vec<Word> {
        let mut words = words.to_vec();
        if let Some(first) =
            words.first_mut().filter(|first| !first.quoted && first.text.starts_with('!'))
        {
            self.forced = true;
            first.text.remove(0);
        }
        words.retain(|word| word.quoted || !word.text.is_empty());
        // Avrae's users start every command so.
        if self.forced && words.len() > 1 && words[0].is_any(&["i", "init"]) {
            self.forced = false;
            words.remove(0);
        }
        words
    }

    fn rule_command(&self, words: &[Word]) -> Option<usize> {
        words::longest(words, |name| self.table.rules.action_named(name)).map(|(action, _)| action)
    }

    /// An answer, one of the rules' own commands, or an action without its `do`.
    fn other(&mut self, words: &[Word]) -> Done {
        let question = self.table.now.state.question();
        let answer = question.map(|question| self.table.choice(question, words));
        match (answer, self.rule_command(words), words.first()) {
            (Some(Ok(choice)), ..) => self.input(Input::Answer(choice)),
            (_, Some(_), _) => self.deed(words),
            (_, None, None) => {
                Err(slip("A command must follow").help("`help` lists the commands.").into())
            }
            (answer, None, Some(first)) => {
                let actions = self.table.rules.actions.iter().map(|action| action.name.as_str());
                let guess = did_you_mean(
                    &first.text,
                    verbs::VERBS.iter().map(|verb| verb.word()).chain(actions),
                );
                let named = self
                    .finder()
                    .find(&words[..1], true)
                    .map(|_| format!("For what they do, type `{}: do ACTION`.", first.text));
                let guess =
                    first.is("apply").then(|| "Type `effect NAMES EFFECT`.".into()).or(guess);
                let unknown = slip(format!("There is no command `{}` in these rules", first.text))
                    .or_help(guess);
                Err(match answer {
                    Some(Err(error)) if unknown.help.is_none() => error,
                    _ => unknown.or_help(named).help("`help` lists the commands."),
                }
                .into())
            }
        }
    }

    fn answer(&mut self, words: &[Word]) -> Done {
        let question =
            self.table.now.state.question().ok_or_else(|| slip("No question is open"))?;
        let choice = self.table.choice(question, words)?;
        self.input(Input::Answer(choice))
    }

    fn next(&mut self, words: &[Word]) -> Done {
        match words {
            [] => self.input(Input::Next(None)),
            [word] if word.is("group") && self.finder().find(words, false).is_none() => {
                self.next_group()
            }
            _ => {
                if let Some(holder) = self.holder(&key(&join(words))) {
                    return self.input(Input::Next(Some(holder)));
                }
                let state = &self.table.now.state;
                // Of a group, the first that the open question offers or that has yet to act.
                let offered = |id: &Id| {
                    state.question().is_some_and(|it| {
                        it.choices.iter().any(|choice| choice.value == *id as i64)
                    })
                };
                let first = self
                    .finder()
                    .find(words, true)
                    .and_then(|group| group.into_iter().find(offered));
                let who = first.map_or_else(|| self.finder().one(words), Ok)?;
                self.input(Input::Next(Some(who)))
            }
        }
    }

    /// The side that holds slots under this name, or nobody if it is a slot that nobody holds.
    fn holder(&self, name: &str) -> Option<Id> {
        let (rules, words) = (&self.table.rules, self.table.words());
        let held_by = |owner: Owner| {
            rules.slots.iter().filter(move |slot| slot.held.iter().any(|it| it.value == owner))
        };
        let ownerless = held_by(Owner::Nobody).any(|slot| {
            slot.name == name || slot.label.as_deref().map(key).as_deref() == Some(name)
        });
        let mut sides =
            words.state.sides().iter().copied().filter(|_| held_by(Owner::Side).next().is_some());
        ownerless.then_some(NOBODY).or_else(|| sides.find(|side| key(words.name(*side)) == name))
    }

    fn next_group(&mut self) -> Done {
        let group = |run: &Self| {
            let state = &run.table.now.state;
            (state.entities[state.acting()].group, state.round, state.wait == Wait::Chance)
        };
        let first = group(self);
        let mut seen = std::collections::HashSet::new();
        while seen.insert(self.table.now.state.acting())
            && seen.len() <= limits::COMBATANTS
            && group(self) == first
        {
            self.input(Input::Next(None))?;
        }
        Ok(())
    }

    fn offers(&mut self, words: &[Word]) -> Done {
        let (mode, rest) = offer_mode(words)?;
        let rules = &self.table.rules;
        let kind = words::longest(rest, |name| rules.kinds.iter().position(|kind| kind == name));
        let scopes = match kind {
            _ if rest.is_empty() => vec![OfferScope::All],
            Some((kind, [])) => vec![OfferScope::Kind(kind)],
            _ => self
                .creatures(rest, "offers off [NAME or KIND]")?
                .into_iter()
                .map(OfferScope::Creature)
                .collect(),
        };
        let whose = if rest.is_empty() { String::new() } else { format!(" for {}", join(rest)) };
        let now = match mode {
            OfferMode::Off => "are not shown, and can still be taken",
            OfferMode::Usual => {
                "are questions when an action provokes them, and otherwise reminders"
            }
            OfferMode::Ask => "are always questions",
        };
        self.note(format!("Offers{whose} {now}"));
        scopes.into_iter().try_for_each(|scope| self.input(Input::Offers(scope, mode)))
    }

    /// Puts a line of the table's own in the log.
    pub fn note(&mut self, text: String) {
        let message = crate::engine::Message(vec![crate::engine::Part::Text(text)]);
        self.dealer.events.push((crate::engine::Event::Said(message), Default::default()));
    }

    /// Everyone that all of `words` names, the fallen too.
    pub fn creatures(&self, words: &[Word], usage: &str) -> Understood<Vec<Id>> {
        self.finder().targets(words, &[], &mut |targets, rest| {
            finished(rest, usage)?;
            Ok(targets.iter().flat_map(|target| target.creatures.clone()).collect())
        })
    }
}

fn offer_mode(words: &[Word]) -> Understood<(OfferMode, &[Word])> {
    let modes = [("off", OfferMode::Off), ("on", OfferMode::Usual), ("ask", OfferMode::Ask)];
    let found = modes
        .into_iter()
        .find_map(|(word, mode)| Some((mode, words::skip(strip(words, &[word])?, &["for"]))));
    found.ok_or_else(|| {
        slip("`offers` needs `off`, `on` or `ask`").help("A name or a kind of action may follow.")
    })
}
