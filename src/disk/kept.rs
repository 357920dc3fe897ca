//! A fight together with its save. A command counts only once it is on the disk.

use super::save::SaveFile;
use super::{read_data, saves, shown, write_new};
use crate::source::{Code, Diagnostic, printable};
use crate::table::{Origin, Reply, Resumed, Table, glance};
use crate::wording::Line;
use serde::Serialize;
use std::path::{Path, PathBuf};

/// Where a new fight is saved.
pub enum Keeping {
    Nowhere,
    At(PathBuf),
    /// In the usual folder, under a name that starts so.
    Usual(String),
}

#[derive(Serialize)]
pub struct Unfinished {
    #[serde(skip)]
    pub path: PathBuf,
    pub file: String,
    pub rules: String,
    pub round: i64,
    pub acting: Option<String>,
}

/// The latest first.
pub fn unfinished() -> impl Iterator<Item = Unfinished> {
    saves().into_iter().filter_map(|path| {
        let (rules, at) = glance(&read_data(&path).ok()?).filter(|(_, at)| !at.over)?;
        let (file, acting) = (shown(&path), at.acting.as_deref().map(printable));
        Some(Unfinished { path, file, rules, round: at.round, acting })
    })
}

pub struct KeptFight {
    pub table: Table,
    pub save: Option<SaveFile>,
    /// The whole save, from which a command that cannot be written is taken back.
    text: String,
    /// What there is to say about a line that only dealt with files.
    pub notes: Vec<Line>,
}

impl KeptFight {
    /// Takes a table on which no command has been done.
    pub fn start(table: Table, origin: &Origin, keeping: &Keeping) -> Result<Self, Diagnostic> {
        let save = match keeping {
            Keeping::Nowhere => None,
            Keeping::At(path) => Some(SaveFile::create(path)?),
            Keeping::Usual(stem) => Some(SaveFile::create_usual(stem)?),
        };
        let opening = table.save_opening(origin);
        let mut fight = Self { table, save, text: String::new(), notes: Vec::new() };
        fight.append(&opening)?;
        Ok(fight)
    }

    /// Also gives any doubts about the save.
    pub fn resume(path: &Path) -> Result<(Self, Vec<Diagnostic>), Diagnostic> {
        let (mut save, bytes) = SaveFile::open(path)?;
        let named = |error: Diagnostic| Diagnostic {
            message: format!("`{}` cannot be opened. {}", shown(path), error.message),
            ..error
        };
        let Resumed { mut table, sound, restart } = Table::resume(&bytes).map_err(named)?;
        let mut warnings = table.take_warnings();
        if sound < bytes.len() {
            let help =
                format!("The original is kept as {}.", shown(&save.cut_back(&bytes, sound)?));
            warnings.iter_mut().take(1).for_each(|warning| warning.help = Some(help.clone()));
        }
        let text = String::from_utf8_lossy(&bytes[..sound]).into_owned();
        let mut fight = Self { table, save: Some(save), text, notes: Vec::new() };
        fight.append(&restart)?;
        Ok((fight, warnings))
    }

    fn append(&mut self, text: &str) -> Result<(), Diagnostic> {
        self.save.as_mut().filter(|_| !text.is_empty()).map_or(Ok(()), |save| save.append(text))?;
        self.text += text;
        Ok(())
    }

    /// Whether a line is `export` or `saving`, and not a command of the rules by that name.
    fn is_about_files(&self, line: &str) -> bool {
        let first = line.split(' ').next().unwrap_or_default().to_lowercase();
        ["export", "saving"].contains(&first.as_str())
            && self.table.rules().action_named(&first).is_none()
    }

    pub fn names_a_file(&self, line: &str) -> bool {
        let line = printable(line);
        self.is_about_files(&line) && !line.eq_ignore_ascii_case("saving off")
    }

    pub fn command(&mut self, line: &str) -> Result<Reply, Diagnostic> {
        self.notes.clear();
        let line = printable(line);
        if self.is_about_files(&line) {
            self.table.clear_news();
            let said = self.files(&line.splitn(3, ' ').collect::<Vec<_>>())?;
            self.notes.push(Line::new("text", said));
            return Ok(Reply::Told);
        }
        let reply = self.table.command(&line)?;
        if reply == Reply::Changed {
            let record = self.table.save_command(&line);
            self.append(&record).map_err(|error| self.take_back(error))?;
        }
        Ok(reply)
    }

    fn take_back(&mut self, error: Diagnostic) -> Diagnostic {
        if let Ok(resumed) = Table::resume(self.text.as_bytes()) {
            let (manner, trace) = (self.table.manner, self.table.trace);
            self.table = resumed.table;
            (self.table.manner, self.table.trace) = (manner, trace);
            self.table.clear_news();
        }
        error.help("The command is not done. Make room and type it again, or type `saving to FILE` or `saving off`.")
    }

    fn files(&mut self, words: &[&str]) -> Result<String, Diagnostic> {
        let path = &at_home(words.get(2).map_or("", |path| path.trim_matches('"')));
        let verbs: Vec<String> = words.iter().take(2).map(|word| word.to_lowercase()).collect();
        match (verbs.join(" ").as_str(), words.len()) {
            ("export log", 3) => write_new(path, &self.table.log_as_markdown())?,
            ("export survivors", 3) if names_another_format(path) => {
                let help = format!("Call the file `{}`.", shown(&path.with_extension("csv")));
                let error = Diagnostic::error(Code::Command, "Survivors are written only as CSV");
                return Err(error.help(help));
            }
            ("export survivors", 3) => write_new(path, &self.table.survivors_as_csv())?,
            ("saving to", 3) => {
                let mut save = SaveFile::create(path)?;
                save.append(&self.text)?;
                // A copy left behind would be offered as an unfinished fight.
                self.save.replace(save).into_iter().for_each(SaveFile::discard);
            }
            ("saving off", 2) => {
                self.save = None;
                return Ok("The fight is no longer being saved.".to_owned());
            }
            _ => {
                let help = "Type `export log FILE`, `export survivors FILE`, `saving to FILE` or `saving off`.";
                return Err(Diagnostic::error(
                    Code::Command,
                    format!("`{}` is not understood", words.join(" ")),
                )
                .help(help));
            }
        }
        Ok(format!("Written to {}.", shown(path)))
    }

    pub fn close(&mut self) -> Result<(), Diagnostic> {
        let state = self.table.save_state();
        self.append(&state)
    }
}

/// No shell stands behind the prompt to expand `~`.
fn at_home(typed: &str) -> PathBuf {
    let within = Path::new(typed).strip_prefix("~").ok().zip(dirs::home_dir());
    within.map_or_else(|| typed.into(), |(rest, home)| home.join(rest))
}

fn names_another_format(path: &Path) -> bool {
    let others = ["xlsx", "xls", "ods", "toml", "tsv", "json"];
    path.extension().is_some_and(|ending| others.iter().any(|it| ending.eq_ignore_ascii_case(it)))
}
