//! Declarations: plans that are made before the roll, and carry over until they are changed.

use super::Machine;
use super::driver::{Choice, Driver, Question, Topic};
use super::event::Event;
use super::refusal::Stop;
use super::run::Flow;
use super::state::{Id, Locals, NOBODY, Plan};
use crate::ir::{Expression, Type};
use std::ops::Range;

impl<D: Driver> Machine<'_, D> {
    pub(super) fn declare(
        &mut self,
        index: usize,
        among: Range<Id>,
        filter: &Expression,
    ) -> Result<Flow, Stop> {
        let declaration = &self.rules.declarations[index];
        let is_new = self.state.declaring.replace(index).is_none();
        let mut askers = Vec::new();
        for who in among.clone() {
            if !self.state.entities[who].is_standing()
                || !self.holds_for(filter, who)?
                || !self.holds_for(&declaration.only, who)?
            {
                continue;
            }
            let tactic = if is_new {
                self.tactic(&declaration.answers, &mut Locals::of(who))?
            } else {
                None
            };
            match tactic {
                Some(words) => self.adopt(Plan { who, declaration: index, words, number: None })?,
                None => askers.push(who),
            }
        }
        let plans = std::mem::take(&mut self.state.plans).into_iter();
        let (due, later): (Vec<Plan>, _) =
            plans.partition(|plan| plan.declaration == index && among.contains(&plan.who));
        self.state.plans = later;
        due.into_iter().try_for_each(|plan| self.adopt(plan))?;
        if !askers.is_empty() {
            let (chooser, accept) =
                (if let [only] = askers[..] { only } else { NOBODY }, Choice::of(1));
            let question = Question {
                chooser,
                about: askers,
                topic: Topic::Plans(index),
                value_type: Type::YesNo,
                choices: vec![accept],
                default: accept,
            };
            if self.answer_or_rest(question)?.is_none() {
                return Ok(Flow::Wait);
            }
        }
        self.state.declaring = None;
        Ok(Flow::Next)
    }

    /// A plan made after the rules asked for them binds only from the next time that they do.
    pub(super) fn make_plan(&mut self, plan: Plan) -> Result<(), Stop> {
        let Plan { who, declaration, words, number } = plan;
        let is_open = self.state.declaring == Some(declaration)
            || !self.rules.declarations[declaration].timed;
        if is_open || self.forced || !self.state.started {
            return self.adopt(plan);
        }
        self.state.plans.push(plan);
        self.emit(|_| Event::Declared { who, declaration, words, number, later: true });
        Ok(())
    }

    fn adopt(&mut self, Plan { who, declaration, words, number }: Plan) -> Result<(), Stop> {
        let rule = &self.rules.declarations[declaration];
        self.emit(|_| Event::Declared { who, declaration, words, number, later: false });
        self.set(who, rule.stat, words);
        if let Some(number) = number
            && let Some(stat) = self.first_of(&rule.numbers, &mut Locals::of(who))?
        {
            self.set(who, *stat, number);
        }
        Ok(())
    }
}
