//! Checks, tests and measures a ruleset that is being typed. It can use only the shipped files.

use crate::compile::{Compiled, compile};
use crate::encounter::{self, Row};
use crate::engine::Wait;
use crate::ir::Rules;
use crate::limits::TURNS_FOR_A_ROUND;
use crate::odds::{Choices, Inquiry, Method, Progress, Roster, Trials};
use crate::rulesets::{Found, Loader, Shipped, Texts, starter};
use crate::scenario::Runner;
use crate::source::{Code, Diagnostic, Sources, Span};
use crate::syntax;
use crate::table::{Manner, Setup, Table};
use serde::Deserialize;
use serde_json::{Value, json};

/// The name that the text goes by, whatever it is downloaded as.
const FILE: &str = "draft.init";
const SAMPLED_ROUNDS: u64 = 20_000;
const MOST_SAMPLE_TURNS: usize = 60;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Workshop {
    source: String,
    encounter: String,
    /// The shipped rules to start from, or to compare a whole ruleset with.
    other: String,
    seed: u64,
}

fn unknown(id: &str) -> Diagnostic {
    Diagnostic::error(Code::UnknownRuleset, format!("No ruleset is called `{id}`"))
}

fn loaded(compiled: &Compiled) -> Result<&Rules, Diagnostic> {
    let first = || compiled.diagnostics.first().cloned().unwrap_or_else(|| unknown(FILE));
    compiled.rules.as_ref().ok_or_else(first)
}

impl Workshop {
    fn loader(&self) -> Texts {
        Texts(vec![Found::new(FILE, &self.source)])
    }

    fn compile(&self) -> Compiled {
        compile(FILE, &[], &self.loader())
    }

    fn rows(&self) -> Result<Vec<Row>, Diagnostic> {
        encounter::read("The combatants", self.encounter.as_bytes())
    }

    /// A new house rule for `other`, or with none a new ruleset.
    pub fn starter(&self) -> Result<Value, Diagnostic> {
        if self.other.is_empty() {
            return Ok(starter::ruleset("my-game.init").into());
        }
        let base = compile(&self.other, &[], &Shipped);
        let rules = loaded(&base)?;
        let bases: Vec<String> = rules.layers.iter().map(|layer| layer.id.clone()).collect();
        Ok(starter::house_rule("my-rule.init", &bases, rules).into())
    }

    pub fn copy(&self) -> Result<Value, Diagnostic> {
        let found = Shipped.load(&self.other, None).ok().flatten();
        Ok(found.ok_or_else(|| unknown(&self.other))?.text.into())
    }

    pub fn format(&self) -> Result<Value, Diagnostic> {
        let text = crate::source::decode(self.source.as_bytes());
        let laid_out = syntax::format(&text, Sources::default().add(FILE, &text));
        laid_out.map(Value::from).map_err(|mut errors| errors.swap_remove(0))
    }

    pub fn check(&self) -> Value {
        let compiled = self.compile();
        let found = compiled.diagnostics.iter().take(50).map(|it| {
            let mut shown = it.to_json(&compiled.sources);
            let mut own =
                it.labels.iter().filter_map(|label| extent(label.span, &compiled.sources));
            shown["extent"] = own.next().into();
            shown
        });
        let base = compiled.rules.iter().flat_map(|rules| &rules.layers).any(|it| !it.asked);
        json!({"diagnostics": found.collect::<Vec<Value>>(), "loads": compiled.rules.is_some(), "has_base": base})
    }

    pub fn test(&self) -> Result<Value, Diagnostic> {
        let (compiled, loader) = (self.compile(), self.loader());
        loaded(&compiled)?;
        let mut runner = Runner::new(&compiled, &[], &loader);
        let outcomes =
            compiled.units.iter().filter(|unit| unit.asked).flat_map(|it| runner.run(it));
        Ok(outcomes.map(|outcome| outcome.to_json(&compiled.sources)).collect())
    }

    /// The log of a fight in which everyone passes, to the end of round 1.
    pub fn sample(&self) -> Result<Value, Diagnostic> {
        let compiled = self.compile();
        let rules = loaded(&compiled)?.clone();
        let setup =
            Setup { rows: self.rows()?, seed: self.seed, last_round: Some(1), ..Setup::default() };
        let (has_rounds, manner) =
            (rules.has_rounds, Manner { defaults: true, ..Manner::default() });
        let table = Table::open(rules.into(), compiled.sources.into(), setup, manner);
        let mut table = table.map_err(|mut errors| errors.swap_remove(0))?;
        let turns = TURNS_FOR_A_ROUND * table.state().creatures().count();
        for _ in 1..if has_rounds { MOST_SAMPLE_TURNS } else { turns.min(MOST_SAMPLE_TURNS) } {
            if table.state().round <= 1 && table.state().wait == Wait::Chance {
                table.command("next")?;
            }
        }
        let lines = table.log().flat_map(|(_, lines)| lines);
        Ok(json!(lines.take_while(|line| line.text != "Round 2").collect::<Vec<_>>()))
    }

    /// Round 1 under its base, or else under `other`, and then under the text.
    pub fn odds(&self, progress: Progress) -> Result<Value, Diagnostic> {
        let (own, rows) = (self.compile(), self.rows()?);
        let bases = loaded(&own)?.layers.iter().filter(|layer| !layer.asked);
        let base = bases.map(|layer| layer.id.as_str()).collect::<Vec<_>>().join("+");
        let base = compile(if base.is_empty() { &self.other } else { &base }, &[], &Shipped);
        let trials = Trials { count: SAMPLED_ROUNDS, seed: 1, threads: Some(1), progress };
        let inquiry =
            Inquiry { round: 1, choices: Choices::Default, best: Method::default(), trials };
        let odds = |compiled: &Compiled| {
            let rules = loaded(compiled)?;
            let roster = Roster::new(rules, &compiled.sources, &rows, 1);
            let places = inquiry.run(&roster.map_err(|mut errors| errors.swap_remove(0))?)?;
            let combatants = places.combatants.iter().map(
                |it| json!({"name": it.name, "first": it.first.value(), "turns": it.mean_turns}),
            );
            let title = rules.layers.last().map(|layer| &layer.title);
            Ok(
                json!({"title": title, "trials": places.trials, "combatants": combatants.collect::<Vec<Value>>()}),
            )
        };
        let mine: Result<Value, Diagnostic> = odds(&own);
        Ok(odds(&base).ok().into_iter().chain([mine?]).collect())
    }
}

/// Where a span starts and ends in the text, counted as a script counts: in UTF-16 units.
fn extent(span: Span, sources: &Sources) -> Option<Vec<usize>> {
    let file = sources.file(span).filter(|file| file.name == FILE)?;
    let units = |end: u32| sources.text(Span { end, ..file.span }).encode_utf16().count();
    Some(vec![units(span.start), units(span.end)])
}
