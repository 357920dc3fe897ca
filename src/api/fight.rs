//! A fight, driven a line at a time.

use super::{Encounter, Error, Rules};
use crate::engine::Wait;
use crate::table::{Manner, Reply, Resumed, Setup, Table};

/// A fight in progress. It rolls all dice that are not queued with the command `dice`.
pub struct Fight {
    table: Table,
    save: String,
}

/// Something that the rules are waiting to be told. Any of its choices is a command.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Question {
    /// A combatant's name, or `DM`.
    pub chooser: String,
    /// What is being asked.
    pub text: String,
    /// Empty if the answer is a number.
    pub choices: Vec<String>,
    /// What `next` would answer.
    pub default: String,
}

impl Fight {
    /// Runs up to the first turn or question. The same seed and commands give the same fight.
    pub fn start(rules: &Rules, encounter: &Encounter, seed: u64) -> Result<Self, Error> {
        let Encounter { rows, mut bestiary } = encounter.clone();
        bestiary.retain(|beast| !beast.name.is_empty());
        let setup = Setup { rows, bestiary, seed, ..Setup::default() };
        let table =
            Table::open(rules.rules.clone(), rules.sources.clone(), setup, Manner::default());
        let table = table.map_err(|errors| Error::new(&errors, &rules.sources))?;
        Ok(Self { save: table.save_opening(&rules.origin), table })
    }

    /// Goes on from what [`Fight::save`] gave, or from one of the program's saves. A damaged one
    /// opens at its last good command, and [`Fight::warnings`] says so.
    pub fn resume(save: &[u8]) -> Result<Self, Error> {
        let Resumed { mut table, sound, restart } = Table::resume(save).map_err(Error::plain)?;
        table.manner = Manner::default();
        Ok(Self { save: String::from_utf8_lossy(&save[..sound]).into_owned() + &restart, table })
    }

    /// Does one line, such as `next`, `do attack on Orc` or `undo`. If it is refused, nothing
    /// changes. `export` and `saving` are refused, since they need files.
    pub fn command(&mut self, line: &str) -> Result<(), Error> {
        let reply =
            self.table.command(line).map_err(|it| Error::new(&[it], self.table.sources()))?;
        if reply == Reply::Changed {
            self.save += &self.table.save_command(line);
        }
        Ok(())
    }

    /// What the last command did or asked for, a line at a time. It is the DM's view, so it names
    /// hidden creatures. Names are as they were typed: escape them for your chat service.
    pub fn news(&self) -> Vec<String> {
        self.table.news().into_iter().map(|line| line.text).collect()
    }

    /// Doubts about the last command, or else about the encounter or the save.
    pub fn warnings(&self) -> Vec<String> {
        self.table.warnings().iter().map(ToString::to_string).collect()
    }

    /// Anything before round 1 is round 0.
    pub fn round(&self) -> i64 {
        self.table.state().round
    }

    /// Whose chance to act it is.
    pub fn acting(&self) -> Option<String> {
        let chance = self.table.state().chance()?;
        Some(self.table.words().slot_name(chance.who, chance.slot))
    }

    /// This round's sequence as far as it is known. The fight does not change.
    pub fn order(&mut self) -> Vec<String> {
        self.table.view().order
    }

    /// The open question.
    pub fn question(&self) -> Option<Question> {
        let asked = self.table.question()?;
        Some(Question {
            chooser: asked.chooser,
            text: asked.text,
            choices: asked.choices,
            default: asked.default,
        })
    }

    /// Whether `end`, or the rules, have closed it.
    pub fn is_over(&self) -> bool {
        self.table.state().wait == Wait::Over
    }

    /// The whole state as `turnwise play --json` prints it, less `ok`, `error` and `events`. The
    /// fight does not change.
    pub fn to_json(&mut self) -> String {
        serde_json::to_string(&self.table.view()).unwrap_or_default()
    }

    /// The fight so far, rules and all. It only ever grows at its end.
    pub fn save(&self) -> &str {
        &self.save
    }
}

impl std::fmt::Debug for Fight {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Fight")
            .field("round", &self.round())
            .field("acting", &self.acting())
            .finish()
    }
}
