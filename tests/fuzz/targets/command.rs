//! The first line names the rules, and the rest are commands.
#![no_main]

use std::collections::HashMap;
use std::sync::LazyLock;
use turnwise::{Encounter, Fight, Rules};

const SHEET: &[u8] = b"name,side,count,hp,legendary,recharge\nAnn,party,,20\nBo,party,,9\nOrc,foes,,30,2,breath 5\nWolf,foes,2,9";

static RULES: LazyLock<HashMap<String, Rules>> = LazyLock::new(|| {
    Rules::shipped()
        .into_iter()
        .filter_map(|id| Some((id.clone(), Rules::load(&id).ok()?)))
        .collect()
});

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut lines = text.lines();
    if let Some(rules) = lines.next().and_then(|id| RULES.get(id))
        && let Ok(encounter) = Encounter::read("sheet.csv", SHEET)
        && let Ok(mut fight) = Fight::start(rules, &encounter, 1)
    {
        for line in lines.take(40) {
            let before = fight.to_json();
            let is_done = fight.command(line).is_ok();
            assert!(is_done || fight.to_json() == before, "a refused command changed the fight");
            assert!(!fight.news().concat().contains('\u{1b}'));
        }
    }
});
