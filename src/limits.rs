//! The sizes past which input is refused. The manual states each one.

pub const RULESET_BYTES: usize = 1_000_000;
pub const LINE_CHARACTERS: usize = 10_000;
/// Brackets, blocks, `use`, defines and triggers.
pub const NESTING: usize = 64;
/// Terms in one expression, which bounds the depth of its tree.
pub const TERMS: usize = 256;
pub const DICE: u32 = 1_000;
pub const FACES: u32 = 1_000_000;
/// Throws for one pool of dice, explosions and rerolls included.
pub const THROWS: u32 = 10_000;
pub const COMBATANTS: usize = 5_000;
pub const DATA_BYTES: u64 = 100_000_000;
/// Places in the order, and cards in a deck.
pub const SLOTS: usize = 100_000;
/// The words of a `one of` or `some of`, which share one 64-bit set.
pub const CHOICES: usize = 62;
/// Expression nodes and steps in the checked rules, once every define is expanded.
pub const RULE_NODES: usize = 1_000_000;
/// In rules that have no rounds, `--rounds` counts so many turns for each combatant.
pub const TURNS_FOR_A_ROUND: usize = 3;
/// Where nobody is there to stop it, a round is cut off at so many turns for each combatant.
pub const TURNS_IN_A_ROUND: usize = 1_000;
pub const BASE_STEPS: u64 = 200_000;
pub const STEPS_PER_COMBATANT: u64 = 2_000;

/// The work that one command may do.
pub fn steps(combatants: usize) -> u64 {
    BASE_STEPS + STEPS_PER_COMBATANT * combatants as u64
}
