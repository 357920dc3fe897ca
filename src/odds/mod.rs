//! What the rules do to the odds. Every answer comes from the same engine as `play`.

mod choices;
mod exact;
mod fights;
mod places;
mod probability;
mod referee;
mod roster;
mod round;
mod sample;
mod sweep;
mod trials;

pub use choices::Choices;
pub use fights::{Fights, Simulation};
pub use places::{CombatantOdds, Inquiry, Method, Places, SideOdds};
pub use probability::{Probability, decimal};
pub use roster::Roster;
pub use sweep::{Point, Sweep};
pub use trials::{Progress, Trials};
