use super::Words;
use crate::engine::{Choice, Id, NOBODY, Part, Question, Topic};
use crate::ir::{EMPTY, Type};
use crate::source::{list, spoken};
use serde::Serialize;

/// A question as people read it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Asked {
    pub chooser: String,
    pub text: String,
    /// Empty if the answer is a number.
    pub choices: Vec<String>,
    pub default: String,
}

impl Words<'_> {
    pub fn question(&self, question: &Question) -> Asked {
        let choices: Vec<String> = match question.topic {
            Topic::Tie(_) | Topic::Next | Topic::Slot(_) => {
                self.distinct(&Vec::from_iter(question.choices.iter().map(|it| it.value as Id)))
            }
            _ => question.choices.iter().map(|choice| self.choice(question, *choice)).collect(),
        };
        let default = question.choices.iter().position(|choice| *choice == question.default);
        Asked {
            chooser: if question.chooser == NOBODY { "DM" } else { self.name(question.chooser) }
                .to_owned(),
            text: self.prompt(question),
            default: default
                .map_or_else(|| self.choice(question, question.default), |at| choices[at].clone()),
            choices,
        }
    }

    pub fn names_chooser(&self, question: &Question) -> bool {
        let chooser = Part::Value(question.chooser as i64, Type::Creature);
        match &question.topic {
            Topic::Rule(message) | Topic::Secret(message) => message.0.contains(&chooser),
            Topic::Slot(_) | Topic::Plans(_) => true,
            Topic::Tie(_) | Topic::Next | Topic::Offers(_) => false,
        }
    }

    fn prompt(&self, question: &Question) -> String {
        match &question.topic {
            Topic::Tie(EMPTY) => "Who goes first?".to_owned(),
            Topic::Tie(count) => format!("Tied at {count}. Who goes first?"),
            Topic::Rule(message) => self.message(message),
            Topic::Secret(message) => format!("In secret: {}", self.message(message)),
            Topic::Next => "Who goes next?".to_owned(),
            Topic::Slot(side) => format!("Who acts for {}?", self.name(*side)),
            Topic::Offers(None) => "Take this offer?".to_owned(),
            Topic::Offers(Some((who, action))) => {
                format!("Who reacts to {}'s {}?", self.name(*who), self.action(*action))
            }
            Topic::Plans(declaration) => {
                let stat = &self.rules.stats[self.rules.declarations[*declaration].stat];
                let standing = self.state.creatures().filter(|who| !self.state.entities[*who].out);
                let mut plans: Vec<(Id, i64)> =
                    standing.map(|who| (who, self.state.cell(who, stat.cell))).collect();
                plans.dedup_by_key(|(who, plan)| (self.state.entities[*who].group, *plan));
                let one = |(who, plan): &(Id, i64)| {
                    format!("{} {}", self.name(*who), self.value(stat.value_type, *plan))
                        .trim()
                        .to_owned()
                };
                let so_far = plans.iter().take(20).map(one).collect::<Vec<_>>().join("; ");
                format!(
                    "Declare each {} that changes, then accept them all. Now: {so_far}.",
                    spoken(&stat.name)
                )
            }
        }
    }

    pub fn choice(&self, question: &Question, choice: Choice) -> String {
        match (&question.topic, choice.action) {
            (Topic::Plans(_), _) => "accept".to_owned(),
            (Topic::Offers(_), None) => "no".to_owned(),
            (_, Some(action)) => {
                let rivals =
                    question.choices.iter().filter(|other| other.value == choice.value).count();
                let name = self.name(choice.value as Id);
                if rivals > 1 { format!("{name} {}", self.action(action)) } else { name.to_owned() }
            }
            _ => self.value(question.value_type, choice.value),
        }
    }

    pub(super) fn answered(&self, question: &Question, choice: Choice) -> Option<String> {
        let Topic::Offers(_) = question.topic else {
            return Some(format!("{} {}", self.prompt(question), self.choice(question, choice)));
        };
        let mut offered: Vec<&str> = question
            .choices
            .iter()
            .filter(|it| it.action.is_some())
            .map(|it| self.name(it.value as Id))
            .collect();
        let mut seen = std::collections::HashSet::new();
        offered.retain(|name| seen.insert(*name));
        choice
            .action
            .is_none()
            .then(|| format!("{} could react, and did not", list(offered, "and")))
    }
}
