//! Solves a tie among rollers who throw again with unequal dice or bonuses.
//!
//! Who ends up ahead depends on a throw, and then on the same question for those still tied. The
//! throw that changes nothing is moved to the other side of that equation.

use super::polynomial::{Count, Polynomial};
use super::rollers::Field;
use crate::dice::Spread;
use num_bigint::BigUint;
use num_traits::One;
use std::collections::{BTreeMap, BTreeSet};

/// The others in a tie: each one's kind, and how many creatures it would put ahead.
pub type Rivals = Vec<(usize, usize)>;

/// The ties of one kind of roller.
pub struct Rerolls<'a, T> {
    spreads: Vec<&'a Spread>,
    own: &'a Spread,
    /// Every answer is a whole number of 1 / `scale`.
    scale: T,
    solved: BTreeMap<Rivals, Polynomial<T>>,
}

/// The weight of the throws that do not leave them all tied.
fn unsettling(own: &Spread, others: &[&Spread]) -> BigUint {
    let all_show = |key: &i64| {
        others
            .iter()
            .map(|it| it.weights.get(key).cloned().unwrap_or_default())
            .product::<BigUint>()
    };
    let stays: BigUint = own.weights.iter().map(|(key, weight)| weight * all_show(key)).sum();
    others.iter().map(|it| &it.total).product::<BigUint>() * &own.total - stays
}

/// A number that the bottom of every answer for this kind divides.
pub fn scale(field: &Field, spreads: &[&Spread], own: usize) -> BigUint {
    let mut groups: BTreeSet<Vec<usize>> = [Vec::new()].into();
    for (index, kind) in field.kinds.iter().enumerate() {
        for _ in usize::from(index == own)..kind.rollers.len() {
            groups.extend(groups.clone().into_iter().map(|group| [group, vec![index]].concat()));
        }
    }
    let each = groups.iter().filter(|group| !group.is_empty()).map(|group| {
        let others: Vec<&Spread> = group.iter().map(|kind| spreads[*kind]).collect();
        unsettling(spreads[own], &others).max(BigUint::one())
    });
    each.product()
}

impl<'a, T: Count> Rerolls<'a, T> {
    pub fn new(spreads: &[&'a Spread], own: usize, scale: T) -> Self {
        Self { spreads: spreads.to_vec(), own: spreads[own], scale, solved: BTreeMap::new() }
    }

    /// How many end up ahead, times the scale.
    pub fn ahead(&mut self, rivals: &Rivals) -> Polynomial<T> {
        if rivals.is_empty() {
            return Polynomial::constant(self.scale.clone());
        }
        if let Some(known) = self.solved.get(rivals) {
            return known.clone();
        }
        let mut throws: BTreeMap<Rivals, Polynomial<T>> = BTreeMap::new();
        for (key, weight) in &self.own.weights {
            let ways: Vec<Ways<T>> = rivals.iter().map(|rival| self.ways(*rival, *key)).collect();
            split(Polynomial::constant(T::of(weight)), &ways, Vec::new(), &mut throws);
        }
        let mut sum = Polynomial::nothing();
        for (still_tied, parted) in throws.iter().filter(|(it, _)| it.len() < rivals.len()) {
            sum.add(&self.ahead(still_tied).times(parted), &T::one());
        }
        let others: Vec<&Spread> = rivals.iter().map(|(kind, _)| self.spreads[*kind]).collect();
        let solved = sum.divided(&T::of(&unsettling(self.own, &others)));
        self.solved.insert(rivals.clone(), solved.clone());
        solved
    }

    fn ways(&self, (kind, creatures): (usize, usize), key: i64) -> Ways<T> {
        let weights = &self.spreads[kind].weights;
        let sum = |keys: std::collections::btree_map::Range<i64, BigUint>| {
            T::of(&keys.map(|(_, weight)| weight).sum())
        };
        let mut parted = Polynomial::constant(sum(weights.range(key.saturating_add(1)..)));
        parted.add(&Polynomial::ahead(creatures), &sum(weights.range(..key)));
        let tied = weights.get(&key).map(|weight| Polynomial::constant(T::of(weight)));
        Ways { kind, parted, tied: tied.map(|tied| (creatures, tied)).into_iter().collect() }
    }
}

/// How one roller may stand to a key.
#[derive(Clone)]
pub struct Ways<T> {
    pub kind: usize,
    /// How many it has ahead, when it is not tied.
    pub parted: Polynomial<T>,
    /// The same when it is, for each number of creatures that it has in the tie.
    pub tied: Vec<(usize, Polynomial<T>)>,
}

/// Adds up how many are ahead already, for each set of rivals that may be in the tie.
pub fn split<T: Count>(
    so_far: Polynomial<T>,
    ways: &[Ways<T>],
    rivals: Rivals,
    sums: &mut BTreeMap<Rivals, Polynomial<T>>,
) {
    let Some((first, rest)) = ways.split_first() else {
        let mut rivals = rivals;
        rivals.sort_unstable();
        return sums.entry(rivals).or_insert_with(Polynomial::nothing).add(&so_far, &T::one());
    };
    for (creatures, tied) in &first.tied {
        split(so_far.times(tied), rest, [&rivals[..], &[(first.kind, *creatures)]].concat(), sums);
    }
    split(so_far.times(&first.parted), rest, rivals, sums);
}
