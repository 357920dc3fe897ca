//! Runs a fight as a chat bot would. Each line of input is a message, such as `ann: !do attack`.
//!
//! Run it with `cargo run --example chat_bot --no-default-features`.

use std::error::Error;
use turnwise::{Encounter, Fight, Rules};

/// The user who may do anything. Everyone else has the combatant of their own name.
const DM: &str = "dm";
const SHEET: &[u8] = b"name,side,init,hp\nAnn,party,3,20\nBo,party,0,26\nOrc,raiders,1,15";

/// The bot keeps nothing between messages but the save, as it would in a database.
fn reply(save: &mut String, user: &str, command: &str) -> Result<Vec<String>, turnwise::Error> {
    let mut fight = Fight::resume(save.as_bytes())?;
    let awaited = fight.question().map(|question| question.chooser).or(fight.acting());
    let verb = command.split(' ').next().unwrap_or_default();
    let is_own = awaited.is_some_and(|name| name.eq_ignore_ascii_case(user));
    if user != DM && !(is_own && ["do", "next", "answer"].contains(&verb)) {
        return Ok(vec![format!("{user} may only `do`, `next` or `answer`, when it is their go.")]);
    }
    fight.command(command)?;
    fight.save().clone_into(save);
    Ok(news(&fight))
}

fn news(fight: &Fight) -> Vec<String> {
    let asked = fight
        .question()
        .map(|it| format!("@{} {} {}", it.chooser, it.text, it.choices.join(" / ")));
    fight.news().into_iter().chain(asked).collect()
}

fn main() -> Result<(), Box<dyn Error>> {
    let fight = Fight::start(&Rules::load("dnd5e")?, &Encounter::read("sheet.csv", SHEET)?, 1)?;
    let mut save = fight.save().to_owned();
    println!("{}", news(&fight).join("\n"));
    for message in std::io::stdin().lines() {
        if let Some((user, command)) = message?.split_once(": !") {
            let lines =
                reply(&mut save, user, command).unwrap_or_else(|error| vec![error.to_string()]);
            println!("{}", lines.join("\n"));
        }
    }
    Ok(())
}
