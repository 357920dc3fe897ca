//! The program, from outside.
#![cfg(test)]

use serde_json::Value;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Output, Stdio};

fn command(folder: &Path, call: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_turnwise"));
    command
        .current_dir(folder)
        .args(call.split(' '))
        .env("TURNWISE_HOME", folder.join("home"))
        .env_remove("TURNWISE_RULESETS");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

fn run(folder: &Path, call: &str, input: &str) -> Output {
    let mut child = command(folder, call).spawn().unwrap();
    // A call that is refused never reads its input.
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    child.wait_with_output().unwrap()
}

fn folder() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(
        folder.path().join("pair.csv"),
        "name,side,init,hp\nAnn,party,4,20\nOrc,foes,-1,20",
    )
    .unwrap();
    folder
}

fn lines(output: &Output) -> Vec<Value> {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout)
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

#[test]
fn play_answers_each_line_with_one_of_json() {
    let call = "play dnd5e pair.csv --json --no-save --roll Ann=14 --roll Orc=3";
    let answers = lines(&run(folder().path(), call, "damage Orc 5\nfrobnicate\n\n"));
    let field = |name: &str| {
        answers.iter().map(|answer| answer[name].to_string()).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(field("ok"), "true true false true");
    assert_eq!(field("count"), "18 18 18 2");
    assert_eq!(answers[3]["combatants"][1]["stats"]["hp"], 15);
}

#[test]
fn the_exit_status_tells_a_wrong_file_from_a_wrong_call() {
    let folder = folder();
    std::fs::write(folder.path().join("bad.init"), "ruleset \"Bad\"\nuse common\ndefine x = levle")
        .unwrap();
    let status = |call: &str| run(folder.path(), call, "").status.code().unwrap();
    assert_eq!(
        ["list", "show dnd35+ultra", "roll 4d6kh3", "test ultra", "check dnd4e"].map(status),
        [0; 5]
    );
    assert_eq!(
        ["check bad.init", "order dnd5e absent.csv", "order popkorn pair.csv"].map(status),
        [1; 3]
    );
    assert_eq!(
        [
            "order dnd5e",
            "order dnd5e pair.csv --set tise=choose",
            "order dnd5e pair.csv --roll Zed=3",
            "roll 2d"
        ]
        .map(status),
        [2; 4]
    );
    let report: Value =
        serde_json::from_slice(&run(folder.path(), "check bad.init --json", "").stdout).unwrap();
    let first = &report["diagnostics"][0];
    assert_eq!(
        (&first["code"], &first["line"], &first["column"]),
        (&"unknown-name".into(), &3.into(), &12.into())
    );
}

#[test]
fn the_readme_s_rulesets_run() {
    let (folder, readme) = (folder(), include_str!("../README.md"));
    for (name, start) in [("plain.init", "ruleset \""), ("mine.init", "house rule \"")] {
        let block = readme.split("```\n").find(|block| block.starts_with(start)).unwrap();
        std::fs::write(folder.path().join(name), block).unwrap();
    }
    let order = lines(&run(
        folder.path(),
        "order plain.init+mine.init pair.csv --json --rounds 2 --roll Ann=9,1 --roll Orc=2,8",
        "",
    ));
    let counts: Vec<&Value> =
        order[0]["turns"].as_array().unwrap().iter().map(|turn| &turn["count"]).collect();
    assert_eq!(counts, [13, 1, 7, 5]);
}

#[test]
fn each_example_encounter_plays_within_80_columns() {
    let examples = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples");
    for call in
        ["dnd5e ambush.csv", "powers.init crypt.csv", "adnd2e barrow.csv --set method=individual"]
    {
        let output = run(
            &examples,
            &format!("play {call} --seed 3 --no-save"),
            &format!("help\n{}log\n", "\n".repeat(40)),
        );
        let screen = String::from_utf8(output.stdout).unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stderr), "", "{call}");
        assert!(screen.contains("Round 2") && !screen.contains('\u{1b}'));
        assert_eq!(screen.lines().find(|line| line.chars().count() > 80), None);
    }
}

#[test]
fn a_simulation_is_the_same_on_any_number_of_threads() {
    let folder = folder();
    let result = |threads: u8| {
        lines(&run(
            folder.path(),
            &format!(
                "sim dnd35 pair.csv --idle --rounds 3 --trials 5000 --seed 1 --json --threads {threads}"
            ),
            "",
        ))
    };
    let one = result(1);
    assert_eq!(one, result(2));
    assert_eq!(one[0]["results"][0]["turns"], 30_000);
    // A lead of 5, with ties to the higher bonus, goes first in 59 of 80 fights.
    let first = &one[0]["results"][0]["combatants"][0]["first"];
    assert!(
        (first["p"].as_f64().unwrap() - 59.0 / 80.0).abs()
            < 2.0 * first["margin"].as_f64().unwrap()
    );
}
