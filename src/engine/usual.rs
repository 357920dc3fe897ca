//! Passes through turns in which nothing can happen, without going operation by operation.
//!
//! It takes the same steps as the operations would, and leaves to them any turn that has more to do.

use super::driver::Driver;
use super::refusal::Stop;
use super::state::State;
use crate::ir::{Rules, UsualTurn, moment};

impl State {
    /// Goes on until a turn is not usual, or no slot is left.
    #[inline(never)]
    pub(super) fn pass_usual_turns<D: Driver>(
        &mut self,
        rules: &Rules,
        turn: &UsualTurn,
        driver: &mut D,
    ) -> Result<(), Stop> {
        let is_heard = |moment: usize| !self.shared_hooks[moment].is_empty();
        if !self.is_plainly_listed(rules)
            || self.chances.len() + self.offers.len() + self.payments.len() > 0
            || self.hook_count > 0 && (moment::TURN_START..=moment::CHANCE_END).any(is_heard)
            || turn.touched.iter().any(|budget| !self.spenders[*budget].is_empty())
        {
            return Ok(());
        }
        while let Some(slot) = self.agenda.slots.get(self.agenda.cursor).copied() {
            let (who, entity) = (slot.owner, &self.entities[slot.owner]);
            let is_usual = slot.is_waiting()
                && turn.slots[slot.rule as usize]
                && entity.is_standing()
                && entity.is_between_turns()
                && entity.skips == 0
                && (self.hook_count == 0 || self.own_hooks[who].is_empty())
                && turn.remembered.iter().all(|at| self.refill_as_before(who, &rules.budgets[*at]));
            if !is_usual {
                break;
            }
            let entity = &mut self.entities[who];
            entity.begin_turn();
            entity.open_chance();
            entity.end_turn();
            self.take(self.agenda.cursor, who);
            self.refill_fixed(who, &turn.fixed);
            let chance = self.new_chance(who, Some(&slot));
            driver.chance(self, &chance)?;
            self.last = who;
        }
        Ok(())
    }
}
