//! `sim`: many fights, under one or more sets of rules.

use super::arguments::Sim;
use super::load;
use super::output::{Exit, Finished, Output, Style, fit};
use crate::odds::{Estimate, Idle, Roster, Tally};
use crate::source::{Code, Diagnostic};
use crate::store;
use serde_json::{Value, json};
use std::path::Path;

pub fn run(out: &Output, sim: &Sim) -> Finished {
    let Some((encounter, rules)) = sim.files.split_last() else { return Err(Exit::WrongCall) };
    let loaded = load::all_rules(out, rules, &sim.inputs.settings)?;
    let rows = store::read_encounter(Path::new(encounter)).map_err(|error| out.fail(error))?;
    let bestiary = store::read_bestiaries(&sim.inputs.bestiary).map_err(|error| out.fail(error))?;
    let idle = Idle { trials: sim.trials, rounds: sim.rounds, seed: load::seed(sim.inputs.seed) };
    let threads =
        rayon::ThreadPoolBuilder::new().num_threads(sim.threads.map_or(0, usize::from)).build();
    let threads = threads.map_err(|error| {
        out.fail(Diagnostic::error(Code::Limit, format!("The threads cannot start: {error}")))
    })?;
    let (mut results, mut lines) = (Vec::new(), Vec::new());
    for (name, loaded) in rules.iter().zip(&loaded) {
        let (rows, doubts) = crate::encounter::fill(&loaded.rules, &bestiary, &rows);
        out.report(&doubts, &loaded.sources);
        let roster = Roster::new(&loaded.rules, &loaded.sources, &rows, idle.seed);
        let roster = roster.map_err(|errors| out.refuse(&errors, &loaded.sources))?;
        out.report(&roster.warnings, &loaded.sources);
        let tally = threads
            .install(|| idle.run(&roster))
            .map_err(|error| out.refuse(&[error], &loaded.sources))?;
        results.push(result(name, &roster, &tally));
        lines.extend(table(out, name, &roster, &tally));
    }
    if out.json {
        out.data(&json!({"seed": idle.seed, "results": results}))
    } else {
        out.lines(lines)
    }
}

fn result(name: &str, roster: &Roster, tally: &Tally) -> Value {
    let chance = |hits: u64| Estimate::of(hits, tally.trials);
    // When everyone passes, no side wins.
    let sides = roster
        .start
        .sides()
        .iter()
        .map(|side| json!({"name": roster.name(*side), "wins": chance(0)}));
    let combatants = roster
        .start
        .creatures()
        .map(|who| json!({"name": roster.name(who), "first": chance(tally.first[who])}));
    json!({
        "rules": name,
        "trials": tally.trials,
        "turns": tally.turns.iter().sum::<u64>(),
        "sides": sides.collect::<Vec<_>>(),
        "combatants": combatants.collect::<Vec<_>>(),
    })
}

fn table(out: &Output, name: &str, roster: &Roster, tally: &Tally) -> Vec<String> {
    let title = format!(
        "{}: {} fights with everyone passing",
        crate::source::printable(name),
        tally.trials
    );
    let rows = roster.start.creatures().map(|who| {
        let Estimate { p, margin } = Estimate::of(tally.first[who], tally.trials);
        let turns = tally.turns[who] as f64 / tally.trials as f64;
        format!(
            "  {} {:>6.1}% ± {:.1} {turns:>8.2}",
            fit(roster.name(who), 24),
            100.0 * p,
            100.0 * margin
        )
    });
    let headings = format!("  {:<24} {:>13} {:>8}", "", "goes first", "turns");
    [out.paint(Style::Bold, &title), headings].into_iter().chain(rows).collect()
}
