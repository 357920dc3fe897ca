//! Rounds, turns and chances. A turn is a record, so its start and end each fire once.

use super::Machine;
use super::driver::Driver;
use super::event::Event;
use super::refusal::Stop;
use super::run::Flow;
use super::state::{Chance, Id, Locals, NOBODY, Turn, Wait};
use crate::ir::{Address, moment};

impl<D: Driver> Machine<'_, D> {
    pub(super) fn begin_round(&mut self, number: Option<i64>) {
        let state = &mut *self.state;
        state.round = number.unwrap_or(state.round.saturating_add(1));
        state.rounds += 1;
        state.entities.iter_mut().for_each(|entity| entity.chances_this_round = 0);
        self.fuel -= state.entities.len() as i64;
        self.reset_order(true);
        self.emit(|this| Event::RoundBegan(this.state.round));
    }

    pub(super) fn end_fight(&mut self) {
        if !std::mem::replace(&mut self.state.ending, true) {
            self.state.stack.clear();
            self.state.chances.clear();
            self.state.doings.clear();
            self.state.offers.clear();
            self.depth = 0;
            self.schedule(self.rules.entries.end_fight, Locals::of(NOBODY));
        }
    }

    pub(super) fn close_fight(&mut self) {
        self.state.wait = Wait::Over;
        self.state.agenda.current = None;
        self.state.count = None;
        self.emit(|_| Event::FightEnded);
    }

    #[inline]
    pub(super) fn begin_turn(&mut self, who: Id, skip: Address) -> Flow {
        let entity = &mut self.state.entities[who];
        if !entity.is_present() {
            return Flow::Goto(skip);
        }
        match std::mem::replace(&mut entity.turn, Turn::Open) {
            Turn::Closed => {
                entity.turns = entity.turns.wrapping_add(1);
                entity.cut = false;
                Flow::Next
            }
            Turn::Open => Flow::Goto(skip),
            // The turn that was put off ends before a new one can begin.
            Turn::Suspended => {
                self.schedule(self.rules.entries.end_turn, Locals::of(who));
                Flow::Again
            }
            Turn::Resuming => {
                entity.cut = false;
                self.emit(|_| Event::Resumed(who));
                self.announce(moment::RESUMES, || Locals::of(who));
                Flow::Goto(skip)
            }
        }
    }

    /// Whether there was an open turn to end.
    #[inline]
    pub(super) fn end_turn(&mut self, who: Id) -> bool {
        let entity = &mut self.state.entities[who];
        let open = entity.turn == Turn::Open;
        if open {
            entity.turn = Turn::Closed;
        }
        open && !entity.gone
    }

    pub(super) fn suspend_turn(&mut self, who: Id) {
        if self.state.entities[who].is_present() {
            self.end_chance(who);
            self.state.entities[who].turn = Turn::Suspended;
            self.emit(|_| Event::Suspended(who));
            self.announce(moment::SUSPENDS, || Locals::of(who));
        }
    }

    pub(super) fn resume_turn(&mut self, who: Id) -> bool {
        let entity = &mut self.state.entities[who];
        let resumes = entity.turn == Turn::Suspended && entity.is_standing();
        if resumes {
            entity.turn = Turn::Resuming;
        }
        resumes
    }

    pub(super) fn reopen_turn(&mut self, who: Id) {
        let turn = &mut self.state.entities[who].turn;
        if *turn != Turn::Closed {
            *turn = Turn::Open;
        }
    }

    pub(super) fn end_chance(&mut self, who: Id) {
        let entity = &mut self.state.entities[who];
        match self.state.chances.iter_mut().rfind(|chance| chance.who == who) {
            Some(chance) => chance.finished = true,
            None => entity.cut = entity.turn == Turn::Open,
        }
    }

    #[inline]
    pub(super) fn open_chance(&mut self, who: Id) -> bool {
        let slot =
            self.current_slot().filter(|slot| slot.taker == who && self.state.chances.is_empty());
        let (rule, group) =
            slot.map_or((None, 0), |slot| (Some(slot.rule as usize), slot.together));
        let able = self.can_take_turn(who, group);
        let entity = &mut self.state.entities[who];
        if std::mem::take(&mut entity.cut) || !able {
            return false;
        }
        entity.chances = entity.chances.wrapping_add(1);
        entity.chances_this_round = entity.chances_this_round.wrapping_add(1);
        self.state.chance_serial = self.state.chance_serial.wrapping_add(1);
        let (round, together) = (self.state.round, (group != 0).then_some(group));
        let chance =
            Chance { who, slot: rule, count: self.count(), round, together, finished: false };
        self.state.chances.push(chance);
        self.emit(|_| Event::ChanceOpened(chance));
        true
    }

    #[inline]
    pub(super) fn await_chance(&mut self) -> Result<Flow, Stop> {
        let Some(chance) = self.state.chances.last() else { return Ok(Flow::Next) };
        let who = chance.who;
        if self.driver.passes(self.state, chance)? {
            self.refuel();
        } else if !chance.finished && !self.state.entities[who].gone {
            self.state.wait = Wait::Chance;
            return Ok(Flow::Wait);
        }
        self.state.chances.pop();
        if self.state.chances.is_empty() {
            self.state.last = who;
            self.state.offers.retain(|offer| offer.asked.is_some());
            self.state.payments.clear();
        }
        Ok(Flow::Next)
    }

    /// Someone felled during simultaneous turns still takes theirs.
    #[inline]
    pub(super) fn can_take_turn(&self, who: Id, group: u32) -> bool {
        let entity = &self.state.entities[who];
        let (current, before) = self.state.agenda.together;
        let felled_since = || {
            let mut earlier = self.state.effects_on(who).take_while(|effect| effect.id <= before);
            group != 0
                && group == current
                && !earlier.any(|effect| self.rules.effects[effect.kind].out)
        };
        entity.is_present() && (!entity.out || felled_since())
    }
}
