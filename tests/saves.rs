//! A fight is never lost.
#![cfg(test)]

mod support;

use serde_json::Value;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use support::*;
use turnwise::library::Shipped;
use turnwise::table::{Manner, Origin, Table};

const SHEET: &str =
    "name,side,hp,uses,loot\nAnn,party,20,luck 3,=a ring\nBo,party,20,,\nOrc,foes,20,,";
const PLAY: &str = "play dnd5e trio.csv --roll Ann=20 --roll Bo=10 --roll Orc=5";

struct Running(Child, BufReader<ChildStdout>);

impl Running {
    /// `shell` runs first, in the same process.
    fn start(folder: &Path, shell: &str, call: &str) -> Self {
        std::fs::write(folder.join("trio.csv"), SHEET).unwrap();
        let mut command = Command::new("sh");
        command.args([
            "-c",
            &format!("{shell} exec \"$0\" {call} --json"),
            env!("CARGO_BIN_EXE_turnwise"),
        ]);
        command
            .current_dir(folder)
            .env("TURNWISE_HOME", folder.join("home"))
            .env_remove("TURNWISE_RULESETS");
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let out = BufReader::new(child.stdout.take().unwrap());
        Self(child, out)
    }

    fn read(&mut self) -> Value {
        let mut line = String::new();
        self.1.read_line(&mut line).unwrap();
        let mut answer: Value = serde_json::from_str(&line).unwrap();
        answer.as_object_mut().map(|it| it.remove("events"));
        answer
    }

    fn send(&mut self, line: &str) -> Value {
        writeln!(self.0.stdin.as_mut().unwrap(), "{line}").unwrap();
        self.read()
    }

    fn kill(mut self) {
        self.0.kill().unwrap();
        self.0.wait().unwrap();
    }

    fn finish(self) -> (Option<i32>, String) {
        let output = self.0.wait_with_output().unwrap();
        (output.status.code(), String::from_utf8(output.stderr).unwrap())
    }
}

#[test]
#[cfg(unix)]
fn a_fight_killed_in_a_reaction_resumes_at_the_same_question_with_its_undo_history() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("mine.init"), shipped_text("dnd5e")).unwrap();
    let mut fight = Running::start(folder.path(), "", &PLAY.replace("dnd5e", "mine.init"));
    let start = fight.read();
    let asked = ["effect Bo blessed concentration", "do move", "damage Ann 2d6"]
        .map(|line| fight.send(line));
    assert!(asked[2]["question"]["text"].as_str().unwrap().contains("concentration"));
    fight.kill();
    std::fs::remove_file(folder.path().join("mine.init")).unwrap();
    let mut fight = Running::start(folder.path(), "", "resume");
    assert_eq!(fight.read(), asked[2]);
    assert_eq!(
        ["undo"; 3].map(|line| fight.send(line)),
        [asked[1].clone(), asked[0].clone(), start]
    );
    fight.kill();
}

#[test]
#[cfg(unix)]
fn a_save_is_never_overwritten_or_shared() {
    let folder = tempfile::tempdir().unwrap();
    let mut first = Running::start(folder.path(), "", &format!("{PLAY} --save one.fight"));
    first.read();
    let (status, error) = Running::start(folder.path(), "", "resume one.fight").finish();
    assert!(status == Some(1) && error.contains("another turnwise"), "{error}");
    first.kill();
    let (status, error) =
        Running::start(folder.path(), "", &format!("{PLAY} --save one.fight")).finish();
    assert!(status == Some(1) && error.contains("exists already"), "{error}");
    for line in ["next", "end"] {
        let mut fight = Running::start(folder.path(), "", PLAY);
        fight.read();
        fight.send(line);
        fight.kill();
    }
    let mut listing = Running::start(folder.path(), "", "resume --list");
    let mut acting: Vec<String> =
        listing.read().as_array().unwrap().iter().map(|it| it["acting"].to_string()).collect();
    acting.sort();
    assert_eq!(acting, ["\"Ann\"", "\"Bo\""]);
    listing.finish();
}

#[test]
#[cfg(unix)]
fn a_command_that_cannot_be_written_is_reported_and_taken_back() {
    let folder = tempfile::tempdir().unwrap();
    Running::start(folder.path(), "", &format!("{PLAY} --save full.fight")).finish();
    let blocks = folder.path().join("full.fight").metadata().unwrap().len() / 512 + 2;
    let mut fight = Running::start(
        folder.path(),
        &format!("trap '' XFSZ; ulimit -f {blocks};"),
        "resume full.fight",
    );
    let mut last = fight.read();
    let failed = (0..500)
        .map(|_| fight.send("next"))
        .find(|answer| {
            answer["ok"] == false || {
                last = answer.clone();
                false
            }
        })
        .unwrap();
    assert!(failed["error"].as_str().unwrap().contains("cannot be written"));
    assert_eq!((&failed["round"], &failed["acting"]), (&last["round"], &last["acting"]));
    assert_eq!(
        (fight.send("saving off")["ok"].clone(), fight.send("next")["ok"].clone()),
        (true.into(), true.into())
    );
    fight.kill();
    let mut fight = Running::start(folder.path(), "", "resume full.fight");
    assert_eq!(fight.read(), last);
    assert_eq!(fight.finish(), (Some(0), String::new()));
}

#[test]
#[cfg(unix)]
fn a_damaged_save_opens_at_its_last_good_command_and_the_original_is_kept() {
    let folder = tempfile::tempdir().unwrap();
    let mut fight = Running::start(folder.path(), "", &format!("{PLAY} --save torn.fight"));
    fight.read();
    let good = ["damage Orc 3", "damage Orc 4", "next"].map(|line| fight.send(line))[0].clone();
    fight.kill();
    let damaged = std::fs::read_to_string(folder.path().join("torn.fight"))
        .unwrap()
        .replace("damage Orc 4", "damage Orc 9");
    std::fs::write(folder.path().join("torn.fight"), &damaged).unwrap();
    let mut fight = Running::start(folder.path(), "", "resume torn.fight");
    assert_eq!(fight.read(), good);
    assert!(fight.finish().1.contains("damaged at line 3"));
    assert_eq!(
        std::fs::read_to_string(folder.path().join("torn.fight.damaged-1")).unwrap(),
        damaged
    );
}

#[test]
fn a_save_of_format_1_opens_whole() {
    let resumed = Table::resume(include_bytes!("saves/format-1.fight")).unwrap();
    let mut table = resumed.table;
    assert_eq!(resumed.warnings, []);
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
    assert!(resumed.warnings[0].message.contains("opens from its last saved state"));
    let shown = |table: &mut Table| {
        let mut view = table.view();
        view.combatants.iter_mut().for_each(|it| (it.notes, it.left) = Default::default());
        view
    };
    assert_eq!(shown(&mut resumed.table), shown(&mut table));
    let mut again = Table::resume(format!("{changed}{}", resumed.restart).as_bytes()).unwrap();
    assert_eq!((again.warnings.len(), shown(&mut again.table)), (0, shown(&mut table)));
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
