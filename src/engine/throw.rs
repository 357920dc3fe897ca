//! Throws dice and draws cards, through the driver.

use super::Machine;
use super::driver::Driver;
use super::event::Event;
use super::refusal::{Failure, Stop};
use super::state::{Id, State};
use crate::dice::{Die, Notation, Pool, Thrower};
use crate::limits;

/// One owner's hand on the dice.
struct Hand<'a, D> {
    driver: &'a mut D,
    state: &'a State,
    owner: Id,
    roll: Option<usize>,
}

impl<D: Driver> Thrower for Hand<'_, D> {
    type Error = Stop;

    #[inline]
    fn throw(&mut self, die: Die) -> Result<i64, Stop> {
        self.driver.throw(self.state, self.owner, self.roll, die)
    }
}

impl<D: Driver> Machine<'_, D> {
    #[inline(always)]
    pub(super) fn throw(&mut self, owner: Id, dice: &Notation) -> Result<i64, Stop> {
        let (owner, first) = (self.thrower.unwrap_or(owner), self.faces.len());
        let is_loose = self.rolling.is_none();
        let called = if is_loose { self.driver.called_dice(self.state, owner, dice) } else { None };
        let called = called
            .map_or_else(|| self.driver.total(owner, self.rolling, dice), |it| Ok(Some(it)))?;
        let mut hand =
            Hand { driver: &mut *self.driver, state: self.state, owner, roll: self.rolling };
        let total = match (called, dice) {
            (Some(total), _) => total,
            (None, Notation::Pool(pool)) => pool.roll(&mut hand, &mut self.faces)?,
            (None, _) => dice.roll(&mut hand, &mut self.faces)?,
        };
        self.burn(4 * (self.faces.len() - first) as i64)?;
        // A tie-break reports and settles its own dice.
        if self.thrower.is_none() && (called.is_some() || self.faces.len() > first) {
            self.driver.settle()?;
            self.emit(|this| Event::Threw {
                owner,
                dice: dice.clone(),
                faces: this.faces[first..].to_vec(),
                total,
            });
        }
        if is_loose {
            self.faces.truncate(first);
        }
        Ok(total)
    }

    pub(super) fn throw_some(&mut self, owner: Id, dice: i64, faces: i64) -> Result<i64, Stop> {
        match (u32::try_from(dice.max(0)), u32::try_from(faces)) {
            (Ok(count @ ..=limits::DICE), Ok(faces @ 1..=limits::FACES)) => self.throw(
                owner,
                &Notation::Pool(Pool { count, die: Die::with(faces), rules: Vec::new() }),
            ),
            _ => Err(self.fail(Failure::BadDice(dice, faces), owner)),
        }
    }

    pub(super) fn draw(&mut self, owner: Id, deck: usize) -> Result<usize, Stop> {
        self.burn(4 + self.state.piles[deck].cards.len() as i64 / 64)?;
        if self.state.piles[deck].cards.is_empty() && self.rules.decks[deck].reshuffles {
            self.shuffle(deck);
        }
        let cards = &self.state.piles[deck].cards;
        if cards.is_empty() {
            return Err(self.fail(Failure::EmptyDeck(deck), owner));
        }
        let owner = self.thrower.unwrap_or(owner);
        let at = self.driver.draw(self.state, owner, &self.rules.decks[deck], cards)?;
        let pile = &mut self.state.piles[deck];
        let card = pile.cards.remove(at);
        pile.drawn.push((owner, card));
        Ok(card)
    }

    /// Cards are drawn at random, so shuffling only has to put them back.
    pub(super) fn shuffle(&mut self, deck: usize) {
        let pile = &mut self.state.piles[deck];
        if !pile.drawn.is_empty() {
            pile.cards.extend(pile.drawn.drain(..).map(|(_, card)| card));
            pile.cards.sort_unstable();
            self.fuel -= pile.cards.len() as i64;
            self.emit(|_| Event::Shuffled(deck));
        }
    }

    pub(super) fn return_card(&mut self, deck: usize, who: Id) {
        let pile = &mut self.state.piles[deck];
        if let Some(at) = pile.drawn.iter().rposition(|(owner, _)| *owner == who) {
            let (_, card) = pile.drawn.remove(at);
            pile.cards.insert(pile.cards.partition_point(|other| *other < card), card);
        }
    }
}
