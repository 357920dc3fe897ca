//! The driver at a real table: queued faces first, then people, then the generator.

use super::history::Command;
use crate::dice::{Die, Generator, Notation, Thrower};
use crate::engine::{
    Call, Choice, Driver, Event, Halt, Id, Lexicon, NOBODY, Question, State, Stop,
};
use crate::ir::{Deck, Rules, parse_number};
use crate::source::{Code, Diagnostic, Span, key};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, VecDeque};

/// The faces and cards that are waiting for each owner, by the index of the owner's name.
pub type Queues = BTreeMap<usize, VecDeque<String>>;
/// The queue of names for an order that is drawn.
pub const ORDER_QUEUE: usize = usize::MAX;

/// Whose dice are thrown by people.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RealDice {
    #[default]
    None,
    Players,
    All,
}

/// What someone said when asked for a roll.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Told {
    Total(i64),
    Faces(Vec<String>),
    RollForMe,
}

/// A roll that someone has yet to call out.
#[derive(Clone, Debug, PartialEq)]
pub enum Wanted {
    Roll(Call),
    Dice(Id, Notation),
}

impl Wanted {
    pub fn owner(&self) -> Id {
        match self {
            Self::Roll(call) => call.roller,
            Self::Dice(owner, _) => *owner,
        }
    }
}

/// Serves one command. It starts afresh each time that the command is run.
pub struct Dealer {
    pub queues: Queues,
    generator: Generator,
    command: Command,
    /// The names of those whose slots may be drawn, by entity.
    slot_names: Vec<String>,
    pub events: Vec<(Event, Span)>,
    pub wanted: Vec<Wanted>,
    /// How many events came before the first roll that is missing.
    pub certain: Option<usize>,
    /// Every face and card, for the record.
    pub thrown: Vec<String>,
    pub used_generator: bool,
    pub trouble: Option<(Id, String)>,
    /// Whether rolls that nobody has called out are left to the generator.
    pub unasked: bool,
}

impl Dealer {
    pub fn new(queues: Queues, seed: u64, command: &Command) -> Self {
        Self {
            queues,
            generator: Generator::stream(seed, command.stream),
            command: command.clone(),
            slot_names: Vec::new(),
            events: Vec::new(),
            wanted: Vec::new(),
            certain: None,
            thrown: Vec::new(),
            used_generator: false,
            trouble: None,
            unasked: command.lenient,
        }
    }

    pub fn learn_names(&mut self, rules: &Rules, state: &State, lexicon: &Lexicon) {
        if self.queues.contains_key(&ORDER_QUEUE) {
            self.slot_names =
                state.entities.iter().map(|entity| key(lexicon.text(entity.name))).collect();
            let ownerless = rules
                .slots
                .iter()
                .find(|slot| slot.held.iter().any(|it| it.value == crate::ir::Owner::Nobody));
            self.slot_names[NOBODY] =
                ownerless.map_or("nobody".into(), |it| key(it.label.as_ref().unwrap_or(&it.name)));
        }
    }

    /// A stream for what is rolled before anyone is in the fight.
    pub fn spare_generator(&mut self) -> Generator {
        Generator::new(self.generator.below(u32::MAX).into())
    }

    /// A member with no faces of its own makes a named roll with its group's.
    fn queue(&mut self, state: &State, owner: Id, named: bool) -> Option<&mut VecDeque<String>> {
        let entity = &state.entities[owner];
        let names = [Some(entity.name), named.then(|| state.entities[entity.group].name)];
        let name = names
            .into_iter()
            .flatten()
            .find(|name| self.queues.get(name).is_some_and(|it| !it.is_empty()))?;
        self.queues.get_mut(&name)
    }

    fn stop(&mut self, owner: Id, cause: String) -> Stop {
        self.trouble = Some((owner, cause));
        Halt::Driver.into()
    }

    fn hear(&mut self, state: &State, wanted: Wanted) -> Option<i64> {
        let owner = wanted.owner();
        let is_real = self.command.real_dice == RealDice::All || state.entities[owner].party;
        let named = matches!(wanted, Wanted::Roll(_));
        if self.command.real_dice == RealDice::None
            || !is_real
            || self.queue(state, owner, named).is_some()
        {
            return None;
        }
        let told = self
            .command
            .told
            .iter()
            .position(|(who, _)| *who == owner)
            .map(|at| self.command.told.remove(at).1);
        match told {
            Some(Told::Total(total)) => {
                self.thrown.push(format!("={total}"));
                return Some(total);
            }
            Some(Told::Faces(faces)) => {
                self.queues.entry(state.entities[owner].name).or_default().extend(faces)
            }
            None if !self.unasked && self.wanted.iter().all(|known| known.owner() != owner) => {
                self.certain.get_or_insert(self.events.len());
                self.wanted.push(wanted);
            }
            Some(Told::RollForMe) | None => {}
        }
        None
    }

