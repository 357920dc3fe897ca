//! 5e-bits, and Open5e v1 and v2, from their APIs or their repositories.

use super::{ABILITIES, Beast, is_filled, whole};
use serde_json::Value;

pub fn read(outer: &Value) -> Option<Beast> {
    let record = outer.get("fields").unwrap_or(outer);
    let is_legendary = |action: &Value| action["action_type"] == "LEGENDARY_ACTION";
    if let Some(parent) = record["parent"].as_str().filter(|_| record.get("action_type").is_some())
    {
        let mut part = Beast { id: parent.to_owned(), ..Beast::default() };
        part.set_legendary(is_legendary(record), None);
        return Some(part);
    }
    let score = |name: &str| {
        [&record[name], &record["ability_scores"][name], &record[format!("ability_score_{name}")]]
            .into_iter()
            .find_map(whole)
    };
    score("dexterity")?;
    let mut beast = Beast {
        id: outer["pk"].as_str().unwrap_or_default().to_owned(),
        ..Beast::named(&record["name"])?
    };
    ABILITIES.iter().for_each(|(short, long)| beast.set(short, score(long)));
    // Only v2 has the total. With none, the rules work it out from Dexterity.
    beast.set("init", whole(&record["initiative_bonus"]));
    let is_2024 = record["url"].as_str().is_some_and(|url| url.contains("2024"))
        || record.get("xp_in_lair").is_some();
    if is_2024 && beast.number("init").is_none() {
        beast.doubt("init", "the file has no initiative bonus, so it comes from Dexterity, which is too low for many 2024 monsters");
    }
    beast.set_hit_points(whole(&record["hit_points"]), None);
    beast.set(
        "ac",
        whole(&record["armor_class"]).or_else(|| whole(&record["armor_class"][0]["value"])),
    );
    beast.set_size(record["size"].as_str().or(record["size"]["key"].as_str()));
    beast.set_proficiency(&record["challenge_rating"]);
    let listed = record["legendary_actions_json"].as_str().is_some_and(|text| text.contains('{'));
    let typed =
        record["actions"].as_array().is_some_and(|actions| actions.iter().any(is_legendary));
    let prose =
        record["legendary_desc"].as_str().and_then(|text| text.split_once(" legendary action"));
    let stated = prose.and_then(|(before, _)| before.rsplit(' ').next()?.parse().ok());
    beast.set_legendary(listed || typed || is_filled(&record["legendary_actions"]), stated);
    Some(beast)
}
