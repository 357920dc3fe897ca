//! A fight as people drive it: typed commands, real dice, undo, and what the screen shows.

mod asking;
mod complete;
mod dealer;
mod deed;
mod directory;
mod effect;
mod export;
mod help;
mod history;
mod origin;
mod roster;
mod run;
mod save;
mod summary;
mod values;
mod verbs;
mod view;
mod words;

pub use complete::Vocabulary;
pub use dealer::RealDice;
pub use origin::Origin;
pub use roster::{faces, row_from};
pub use save::{Resumed, glance};
pub use summary::Summary;
pub use view::{BudgetView, Combatant, Gauge, View};

use crate::encounter::{Beast, Row};
use crate::engine::{Chance, Event, Lexicon, State};
use crate::ir::Rules;
use crate::limits;
use crate::source::{Diagnostic, Sources, Span, printable};
use crate::wording::{Line, Words};
use asking::{Need, Pending};
use directory::{Directory, Finder};
use history::{Command, Entry, History, Snapshot};
use serde::{Deserialize, Serialize};
use std::hash::{BuildHasher, Hasher};
use std::sync::Arc;
use words::{Understood, Word, slip};

/// All that a fight starts from, besides its rules.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Setup {
    pub rows: Vec<Row>,
    pub seed: u64,
    /// Fills the gaps in the rows, and in whoever is added later.
    pub bestiary: Vec<Beast>,
    /// Where to take the fight up from, if not from its start.
    pub from: Option<Summary>,
    /// Faces or cards to queue, each list with its owner's name.
    pub rolls: Vec<(String, Vec<String>)>,
    /// If set, nothing that goes wrong after this round is an error, since nobody will look.
    #[serde(skip)]
    pub last_round: Option<i64>,
}

/// A seed that a person can retype, and that JSON keeps exactly.
pub fn fresh_seed() -> u64 {
    std::hash::RandomState::new().build_hasher().finish() % 1_000_000_000
}

/// How the table answers what the rules ask. It may change from one command to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Manner {
    /// Every question takes its default.
    pub defaults: bool,
    pub real_dice: RealDice,
}

/// What a line did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reply {
    Changed,
    /// It only asked for something, which is in the news.
    Told,
    Quit,
}

pub struct Table {
    rules: Arc<Rules>,
    sources: Arc<Sources>,
    setup: Setup,
    pub manner: Manner,
    /// Whether the news shows each rule as it fires.
    pub trace: bool,
    lexicon: Lexicon,
    directory: Directory,
    now: Snapshot,
    history: History,
    pending: Option<Pending>,
    news: Vec<Line>,
    fresh: Vec<(Event, Span)>,
    warnings: Vec<Diagnostic>,
    /// Every face and card of the last line.
    thrown: Vec<String>,
    /// The commands that have been saved since the state last was.
    since_state: usize,
}

/// How far a command got.
enum Ran {
    Done(Entry),
    Paused(Need, Vec<(Event, Span)>),
}

struct Failed {
    error: Box<Diagnostic>,
    touched: bool,
}

impl Table {
    /// Brings in the combatants, and runs the fight up to the first thing that it needs.
    pub fn open(
        rules: Arc<Rules>,
        sources: Arc<Sources>,
        setup: Setup,
        manner: Manner,
    ) -> Result<Self, Vec<Diagnostic>> {
        let now = Snapshot {
            state: State::new(&rules),
            queues: dealer::Queues::new(),
            notes: Vec::new(),
        };
        let mut history = History::default();
        history.checkpoints.push((0, now.clone()));
        let (lexicon, directory) = (Lexicon::new(&rules), Directory::default());
        let (news, fresh, warnings) = (Vec::new(), Vec::new(), Vec::new());
        let mut table = Self {
            rules,
            sources,
            setup,
            manner,
            trace: false,
            lexicon,
            directory,
            now,
            history,
            pending: None,
            thrown: Vec::new(),
            since_state: 0,
            news,
            fresh,
            warnings,
        };
        match table.attempt(table.new_command(""), 0) {
            Ok(()) => Ok(table),
            Err(_) if table.warnings.iter().any(Diagnostic::is_error) => {
                Err(table.warnings.into_iter().filter(Diagnostic::is_error).collect())
            }
            Err(error) => Err(vec![error]),
        }
    }

    /// Does one typed line. If it is refused, nothing changes.
    pub fn command(&mut self, line: &str) -> Result<Reply, Diagnostic> {
        self.clear_news();
        self.thrown.clear();
        if line.len() > limits::LINE_CHARACTERS && line.chars().count() > limits::LINE_CHARACTERS {
            return Err(slip(format!(
                "A command may have at most {} characters",
                limits::LINE_CHARACTERS
            )));
        }
        let line = printable(line);
        let words = words::split(&line)?;
        let done = self.dispatch(&line, &words);
        // Going back runs old commands again, and what they throw or doubt is not news.
        if matches!(verbs::verb(&self.rules, &words).0, Some("undo" | "redo" | "fix")) {
            self.thrown.clear();
            self.warnings.clear();
        }
        if done.is_err() {
            self.clear_news();
        }
        done
    }