    /// Rolls dice that were typed in a command.
    pub fn roll(&mut self, state: &State, owner: Id, dice: Notation) -> Result<i64, Stop> {
        struct Hand<'a>(&'a mut Dealer, &'a State, Id);
        impl Thrower for Hand<'_> {
            type Error = Stop;

            fn throw(&mut self, die: Die) -> Result<i64, Stop> {
                self.0.throw(self.1, self.2, None, die)
            }
        }
        let mut faces = Vec::new();
        let total = dice.roll(&mut Hand(self, state, owner), &mut faces)?;
        self.events.extend(
            (!faces.is_empty())
                .then(|| (Event::Threw { owner, dice, faces, total }, Span::default())),
        );
        Ok(total)
    }

    pub fn bad_face(&self, name: &str) -> Option<Diagnostic> {
        let (_, cause) = self.trouble.as_ref()?;
        let help = format!(
            "Each die or card takes a face of its own, in the order of the rolls. In a fight, \
             `dice {name}: none` drops the faces that are queued."
        );
        Some(Diagnostic::error(Code::Roll, format!("{name} {cause}")).help(help))
    }
}

impl Driver for Dealer {
    const EVENTS: bool = true;

    fn pick(&mut self, size: usize) -> Result<usize, Stop> {
        self.used_generator |= size > 1;
        Ok(self.generator.below(size as u32) as usize)
    }

    fn throw(
        &mut self,
        state: &State,
        owner: Id,
        roll: Option<usize>,
        die: Die,
    ) -> Result<i64, Stop> {
        let face = match self.queue(state, owner, roll.is_some()).and_then(VecDeque::pop_front) {
            None => i64::from(die.lowest) + self.pick(die.faces as usize)? as i64,
            Some(text) => match parse_number(&text).filter(|face| die.range().contains(face)) {
                Some(face) => face,
                None => return Err(self.stop(owner, format!("cannot roll {text} on a {die}"))),
            },
        };
        self.thrown.push(face.to_string());
        Ok(face)
    }

    fn draw(
        &mut self,
        state: &State,
        owner: Id,
        deck: &Deck,
        cards: &[usize],
    ) -> Result<usize, Stop> {
        let at = match self.queue(state, owner, true).and_then(VecDeque::pop_front) {
            None => self.pick(cards.len())?,
            Some(text) => {
                let suits =
                    text.replace('♠', "S").replace('♥', "H").replace('♦', "D").replace('♣', "C");
                let is_it = |name: &str| key(name) == key(&suits);
                let why = if deck.cards.iter().any(|card| is_it(&card.name)) {
                    "it is already drawn"
                } else {
                    let last = deck.cards.last().map_or("", |card| &card.name);
                    &format!("it has no such card. Its cards are written like {last}")
                };
                let found = cards.iter().position(|card| is_it(&deck.cards[*card].name));
                found.ok_or_else(|| {
                    self.stop(
                        owner,
                        format!("cannot draw {text} from the deck `{}`: {why}", deck.name),
                    )
                })?
            }
        };
        self.thrown.push(deck.cards[cards[at]].name.clone());
        Ok(at)
    }

    fn draw_slot(&mut self, owners: &[Id]) -> Result<usize, Stop> {
        let Some(name) = self.queues.get_mut(&ORDER_QUEUE).and_then(VecDeque::pop_front) else {
            return self.pick(owners.len());
        };
        let found =
            owners.iter().position(|owner| self.slot_names.get(*owner) == Some(&key(&name)));
        found.ok_or_else(|| self.stop(NOBODY, format!("cannot draw {name}, who has no slot left")))
    }

    fn called(&mut self, state: &State, call: Call) -> Option<i64> {
        self.hear(state, Wanted::Roll(call))
    }

    fn called_dice(&mut self, state: &State, owner: Id, dice: &Notation) -> Option<i64> {
        let is_dice =
            self.command.real_dice != RealDice::None && !dice.pools().is_empty() && owner != NOBODY;
        if is_dice { self.hear(state, Wanted::Dice(owner, dice.clone())) } else { None }
    }

    fn settle(&mut self) -> Result<(), Stop> {
        if self.wanted.is_empty() { Ok(()) } else { Err(Halt::Driver.into()) }
    }

    fn answer(&mut self, question: &Question) -> Result<Option<Choice>, Stop> {
        self.settle()?;
        if question.is_resting() || self.command.defaults {
            return Ok(self.command.defaults.then_some(question.default));
        }
        let fits = |answer: &Choice| {
            question.choices.is_empty()
                || question.choices.contains(answer)
                || *answer == question.default
        };
        let several = matches!(question.value_type, crate::ir::Type::Words { several: true, .. });
        let answer = self.command.answers.pop_front().filter(|answer| several || fits(answer));
        Ok(answer.or(self.command.lenient.then_some(question.default)))
    }

    fn event(&mut self, event: Event, cause: Span) {
        self.events.push((event, cause));
    }
}
