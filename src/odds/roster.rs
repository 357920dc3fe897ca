//! An encounter that is ready to be fought again and again.

use crate::dice::Generator;
use crate::encounter::{Muster, Row};
use crate::engine::{Driver, Halt, Id, Input, Lexicon, Machine, State, Stop};
use crate::ir::Rules;
use crate::report::Words;
use crate::source::{Code, Diagnostic, Sources};

pub struct Roster<'a> {
    pub rules: &'a Rules,
    sources: &'a Sources,
    pub lexicon: Lexicon,
    additions: Vec<Input>,
    /// Everyone has joined, and the fight has not started.
    pub start: State,
    /// Whether joining threw dice, such as hit points, which each fight must throw afresh.
    varies: bool,
    pub warnings: Vec<Diagnostic>,
}

struct Joining {
    generator: Generator,
    threw: bool,
}

impl Driver for Joining {
    const EVENTS: bool = false;

    fn pick(&mut self, size: usize) -> Result<usize, Stop> {
        self.threw = true;
        Ok(self.generator.below(size as u32) as usize)
    }
}

impl<'a> Roster<'a> {
    /// The seed settles only how many there are of a group whose count is dice.
    pub fn new(
        rules: &'a Rules,
        sources: &'a Sources,
        rows: &[Row],
        seed: u64,
    ) -> Result<Self, Vec<Diagnostic>> {
        let (mut lexicon, start) = (Lexicon::new(rules), State::new(rules));
        let mut muster = Muster::new(rules, &mut lexicon, &start, Generator::new(seed));
        let additions =
            muster.enlist(rows).into_iter().map(|one| Input::Add(one.recruit)).collect();
        let (errors, warnings): (Vec<_>, Vec<_>) =
            muster.diagnostics.into_iter().partition(Diagnostic::is_error);
        if !errors.is_empty() {
            return Err(errors);
        }
        let mut roster = Self { rules, sources, lexicon, additions, start, varies: true, warnings };
        let (mut state, mut driver) =
            (State::default(), Joining { generator: Generator::new(seed), threw: false });
        let joined =
            roster.prepare(&mut Machine::new(rules, &roster.lexicon, &mut state, &mut driver));
        joined.map_err(|stop| vec![roster.explain(stop, &state)])?;
        (roster.start, roster.varies) = (state, driver.threw);
        if roster.start.creatures().next().is_none() {
            return Err(vec![Diagnostic::error(
                Code::Encounter,
                "The encounter has no combatants",
            )]);
        }
        Ok(roster)
    }

    /// Brings a machine's state to just before the start of a fight.
    #[inline]
    pub fn prepare<D: Driver>(&self, machine: &mut Machine<D>) -> Result<(), Stop> {
        if !self.varies {
            machine.state.restart_from(&self.start);
            return Ok(());
        }
        *machine.state = State::new(self.rules);
        self.additions.iter().try_for_each(|addition| machine.input(addition, false))
    }

    pub fn name(&self, who: Id) -> &str {
        self.lexicon.text(self.start.entities[who].name)
    }

    pub fn explain(&self, stop: Stop, state: &State) -> Diagnostic {
        let words =
            Words { rules: self.rules, sources: self.sources, lexicon: &self.lexicon, state };
        match *stop.0 {
            Halt::Refused(refusal) => words.refusal(&refusal),
            Halt::Failed(failure, span, who) => words.failure(&failure, span, who),
            Halt::Asking(_) | Halt::Driver => {
                Diagnostic::error(Code::Refused, "The fight stopped early")
            }
        }
    }
}
