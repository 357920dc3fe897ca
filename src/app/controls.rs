//! The buttons and fields that some rules call for.

use crate::ir::{Action, Effect, Kind, Next, Parameter, Rules, Type};
use serde::Serialize;
use serde_json::{Value, json};

/// One value for a person to give.
#[derive(Serialize)]
pub struct Field<'a> {
    name: &'a str,
    about: &'a str,
    kind: &'static str,
    choices: Vec<&'a str>,
    required: bool,
}

pub fn field<'a>(rules: &'a Rules, name: &'a str, about: &'a str, value_type: Type) -> Field<'a> {
    let words = |list: usize| rules.word_lists[list].iter().map(String::as_str).collect();
    let (kind, choices) = match value_type {
        Type::Flag => ("flag", Vec::new()),
        Type::YesNo => ("yes/no", vec!["yes", "no"]),
        Type::Words { list, several: false } => ("one", words(list)),
        Type::Words { list, several: true } => ("some", words(list)),
        Type::Action => {
            let deeds = rules.actions.iter().filter(|it| it.role != Kind::Command && !it.quiet);
            let mut names: Vec<&str> = deeds.map(|it| it.name.as_str()).collect();
            names.sort_unstable();
            names.dedup();
            ("one", names)
        }
        Type::Creature => ("creature", Vec::new()),
        Type::Effect(Some(kind)) => ("effect", vec![rules.effects[kind].name.as_str()]),
        Type::Effect(None) => ("effect", Vec::new()),
        Type::Text => ("text", Vec::new()),
        _ => ("number", Vec::new()),
    };
    Field { name, about, kind, choices, required: false }
}

fn fields<'a>(rules: &'a Rules, parameters: &'a [Parameter]) -> Vec<Field<'a>> {
    let typed = parameters.iter().filter(|it| !it.quiet);
    let one = |it: &'a Parameter| Field {
        required: it.default.is_none(),
        ..field(rules, &it.name, "", it.value_type)
    };
    typed.map(one).collect()
}

fn action(rules: &Rules, action: &Action) -> Value {
    let costs = action.costs.iter().map(|cost| &rules.actions[cost.value.of]);
    json!({
        "name": action.name,
        "about": action.description,
        "kind": action.role.word(),
        "each_target": action.each_target,
        "costs": costs.filter(|it| !it.quiet).map(|it| &it.name).next(),
        "fields": fields(rules, &action.parameters),
    })
}

/// Whether a button of this name would reach it. A budget has tokens instead.
pub fn is_offered(rules: &Rules, index: usize) -> bool {
    let action = &rules.actions[index];
    let is_plumbing = action.is_type() && (action.quiet || action.role == Kind::Budget);
    !is_plumbing && rules.action_named(&action.name) == Some(index)
}

pub fn controls(rules: &Rules) -> Value {
    let actions = (0..rules.actions.len()).filter(|at| is_offered(rules, *at));
    let effects = |durations: bool| -> Vec<Value> {
        let shown =
            rules.effects.iter().skip(1).filter(|it| !it.quiet && it.is_duration == durations);
        let one = |it: &Effect| json!({"name": it.name, "about": it.description, "fields": fields(rules, &it.parameters)});
        shown.map(one).collect()
    };
    json!({
        "actions": actions.map(|at| action(rules, &rules.actions[at])).collect::<Vec<Value>>(),
        "effects": effects(false),
        "durations": effects(true),
        "columns": columns(rules),
        "can_name_next": !matches!(rules.order.next, Next::Listed)
            || rules.slots.iter().any(|slot| !slot.held.is_empty()),
        "can_hide": rules.stat_named(super::HIDDEN).is_some(),
    })
}

/// The stats that these rules read or show. The `usual` ones are those that most rows need.
pub fn columns(rules: &Rules) -> Vec<Value> {
    let rolls = rules.rolls.iter().filter(|roll| roll.makes_order);
    let bonuses: Vec<usize> = rolls.flat_map(|it| &it.modifiers).filter_map(|it| it.stat).collect();
    let stats = rules.stats.iter().enumerate();
    let stats = stats.filter(|(_, stat)| matches!(stat.kind, Kind::Stat | Kind::Declaration));
    let stats = stats.filter_map(|(index, stat)| {
        let is_gauge = rules.stat_named(&format!("max_{}", stat.name)).is_some();
        let usual = is_gauge || bonuses.contains(&index) || stat.name == super::HIDDEN;
        let mut column = json!(field(rules, &stat.name, &stat.description, stat.value_type));
        column["usual"] = usual.into();
        (usual || stat.usage != crate::ir::Usage::Never).then_some(column)
    });
    stats.collect()
}
