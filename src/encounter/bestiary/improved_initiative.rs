//! Improved Initiative, whose `InitiativeModifier` is on top of Dexterity.

use super::{ABILITIES, Beast, is_filled, whole};
use serde_json::Value;

pub fn read(outer: &Value) -> Option<Beast> {
    // Some backups hold each record as JSON within a string.
    if let Some(text) = outer.as_str() {
        return read(&serde_json::from_str::<Value>(text).ok().filter(Value::is_object)?);
    }
    let record = outer.get("StatBlock").unwrap_or(outer);
    let mut beast = Beast::named(&outer["Name"]).or_else(|| Beast::named(&record["Name"]))?;
    for (short, _) in ABILITIES {
        beast.set(
            short,
            whole(&record["Abilities"][format!("{}{}", short[..1].to_uppercase(), &short[1..])]),
        );
    }
    beast.set(
        "init",
        Some(beast.modifier("dex") + whole(&record["InitiativeModifier"]).unwrap_or(0)),
    );
    beast.note_edge(
        record["InitiativeAdvantage"] == true
            || record["InitiativeSpecialRoll"].as_str().is_some_and(|it| !it.is_empty()),
    );
    beast.set_hit_points(whole(&record["HP"]["Value"]), record["HP"]["Notes"].as_str());
    beast.set("ac", whole(&record["AC"]["Value"]));
    beast.set_size(record["Type"].as_str());
    beast.set_proficiency(&record["Challenge"]);
    beast.set_legendary(is_filled(&record["LegendaryActions"]), None);
    Some(beast)
}
