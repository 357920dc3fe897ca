//! 5etools, whose `initiative` is a total or a multiple of proficiency.

use super::{ABILITIES, Beast, is_filled, whole};
use serde_json::Value;
use std::collections::HashMap;

const SIZES: [&str; 6] = ["tiny", "small", "medium", "large", "huge", "gargantuan"];
const MOST_COPIES: usize = 8;

/// Records by the name and source that `_copy` gives.
pub type Originals<'a> = HashMap<(Option<&'a str>, Option<&'a str>), &'a Value>;

pub fn originals<'a>(records: &[&'a Value]) -> Originals<'a> {
    records.iter().rev().map(|it| ((it["name"].as_str(), it["source"].as_str()), *it)).collect()
}

pub fn read<'a>(record: &'a Value, all: &Originals<'a>) -> Option<Beast> {
    let mut beast = Beast::named(&record["name"])
        .filter(|_| ["source", "dex", "_copy"].iter().any(|it| record.get(it).is_some()))?;
    let mut line = vec![record];
    while let Some(wanted) =
        line.last().and_then(|last| last.get("_copy")).filter(|_| line.len() <= MOST_COPIES)
    {
        let Some(original) = all.get(&(wanted["name"].as_str(), wanted["source"].as_str())) else {
            beast.doubt(
                "",
                format!(
                    "it copies {}, which is not in the file, so only its own stats are taken",
                    wanted["name"]
                ),
            );
            break;
        };
        line.push(original);
    }
    let field =
        |name: &str| line.iter().find_map(|record| record.get(name)).unwrap_or(&Value::Null);
    ABILITIES.iter().for_each(|(short, _)| beast.set(short, whole(field(short))));
    beast.set_hit_points(
        whole(&field("hp")["average"]).or_else(|| whole(&field("hp")["special"])),
        field("hp")["special"].as_str(),
    );
    beast.set("ac", whole(&field("ac")[0]).or_else(|| whole(&field("ac")[0]["ac"])));
    let letter = field("size")[0].as_str().or(field("size").as_str()).map(str::to_lowercase);
    beast.set_size(
        letter.and_then(|letter| SIZES.into_iter().find(|size| size.starts_with(&letter))),
    );
    if field("size").as_array().is_some_and(|sizes| sizes.len() > 1) {
        beast.doubt("size", "it has several sizes, and the first is taken");
    }
    [&field("cr")["cr"], field("cr"), field("level")]
        .into_iter()
        .for_each(|rating| beast.set_proficiency(rating));
    let initiative = field("initiative");
    let trained = whole(&initiative["proficiency"]).map(|times| {
        times
            .saturating_mul(beast.number("proficiency").unwrap_or(2))
            .saturating_add(beast.modifier("dex"))
    });
    beast.set("init", whole(initiative).or(whole(&initiative["initiative"])).or(trained));
    beast.note_edge(initiative["advantageMode"].is_string());
    // The format leaves the number out when it is the usual one.
    beast.set_legendary(is_filled(field("legendary")), whole(field("legendaryActions")));
    Some(beast)
}
