use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

/// Seeded chance that is the same on every machine.
///
/// Only the raw stream comes from `rand`, whose ranges may change between its versions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Generator(Xoshiro256PlusPlus);

impl Generator {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    /// One of many separate streams for a seed, so that trials can run in any order.
    pub fn stream(seed: u64, stream: u64) -> Self {
        Self::new(Self::new(seed).0.next_u64() ^ stream.wrapping_mul(0xd134_2543_de82_ef95))
    }

    /// A fair number from 0 to `size - 1`, by Lemire's multiply and reject.
    #[inline]
    pub fn below(&mut self, size: u32) -> u32 {
        loop {
            let product = (self.0.next_u64() >> 32) * u64::from(size);
            let remainder = product as u32;
            if remainder >= size || remainder >= size.wrapping_neg() % size {
                return (product >> 32) as u32;
            }
        }
    }
}
