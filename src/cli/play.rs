//! `play`: reads commands, and shows the fight after each.

use super::arguments::{self, Play, Whose};
use super::load;
use super::output::{Finished, Output};
use super::screen;
use crate::source::{Diagnostic, decode};
use crate::table::{Manner, RealDice, Reply, Table, View};
use serde::Serialize;
use std::io::{BufRead, IsTerminal, Read};

#[derive(Serialize)]
struct Answer {
    ok: bool,
    error: Option<String>,
    #[serde(flatten)]
    view: View,
    events: Vec<crate::report::Line>,
}

pub fn run(out: &Output, play: &Play) -> Finished {
    let loaded = load::rules(out, &play.rules, &play.start.settings)?;
    let setup = load::setup(out, &play.encounter, &play.start)?;
    let mut table = load::table(out, &loaded, setup, manner(out, &play.manner))?;
    table.trace = play.manner.trace;
    show(out, &mut table, &Ok(Reply::Changed))?;
    while let Some(line) = read_line(out)? {
        let reply = table.command(&line);
        show(out, &mut table, &reply)?;
        if reply == Ok(Reply::Quit) {
            break;
        }
    }
    Ok(())
}

fn is_interactive(out: &Output) -> bool {
    !out.json && std::io::stdin().is_terminal() && std::io::stdout().is_terminal()
}

fn manner(out: &Output, asked: &arguments::Manner) -> Manner {
    let real_dice = match asked.real_dice {
        Some(Whose::All) => RealDice::All,
        Some(Whose::Players) => RealDice::Players,
        None if is_interactive(out) && !asked.defaults => RealDice::Players,
        Some(Whose::None) | None => RealDice::None,
    };
    Manner { defaults: asked.defaults, real_dice }
}

fn read_line(out: &Output) -> Finished<Option<String>> {
    if is_interactive(out) {
        out.write("> ")?;
    }
    let (mut input, mut bytes) = (std::io::stdin().lock(), Vec::new());
    let most = 8 * crate::limits::LINE_CHARACTERS as u64;
    let length = input.by_ref().take(most).read_until(b'\n', &mut bytes).unwrap_or(0);
    if length as u64 == most && !bytes.ends_with(b"\n") {
        let _ = input.skip_until(b'\n');
    }
    Ok((length > 0).then(|| decode(&bytes)))
}

fn show(out: &Output, table: &mut Table, reply: &Result<Reply, Diagnostic>) -> Finished {
    if !out.json {
        return screen::show(out, table, reply);
    }
    let error = reply.as_ref().err().map(|error| screen::error_text(table, error));
    out.data(&Answer { ok: reply.is_ok(), error, view: table.view(), events: table.news() })
}
