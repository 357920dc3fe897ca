//! Old saves, saves that replay differently, and exports.

use super::support::*;
use crate::rulesets::Shipped;
use crate::table::{Manner, Origin, Table};

const SHEET: &str =
    "name,side,hp,uses,loot\nAnn,party,20,luck 3,=a ring\nBo,party,20,,\nOrc,foes,20,,";

#[test]
fn a_save_of_format_1_opens_whole() {
    let resumed = Table::resume(include_bytes!("../saves/format-1.fight")).unwrap();
    let mut table = resumed.table;
    assert_eq!(table.warnings(), []);
    assert_eq!(
        (table.view().round, table.question().unwrap().text),
        (2, "Who reacts to Ann's move?".to_owned())
    );
    assert_eq!(stat(&mut table, "Orc", "hp"), 13);
    play(&mut table, &["undo"; 6]);
    assert_eq!((table.view().round, stat(&mut table, "Orc", "hp")), (1, 20.into()));
}

#[test]
fn a_save_that_replays_differently_opens_from_its_last_state() {
    let (compiled, origin) = Origin::compile("dnd5e", &[], &Shipped);
    let mut table =
        try_open(compiled, setup(SHEET, "Ann=20 Bo=10 Orc=5"), Manner::default()).unwrap();
    let opening = table.save_opening(&origin);
    let mut save = String::new();
    for line in [
        "do luck",
        "effect Orc hexed for 3 rounds",
        "damage Orc 7",
        "",
        "",
        "",
        "effect Bo stunned save ends",
        "effect Orc slow until end of Bo",
        "",
        "",
        "fail",
        "do attack",
    ] {
        play(&mut table, &[line]);
        save += &table.save_command(line);
    }
    save += &table.save_state();
    play(&mut table, &["damage Ann 1"]);
    save += &table.save_command("damage Ann 1");
    // Other dice stand in for a release that plays differently.
    let body = opening
        .trim_end()
        .split_once("\",")
        .unwrap()
        .1
        .replace("[\"Ann\",[\"20\"]]", "[\"Ann\",[\"1\"]]");
    let changed =
        format!("{{\"check\":\"{:08x}\",{body}\n{save}", crc32fast::hash(body.as_bytes()));
    let mut resumed = Table::resume(changed.as_bytes()).unwrap();
    assert!(resumed.table.warnings()[0].message.contains("opens from its last saved state"));
    let shown = |table: &mut Table| {
        let mut view = table.view();
        view.combatants.iter_mut().for_each(|it| (it.notes, it.left) = Default::default());
        view
    };
    assert_eq!(shown(&mut resumed.table), shown(&mut table));
    let mut again = Table::resume(format!("{changed}{}", resumed.restart).as_bytes()).unwrap();
    assert_eq!((again.table.warnings().len(), shown(&mut again.table)), (0, shown(&mut table)));
}

#[test]
fn the_log_and_the_survivors_export_as_text() {
    let mut table = open("dnd5e", &SHEET.replace("Bo", "*Bo* <b>"), "Ann=20", DEFAULTS);
    play(&mut table, &["damage Ann 5", "do luck", "damage Orc 30"]);
    let (log, survivors) = (table.log_as_markdown(), table.survivors_as_csv());
    assert!(
        log.contains("## Round 1") && log.contains("- \\*Bo\\* \\<b\\> rolls initiative"),
        "{log}"
    );
    assert!(survivors.contains("'=a ring"), "{survivors}");
    let mut next = open("dnd5e", &survivors, "", DEFAULTS);
    assert_eq!(
        (stat(&mut next, "Ann", "hp"), stat(&mut next, "Ann", "max_hp")),
        (15.into(), 20.into())
    );
    assert_eq!(effects(&mut next, "Ann"), ["uses luck remaining 2"]);
    assert_eq!(
        (next.view().combatants.len(), next.view().combatants[0].notes["loot"].clone()),
        (2, "=a ring".into())
    );
}

#[test]
fn a_forged_save_brings_in_no_escape_code() {
    let (compiled, origin) = Origin::compile("dnd5e", &[], &Shipped);
    let opening = try_open(compiled, setup(SHEET, ""), DEFAULTS).unwrap().save_opening(&origin);
    let body = opening.trim_end().split_once("\",").unwrap().1;
    let body = body.replace("Ann", "A\\u001b[2Jn\u{9b}n\\r");
    let forged = format!("{{\"check\":\"{:08x}\",{body}\n", crc32fast::hash(body.as_bytes()));
    let shown = said(&Table::resume(forged.as_bytes()).unwrap().table);
    assert!(shown.contains("A\u{fffd}[2Jn\u{fffd}n\u{fffd} rolls"), "{shown:?}");
}
