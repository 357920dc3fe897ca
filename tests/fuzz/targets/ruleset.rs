//! Checks, formats, explains and tests a ruleset, and plays a little under it.
#![no_main]

use turnwise::{Encounter, Fight, Rules};

const SHEET: &[u8] = b"name,side,count,hp\nAnn,party,,9\nOrc,foes,2,9";

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    turnwise::fuzzing::author(&text);
    if let Ok(rules) = Rules::load_with("mine", &[("mine.init", &text)], &[])
        && let Ok(encounter) = Encounter::read("sheet.csv", SHEET)
        && let Ok(mut fight) = Fight::start(&rules, &encounter, 1)
    {
        for line in
            ["do attack on Orc 1", "next", "damage Orc 9", "why", "next", "undo", "next", "end"]
        {
            let _ = fight.command(line);
            let _ = (fight.news(), fight.to_json());
        }
    }
});
