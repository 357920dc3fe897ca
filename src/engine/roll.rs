//! Dice, cards and named rolls.

use super::Machine;
use super::driver::{Call, Driver};
use super::event::{Event, Modifier, Rolled};
use super::refusal::{Failure, Stop};
use super::state::{Id, Locals, State};
use crate::dice::{Die, Notation, Pool, Thrower};
use crate::ir::{EMPTY, Expression, Field, Owner, Part, Roll};
use crate::limits;
use std::ops::Range;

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

/// What the dice and cards of a roll came to. The faces are in `Machine::faces`.
#[derive(Default)]
struct Thrown {
    natural: i64,
    suit: i64,
    edge: i64,
    called: bool,
    shares: bool,

    cards: Vec<(usize, usize, bool)>,
}

impl<'a, D: Driver> Machine<'a, D> {
    #[inline]
    pub(super) fn throw(&mut self, owner: Id, dice: &Notation) -> Result<i64, Stop> {
        let (owner, first) = (self.thrower.unwrap_or(owner), self.faces.len());
        let is_loose = self.rolling.is_none();
        let called = if is_loose { self.driver.called_dice(self.state, owner, dice) } else { None };
        let mut hand =
            Hand { driver: &mut *self.driver, state: self.state, owner, roll: self.rolling };
        let total = called.map_or_else(|| dice.roll(&mut hand, &mut self.faces), Ok)?;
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

    pub(super) fn roll(
        &mut self,
        index: usize,
        among: Range<Id>,
        filter: &Expression,
        joining: bool,
    ) -> Result<(), Stop> {
        let (roll, everyone) = (&self.rules.rolls[index], among.len() > 1);
        self.state.rolls += 1;
        let mut bonuses: Vec<(Id, Vec<i64>)> = Vec::new();
        for who in among {
            let entity = &self.state.entities[who];
            let has_rolled = self.state.raw(who, roll.total) != EMPTY;
            if !entity.is_present()
                || everyone && entity.out && has_rolled
                || !self.holds_for(filter, who)?
            {
                continue;
            }
            self.burn(8)?;
            self.state.agenda.stale |= everyone && roll.makes_order;
            if self.holds_for(&roll.only, who)? {
                self.roll_for(who, index, joining, &mut bonuses)?;
            } else {
                *self.state.cell_mut(who, roll.roller) =
                    self.roller(who, roll, &mut Locals::of(who))? as i64;
                let cells = roll.fields.iter().map(|(_, cell)| *cell).chain([roll.total]);
                cells.for_each(|cell| *self.state.cell_mut(who, cell) = EMPTY);
            }
        }
        self.driver.settle()
    }

    /// A group's or side's own row holds its dice, and the number of the batch that threw them.
    #[inline]
    fn roll_for(
        &mut self,
        who: Id,
        index: usize,
        joining: bool,
        bonuses: &mut Vec<(Id, Vec<i64>)>,
    ) -> Result<(), Stop> {
        let roll = &self.rules.rolls[index];
        let locals = &mut Locals::of(who);
        let roller = self.roller(who, roll, locals)?;
        let mut modifiers = Vec::new();
        let bonus = match roller != who && self.holds(&roll.modifiers_shared, locals)? {
            true => self.shared_bonus(roller, roll, bonuses, &mut modifiers)?,
            false => self.bonus(&roll.modifiers, locals, &mut modifiers)?,
        };
        let batch = self.state.raw(roller, roll.roller);
        let first = self.faces.len();
        let thrown = if roller != who && (batch == self.state.rolls || joining && batch != 0) {
            for (_, cell) in &roll.fields {
                *self.state.cell_mut(who, *cell) = self.state.raw(roller, *cell);
            }
            Thrown {
                natural: self.state.cell(roller, roll.total),
                shares: true,
                ..Thrown::default()
            }
        } else {
            let thrown =
                self.throw_and_redo(Call { roller, roll: index, bonus, edge: 0 }, locals)?;
            if roller != who {
                self.keep(roller, roll, &thrown, 0, first);
                *self.state.cell_mut(roller, roll.roller) = self.state.rolls;
            }
            thrown
        };
        *self.state.cell_mut(who, roll.roller) = roller as i64;
        let total = self.keep_total(who, roll, thrown.natural, bonus);
        if D::EVENTS {
            let rolled = Rolled {
                who,
                roller,
                roll: index,
                modifiers,
                total,
                kept: true,
                ..Rolled::default()
            };
            self.report(rolled, thrown, first)?;
        }
        self.faces.truncate(first);
        if let Some(moment) = roll.rolled {
            self.announce(moment, || Locals::of(who));
        }
        Ok(())
    }

    /// A fresh total that is not kept, for breaking a tie.
    pub(super) fn roll_again(&mut self, who: Id, index: usize) -> Result<i64, Stop> {
        let (roll, locals) = (&self.rules.rolls[index], &mut Locals::of(who));
        let (roller, first, mut modifiers) =
            (self.roller(who, roll, locals)?, self.faces.len(), Vec::new());
        let bonus = self.bonus(&roll.modifiers, locals, &mut modifiers)?;
        let edge = self.edge(roll, locals)?;
        let thrown = self.throw_for(Call { roller, roll: index, bonus, edge }, locals)?;
        let total = thrown.natural.saturating_add(bonus);
        if self.thrower.is_none() {
            self.driver.settle()?;
        }
        if D::EVENTS {
            self.report(
                Rolled { who, roller, roll: index, modifiers, total, ..Rolled::default() },
                thrown,
                first,
            )?;
        }
        self.faces.truncate(first);
        Ok(total)
    }

    #[inline]
    fn roller(&mut self, who: Id, roll: &Roll, locals: &mut Locals) -> Result<Id, Stop> {
        Ok(match self.first_of(&roll.shared, locals)? {
            Some(Owner::Group) => self.state.entities[who].group,
            Some(Owner::Side) => self.state.entities[who].side,
            _ => who,
        })
    }

    /// Adds up modifiers. One that is a worked-out stat is listed as that stat's own modifiers.
    #[inline]
    fn bonus(
        &mut self,
        parts: &[Part],
        locals: &mut Locals,
        listed: &mut Vec<Modifier>,
    ) -> Result<i64, Stop> {
        let mut bonus: i64 = 0;
        for part in parts {
            let value = self.evaluate(&part.value, locals)?;
            bonus = bonus.saturating_add(value);
            if D::EVENTS {
                self.list_modifier(part, value, locals, listed)?;
            }
        }
        Ok(bonus)
    }

    fn list_modifier(
        &mut self,
        part: &Part,
        value: i64,
        locals: &mut Locals,
        listed: &mut Vec<Modifier>,
    ) -> Result<(), Stop> {
        let who = locals.who(crate::ir::local::SELF);
        let stat = part.stat.map(|stat| &self.rules.stats[stat]);
        let mut inner = Vec::new();
        if let Some(stat) = stat.filter(|stat| self.state.raw(who, stat.cell) == EMPTY)
            && self.bonus(&stat.modifiers, locals, &mut inner)? == value
        {
            listed.extend(inner);
        } else if value != 0 {
            listed.push(Modifier { name: part.name.clone(), value });
        }
        Ok(())
    }

    /// Each modifier counts only as far as every member has it.
    fn shared_bonus(
        &mut self,
        roller: Id,
        roll: &Roll,
        known: &mut Vec<(Id, Vec<i64>)>,
        listed: &mut Vec<Modifier>,
    ) -> Result<i64, Stop> {
        if known.iter().all(|(other, _)| *other != roller) {
            let mut values: Option<Vec<i64>> = None;
            for member in 0..self.state.entities.len() {
                let entity = &self.state.entities[member];
                if entity.is_standing() && (entity.side == roller || entity.group == roller) {
                    let own = roll.modifiers.iter().map(|part| self.value_for(&part.value, member));
                    let own = own.collect::<Result<Vec<i64>, Stop>>()?;
                    let common = |(a, b): (&i64, &i64)| (*a).clamp(0.min(*b), 0.max(*b));
                    values = Some(values.map_or_else(
                        || own.clone(),
                        |it| it.iter().zip(&own).map(common).collect(),
                    ));
                }
            }
            self.burn(self.state.entities.len() as i64 / 8)?;
            known.push((roller, values.unwrap_or_default()));
        }
        let values =
            known.iter().filter(|(other, _)| *other == roller).flat_map(|(_, values)| values);
        let mut bonus: i64 = 0;
        for (part, value) in roll.modifiers.iter().zip(values).filter(|(_, value)| **value != 0) {
            bonus = bonus.saturating_add(*value);
            listed.extend(D::EVENTS.then(|| Modifier { name: part.name.clone(), value: *value }));
        }
        Ok(bonus)
    }

    /// Any advantage and any disadvantage cancel.
    #[inline]
    fn edge(&mut self, roll: &Roll, locals: &mut Locals) -> Result<i64, Stop> {
        let (mut best, mut worst) = (0, 0);
        for edge in &roll.edges {
            if self.holds(&edge.condition, locals)? {
                (best, worst) = (edge.value.1.max(best), edge.value.1.min(worst));
            }
        }
        Ok(best + worst)
    }

    #[inline]
    fn throw_and_redo(&mut self, mut call: Call, locals: &mut Locals) -> Result<Thrown, Stop> {
        let (roll, who) = (&self.rules.rolls[call.roll], locals.who(crate::ir::local::SELF));
        call.edge = self.edge(roll, locals)?;
        let (start, mut earlier) = (self.faces.len(), Vec::new());
        loop {
            let first = self.faces.len();
            let mut thrown = self.throw_for(call, locals)?;
            self.keep(who, roll, &thrown, call.bonus, first);
            if thrown.called || !self.holds(&roll.redo_while, locals)? {
                thrown.cards.splice(0..0, earlier);
                return Ok(thrown);
            }
            self.burn(super::FUEL_PER_STEP)?;
            self.faces[start..].iter_mut().for_each(|face| face.kept = false);
            earlier.extend(thrown.cards.into_iter().map(|(deck, card, _)| (deck, card, false)));
        }
    }

    #[inline]
    fn throw_for(&mut self, call: Call, locals: &mut Locals) -> Result<Thrown, Stop> {
        if let Some(total) = self.driver.called(self.state, call) {
            let natural = total.saturating_sub(call.bonus);
            return Ok(Thrown { natural, edge: call.edge, called: true, ..Thrown::default() });
        }
        let outer = (self.thrower.replace(call.roller), self.rolling.replace(call.roll));
        let first = self.faces.len();
        let mut thrown = self.throw_once(&self.rules.rolls[call.roll], call.roller, locals)?;
        if call.edge != 0 {
            let second = self.faces.len();
            let mut other = self.throw_once(&self.rules.rolls[call.roll], call.roller, locals)?;
            let swaps =
                (other.natural, other.suit).cmp(&(thrown.natural, thrown.suit)) as i64 == call.edge;
            if swaps {
                std::mem::swap(&mut thrown, &mut other);
            }
            let dropped = if swaps { first..second } else { second..self.faces.len() };
            self.faces[dropped].iter_mut().for_each(|face| face.kept = false);
            thrown.cards.extend(other.cards.into_iter().map(|(deck, card, _)| (deck, card, false)));
            thrown.edge = call.edge;
        }
        (self.thrower, self.rolling) = outer;
        Ok(thrown)
    }

    #[inline]
    fn throw_once(
        &mut self,
        roll: &'a Roll,
        roller: Id,
        locals: &mut Locals,
    ) -> Result<Thrown, Stop> {
        let mut thrown = Thrown::default();
        for part in &roll.dice {
            thrown.natural = thrown.natural.saturating_add(self.evaluate(&part.value, locals)?);
        }
        if let Some((number, deck)) = self.first_of(&roll.draws, locals)? {
            for _ in 0..self.evaluate(number, locals)? {
                thrown.cards.push((*deck, self.draw(roller, *deck)?, false));
            }
            let cards = &self.rules.decks[*deck].cards;
            if let Some(best) = thrown
                .cards
                .iter_mut()
                .max_by_key(|(_, card, _)| (cards[*card].value, cards[*card].suit))
            {
                best.2 = true;
                (thrown.natural, thrown.suit) =
                    (thrown.natural.saturating_add(cards[best.1].value), cards[best.1].suit);
            }
        }
        Ok(thrown)
    }

    #[inline]
    fn keep(&mut self, who: Id, roll: &Roll, thrown: &Thrown, bonus: i64, first: usize) {
        for (field, cell) in &roll.fields {
            let kept = || self.faces[first..].iter().filter(|face| face.kept);
            let value = match field {
                Field::Natural => Some(thrown.natural),
                Field::Bonus => continue,
                Field::Suit => Some(thrown.suit),
                Field::Edge => Some(thrown.edge),
                Field::Die(faces) if thrown.called => {
                    Some(thrown.natural).filter(|it| (1..=i64::from(*faces)).contains(it))
                }
                _ if thrown.called => Some(thrown.natural),
                Field::Highest => kept().map(|face| face.value).max(),
                Field::Lowest => kept().map(|face| face.value).min(),
                Field::Die(faces) => {
                    kept().filter(|face| face.die.faces == *faces).map(|face| face.value).max()
                }
            };
            *self.state.cell_mut(who, *cell) = value.unwrap_or(EMPTY);
        }
        self.keep_total(who, roll, thrown.natural, bonus);
    }

    #[inline]
    fn keep_total(&mut self, who: Id, roll: &Roll, natural: i64, bonus: i64) -> i64 {
        let total = natural.saturating_add(bonus).max(EMPTY + 1);
        *self.state.cell_mut(who, roll.total) = total;
        if let Some((_, cell)) = roll.fields.iter().find(|(field, _)| *field == Field::Bonus) {
            *self.state.cell_mut(who, *cell) = bonus;
        }
        total
    }

    fn report(&mut self, mut rolled: Rolled, thrown: Thrown, first: usize) -> Result<(), Stop> {
        let (roll, locals) = (&self.rules.rolls[rolled.roll], &mut Locals::of(rolled.who));
        for edge in &roll.edges {
            if self.holds(&edge.condition, locals)? {
                rolled.edges.push(edge.value.clone());
            }
        }
        rolled.secret = self.holds(&roll.secret, locals)?;
        (rolled.natural, rolled.called, rolled.cards) =
            (thrown.natural, thrown.called, thrown.cards);
        (rolled.faces, rolled.shares) = (self.faces[first..].to_vec(), thrown.shares);
        self.emit(|_| Event::Rolled(rolled.into()));
        Ok(())
    }
}
