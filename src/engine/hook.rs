//! Effects' rules and timers, which are reached from their moment and never polled.

use super::Machine;
use super::driver::Driver;
use super::event::Ending;
use super::input::Term;
use super::refusal::Stop;
use super::state::{EffectId, Hook, Id, Locals, Mark, NOBODY, Relation, State, Timer};
use crate::ir::{Address, local, moment};

const OWN_TURNS: std::ops::RangeInclusive<usize> = moment::TURN_START..=moment::CHANCE_END;

impl State {
    /// How many turns, or for a chance's moments how many chances, a creature has begun.
    fn begun(&self, who: Id, at: usize) -> u32 {
        let entity = &self.entities[who];
        if at >= moment::CHANCE_START { entity.chances } else { entity.turns }
    }
}

impl<D: Driver> Machine<'_, D> {
    /// Gives the number of the last turn or chance that is too early to count.
    pub(super) fn hook(
        &mut self,
        effect: EffectId,
        moment: usize,
        routine: Option<Address>,
        (anchor, relation): (Option<Id>, Relation),
        next: bool,
    ) -> Option<u32> {
        let state = &mut *self.state;
        let after =
            next.then(|| anchor.map_or(state.chance_serial, |anchor| state.begun(anchor, moment)));
        let list =
            anchor.map_or(&mut state.shared_hooks[moment], |anchor| &mut state.own_hooks[anchor]);
        list.push(Hook { effect, moment, routine, relation, after });
        // Hooks outlive their effects until a list is next walked, which for some is never.
        if list.len() >= 32 && list.len().is_power_of_two() {
            let mut hooks = std::mem::take(list);
            hooks.retain(|hook| state.is_live(hook.effect));
            *anchor
                .map_or(&mut state.shared_hooks[moment], |anchor| &mut state.own_hooks[anchor]) =
                hooks;
        }
        after
    }

    pub(super) fn set_timer(
        &mut self,
        id: EffectId,
        term: Term,
        relation: Relation,
    ) -> Result<(), Stop> {
        let timer = Timer { round: self.state.rounds, ..Timer::default() };
        let timer = match term {
            Term::Count(times) => Timer { count: self.add_marker(id)?, remaining: times, ..timer },
            Term::Until { moment, anchor, next, times } => {
                let after = self.hook(id, moment, None, (anchor, relation), next);
                Timer {
                    moment: Some(moment),
                    anchor: anchor.unwrap_or(NOBODY),
                    remaining: times,
                    after,
                    ..timer
                }
            }
            Term::Duration(..) => return Ok(()),
        };
        self.state.effect_mut(id).into_iter().for_each(|effect| effect.timer = Some(timer));
        Ok(())
    }

    #[inline]
    fn has_hooks(&self, moment: usize, subject: Id) -> bool {
        !self.state.own_hooks[subject].is_empty() || !self.state.shared_hooks[moment].is_empty()
    }

    /// The timers or the rules that this moment sets off, oldest effect first.
    fn due(&mut self, moment: usize, subject: Id, timers: bool) -> Vec<Hook> {
        let mut due = Vec::new();
        for own in [true, false] {
            let state = &mut *self.state;
            let begun = if own { state.begun(subject, moment) } else { state.chance_serial };
            let mut hooks = std::mem::take(if own {
                &mut state.own_hooks[subject]
            } else {
                &mut state.shared_hooks[moment]
            });
            self.fuel -= hooks.len() as i64;
            hooks.retain(|hook| {
                let Some(effect) = state.effect(hook.effect).filter(|effect| !effect.ended) else {
                    return false;
                };
                let allied = state.entities[effect.bearer].side == state.entities[subject].side;
                let related = match hook.relation {
                    Relation::Any => true,
                    Relation::Other => effect.bearer != subject,
                    Relation::Ally => effect.bearer != subject && allied,
                    Relation::Enemy => !allied,
                };
                let in_time =
                    hook.after.is_none_or(|after| begun > after || moment == moment::TURN_START);
                if hook.moment == moment && hook.routine.is_none() == timers && related && in_time {
                    due.push(*hook);
                }
                true
            });
            *if own { &mut state.own_hooks[subject] } else { &mut state.shared_hooks[moment] } =
                hooks;
        }
        due.sort_by_key(|hook| hook.effect);
        due
    }

    #[inline]
    pub(super) fn tick_timers(&mut self, moment: usize, subject: Id) {
        if self.has_hooks(moment, subject) {
            self.due(moment, subject, true).into_iter().for_each(|hook| self.tick(hook.effect));
        }
    }

    #[inline]
    pub(super) fn call_effect_rules(&mut self, moment: usize, subject: Id, context: &Locals) {
        if !self.has_hooks(moment, subject) {
            return;
        }
        for hook in self.due(moment, subject, false) {
            if let (Some(routine), Some(effect)) = (hook.routine, self.state.effect(hook.effect)) {
                let mut locals = *context;
                (locals[local::SELF], locals[local::ACTOR]) =
                    (effect.bearer as i64, subject as i64);
                locals[local::EFFECT] = hook.effect;
                self.fire(routine, locals);
            }
        }
    }

    fn tick(&mut self, id: EffectId) {
        let round = self.state.rounds;
        let Some(timer) = self.state.effect_mut(id).and_then(|effect| effect.timer.as_mut()) else {
            return;
        };
        (timer.remaining, timer.round) = (timer.remaining.saturating_sub(1), round);
        if timer.remaining <= 0 {
            self.end_effect(id, Ending::Expired);
        }
    }

    pub(super) fn fire_marker(&mut self, at: usize) {
        self.state.agenda.slots[at].mark = Mark::Used;
        self.tick(self.state.agenda.slots[at].marker);
    }

    /// At the end of a round, time passes for the timers that the round did not reach.
    pub(super) fn lapse(&mut self) {
        for at in self.state.agenda.cursor..self.state.agenda.slots.len() {
            let slot = &self.state.agenda.slots[at];
            if slot.marker != 0 && slot.mark == Mark::Waiting {
                self.fire_marker(at);
            }
        }
        let everyone_stands = self.state.standing == self.state.creatures_joined;
        for anchor in 0..if everyone_stands { 1 } else { self.state.entities.len() } {
            let entity = self.state.entities[anchor];
            if entity.is_standing() || self.state.own_hooks[anchor].is_empty() {
                continue;
            }
            for hook in self.state.own_hooks[anchor].clone() {
                let timer = self.state.effect(hook.effect).and_then(|effect| effect.timer);
                let idle = timer.is_some_and(|timer| timer.round != self.state.rounds);
                if hook.routine.is_some() || !idle {
                    continue;
                }
                if entity.gone {
                    self.end_effect(hook.effect, Ending::Expired);
                } else if OWN_TURNS.contains(&hook.moment) {
                    self.tick(hook.effect);
                }
            }
        }
    }
}
