//! A fight is never lost.
#![cfg(test)]
#![cfg(unix)]

use serde_json::Value;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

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
fn a_fight_killed_in_a_reaction_resumes_at_the_same_question_with_its_undo_history() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(
        folder.path().join("mine.init"),
        include_str!("../rulesets/editions/dnd5e.init"),
    )
    .unwrap();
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
fn a_save_that_is_moved_leaves_no_stale_copy() {
    let folder = tempfile::tempdir().unwrap();
    let mut fight = Running::start(folder.path(), "HOME=.", &format!("{PLAY} --save old.fight"));
    fight.read();
    let lines = ["saving to old.fight", "export survivors a.xlsx", "saving to ~/new.fight"];
    assert_eq!(lines.map(|line| fight.send(line)["ok"] == true), [false, false, true]);
    let last = fight.send("damage Ann 5");
    fight.kill();
    assert!(!folder.path().join("old.fight").exists());
    let mut fight = Running::start(folder.path(), "", "resume new.fight");
    assert_eq!(fight.read(), last);
    fight.kill();
}
