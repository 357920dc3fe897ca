//! How the table's costs grow, through the library alone: no drawing and no disk.

use std::error::Error;
use std::time::{Duration, Instant};
use turnwise::{Encounter, Fight, Rules};

type Fallible<T> = Result<T, Box<dyn Error>>;

/// Nobody ties, so the fight opens with no question.
fn crowd(combatants: usize) -> Fallible<Fight> {
    let row =
        |at: usize| format!("Soldier {at},{},{},1000000\n", ["party", "foes"][at % 2], at * 20);
    let sheet: String =
        ["name,side,init,hp\n".to_owned()].into_iter().chain((0..combatants).map(row)).collect();
    Ok(Fight::start(&Rules::load("dnd5e")?, &Encounter::read("crowd", sheet.as_bytes())?, 1)?)
}

/// Each turn is four commands.
fn turns(fight: &mut Fight, turns: usize, combatants: usize) -> Fallible<()> {
    for turn in 0..turns {
        while fight.question().is_some() {
            fight.command("next")?;
        }
        let target = format!("Soldier {}", turn % combatants);
        for line in [
            "do attack",
            &format!("damage {target} 1d6"),
            &format!("effect {target} marked for 1 round"),
            "next",
        ] {
            fight.command(line)?;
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
    let mut fight = crowd(combatants)?;
    fastest(|| turns(&mut fight, combatants, combatants))
}

/// The times of some commands, and of undoing them, after a fight of this length.
fn command_and_undo(commands: usize) -> Fallible<[f64; 2]> {
    let (mut fight, mut best) = (crowd(8)?, [f64::MAX; 2]);
    turns(&mut fight, commands / 4, 8)?;
    for _ in 0..50 {
        let start = Instant::now();
        turns(&mut fight, 16, 8)?;
        let middle = Instant::now();
        (0..64).try_for_each(|_| fight.command("undo"))?;
        let times = [middle - start, middle.elapsed()];
        best = [0, 1].map(|at| best[at].min(times[at].as_secs_f64()));
    }
    Ok(best)
}

fn main() -> Fallible<()> {
    println!(
        "{:6.2}  time of a round with 1,000 combatants, over one with 100",
        round(1_000)? / round(100)?
    );
    let (early, late) = (command_and_undo(100)?, command_and_undo(10_000)?);
    for (at, what) in ["a command", "an undo"].into_iter().enumerate() {
        println!(
            "{:6.2}  time of {what} after 10,000 commands, over one after 100",
            late[at] / early[at]
        );
    }
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak = status.lines().find_map(|line| {
        line.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse::<f64>().ok()
    });
    peak.into_iter()
        .for_each(|kilobytes| println!("{:6.0}  MB of memory at the most", kilobytes / 1000.0));
    Ok(())
}
