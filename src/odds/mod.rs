//! Runs many fights through the same engine as `play`, to see what the rules do.

mod idle;
mod roster;

pub use idle::{Idle, Tally};
pub use roster::Roster;

use serde::Serialize;

/// A chance that was found by sampling.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Estimate {
    pub p: f64,
    /// Half the width of the 95% interval.
    pub margin: f64,
}

impl Estimate {
    /// The margin is Wilson's, which stays honest near 0 and 1.
    pub fn of(hits: u64, trials: u64) -> Self {
        const Z: f64 = 1.959_964;
        let (trials, p) = (trials.max(1) as f64, hits as f64 / trials.max(1) as f64);
        let spread = (p * (1.0 - p) / trials + Z * Z / (4.0 * trials * trials)).sqrt();
        Self { p, margin: Z * spread / (1.0 + Z * Z / trials) }
    }
}
