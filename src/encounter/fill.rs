//! Fills the gaps in rows from a bestiary.

use super::cell::is_blank;
use super::column::{Fixed, fixed, heading_key, is_party};
use super::{Beast, Row};
use crate::ir::Rules;
use crate::source::{Code, Diagnostic, did_you_mean, key};
use std::collections::HashMap;

pub struct Filled<'a> {
    pub rows: Vec<Row>,
    /// One for each guess that the rows now rest on.
    pub warnings: Vec<Diagnostic>,
    pub used: Vec<&'a Beast>,
}

/// A row's own cells win.
pub fn fill<'a>(rules: &Rules, bestiary: &'a [Beast], rows: &[Row]) -> Filled<'a> {
    let by_name: HashMap<String, &Beast> =
        bestiary.iter().rev().map(|beast| (key(&beast.name), beast)).collect();
    let (mut rows, mut warnings, mut used) = (rows.to_vec(), Vec::new(), Vec::new());
    for row in rows.iter_mut().filter(|_| !bestiary.is_empty()) {
        // A `monster` column beside `name` says what a named creature is.
        let names: Vec<&str> = row
            .cells
            .iter()
            .rev()
            .filter(|(it, _)| matches!(fixed(it), Some((Fixed::Name, _))))
            .map(|(_, name)| name.as_str())
            .collect();
        let unnumbered =
            |name: &str| key(name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '#'));
        let found = names
            .iter()
            .find_map(|name| by_name.get(&key(name)).or_else(|| by_name.get(&unnumbered(name))));
        let mut own: Vec<String> = row
            .cells
            .iter()
            .filter(|(_, text)| !is_blank(text))
            .map(|(it, _)| column(rules, it))
            .collect();
        // A row that gives a maximum starts full, and not at the bestiary's figure.
        for gauge in &rules.roles.gauges {
            let [stat, maximum] = [gauge.stat, gauge.maximum].map(|it| &rules.stats[it].name);
            own.extend(own.contains(maximum).then(|| stat.clone()));
        }
        let warning =
            |text: String| Diagnostic::warning(Code::Bestiary, format!("{}: {text}", row.place));
        let Some(beast) = found else {
            let is_bare =
                own.iter().all(|it| fixed(it).is_some()) && !row.get("side").is_some_and(is_party);
            let known = bestiary.iter().map(|beast| beast.name.as_str());
            let missing = names.first().filter(|_| is_bare && warnings.len() < 50);
            warnings.extend(missing.map(|name| {
                warning(format!("the bestiary has no `{name}`, so it has no stats"))
                    .or_help(did_you_mean(name, known))
            }));
            continue;
        };
        for (heading, doubt) in beast.doubts.iter().filter(|(heading, _)| !own.contains(heading)) {
            let help = (!heading.is_empty())
                .then(|| format!("To say otherwise, give it `{heading}` yourself."));
            warnings.push(warning(format!("for {}, {doubt}", beast.name)).or_help(help));
        }
        used.push(*beast);
        row.cells.retain(|(_, text)| !is_blank(text));
        let is_known = |name: &str| {
            fixed(name).is_some()
                || rules.stat_named(name).is_some()
                || rules.effect_named(name).is_some()
        };
        let gaps = beast.cells.iter().filter(|(heading, _)| {
            !own.contains(&column(rules, heading)) && is_known(&column(rules, heading))
        });
        row.cells.extend(gaps.cloned());
    }
    Filled { rows, warnings, used }
}

/// One name for all the headings that mean a column.
fn column(rules: &Rules, heading: &str) -> String {
    let name = heading_key(heading);
    let fixed = super::column::FIXED
        .iter()
        .find(|(_, names)| names.contains(&name.as_str()))
        .map(|(_, names)| names[0]);
    fixed
        .or_else(|| rules.stat_named(&name).map(|stat| rules.stats[stat].name.as_str()))
        .unwrap_or(&name)
        .to_owned()
}
