//! Fights in which everyone passes, and every question takes its default.

use super::Roster;
use crate::dice::Generator;
use crate::engine::{Chance, Driver, Halt, Input, Machine, State, Stop};
use crate::source::Diagnostic;
use rayon::prelude::*;

/// Trials are run in batches, each with its own dice, so the threads cannot change the result.
const BATCH: u64 = 1024;

#[derive(Clone, Copy, Debug)]
pub struct Idle {
    pub trials: u64,
    pub rounds: u32,
    pub seed: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub trials: u64,
    /// For each entity, its chances to act in all the trials.
    pub turns: Vec<u64>,
    /// For each entity, the trials in which it opened round 1.
    pub first: Vec<u64>,
}

impl Tally {
    fn merge(mut self, other: Self) -> Self {
        for (own, more) in [(&mut self.turns, other.turns), (&mut self.first, other.first)] {
            own.resize(own.len().max(more.len()), 0);
            own.iter_mut().zip(more).for_each(|(own, more)| *own += more);
        }
        Self { trials: self.trials + other.trials, ..self }
    }
}

struct Passer {
    generator: Generator,
    tally: Tally,
    first_round: i64,
    last_round: i64,
    /// Bounds a fight whose rules have no rounds, or whose round never ends.
    turns_left: u64,
    opened: bool,
    /// For each slot rule, whether it is a thing apart, which never counts as going first.
    apart: Vec<bool>,
}

impl Driver for Passer {
    const EVENTS: bool = false;

    #[inline]
    fn pick(&mut self, size: usize) -> Result<usize, Stop> {
        Ok(self.generator.below(size as u32) as usize)
    }

    #[inline]
    fn passes(&mut self, _state: &State, chance: &Chance) -> Result<bool, Stop> {
        if chance.round > self.last_round || self.turns_left == 0 {
            return Err(Halt::Driver.into());
        }
        self.turns_left -= 1;
        self.tally.turns[chance.who] += 1;
        if !self.opened
            && chance.round == self.first_round
            && chance.slot.is_none_or(|slot| !self.apart[slot])
        {
            self.opened = true;
            self.tally.first[chance.who] += 1;
        }
        Ok(true)
    }
}

impl Idle {
    /// Uses rayon's present pool of threads.
    pub fn run(&self, roster: &Roster) -> Result<Tally, Diagnostic> {
        let batches = (0..self.trials.div_ceil(BATCH)).into_par_iter();
        batches
            .map(|batch| self.batch(roster, batch))
            .try_reduce(Tally::default, |a, b| Ok(a.merge(b)))
    }

    fn batch(&self, roster: &Roster, batch: u64) -> Result<Tally, Diagnostic> {
        let (rules, size) = (roster.rules, roster.start.entities.len());
        let trials = BATCH.min(self.trials - batch * BATCH);
        let each = if rules.has_rounds {
            crate::limits::TURNS_IN_A_ROUND
        } else {
            crate::limits::TURNS_FOR_A_ROUND
        };
        let most_turns = (each * roster.start.creatures().count()) as u64 * u64::from(self.rounds);
        let mut driver = Passer {
            generator: Generator::stream(self.seed, batch),
            tally: Tally { trials, turns: vec![0; size], first: vec![0; size] },
            first_round: rules.has_rounds.into(),
            last_round: self.rounds.into(),
            turns_left: 0,
            opened: false,
            apart: rules.slots.iter().map(|slot| slot.is_apart()).collect(),
        };
        let mut state = State::default();
        let mut machine = Machine::new(rules, &roster.lexicon, &mut state, &mut driver);
        for _ in 0..trials {
            (machine.driver.turns_left, machine.driver.opened) = (most_turns, false);
            match roster.prepare(&mut machine).and_then(|()| machine.input(&Input::Start, false)) {
                Err(stop) if *stop.0 != Halt::Driver => {
                    return Err(roster.explain(stop, machine.state));
                }
                _ => {}
            }
        }
        Ok(driver.tally)
    }
}
