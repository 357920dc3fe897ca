//! One line of a save: a record in JSON, after a checksum of the rest of the line.

use crate::limits;
use crate::source::is_code;
use serde::Serialize;

const CHECK: &str = "{\"check\":\"";

pub fn encode(record: &impl Serialize) -> String {
    let json = serde_json::to_string(record).unwrap_or_default();
    let body = json.get(1..).unwrap_or_default();
    format!("{CHECK}{:08x}\",{body}\n", crc32fast::hash(body.as_bytes()))
}

/// The record's JSON, unless the line is damaged.
pub fn decode(line: &[u8]) -> Option<String> {
    let line = Some(line).filter(|line| !limits::has_too_many_values(line))?;
    let text = std::str::from_utf8(line).ok()?.trim_start_matches('\u{feff}').trim_end();
    let (check, body) = text.strip_prefix(CHECK)?.split_once("\",")?;
    let is_sound = u32::from_str_radix(check, 16).ok()? == crc32fast::hash(body.as_bytes());
    is_sound.then(|| format!("{{{}", defused(body)))
}

pub struct Sound {
    /// From 1.
    pub number: usize,
    /// The byte at which the line starts.
    pub start: usize,
    pub json: String,
}

/// The lines up to the first that is damaged, and how many bytes they take.
pub fn sound_lines(bytes: &[u8]) -> (Vec<Sound>, usize) {
    let (mut lines, mut start) = (Vec::new(), 0);
    for (number, line) in (1..).zip(bytes.split_inclusive(|byte| *byte == b'\n')) {
        match decode(line) {
            Some(json) => lines.push(Sound { number, start, json }),
            None if line.trim_ascii().is_empty() => {}
            None => break,
        }
        start += line.len();
    }
    (lines, start)
}

/// Anyone can work out a checksum, so a save may hold codes that no other file could bring in.
fn defused(json: &str) -> String {
    let (mut safe, mut characters) = (String::with_capacity(json.len()), json.chars());
    while let Some(character) = characters.next() {
        match character {
            '\\' => match characters.next() {
                Some(plain @ ('"' | '\\' | '/' | 'n' | 't')) => safe.extend([character, plain]),
                code => {
                    characters.by_ref().take(if code == Some('u') { 4 } else { 0 }).for_each(drop);
                    safe.push(char::REPLACEMENT_CHARACTER);
                }
            },
            _ if is_code(character) => safe.push(char::REPLACEMENT_CHARACTER),
            _ => safe.push(character),
        }
    }
    safe
}
