//! The commands that only tell: `help`, `why`, `log` and `status`.

use super::Table;
use super::deed::{parameter_usage, usage};
use super::verbs::{VERBS, Verb};
use super::words::{Understood, Word, join, slip};
use crate::engine::{Id, NOBODY};
use crate::ir::{Kind, parse_number};
use crate::source::{key, spoken};
use crate::wording::why;

fn row(usage: &str, does: &str) -> String {
    format!("  {usage:<30} {does}").trim_end().to_owned()
}

impl Table {
    pub(super) fn tell(&mut self, verb: &str, words: &[Word]) -> Understood<Vec<String>> {
        match verb {
            "why" => self.why(words),
            "log" => self.numbered_log(words),
            "status" if words.is_empty() => Ok(Vec::new()),
            "status" => Ok(self.status(self.finder().one(words)?)),
            _ => self.help(&key(&join(words))),
        }
    }

    fn why(&mut self, words: &[Word]) -> Understood<Vec<String>> {
        let places = self.places();
        let acting = Some(self.now.state.acting()).filter(|who| *who != NOBODY);
        let creatures = match (words, acting) {
            ([], Some(acting)) => vec![acting],
            ([], None) => return Err(slip("Nobody is acting").help("Type `why NAME`.")),
            _ => self.finder().find(words, true).ok_or_else(|| self.finder().unknown(words))?,
        };
        let events = || {
            self.history
                .entries
                .iter()
                .rev()
                .flat_map(|entry| entry.events.iter().rev())
                .map(|(event, _)| event)
        };
        Ok(creatures
            .into_iter()
            .take(20)
            .flat_map(|who| why(&self.words(), who, &places, events()))
            .collect())
    }

    fn numbered_log(&self, words: &[Word]) -> Understood<Vec<String>> {
        let number = || parse_number(&join(words)).and_then(|number| usize::try_from(number).ok());
        let last = if words.is_empty() { Some(usize::MAX) } else { number() };
        let last =
            last.ok_or_else(|| slip(format!("`{}` is not a number of commands", join(words))))?;
        let mut text = Vec::new();
        for (number, (line, events)) in
            self.log().enumerate().skip(self.history.entries.len().saturating_sub(last))
        {
            text.extend((!line.is_empty()).then(|| format!("{number:>3}> {line}")));
            text.extend(events.iter().map(|event| format!("     {event}")));
        }
        Ok(text)
    }

    fn status(&mut self, who: Id) -> Vec<String> {
        let shown = self.combatant(who);
        let pairs = |pairs: Vec<String>| pairs.join(", ");
        let value = |value: &serde_json::Value| {
            value.as_str().map_or_else(|| value.to_string(), str::to_owned)
        };
        let stats = shown
            .stats
            .iter()
            .filter(|(_, it)| **it != false)
            .map(|(name, it)| format!("{} {}", spoken(name), value(it)));
        let effects = shown.effects.iter().map(|it| {
            it.ends.as_ref().map_or(it.text.clone(), |ends| format!("{} ({ends})", it.text))
        });
        let parts = [
            ("Stats", pairs(stats.collect())),
            (
                "Left",
                pairs(
                    shown
                        .left
                        .iter()
                        .map(|it| format!("{} {}", spoken(&it.name), it.left))
                        .collect(),
                ),
            ),
            ("Effects", pairs(effects.collect())),
            (
                "Notes",
                pairs(
                    shown
                        .notes
                        .iter()
                        .map(|(name, text)| format!("{name}: {}", value(text)))
                        .collect(),
                ),
            ),
        ];
        let parts = parts
            .into_iter()
            .filter(|(_, text)| !text.is_empty())
            .map(|(title, text)| format!("  {title}: {text}"));
        [format!("{} ({})", shown.name, shown.side)].into_iter().chain(parts).collect()
    }

    fn help(&self, topic: &str) -> Understood<Vec<String>> {
        let rules = &*self.rules;
        let actions = |wanted: &dyn Fn(&crate::ir::Action) -> bool| -> Vec<String> {
            rules
                .actions
                .iter()
                .filter(|it| wanted(it))
                .map(|it| row(&usage(rules, it), &it.description))
                .collect()
        };
        let effects = |wanted: &dyn Fn(&crate::ir::Effect) -> bool| -> Vec<String> {
            let shown = rules.effects.iter().skip(1).filter(|it| !it.quiet && wanted(it));
            let usage = |it: &crate::ir::Effect| {
                it.parameters.iter().fold(it.name.clone(), |all, it| {
                    format!("{all} {}", parameter_usage(rules, it))
                })
            };
            shown.map(|it| row(&usage(it), &it.description)).collect()
        };
        let verbs = |wanted: &dyn Fn(&Verb) -> bool| -> Vec<String> {
            VERBS.iter().filter(|it| wanted(it)).map(|it| row(it.usage, it.does)).collect()
        };
        let title = |title: &str| vec![title.to_owned()];
        let text = match topic {
            "" => [
                title("Commands"),
                verbs(&|_| true),
                title("From these rules"),
                actions(&|action| action.role == Kind::Command),
                title("`NAME: COMMAND` is for someone other than the acting creature, and `!COMMAND` overrules the rules."),
            ]
            .concat(),
            "actions" | "do" => [
                title("Actions"),
                actions(&|action| action.role == Kind::Action),
                title("Types, which pay for anything unlisted"),
                actions(&|action| action.is_type() && !action.quiet),
            ]
            .concat(),
            "effects" | "effect" => [
                title("Effects. Any other name is a plain label."),
                effects(&|effect| !effect.is_duration),
                title("Durations, besides `until start of NAME`, `until end of NAME` and `until end of fight`"),
                effects(&|effect| effect.is_duration),
            ]
            .concat(),
            _ => [verbs(&|it| it.word() == topic), actions(&|it| it.name == topic), effects(&|it| it.name == topic)].concat(),
        };
        if text.is_empty() {
            Err(slip(format!("There is no help on `{topic}`"))
                .help("Try `help`, `help actions` or `help effects`."))
        } else {
            Ok(text)
        }
    }
}
