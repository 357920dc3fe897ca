//! Actors from Foundry's dnd5e system, whose initiative bonus is a formula on top of an ability.

use super::{ABILITIES, Beast, whole};
use crate::dice::{self, Notation};
use serde_json::Value;

const SIZES: [(&str, &str); 6] = [
    ("tiny", "tiny"),
    ("sm", "small"),
    ("med", "medium"),
    ("lg", "large"),
    ("huge", "huge"),
    ("grg", "gargantuan"),
];

pub fn read(record: &Value) -> Option<Beast> {
    let system =
        record.get("system").or(record.get("data")).filter(|it| it.get("abilities").is_some())?;
    let (mut beast, attributes) = (Beast::named(&record["name"])?, &system["attributes"]);
    ABILITIES
        .iter()
        .for_each(|(short, _)| beast.set(short, whole(&system["abilities"][short]["value"])));
    let classes = items(record).filter(|item| item["type"] == "class");
    let level = classes.filter_map(|class| whole(&class["system"]["levels"])).reduce(|a, b| a + b);
    beast.set("level", level);
    [&system["details"]["cr"], &level.into()]
        .into_iter()
        .for_each(|rating| beast.set_proficiency(rating));
    let hit_points = whole(&attributes["hp"]["max"]).or(whole(&attributes["hp"]["value"]));
    // A lone hit point with no dice behind it stands for a number that is worked out in play.
    beast.set_hit_points(
        hit_points.filter(|points| *points > 1 || attributes["hp"]["formula"] != ""),
        None,
    );
    if attributes["hp"]["max"].is_null() {
        beast.doubt("hp", "the file has no maximum hit points, so the present ones are taken");
    }
    beast.set_size(
        SIZES.iter().find(|(short, _)| system["traits"]["size"] == *short).map(|(_, word)| *word),
    );
    beast.set_legendary(false, whole(&system["resources"]["legact"]["max"]));
    armour_class(&mut beast, record, &attributes["ac"]);
    initiative(&mut beast, record, system);
    Some(beast)
}

fn items(record: &Value) -> impl Iterator<Item = &Value> {
    record["items"].as_array().into_iter().flatten()
}

/// Foundry stores it only when it is flat or natural, and otherwise works it out from what is worn.
fn armour_class(beast: &mut Beast, record: &Value, stored: &Value) {
    let is_stored =
        stored["calc"].as_str().is_none_or(|method| ["flat", "natural"].contains(&method));
    if let Some(flat) = whole(&stored["flat"]).filter(|_| is_stored).or(whole(&stored["value"])) {
        return beast.set("ac", Some(flat));
    }
    let (dexterity, mut base, mut shield) = (beast.modifier("dex"), 10 + beast.modifier("dex"), 0);
    for worn in items(record).map(|item| &item["system"]).filter(|item| item["equipped"] == true) {
        match (worn["type"]["value"].as_str(), whole(&worn["armor"]["value"])) {
            (Some("shield"), Some(value)) => shield = value,
            (Some("heavy"), Some(value)) => base = value,
            (Some("light" | "medium"), Some(value)) => {
                base = value + dexterity.min(whole(&worn["armor"]["dex"]).unwrap_or(dexterity))
            }
            _ => {}
        }
    }
    beast.set("ac", Some(base + shield));
    beast.doubt("ac", format!("the file stores no armour class, so it is worked out as {}, which may miss some bonuses", base + shield));
}

fn initiative(beast: &mut Beast, record: &Value, system: &Value) {
    let stored = &system["attributes"]["init"];
    let ability = stored["ability"].as_str().filter(|name| !name.is_empty()).unwrap_or("dex");
    let (mut total, proficiency) =
        (beast.modifier(ability), beast.number("proficiency").unwrap_or(2));
    for formula in [
        &stored["bonus"],
        &system["abilities"][ability]["bonuses"]["check"],
        &system["bonuses"]["abilities"]["check"],
    ] {
        let text =
            formula.as_str().map_or_else(|| whole(formula).unwrap_or(0).to_string(), str::to_owned);
        let known = ABILITIES.iter().fold(
            text.replace("@prof", &proficiency.to_string()),
            |text, (short, _)| {
                text.replace(
                    &format!("@abilities.{short}.mod"),
                    &format!("({})", beast.modifier(short)),
                )
            },
        );
        match dice::parse(&known).ok().filter(|it: &Notation| it.pools().is_empty()) {
            Some(sum) => total = total.saturating_add(*sum.range().start()),
            None if known.trim().is_empty() => {}
            None => beast.doubt(
                "init",
                format!("its initiative bonus `{text}` cannot be worked out, so it is left out"),
            ),
        }
    }
    let flags = &record["flags"]["dnd5e"];
    if flags["initiativeAlert"] == true {
        let edition = system["source"]["rules"].as_str();
        total = total.saturating_add(if edition == Some("2024") { proficiency } else { 5 });
        if edition.is_none_or(str::is_empty) {
            beast.doubt(
                "init",
                "it has Alert, and the file names no edition, so that is taken as +5",
            );
        }
    }
    if flags["jackOfAllTrades"] == true || flags["remarkableAthlete"] == true {
        beast.doubt(
            "init",
            "it has a feature that may add half its proficiency to initiative, which is left out",
        );
    }
    beast.set("init", Some(total));
    beast.note_edge(
        whole(&stored["roll"]["mode"]).is_some_and(|mode| mode != 0)
            || flags["initiativeAdv"] == true,
    );
}
