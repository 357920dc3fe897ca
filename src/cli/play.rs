//! `play` and `resume`: read commands, and show the fight after each.

use super::arguments::{self, Play, Resume, Whose};
use super::kept::KeptFight;
use super::load;
use super::output::{Finished, Output};
use super::prompt::Prompt;
use super::screen;
use crate::report::Line;
use crate::source::{Code, Diagnostic};
use crate::store::{self, SaveFile, shown};
use crate::table::{Manner, Progress, RealDice, Reply, Resumed, Table, View, glance};
use serde::Serialize;
use serde_json::json;
use std::io::IsTerminal;
use std::path::PathBuf;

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
    let loaded = load::rules(out, &play.rules, &play.start.inputs.settings)?;
    let setup = load::setup(out, &play.encounter, &play.start)?;
    let table = load::table(out, &loaded, setup, manner(out, &play.manner))?;
    let stem = play
        .encounter
        .last()
        .and_then(|file| file.file_stem())
        .map_or("fight".into(), |stem| stem.to_string_lossy());
    let save = match &play.save {
        _ if play.no_save => None,
        Some(path) => Some(SaveFile::create(path)),
        None => Some(SaveFile::create_usual(&stem)),
    };
    let opening = table.save_opening(&loaded.origin);
    let mut fight =
        KeptFight::new(table, save.transpose().map_err(|error| out.fail(error))?, String::new());
    fight.append(&opening).map_err(|error| out.fail(error))?;
    fight.table.trace = play.manner.trace;
    let news = fight.table.news();
    converse(out, fight, news)
}

pub fn resume(out: &Output, resume: &Resume) -> Finished {
    if resume.list {
        return list(out);
    }
    let none = || {
        Diagnostic::error(Code::Save, "There is no unfinished fight")
            .help("`turnwise play` starts one.")
    };
    let path = resume
        .file
        .clone()
        .or_else(|| unfinished().next().map(|(path, ..)| path))
        .ok_or_else(|| out.fail(none()))?;
    let (mut save, bytes) = SaveFile::open(&path).map_err(|error| out.fail(error))?;
    let named = |error: Diagnostic| Diagnostic {
        message: format!("`{}` cannot be opened. {}", shown(&path), error.message),
        ..error
    };
    let Resumed { mut table, sound, restart, mut warnings } =
        Table::resume(&bytes).map_err(|error| out.fail(named(error)))?;
    if sound < bytes.len() {
        let copy = save.cut_back(&bytes, sound).map_err(|error| out.fail(error))?;
        warnings.iter_mut().take(1).for_each(|warning| {
            warning.help = Some(format!("The original is kept as {}.", shown(&copy)))
        });
    }
    out.report(&warnings, table.sources());
    (table.manner, table.trace) = (manner(out, &resume.manner), resume.manner.trace);
    let log: Vec<Line> = table.log().flat_map(|(_, lines)| lines).collect();
    let mut fight =
        KeptFight::new(table, Some(save), String::from_utf8_lossy(&bytes[..sound]).into_owned());
    let line_end = if bytes[..sound].ends_with(b"\n") { "" } else { "\n" };
    fight.append(&format!("{line_end}{restart}")).map_err(|error| out.fail(error))?;
    converse(out, fight, log[log.len().saturating_sub(RECAP)..].to_vec())
}

fn unfinished() -> impl Iterator<Item = (PathBuf, String, Progress)> {
    let read = |path: PathBuf| {
        glance(&store::read_data(&path).ok()?).map(|(rules, progress)| (path, rules, progress))
    };
    store::saves().into_iter().filter_map(read).filter(|(.., progress)| !progress.over)
}

fn list(out: &Output) -> Finished {
    if out.json {
        let one = |(path, rules, at): (PathBuf, String, Progress)| json!({"file": shown(&path), "rules": rules, "round": at.round, "acting": at.acting});
        return out.data(&unfinished().map(one).collect::<Vec<_>>());
    }
    let lines = unfinished().map(|(path, rules, at)| {
        let acting = at
            .acting
            .map(|name| format!(", {} to act", crate::source::printable(&name)))
            .unwrap_or_default();
        format!("{}\n  {rules}, round {}{acting}", shown(&path), at.round)
    });
    let lines: Vec<String> = lines.collect();
    if lines.is_empty() { out.lines(["There is no unfinished fight."]) } else { out.lines(lines) }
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

fn manner(out: &Output, asked: &arguments::Manner) -> Manner {
    let real_dice = match asked.real_dice {
        Some(Whose::All) => RealDice::All,
        Some(Whose::Players) => RealDice::Players,
        None if is_interactive(out) && !asked.defaults => RealDice::Players,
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
