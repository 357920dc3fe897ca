//! A fight together with its save. A command counts only once it is on the disk.

use crate::report::Line;
use crate::source::{Code, Diagnostic, printable};
use crate::store::{SaveFile, shown, write_new};
use crate::table::{Reply, Table};
use std::path::Path;

/// The state is saved after so many commands, or as many as there are combatants.
const STATE_INTERVAL: usize = 20;

pub struct KeptFight {
    pub table: Table,
    pub save: Option<SaveFile>,
    /// The whole save, from which a command that cannot be written is taken back.
    text: String,
    since_state: usize,
    /// What there is to say about a line that only dealt with files.
    pub notes: Vec<Line>,
}

impl KeptFight {
    /// `text` is what `save` holds already.
    pub fn new(table: Table, save: Option<SaveFile>, text: String) -> Self {
        Self { table, save, text, since_state: 0, notes: Vec::new() }
    }

    pub fn append(&mut self, text: &str) -> Result<(), Diagnostic> {
        self.save.as_mut().filter(|_| !text.is_empty()).map_or(Ok(()), |save| save.append(text))?;
        self.text += text;
        Ok(())
    }

    pub fn command(&mut self, line: &str) -> Result<Reply, Diagnostic> {
        self.notes.clear();
        let line = printable(line);
        let words: Vec<&str> = line.splitn(3, ' ').collect();
        let is_own = |word: &str| {
            words[0].eq_ignore_ascii_case(word) && self.table.rules().action_named(word).is_none()
        };
        if is_own("export") || is_own("saving") {
            self.table.clear_news();
            let said = self.files(&words)?;
            self.notes.push(Line::new("text", said));
            return Ok(Reply::Told);
        }
        let reply = self.table.command(&line)?;
        if reply == Reply::Changed {
            let mut record = self.table.save_command(&line);
            self.since_state += 1;
            if self.since_state >= STATE_INTERVAL.max(self.table.state().entities.len()) {
                record += &self.table.save_state();
                self.since_state = 0;
            }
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
        let path = Path::new(words.get(2).map_or("", |path| path.trim_matches('"')));
        let verbs: Vec<String> = words.iter().take(2).map(|word| word.to_lowercase()).collect();
        match (verbs.join(" ").as_str(), words.len()) {
            ("export log", 3) => write_new(path, &self.table.log_as_markdown())?,
            ("export survivors", 3) => write_new(path, &self.table.survivors_as_csv())?,
            ("saving to", 3) => {
                let mut save = SaveFile::create(path)?;
                save.append(&self.text)?;
                self.save = Some(save);
            }
            ("saving off", 2) => {
                self.save = None;
                return Ok("The fight is no longer being saved.".to_owned());
            }
            _ => {
                let help = "Type `export log FILE`, `export survivors FILE`, `saving to FILE` or `saving off`.";
                return Err(Diagnostic::error(
                    Code::Command,
                    format!("`{}` is incomplete", words.join(" ")),
                )
                .help(help));
            }
        }
        Ok(format!("Written to {}.", shown(path)))
    }

    pub fn close(&mut self) -> Result<(), Diagnostic> {
        let state = if self.since_state > 0 { self.table.save_state() } else { String::new() };
        self.append(&state)
    }
}
