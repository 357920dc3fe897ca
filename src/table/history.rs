//! Undo, redo and fix. The fight goes back to a checkpoint, and runs its commands again from there.

use super::dealer::{Queues, RealDice, Told};
use super::words::{Understood, slip};
use super::{Ran, Table};
use crate::engine::{Choice, Event, Id, State};
use crate::source::Span;
use crate::wording::Line;
use std::collections::VecDeque;
use std::sync::Arc;

/// A typed line, and all else that decides what it does.
#[derive(Clone, Debug, Default)]
pub struct Command {
    /// Empty for the opening of the fight.
    pub line: String,
    /// Each command has dice of its own, so a change to one leaves the others' as they were.
    pub stream: u64,
    pub defaults: bool,
    pub real_dice: RealDice,
    pub answers: VecDeque<Choice>,
    pub told: Vec<(Id, Told)>,
    /// Whether anything that it has not been told takes its default.
    pub lenient: bool,
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub command: Command,
    pub events: Vec<(Event, Span)>,
    pub used_generator: bool,
}

/// A creature's cells that the rules have no use for.
pub type Notes = Vec<(Id, Arc<[(String, String)]>)>;

/// All that commands change.
#[derive(Clone, Debug)]
pub struct Snapshot {
    pub state: State,
    pub queues: Queues,
    pub notes: Notes,
}

/// The commands that stood from some point on, on the other side of a `fix`.
#[derive(Clone, Debug)]
pub struct Revision {
    from: usize,
    commands: Vec<Command>,
}

#[derive(Clone, Debug)]
pub enum Undone {
    Command(Command),
    Fix(Revision),
}

#[derive(Clone, Debug, Default)]
pub struct History {
    pub entries: Vec<Entry>,
    /// Each with how many entries came before it.
    pub checkpoints: Vec<(usize, Snapshot)>,
    pub undone: Vec<Undone>,
    /// Each with how many entries there were after it.
    fixes: Vec<(usize, Revision)>,
}

impl Table {
    pub(super) fn record(&mut self, entry: Entry) {
        self.history.entries.push(entry);
        // Copying the state costs in proportion to its size, so that is how often it is done.
        let (done, interval) = (self.history.entries.len(), self.now.state.size().max(16));
        if done == 1 || self.history.checkpoints.last().is_some_and(|(at, _)| done >= at + interval)
        {
            self.history.checkpoints.push((done, self.now.clone()));
        }
    }

    /// Puts the fight back to how it stood after so many entries, and forgets the rest.
    pub(super) fn rewind(&mut self, length: usize) {
        self.history.entries.truncate(length);
        self.history.checkpoints.retain(|(at, _)| *at <= length);
        let Some((start, snapshot)) = self.history.checkpoints.last() else { return };
        (self.now, self.directory) = (snapshot.clone(), Default::default());
        for at in *start..length {
            let command = self.history.entries[at].command.clone();
            // It ran to its end before, from this same state.
            let _ = self.run(&command);
        }
    }

    pub(super) fn undo(&mut self) -> Understood<()> {
        let length = self.history.entries.len();
        if let Some((_, revision)) = self.history.fixes.pop_if(|(after, _)| *after == length) {
            let other = self.revise(revision)?;
            self.history.undone.push(Undone::Fix(other));
            self.say("undo", "Undone: the fix");
            return Ok(());
        }
        let last = self.history.entries.last().map(|entry| entry.command.clone());
        let was_told = |opening: &Command| !opening.told.is_empty() || !opening.answers.is_empty();
        let command = last.filter(|last| length > 1 || was_told(last) && last.line.is_empty());
        let command = command.ok_or_else(|| slip("There is nothing to undo"))?;
        self.rewind(length - 1);
        if length == 1 {
            self.history.undone.clear();
            return self
                .attempt(Command { answers: VecDeque::new(), told: Vec::new(), ..command }, 0);
        }
        self.say("undo", format!("Undone: {}", command.line));
        self.history.undone.push(Undone::Command(command));
        Ok(())
    }

    pub(super) fn redo(&mut self) -> Understood<()> {
        let mut later = std::mem::take(&mut self.history.undone);
        let done = match later.pop().ok_or_else(|| slip("There is nothing to redo"))? {
            Undone::Command(command) => {
                self.say("undo", format!("Redone: {}", command.line));
                self.attempt(command, 0)
            }
            Undone::Fix(revision) => self.revise(revision).map(|other| {
                self.history.fixes.push((self.history.entries.len(), other));
                self.say("undo", "Redone: the fix");
            }),
        };
        self.history.undone = later;
        done
    }

    /// Replaces one command, or drops it if `line` is none, and runs the rest again.
    pub(super) fn fix(&mut self, number: usize, line: Option<&str>) -> Understood<()> {
        let later =
            self.history.entries.get(number..).filter(|later| number > 0 && !later.is_empty());
        let later = later.ok_or_else(|| {
            slip(format!("There is no command {number}")).help("`log` numbers the commands.")
        })?;
        let mut commands: Vec<Command> =
            later.iter().map(|entry| Command { lenient: true, ..entry.command.clone() }).collect();
        let old = commands[0].line.clone();
        match line {
            Some(line) => commands[0].line = line.to_owned(),
            None => drop(commands.remove(0)),
        }
        let other = self.revise(Revision { from: number, commands })?;
        self.history.fixes.push((self.history.entries.len(), other));
        self.history.undone.clear();
        let change = line.map_or_else(|| "dropped".to_owned(), |line| format!("now `{line}`"));
        self.news.push(Line::new("undo", format!("Command {number}, `{old}`, is {change}")));
        Ok(())
    }

    /// Gives what it replaced. If any command no longer fits, nothing changes.
    fn revise(&mut self, Revision { from, commands }: Revision) -> Understood<Revision> {
        let old = self
            .history
            .entries
            .get(from..)
            .unwrap_or_default()
            .iter()
            .map(|entry| entry.command.clone());
        let old = Revision { from, commands: old.collect() };
        let dropped = old.commands.len().saturating_sub(commands.len());
        match self.replay(from, commands) {
            Ok(()) => Ok(old),
            Err((at, line, mut error)) => {
                let _ = self.replay(from, old.commands);
                if at > from || dropped > 0 {
                    error.message = format!(
                        "Command {}, `{line}`, would no longer fit: {}",
                        at + dropped,
                        error.message
                    );
                }
                Err(error)
            }
        }
    }

    fn replay(
        &mut self,
        from: usize,
        commands: Vec<Command>,
    ) -> Result<(), (usize, String, crate::source::Diagnostic)> {
        self.rewind(from);
        for (at, command) in (from..).zip(commands) {
            match self.run(&command) {
                Ok(Ran::Done(entry)) => self.record(entry),
                Ok(Ran::Paused(..)) => {
                    return Err((at, command.line, slip("It asks something new")));
                }
                Err(failed) => return Err((at, command.line, *failed.error)),
            }
        }
        Ok(())
    }
}
