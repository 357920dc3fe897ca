//! A command that was pressed, in the words in which it could have been typed.

use super::Table;
use super::command::{
    Argument, Command, Does, EffectIdentity, Identity, Lasts, Named, Placing, Values,
};
use super::prompt::Form;
use crate::engine::OfferMode;
use crate::ir::Kind;

fn joined(words: impl IntoIterator<Item = String>, between: &str) -> String {
    words.into_iter().filter(|word| !word.is_empty()).collect::<Vec<_>>().join(between)
}

impl Table {
    pub(super) fn transcribe(&self, command: &Command) -> String {
        let acting = self.identity(self.now.state.acting());
        let doer = command.doer.as_ref().filter(|doer| **doer != acting);
        let doer = doer.map(|doer| format!("{}: ", self.name_of(doer))).unwrap_or_default();
        format!(
            "{}{doer}{}",
            if command.overrules { "!" } else { "" },
            joined(self.words_of(&command.does), " ")
        )
    }

    fn words_of(&self, does: &Does) -> Vec<String> {
        let line = |verb: &str, rest: &[String]| [&[verb.to_owned()], rest].concat();
        let if_so = |is_so: bool, word: &str| if is_so { word.to_owned() } else { String::new() };
        match does {
            Does::Open | Does::Nothing | Does::Call { .. } => Vec::new(),
            Does::Next { named } => line("next", &[self.names_of(named)]),
            Does::NextGroup => line("next group", &[]),
            Does::Answer { answer } => match self.prompt().map(|prompt| prompt.form) {
                Some(Form::Choose(form)) => {
                    let chosen = form.choices.into_iter().find(|it| it.answer == *answer);
                    line("answer", &Vec::from_iter(chosen.map(|it| it.label)))
                }
                _ => line("answer", &[]),
            },
            Does::Do { action, values, targets } => {
                let rule = self.rules().action_named(action).map(|at| &self.rules().actions[at]);
                let each = targets
                    .iter()
                    .map(|it| joined([self.name_of(&it.who), it.flags.join(" ")], " "));
                let (targets, values) = (joined(each, ", "), self.values_of(values));
                match rule.filter(|rule| rule.role == Kind::Command) {
                    Some(rule) if rule.each_target => line(action, &[targets, values]),
                    rule => vec![
                        if_so(rule.is_none(), "do"),
                        action.clone(),
                        values,
                        if_so(!targets.is_empty(), "on"),
                        targets,
                    ],
                }
            }
            Does::Declare { plans } => {
                let each = plans.iter().map(|it| {
                    joined(
                        [
                            self.names_of(&it.who),
                            it.words.clone(),
                            it.number.clone().unwrap_or_default(),
                        ],
                        " ",
                    )
                });
                line("declare", &[joined(each, "; ")])
            }
            Does::Effect {
                bearers,
                effect: Named::Rule(name) | Named::Label(name),
                values,
                lasts,
                secret,
            } => {
                let lasts = joined(lasts.iter().map(|it| self.lasts_of(it)), ", ");
                line(
                    "effect",
                    &[
                        self.names_of(bearers),
                        name.clone(),
                        self.values_of(values),
                        lasts,
                        if_so(*secret, "secret"),
                    ],
                )
            }
            Does::Clear { effects } => line("clear", &[self.effects_of(effects)]),
            Does::Conceal { effects, secret } => {
                line(if *secret { "secret" } else { "public" }, &[self.effects_of(effects)])
            }
            Does::Hide { who, hidden } => {
                let stat = self
                    .rules()
                    .roles
                    .hiding
                    .first()
                    .map_or("", |it| &self.rules().stats[*it].name);
                line(
                    "set",
                    &[self.names_of(who), format!("{stat}={}", if *hidden { "yes" } else { "no" })],
                )
            }
            Does::Add { cells, at, .. } => {
                let cells = cells.iter().enumerate().map(|(at, (heading, text))| match at {
                    0 => text.clone(),
                    _ => format!("{heading}={text}"),
                });
                line(
                    "add",
                    &[joined(cells, " "), at.map(|at| format!("at {at}")).unwrap_or_default()],
                )
            }
            Does::Remove { who } => line("remove", &[self.names_of(who)]),
            Does::Set { who, values } => {
                let pairs = values
                    .iter()
                    .map(|(name, value)| format!("{name}={}", self.argument_of(value)));
                line("set", &[self.names_of(who), joined(pairs, " ")])
            }
            Does::Place { who, place } => {
                let place = match place {
                    Placing::Before(other) => format!("before {}", self.name_of(other)),
                    Placing::After(other) => format!("after {}", self.name_of(other)),
                    Placing::At(count) => format!("at {count}"),
                };
                line("place", &[self.names_of(who), place])
            }
            Does::Note { who, text } => line("note", &[self.names_of(who), text.clone()]),
            Does::Offers { mode, who, kind } => {
                let verb = match mode {
                    OfferMode::Off => "offers off",
                    OfferMode::Usual => "offers on",
                    OfferMode::Ask => "offers ask",
                };
                line(verb, &[self.names_of(who), kind.clone().unwrap_or_default()])
            }
            Does::Queue { owner, faces } => {
                let faces =
                    faces.as_ref().map_or_else(|| "none".to_owned(), |faces| faces.join(", "));
                line("dice", &[format!("{}: {faces}", self.names_of(owner))])
            }
            Does::End => line("end", &[]),
        }
    }

    fn name_of(&self, who: &Identity) -> String {
        self.entity(who).map_or("someone", |who| self.words().name(who)).to_owned()
    }

    fn names_of<'a>(&self, all: impl IntoIterator<Item = &'a Identity>) -> String {
        joined(all.into_iter().map(|who| self.name_of(who)), ", ")
    }

    fn effects_of(&self, effects: &[EffectIdentity]) -> String {
        joined(effects.iter().map(|it| format!("{} {}", self.name_of(&it.bearer), it.name)), ", ")
    }

    fn argument_of(&self, argument: &Argument) -> String {
        match argument {
            Argument::Written(text) => text.clone(),
            Argument::Creature(who) => self.name_of(who),
            Argument::Effect(effect) => self
                .effect(effect)
                .map_or_else(|_| effect.name.clone(), |it| self.words().handle(&it)),
        }
    }

    /// A flag is typed as its name.
    fn values_of(&self, values: &Values) -> String {
        let each = values.iter().map(|(name, value)| match value {
            Argument::Written(text) if text == "yes" => name.clone(),
            value => self.argument_of(value),
        });
        joined(each, " ")
    }

    fn lasts_of(&self, lasts: &Lasts) -> String {
        let edge = |end: &bool| if *end { "end" } else { "start" };
        match lasts {
            Lasts::Turn { who, end, .. } => format!("until {} of {}", edge(end), self.name_of(who)),
            Lasts::Round { end, .. } => format!("until {} of round", edge(end)),
            Lasts::Fight => "until end of fight".to_owned(),
            Lasts::Duration { name, values } if values.is_empty() => name.clone(),
            Lasts::Duration { name, values } => format!("for {} {name}", self.values_of(values)),
        }
    }
}
