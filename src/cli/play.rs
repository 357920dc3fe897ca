//! `play` and `resume`: read commands, and show the fight after each.

use super::arguments::{self, NewTable, Play, Resume, Whose};
use super::load;
use super::output::{Finished, Output};
use super::prompt::Prompt;
use super::screen;
use crate::disk::{Keeping, KeptFight, shown, unfinished};
use crate::source::{Code, Diagnostic};
use crate::table::{Manner, RealDice, Reply, Table, View};
use crate::wording::Line;
use serde::Serialize;
use std::io::IsTerminal;
use std::path::Path;

/// How many lines of the log a recap shows.
const RECAP: usize = 12;

#[derive(Serialize)]
struct Answer {
    ok: bool,
    error: Option<String>,
    #[serde(flatten)]
    view: View,
    events: Vec<Line>,
}

pub fn play(out: &Output, play: &Play) -> Finished {
    let manner = manner(&play.table.manner, is_interactive(out));
    let mut fight = start(out, &play.rules, &play.table, manner)?;
    fight.table.trace = play.table.manner.trace;
    let news = fight.table.news();
    converse(out, fight, news)
}

pub fn start(out: &Output, rules: &str, asked: &NewTable, manner: Manner) -> Finished<KeptFight> {
    let loaded = load::rules(out, rules, &asked.start.inputs.settings)?;
    let setup = load::setup(out, &asked.encounter, &asked.start)?;
    let table = load::table(out, &loaded, setup, manner)?;
    KeptFight::start(table, &loaded.origin, &keeping(asked)).map_err(|error| out.fail(error))
}

pub fn keeping(asked: &NewTable) -> Keeping {
    let stem = asked.encounter.last().and_then(|file| file.file_stem());
    match &asked.save {
        _ if asked.no_save => Keeping::Nowhere,
        Some(path) => Keeping::At(path.clone()),
        None => Keeping::Usual(stem.map_or("fight".into(), |it| it.to_string_lossy().into())),
    }
}

pub fn resume(out: &Output, resume: &Resume) -> Finished {
    if resume.list {
        return list(out);
    }
    let mut fight =
        reopen(out, resume.file.as_deref(), manner(&resume.manner, is_interactive(out)))?;
    fight.table.trace = resume.manner.trace;
    let log: Vec<Line> = fight.table.log().flat_map(|(_, lines)| lines).collect();
    converse(out, fight, log[log.len().saturating_sub(RECAP)..].to_vec())
}

/// With no file, the latest unfinished fight.
pub fn reopen(out: &Output, file: Option<&Path>, manner: Manner) -> Finished<KeptFight> {
    let none = || {
        Diagnostic::error(Code::Save, "There is no unfinished fight")
            .help("`turnwise play` starts one.")
    };
    let path = file.map(Path::to_owned).or_else(|| Some(unfinished().next()?.path));
    let resumed = path.ok_or_else(none).and_then(|path| KeptFight::resume(&path));
    let (mut fight, warnings) = resumed.map_err(|error| out.fail(error))?;
    out.report(&warnings, fight.table.sources());
    fight.table.manner = manner;
    Ok(fight)
}

fn list(out: &Output) -> Finished {
    let fights: Vec<_> = unfinished().collect();
    if out.json {
        return out.data(&fights);
    }
    let lines = fights.iter().map(|it| {
        let acting = it.acting.as_ref().map(|name| format!(", {name} to act")).unwrap_or_default();
        format!("{}\n  {}, round {}{acting}", it.file, it.rules, it.round)
    });
    out.lines(lines.chain(fights.is_empty().then(|| "There is no unfinished fight.".to_owned())))
}

fn converse(out: &Output, mut fight: KeptFight, opening: Vec<Line>) -> Finished {
    let mut prompt = Prompt::new(is_interactive(out));
    let mut shown_so_far = show(out, &mut fight.table, &Ok(Reply::Changed), opening);
    while let Some(line) = shown_so_far.ok().and_then(|()| prompt.read(&fight.table)) {
        let reply = fight.command(&line);
        let news = if reply.is_ok() {
            [fight.table.news(), fight.notes.clone()].concat()
        } else {
            Vec::new()
        };
        if let Some(error) =
            reply.as_ref().err().filter(|error| error.code == Code::Save && out.json)
        {
            out.note(&error.to_string());
        }
        shown_so_far = show(out, &mut fight.table, &reply, news);
        if reply == Ok(Reply::Quit) {
            break;
        }
    }
    fight.close().map_err(|error| out.fail(error))?;
    if let Some(save) = fight.save.as_ref().filter(|_| is_interactive(out)) {
        out.note(&format!("Saved as {}. `turnwise resume` goes on with it.", shown(&save.path)));
    }
    shown_so_far
}

fn is_interactive(out: &Output) -> bool {
    !out.json && std::io::stdin().is_terminal() && std::io::stdout().is_terminal()
}

pub fn manner(asked: &arguments::Manner, has_people: bool) -> Manner {
    let real_dice = match asked.real_dice {
        Some(Whose::All) => RealDice::All,
        Some(Whose::Players) => RealDice::Players,
        None if has_people && !asked.defaults => RealDice::Players,
        Some(Whose::None) | None => RealDice::None,
    };
    Manner { defaults: asked.defaults, real_dice }
}

fn show(
    out: &Output,
    table: &mut Table,
    reply: &Result<Reply, Diagnostic>,
    news: Vec<Line>,
) -> Finished {
    out.report(&table.take_warnings(), table.sources());
    if !out.json {
        return screen::show(out, table, reply, &news);
    }
    let error = reply.as_ref().err().map(|error| screen::error_text(table, error));
    out.data(&Answer { ok: reply.is_ok(), error, view: table.view(), events: news })
}