    fn dispatch(&mut self, line: &str, words: &[Word]) -> Understood<Reply> {
        self.directory.refresh(&self.now.state, &self.lexicon);
        let (verb, rest) = verbs::verb(&self.rules, words);
        match verb {
            Some("quit") => return words::finished(rest, "quit").map(|()| Reply::Quit),
            Some(verb @ ("why" | "log" | "help" | "status")) => {
                let text = self.tell(verb, rest)?;
                self.news.extend(text.into_iter().map(|line| Line::new("text", line)));
                return Ok(Reply::Told);
            }
            Some("undo" | "redo") if !rest.is_empty() => {
                words::finished(rest, verb.unwrap_or_default())?
            }
            _ if self.pending.is_some() => self.reply(verb, words, rest)?,
            Some("undo") => self.undo()?,
            Some("redo") => self.redo()?,
            Some("fix") => {
                let usage = || {
                    slip("`fix` needs a command's number, and what it should have been")
                        .help("Type `fix 3 damage Orc 5`, or `fix 3 nothing` to drop it.")
                };
                let mut parts = line.splitn(3, ' ').skip(1);
                let number = parts
                    .next()
                    .and_then(|number| number.trim_end_matches([':', '.']).parse().ok())
                    .ok_or_else(usage)?;
                let new = parts.next().ok_or_else(usage)?;
                self.fix(number, Some(new).filter(|new| !new.eq_ignore_ascii_case("nothing")))?;
            }
            _ => self.attempt(self.new_command(if line.is_empty() { "next" } else { line }), 0)?,
        }
        Ok(Reply::Changed)
    }

    fn new_command(&self, line: &str) -> Command {
        let Manner { defaults, real_dice } = self.manner;
        let stream = self.history.entries.last().map_or(0, |entry| entry.command.stream + 1);
        Command { line: line.to_owned(), stream, defaults, real_dice, ..Command::default() }
    }

    /// Runs a command from a settled fight. The first `shown` of its events are not news.
    fn attempt(&mut self, command: Command, shown: usize) -> Understood<()> {
        match self.run(&command) {
            Ok(Ran::Done(entry)) => {
                self.fresh = entry.events.get(shown..).unwrap_or_default().to_vec();
                self.history.undone.clear();
                self.record(entry);
            }
            Ok(Ran::Paused(need, events)) => {
                self.fresh = events.get(shown..).unwrap_or_default().to_vec();
                self.pending = Some(Pending { command, need, events });
            }
            Err(Failed { error, touched }) => {
                if touched && !self.history.entries.is_empty() {
                    self.rewind(self.history.entries.len());
                }
                return Err(*error);
            }
        }
        Ok(())
    }

    /// Forgets what the last line said, and any doubts about it.
    pub fn clear_news(&mut self) {
        self.news.clear();
        self.fresh.clear();
        self.warnings.clear();
    }

    fn say(&mut self, kind: &str, text: impl Into<String>) {
        self.news.push(Line::new(kind, text));
    }

    /// What the last line did or asked for, in words.
    pub fn news(&self) -> Vec<Line> {
        [self.news.clone(), self.words().lines(&self.fresh, self.trace)].concat()
    }

    /// Doubts about the last line, or about the encounter if there has been none.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    pub fn take_warnings(&mut self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.warnings)
    }

    /// The chances to act that the last line opened.
    pub fn chances_opened(&self) -> impl Iterator<Item = Chance> {
        self.fresh.iter().filter_map(|(event, _)| {
            if let Event::ChanceOpened(chance) = event { Some(*chance) } else { None }
        })
    }

    /// Each command that stands, from the opening on, with what came of it.
    pub fn log(&self) -> impl Iterator<Item = (&str, Vec<Line>)> {
        self.log_from(0)
    }

    pub fn log_from(&self, first: usize) -> impl Iterator<Item = (&str, Vec<Line>)> {
        let settled =
            self.history.entries.iter().skip(first).map(|entry| (&entry.command, &entry.events));
        let all =
            settled.chain(self.pending.iter().map(|pending| (&pending.command, &pending.events)));
        all.map(|(command, events)| (command.line.as_str(), self.words().lines(events, self.trace)))
    }

    /// How many commands stand, the opening among them.
    pub fn commands(&self) -> usize {
        self.history.entries.len()
    }

    pub fn can_redo(&self) -> bool {
        !self.history.undone.is_empty()
    }

    /// Whether any die or draw so far was left to the generator.
    pub fn used_generator(&self) -> bool {
        self.history.entries.iter().any(|entry| entry.used_generator)
    }

    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    pub fn sources(&self) -> &Sources {
        &self.sources
    }

    pub fn state(&self) -> &State {
        &self.now.state
    }

    pub fn words(&self) -> Words<'_> {
        Words {
            rules: &self.rules,
            sources: &self.sources,
            lexicon: &self.lexicon,
            state: &self.now.state,
        }
    }

    fn finder(&self) -> Finder<'_> {
        Finder { directory: &self.directory, state: &self.now.state, lexicon: &self.lexicon }
    }
}
