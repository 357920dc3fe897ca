//! How the table's costs grow, through the library alone: no drawing, no JSON and no save.

use std::error::Error;
use std::time::{Duration, Instant};
use turnwise::compile::compile;
use turnwise::library::Shipped;
use turnwise::table::{Manner, Setup, Table};

type Fallible<T> = Result<T, Box<dyn Error>>;

fn fight(combatants: usize) -> Fallible<Table> {
    let row =
        |at: usize| format!("Soldier {at},{},{},1000000\n", ["party", "foes"][at % 2], at % 7);
    let sheet: String =
        ["name,side,init,hp\n".to_owned()].into_iter().chain((0..combatants).map(row)).collect();
    let setup = Setup {
        rows: turnwise::encounter::read("crowd", sheet.as_bytes())?,
        seed: 1,
        ..Setup::default()
    };
    let compiled = compile("dnd5e", &[], &Shipped);
    let rules = compiled.rules.ok_or("the rules do not load")?;
    let opened = Table::open(
        rules.into(),
        compiled.sources.into(),
        setup,
        Manner { defaults: true, ..Manner::default() },
    );
    opened.map_err(|errors| format!("{errors:?}").into())
}

/// Each turn is four commands.
fn turns(table: &mut Table, turns: usize, combatants: usize) -> Fallible<()> {
    for turn in 0..turns {
        let target = format!("Soldier {}", turn % combatants);
        for line in [
            "do attack",
            &format!("damage {target} 1d6"),
            &format!("effect {target} marked for 1 round"),
            "next",
        ] {
            table.command(line)?;
        }
    }
    Ok(())
}

/// The fastest of several runs is the least disturbed.
fn fastest(mut work: impl FnMut() -> Fallible<()>) -> Fallible<f64> {
    let mut best = Duration::MAX;
    for _ in 0..7 {
        let start = Instant::now();
        work()?;
        best = best.min(start.elapsed());
    }
    Ok(best.as_secs_f64())
}

fn round(combatants: usize) -> Fallible<f64> {
    let mut table = fight(combatants)?;
    fastest(|| turns(&mut table, combatants, combatants))
}

/// Undoes and redoes enough commands to cover every distance from a checkpoint.
fn undo(commands: usize) -> Fallible<f64> {
    let mut table = fight(8)?;
    turns(&mut table, commands / 4, 8)?;
    let lines = [["undo"; 64], ["redo"; 64]].concat();
    fastest(|| Ok(lines.iter().try_for_each(|line| table.command(line).map(drop))?))
}

fn main() -> Fallible<()> {
    println!(
        "{:6.2}  time of a round with 1,000 combatants, over one with 100",
        round(1_000)? / round(100)?
    );
    println!(
        "{:6.2}  time of undo after 10,000 commands, over undo after 100",
        undo(10_000)? / undo(100)?
    );
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak = status.lines().find_map(|line| {
        line.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse::<f64>().ok()
    });
    peak.into_iter()
        .for_each(|kilobytes| println!("{:6.0}  MB of memory at the most", kilobytes / 1000.0));
    Ok(())
}
