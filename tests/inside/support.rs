//! What the tests share.

use crate::compile::{Compiled, compile};
use crate::encounter;
use crate::odds::Roster;
use crate::rulesets::{Found, Loader, Shipped, Texts};
use crate::source::{Diagnostic, Sources};
use crate::table::{Manner, Setup, Table, faces};
use std::sync::Arc;

pub const DEFAULTS: Manner = Manner { defaults: true, real_dice: crate::table::RealDice::None };

pub fn drawn(diagnostics: &[Diagnostic], sources: &Sources) -> String {
    diagnostics.iter().map(|diagnostic| diagnostic.render(sources, false)).collect()
}

/// Loads `rules`, where `mine` is the given text.
pub fn with_mine(rules: &str, text: &str) -> Compiled {
    compile(rules, &[], &Texts(vec![Found::new("mine.init", text)]))
}

pub fn shipped_text(id: &str) -> String {
    Shipped.load(id, None).unwrap().unwrap().text
}

/// `rolls` looks like `Ann=20 Orc=8,5`.
pub fn setup(sheet: &str, rolls: &str) -> Setup {
    let rolls = rolls.split_whitespace().map(|roll| roll.split_once('=').unwrap());
    Setup {
        rows: encounter::read("sheet.csv", sheet.as_bytes()).unwrap(),
        seed: 1,
        rolls: rolls.map(|(name, list)| (name.to_owned(), faces(list))).collect(),
        ..Setup::default()
    }
}

pub fn try_open(
    compiled: Compiled,
    setup: Setup,
    manner: Manner,
) -> Result<Table, Vec<Diagnostic>> {
    let Some(rules) = compiled.rules else {
        panic!("{}", drawn(&compiled.diagnostics, &compiled.sources))
    };
    Table::open(Arc::new(rules), Arc::new(compiled.sources), setup, manner)
}

pub fn open(rules: &str, sheet: &str, rolls: &str, manner: Manner) -> Table {
    try_open(compile(rules, &[], &Shipped), setup(sheet, rolls), manner).unwrap()
}

pub fn play(table: &mut Table, lines: &[&str]) {
    for line in lines {
        table.command(line).unwrap_or_else(|error| panic!("`{line}` was refused: {error}"));
    }
}

pub fn stat(table: &mut Table, name: &str, stat: &str) -> serde_json::Value {
    let combatant = table.view().combatants.into_iter().find(|it| it.name == name).unwrap();
    combatant.stats.get(stat).cloned().unwrap_or_default()
}

pub fn effects(table: &mut Table, name: &str) -> Vec<String> {
    let combatant = table.view().combatants.into_iter().find(|it| it.name == name).unwrap();
    let effects = combatant.effects.into_iter();
    effects
        .map(|it| it.ends.map_or(it.text.clone(), |ends| format!("{} ({ends})", it.text)))
        .collect()
}

pub fn said(table: &Table) -> String {
    table.news().iter().map(|line| format!("{line}\n")).collect()
}

pub fn roster<'a>(compiled: &'a Compiled, sheet: &str) -> Roster<'a> {
    let Some(rules) = &compiled.rules else {
        panic!("{}", drawn(&compiled.diagnostics, &compiled.sources))
    };
    Roster::new(rules, &compiled.sources, &setup(sheet, "").rows, 1)
        .map_err(|it| it[0].to_string())
        .unwrap()
}

/// The ids of the shipped rulesets and house rules.
pub fn playable() -> Vec<String> {
    let is_part = |id: &String| shipped_text(id).lines().any(|line| line.starts_with("part "));
    Shipped.ids().into_iter().filter(|id| !is_part(id)).collect()
}

pub fn files_under(path: &std::path::Path) -> Vec<std::path::PathBuf> {
    let Ok(entries) = path.read_dir() else { return vec![path.to_owned()] };
    let mut files: Vec<_> = entries.flat_map(|entry| files_under(&entry.unwrap().path())).collect();
    files.sort();
    files
}
