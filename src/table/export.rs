//! The log as Markdown, and the survivors as an encounter.

use super::Table;
use crate::engine::Id;
use crate::ir::Kind;
use crate::wording::{LineKind, sheet};
use std::collections::BTreeMap;

/// Users' text stays text, and does not become markup.
fn markdown(text: &str) -> String {
    let escaped = text
        .chars()
        .flat_map(|c| "\\`*_[]<>#|~&!$".contains(c).then_some('\\').into_iter().chain([c]));
    let escaped: String = escaped.collect();
    let digits = escaped.len() - escaped.trim_start_matches(|c: char| c.is_ascii_digit()).len();
    // These would start a list.
    let starts_list =
        escaped[digits..].starts_with(if digits > 0 { ['.', ')'] } else { ['-', '+'] });
    if starts_list { format!("{}\\{}", &escaped[..digits], &escaped[digits..]) } else { escaped }
}

impl Table {
    pub fn log_as_markdown(&self) -> String {
        let titles: Vec<&str> =
            self.rules().layers.iter().map(|layer| layer.title.as_str()).collect();
        let lines = self.log().flat_map(|(_, lines)| lines).map(|line| match line.kind {
            LineKind::Round => format!("\n## {}\n", markdown(&line.text)),
            LineKind::Turn => format!("\n**{}**\n", markdown(&line.text)),
            _ => format!("- {}", markdown(&line.text)),
        });
        let text = format!(
            "# A fight under {}\n\n{}\n",
            markdown(&titles.join(", ")),
            lines.collect::<Vec<_>>().join("\n")
        );
        text.replace("\n\n\n", "\n\n")
    }

    /// Everyone who is not out, with their stats as they now are, their notes, and the effects
    /// that hold something for later: those that start with a text, such as a power's uses.
    pub fn survivors_as_csv(&self) -> String {
        let (words, state) = (self.words(), &self.now.state);
        let mut headings = vec!["name".to_owned(), "side".to_owned()];
        let mut rows: Vec<Vec<String>> = Vec::new();
        for who in state.creatures().filter(|who| !state.entities[*who].out) {
            let mut stats = self.cells(who);
            stats.retain(|name, _| {
                self.rules().stat_named(name).is_some_and(|it| {
                    matches!(self.rules().stats[it].kind, Kind::Stat | Kind::Declaration)
                })
            });
            let kept = state
                .effects_on(who)
                .filter(|it| !words.is_quiet(it) && words.ends(state.with_riders(it)).is_none());
            let tags: Vec<String> = kept.filter_map(|effect| self.as_tag(effect)).collect();
            let notes = self.person(who).notes.iter().cloned();
            let mut row =
                vec![words.name(who).to_owned(), words.name(state.entities[who].side).to_owned()];
            for (heading, text) in stats
                .into_iter()
                .chain([("tags".to_owned(), tags.join("; "))])
                .chain(notes)
                .filter(|it| !it.1.is_empty())
            {
                let at =
                    headings.iter().position(|known| *known == heading).unwrap_or(headings.len());
                headings.resize(headings.len().max(at + 1), heading);
                row.resize(row.len().max(at + 1), String::new());
                row[at] = text;
            }
            rows.push(row);
        }
        rows.iter_mut().for_each(|row| row.resize(headings.len(), String::new()));
        rows.insert(0, headings);
        sheet(&rows)
    }

    /// The cells that are not as a new row's would be.
    pub fn cells(&self, who: Id) -> BTreeMap<String, String> {
        let (rules, state) = (self.rules(), &self.now.state);
        let changed =
            rules.stats.iter().filter(|it| state.raw(who, it.cell) != rules.blank[it.cell]);
        changed
            .map(|it| (it.name.clone(), self.words().value(it.value_type, state.raw(who, it.cell))))
            .collect()
    }

    fn as_tag(&self, effect: &crate::engine::Effect) -> Option<String> {
        let (words, parameters) = (self.words(), &self.rules().effects[effect.kind].parameters);
        parameters.first().filter(|first| first.value_type == crate::ir::Type::Text)?;
        let values = parameters
            .iter()
            .zip(effect.values)
            .take_while(|(it, _)| !it.quiet && !it.value_type.is_yes_no());
        Some(values.fold(words.effect_name(effect).to_owned(), |tag, (it, value)| {
            format!("{tag} {}", words.value(it.value_type, value))
        }))
    }
}
