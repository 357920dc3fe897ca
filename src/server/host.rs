//! The one fight that a server holds.

use crate::app::{self, Choice};
use crate::compile::Compiled;
use crate::disk::{self, Disk, Keeping, KeptFight, shown};
use crate::encounter::{Beast, Row};
use crate::source::{Code, Diagnostic, Sources, printable};
use crate::table::{Manner, Origin, RealDice, Reply, Setup, Table, fresh_seed};
use serde::Deserialize;
use serde_json::{Value, json};

/// What the command line said of any fight that the page starts.
pub struct Preferences {
    pub manner: Manner,
    pub trace: bool,
    pub seed: Option<u64>,
    pub keeping: Keeping,
}

pub struct Host {
    fight: Option<KeptFight>,
    preferences: Preferences,
    pub bestiary: Vec<Beast>,
    /// Where the players' screen is, for the DM to pass on.
    pub players_address: String,
    /// Together they make a version that no other run of the server gives.
    run: u64,
    changes: u64,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Request {
    /// The version that the page was showing.
    seen: String,
    selected: Option<String>,
    /// A command, a save's file, or what to export.
    text: String,
    rules: Option<Choice>,
    rows: Vec<Vec<(String, String)>>,
    real_dice: Option<RealDice>,
}

/// What there is to say besides the fight, or else the errors.
type Done = Result<Value, Value>;

fn refused(error: Diagnostic) -> Value {
    app::diagnostics(&[error], &Sources::default())
}

fn slip(message: &str) -> Value {
    refused(Diagnostic::error(Code::Command, message))
}

impl Host {
    pub fn new(fight: Option<KeptFight>, preferences: Preferences, bestiary: Vec<Beast>) -> Self {
        let (players_address, run) = (String::new(), fresh_seed());
        Self { fight, preferences, bestiary, players_address, run, changes: 0 }
    }

    pub fn version(&self) -> String {
        format!("{}-{}", self.run, self.changes)
    }

    pub fn players_view(&mut self) -> Value {
        self.fight.as_mut().map_or(Value::Null, |fight| app::players_view(&mut fight.table))
    }

    pub fn close(&mut self) -> Result<(), Diagnostic> {
        self.changes += 1;
        self.fight.take().map_or(Ok(()), |mut fight| fight.close())
    }

    /// Every answer holds the fight as it now stands.
    pub fn answer(&mut self, name: &str, request: Request) -> Value {
        let is_stale = !matches!(name, "fight" | "export") && request.seen != self.version();
        let done = match name {
            _ if is_stale => Err(slip("The fight had moved on, so that was not done")),
            "command" => self.command(&request.text),
            "start" => self.start(&request),
            "resume" => self.resume(&request),
            "close" => self.close().map(|()| Value::Null).map_err(refused),
            "export" => self.export(&request.text),
            _ => Ok(Value::Null),
        };
        let fight = self.fight.as_mut().map(|fight| {
            let mut view = app::dm_view(&mut fight.table, request.selected.as_deref());
            let save = fight.save.as_ref();
            view["save"] =
                save.and_then(|it| it.path.canonicalize().ok()).map(|it| shown(&it)).into();
            view["real_dice"] = json!(fight.table.manner.real_dice);
            view
        });
        let mut answer = done.map_or_else(|it| json!({"errors": it}), |it| json!({"value": it}));
        answer["state"] = json!({
            "version": self.version(),
            "fight": fight,
            "players": self.players_address,
            "real_dice": self.preferences.manner.real_dice,
        });
        answer
    }

    fn command(&mut self, line: &str) -> Done {
        let fight = self.fight.as_mut().ok_or_else(|| slip("No fight is open"))?;
        if fight.names_a_file(line) {
            return Err(slip("The page writes no files. Its menu has downloads"));
        }
        let reply = fight.command(line);
        let reply = reply.map_err(|error| app::diagnostics(&[error], fight.table.sources()))?;
        let news = [fight.table.news(), fight.notes.clone()].concat();
        let told: Vec<_> = news.iter().filter(|it| ["text", "undo"].contains(&&*it.kind)).collect();
        let warnings = app::diagnostics(&fight.table.take_warnings(), fight.table.sources());
        match reply {
            Reply::Changed => self.changes += 1,
            Reply::Told => {}
            Reply::Quit => self.close().map_err(refused)?,
        }
        Ok(json!({"told": told, "warnings": warnings}))
    }

    fn manner(&self, request: &Request) -> Manner {
        let usual = self.preferences.manner;
        Manner { real_dice: request.real_dice.unwrap_or(usual.real_dice), ..usual }
    }

    fn start(&mut self, request: &Request) -> Done {
        let choice = request.rules.as_ref().ok_or_else(|| slip("The rules are missing"))?;
        let disk = Disk::new();
        let (compiled, origin) =
            Origin::compile(&choice.rules(), &choice.settings, &choice.loader(&disk));
        let Compiled { rules, diagnostics, sources, .. } = compiled;
        let rules = rules.ok_or_else(|| app::diagnostics(&diagnostics, &sources))?;
        let row = |(number, cells): (usize, &Vec<(String, String)>)| {
            let cells = cells.iter().map(|(heading, text)| (printable(heading), printable(text)));
            Row {
                place: format!("Row {number}"),
                cells: cells.filter(|it| !it.1.is_empty()).collect(),
            }
        };
        let setup = Setup {
            rows: (1..).zip(&request.rows).map(row).filter(|row| !row.cells.is_empty()).collect(),
            seed: self.preferences.seed.unwrap_or_else(fresh_seed),
            bestiary: self.bestiary.clone(),
            ..Setup::default()
        };
        let table = Table::open(rules.into(), sources.clone().into(), setup, self.manner(request));
        let mut table = table.map_err(|errors| app::diagnostics(&errors, &sources))?;
        let warnings = table.take_warnings();
        let fight = KeptFight::start(table, &origin, &self.preferences.keeping).map_err(refused)?;
        // A file that was named holds one fight. The next goes in the usual place.
        if let Keeping::At(_) = self.preferences.keeping {
            self.preferences.keeping = Keeping::Usual("fight".to_owned());
        }
        self.hold(fight, &warnings)
    }

    fn resume(&mut self, request: &Request) -> Done {
        let known = disk::saves().into_iter().find(|path| {
            shown(path) == request.text
                || path.canonicalize().is_ok_and(|it| shown(&it) == request.text)
        });
        let path = known.ok_or_else(|| slip("There is no such saved fight"))?;
        let (mut fight, warnings) = KeptFight::resume(&path).map_err(refused)?;
        fight.table.manner = self.manner(request);
        self.hold(fight, &warnings)
    }

    fn hold(&mut self, mut fight: KeptFight, warnings: &[Diagnostic]) -> Done {
        self.close().map_err(refused)?;
        fight.table.trace = self.preferences.trace;
        let warnings = app::diagnostics(warnings, fight.table.sources());
        self.fight = Some(fight);
        Ok(json!({"told": [], "warnings": warnings}))
    }

    fn export(&self, what: &str) -> Done {
        let table = &self.fight.as_ref().ok_or_else(|| slip("No fight is open"))?.table;
        Ok(if what == "log" { table.log_as_markdown() } else { table.survivors_as_csv() }.into())
    }
}
