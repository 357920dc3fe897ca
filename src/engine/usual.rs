//! Passes through turns in which nothing can happen, without going operation by operation.
//!
//! It takes the same steps as the operations would, and leaves to them any turn that has more to do.

use super::Machine;
use super::driver::Driver;
use super::refusal::Stop;
use super::state::{Id, Slot, State};
use crate::ir::{Rules, UsualTurn, moment};

/// The loop whose usual turn filled a creature's budgets, if nothing has touched them since.
/// It only saves work, so it is no part of what makes two states equal.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Refilled(u32);

impl PartialEq for Refilled {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<D: Driver> Machine<'_, D> {
    /// Goes on while turns are usual. Gives the owner of one that proved not to be, once it had
    /// begun and its timers had run.
    pub(super) fn pass_usual_turns(&mut self, turn: &UsualTurn) -> Result<Option<Id>, Stop> {
        let (state, rules) = (&*self.state, self.rules);
        let is_heard = |moment: usize| !state.shared_hooks[moment].is_empty();
        if !state.is_plainly_listed(rules)
            || state.chances.len() + state.offers.len() + state.payments.len() > 0
            || state.hook_count > 0 && (moment::TURN_START..=moment::CHANCE_END).any(is_heard)
            || turn.touched.iter().any(|budget| !state.spenders[*budget].is_empty())
        {
            return Ok(None);
        }
        loop {
            self.state.pass_unhooked_turns(rules, turn, self.driver)?;
            let Some(&slot) = self.state.usual_slot(turn) else { return Ok(None) };
            let who = slot.owner;
            self.state.entities[who].begin_turn();
            self.state.take(self.state.agenda.cursor, who);
            self.tick_timers(moment::TURN_START, who);
            if !self.pending.is_empty() || !self.state.may_pass(who, turn, rules) {
                return Ok(Some(who));
            }
            self.state.entities[who].open_chance();
            self.state.entities[who].end_turn();
            self.state.pass(&slot, self.driver)?;
        }
    }
}

impl State {
    /// The hottest loop of a simulation, so it is kept small enough to be optimised by itself.
    #[inline(never)]
    fn pass_unhooked_turns<D: Driver>(
        &mut self,
        rules: &Rules,
        turn: &UsualTurn,
        driver: &mut D,
    ) -> Result<(), Stop> {
        while let Some(&slot) = self.usual_slot(turn)
            && self.may_pass(slot.owner, turn, rules)
        {
            let entity = &mut self.entities[slot.owner];
            entity.begin_turn();
            entity.open_chance();
            entity.end_turn();
            self.take(self.agenda.cursor, slot.owner);
            self.pass(&slot, driver)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn usual_slot(&self, turn: &UsualTurn) -> Option<&Slot> {
        self.agenda.slots.get(self.agenda.cursor).filter(|slot| {
            let entity = &self.entities[slot.owner];
            slot.is_waiting()
                && turn.slots[slot.rule as usize]
                && entity.is_standing()
                && entity.is_between_turns()
                && (entity.skips == 0)
        })
    }

    /// If it is, its budgets are refilled. If not, only those that can be refilled twice may be.
    #[inline(always)]
    fn may_pass(&mut self, who: Id, turn: &UsualTurn, rules: &Rules) -> bool {
        (self.hook_count == 0 || self.own_hooks[who].is_empty())
            && (self.entities[who].refilled.0 == turn.after_timers as u32
                || self.refill_for(who, turn, rules))
    }

    #[inline(never)]
    fn refill_for(&mut self, who: Id, turn: &UsualTurn, rules: &Rules) -> bool {
        if !turn.remembered.iter().all(|at| self.refill_as_before(who, &rules.budgets[*at])) {
            return false;
        }
        if self.refill_fixed(who, &turn.fixed) {
            self.entities[who].refilled = Refilled(turn.after_timers as u32);
        }
        true
    }

    #[inline(always)]
    fn pass<D: Driver>(&mut self, slot: &Slot, driver: &mut D) -> Result<(), Stop> {
        let chance = self.new_chance(slot.owner, Some(slot));
        driver.chance(self, &chance)?;
        self.last = slot.owner;
        Ok(())
    }
}
