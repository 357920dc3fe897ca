//! The save format: lines of JSON, each with a checksum, appended as a fight goes on.
//!
//! A fight is opened by replaying its commands, which brings back its undo history too.

use super::Origin;
use super::summary::Summary;
use super::{Manner, Setup, Table};
use crate::compile::{Compiled, compile};
use crate::source::{Code, Diagnostic, is_code, printable};
use serde::{Deserialize, Serialize};

const FORMAT: u32 = 1;
const CHECK: &str = "{\"check\":\"";

/// The state is saved after so many commands, or as many as there are combatants.
const STATE_INTERVAL: usize = 20;

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Record {
    /// A later one starts the fight afresh from a summary.
    TurnwiseSave(Box<Opening>),
    Command(Step),
    State(Summary),
}

#[derive(Debug, Serialize, Deserialize)]
struct Opening {
    format: u32,
    program: String,
    step: Step,
    setup: Setup,
    origin: Origin,
}

/// One line that was typed, and what came of it.
#[derive(Debug, Serialize, Deserialize)]
struct Step {
    line: String,
    #[serde(flatten)]
    manner: Manner,
    dice: Vec<String>,
    #[serde(flatten)]
    reached: Progress,
    said: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    pub round: i64,
    pub acting: Option<String>,
    pub over: bool,
}

pub struct Resumed {
    /// Its warnings are any doubts about the save.
    pub table: Table,
    /// How many of the bytes are sound.
    pub sound: usize,
    /// Text to append before any more commands.
    pub restart: String,
}

fn encode(record: &Record) -> String {
    let json = serde_json::to_string(record).unwrap_or_default();
    let body = json.get(1..).unwrap_or_default();
    format!("{CHECK}{:08x}\",{body}\n", crc32fast::hash(body.as_bytes()))
}

fn decode(line: &[u8]) -> Option<Record> {
    let line = Some(line).filter(|line| !crate::limits::has_too_many_values(line))?;
    let text = std::str::from_utf8(line).ok()?.trim_start_matches('\u{feff}').trim_end();
    let (check, body) = text.strip_prefix(CHECK)?.split_once("\",")?;
    (u32::from_str_radix(check, 16).ok()? == crc32fast::hash(body.as_bytes())).then_some(())?;
    serde_json::from_str(&format!("{{{}", defused(body))).ok()
}

/// Anyone can work out a checksum, so a save may hold codes that no other file could bring in.
fn defused(json: &str) -> String {
    let (mut safe, mut characters) = (String::with_capacity(json.len()), json.chars());
    while let Some(character) = characters.next() {
        match character {
            '\\' => match characters.next() {
                Some(plain @ ('"' | '\\' | '/' | 'n' | 't')) => safe.extend([character, plain]),
                code => {
                    characters.by_ref().take(if code == Some('u') { 4 } else { 0 }).for_each(drop);
                    safe.push(char::REPLACEMENT_CHARACTER);
                }
            },
            _ if is_code(character) => safe.push(char::REPLACEMENT_CHARACTER),
            _ => safe.push(character),
        }
    }
    safe
}

/// The records up to the first that is damaged, and how many bytes they take.
fn records(bytes: &[u8]) -> (Vec<Record>, usize) {
    let (mut records, mut sound) = (Vec::new(), 0);
    for line in bytes.split_inclusive(|byte| *byte == b'\n') {
        match decode(line) {
            Some(record) => records.push(record),
            None if line.trim_ascii().is_empty() => {}
            None => break,
        }
        sound += line.len();
    }
    (records, sound)
}

/// A save's rules and how far it got, without replaying it.
pub fn glance(bytes: &[u8]) -> Option<(String, Progress)> {
    let mut lines = bytes.split(|byte| *byte == b'\n');
    let Record::TurnwiseSave(opening) = decode(lines.next()?)? else { return None };
    let last = lines
        .rev()
        .find_map(|line| if let Record::Command(step) = decode(line)? { Some(step) } else { None });
    Some((printable(&opening.origin.rules), last.unwrap_or(opening.step).reached))
}

fn unusable(cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(Code::Save, cause.to_string())
}

impl Table {
    fn step(&self, line: &str) -> Step {
        let (state, words) = (&self.now.state, self.words());
        let acting = state.chance().map(|chance| words.slot_name(chance.who, chance.slot));
        let reached =
            Progress { round: state.round, acting, over: state.wait == crate::engine::Wait::Over };
        let said = self.news().into_iter().map(|line| line.text).collect();
        Step {
            line: printable(line),
            manner: self.manner,
            dice: self.thrown.clone(),
            reached,
            said,
        }
    }

    /// The start of a save. Take it before any command.
    pub fn save_opening(&self, origin: &Origin) -> String {
        let (program, setup, origin) =
            (env!("CARGO_PKG_VERSION").to_owned(), self.setup.clone(), origin.clone());
        encode(&Record::TurnwiseSave(
            Opening { format: FORMAT, program, step: self.step(""), setup, origin }.into(),
        ))
    }

