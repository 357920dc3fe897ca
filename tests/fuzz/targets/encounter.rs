//! Reads the bytes as each kind of encounter, and as a bestiary.
#![no_main]

use std::sync::LazyLock;
use turnwise::{Encounter, Fight, Rules};

static RULES: LazyLock<Option<Rules>> = LazyLock::new(|| Rules::load("greyhawk").ok());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let named = Encounter::read("sheet.csv", b"name\nGoblin");
    let filled = named.and_then(|named| named.with_bestiary("beasts", bytes));
    for encounter in [Encounter::read("a.csv", bytes), Encounter::read("a.toml", bytes), filled] {
        if let (Some(rules), Ok(encounter)) = (&*RULES, encounter)
            && let Ok(fight) = Fight::start(rules, &encounter, 1)
        {
            assert!(![fight.news(), fight.warnings()].concat().concat().contains('\u{1b}'));
        }
    }
});
