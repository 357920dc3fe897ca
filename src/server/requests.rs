//! Each request that a page can make: a name, JSON in, and JSON out.

use super::host::Host;
use super::routes::Shared;
use crate::app::{self, Workshop};
use crate::disk::{self, Disk};
use crate::encounter;
use crate::source::{Code, Diagnostic, Sources, decode, printable};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use std::time::{Duration, Instant};

/// Sampling stops here, and gives what it has.
const ODDS_TIME: Duration = Duration::from_secs(5);

#[derive(Deserialize)]
struct Upload {
    name: String,
    base64: String,
}

impl Upload {
    fn bytes(&self) -> Result<Vec<u8>, Diagnostic> {
        let unreadable = |_| Diagnostic::error(Code::Unreadable, "The file did not arrive whole");
        BASE64_STANDARD.decode(&self.base64).map_err(unreadable)
    }
}

pub fn is_long(name: &str) -> bool {
    matches!(name, "odds" | "test" | "sample")
}

fn read<T: DeserializeOwned>(body: Value) -> Result<T, String> {
    serde_json::from_value(body).map_err(|error| format!("The request is malformed: {error}"))
}

/// The answer is `{"value"}`, or `{"errors"}` if the rules or the fight refuse.
pub fn answer(shared: &Shared, name: &str, body: Value) -> Result<Value, String> {
    let done: Result<Value, Diagnostic> = match name {
        "fight" | "command" | "start" | "resume" | "close" | "export" => {
            let request = read(body)?;
            return Ok(shared.with_host(|host: &mut Host| host.answer(name, request)));
        }
        "rules" => Ok(app::describe(&read(body)?, &Disk::new())),
        "saves" => Ok(json!(disk::unfinished().collect::<Vec<_>>())),
        "example" => {
            encounter::read("The example", encounter::EXAMPLES[0].1.as_bytes()).map(|it| json!(it))
        }
        "text" => read::<Upload>(body)?.bytes().map(|bytes| decode(&bytes).into()),
        "encounter" => {
            let file: Upload = read(body)?;
            file.bytes()
                .and_then(|it| encounter::read(&printable(&file.name), &it))
                .map(|it| json!(it))
        }
        "bestiary" => bestiary(shared, read(body)?),
        _ => workshop(name, &read(body)?).ok_or("There is no such request")?,
    };
    Ok(match done {
        Ok(value) => json!({"value": value}),
        Err(error) => json!({"errors": app::diagnostics(&[error], &Sources::default())}),
    })
}

/// Adds any files to the bestiary, and lists it.
fn bestiary(shared: &Shared, files: Vec<Upload>) -> Result<Value, Diagnostic> {
    let mut beasts = shared.host().bestiary.clone();
    for file in &files {
        encounter::read_bestiary(&printable(&file.name), &file.bytes()?, &mut beasts)?;
    }
    beasts.retain(|beast| !beast.name.is_empty());
    let listed = beasts.iter().map(|it| json!({"name": it.name, "cells": it.cells})).collect();
    shared.host().bestiary = beasts;
    Ok(listed)
}

fn workshop(name: &str, workshop: &Workshop) -> Option<Result<Value, Diagnostic>> {
    let started = Instant::now();
    Some(match name {
        "starter" => workshop.starter(),
        "copy" => workshop.copy(),
        "format" => workshop.format(),
        "check" => Ok(workshop.check()),
        "test" => workshop.test(),
        "sample" => workshop.sample(),
        "odds" => workshop.odds(&|_| started.elapsed() < ODDS_TIME),
        _ => return None,
    })
}