    /// What to append after a line that changed the fight.
    pub fn save_command(&mut self, line: &str) -> String {
        let record = encode(&Record::Command(self.step(line)));
        self.since_state += 1;
        let is_due = self.since_state >= STATE_INTERVAL.max(self.now.state.entities.len());
        if is_due { record + &self.save_state() } else { record }
    }

    /// What to append on leaving.
    pub fn save_state(&mut self) -> String {
        let is_new = std::mem::take(&mut self.since_state) > 0;
        let summary = is_new.then(|| self.summary()).flatten();
        summary.map(|summary| encode(&Record::State(summary))).unwrap_or_default()
    }

    pub fn resume(bytes: &[u8]) -> Result<Resumed, Diagnostic> {
        let (mut records, sound) = records(bytes);
        let start = records.iter().rposition(|record| matches!(record, Record::TurnwiseSave(_)));
        let mut records = records.split_off(start.unwrap_or(records.len())).into_iter();
        let Some(Record::TurnwiseSave(opening)) = records.next() else {
            return Err(unusable(
                "It is not a saved fight, or its first line is damaged, or a newer turnwise made it",
            ));
        };
        if opening.format > FORMAT {
            return Err(unusable(format!(
                "It was saved by turnwise {}",
                printable(&opening.program)
            ))
            .help("Install that version or a later one."));
        }
        let (records, mut warnings, mut restart) = (records.as_slice(), Vec::new(), String::new());
        if sound < bytes.len() {
            let line = bytes[..sound].iter().filter(|byte| **byte == b'\n').count() + 1;
            warnings.push(Diagnostic::warning(Code::Save, format!("The save is damaged at line {line}, so the fight opens at the last good command")));
        }
        let replayed = opening
            .table(opening.setup.clone(), opening.step.manner)
            .map(|table| table.replay_save(&opening.step, records));
        let mut table = match replayed {
            Ok(Some(table)) => table,
            failed => opening
                .fall_back(records, &mut warnings, &mut restart)
                .or_else(|error| failed.and(Err(error)))?,
        };
        if !bytes[..sound].ends_with(b"\n") {
            restart.insert(0, '\n');
        }
        table.warnings = warnings;
        Ok(Resumed { table, sound, restart })
    }

    /// None if anything comes out differently from what was saved.
    fn replay_save(mut self, opening: &Step, records: &[Record]) -> Option<Self> {
        let agrees = |table: &Self, step: &Step| {
            table.thrown == step.dice && table.step("").reached == step.reached
        };
        agrees(&self, opening).then_some(())?;
        let last_state = records.iter().rposition(|record| matches!(record, Record::State(_)));
        for (at, record) in records.iter().enumerate() {
            match record {
                Record::Command(step) => {
                    self.manner = step.manner;
                    self.command(&step.line).ok().filter(|_| agrees(&self, step))?;
                }
                Record::State(saved)
                    if Some(at) == last_state && self.summary().as_ref() != Some(saved) =>
                {
                    return None;
                }
                _ => {}
            }
        }
        Some(self)
    }
}

impl Opening {
    fn table(&self, setup: Setup, manner: Manner) -> Result<Table, Diagnostic> {
        let Compiled { rules, diagnostics, sources, .. } =
            compile(&self.origin.rules, &self.origin.settings, &self.origin);
        let first = |errors: Vec<Diagnostic>| {
            unusable(format!(
                "Its fight cannot start: {}",
                errors.first().map_or("", |it| &it.message)
            ))
        };
        Table::open(rules.ok_or_else(|| first(diagnostics))?.into(), sources.into(), setup, manner)
            .map_err(first)
    }

    /// Opens from the last saved state, and then tries the commands that came after it.
    fn fall_back(
        &self,
        records: &[Record],
        warnings: &mut Vec<Diagnostic>,
        restart: &mut String,
    ) -> Result<Table, Diagnostic> {
        let last = records.iter().enumerate().rev().find_map(|(at, it)| {
            if let Record::State(state) = it { Some((at, state)) } else { None }
        });
        let setup = match last {
            Some((_, state)) => Setup {
                rows: state.rows(),
                rolls: Vec::new(),
                from: Some(state.clone()),
                ..self.setup.clone()
            },
            None => self.setup.clone(),
        };
        let mut table = self.table(setup, Manner { defaults: true, ..Manner::default() })?;
        *restart = table.save_opening(&self.origin);
        let later = records
            .iter()
            .skip(last.map_or(0, |(at, _)| at))
            .filter_map(|it| if let Record::Command(step) = it { Some(step) } else { None });
        let mut lost = Vec::new();
        for step in later {
            table.manner = step.manner;
            match lost.is_empty() && table.command(&step.line).is_ok() {
                true => *restart += &table.save_command(&step.line),
                false => lost.push(format!("`{}`", printable(&step.line))),
            }
        }
        let message = format!(
            "This turnwise does not replay the fight as {} played it, so it opens from its last saved state",
            printable(&self.program)
        );
        let lost = if lost.is_empty() {
            String::new()
        } else {
            format!(" These later commands no longer fit: {}.", lost.join(", "))
        };
        warnings.push(Diagnostic::warning(Code::Save, message).help(format!(
            "Check it over. Undo stops there, and the whole log is still in the file.{lost}"
        )));
        Ok(table)
    }
}
