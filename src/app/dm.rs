//! The fight as the DM's screen needs it.

use super::controls::{controls, field, is_offered};
use crate::engine::{Id, Topic};
use crate::ir::Type;
use crate::table::Table;
use serde_json::{Value, json};

/// How many commands of the log are sent. The rest can be downloaded.
const RECENT_COMMANDS: usize = 60;

/// `selected` names a creature whose actions are wanted, besides those of the one acting.
pub fn dm_view(table: &mut Table, selected: Option<&str>) -> Value {
    let (view, ids) = (table.view(), table.state().creatures().collect::<Vec<Id>>());
    let combatants = view.combatants.iter().zip(&ids).enumerate().map(|(at, (it, who))| {
        let is_shown = view.actor == Some(at) || selected == Some(&it.name);
        let mut shown = json!(it);
        shown["gauges"] = json!(it.gauges());
        shown["tokens"] = json!(it.left);
        shown["hidden"] = (it.stats.get(super::HIDDEN) == Some(&Value::Bool(true))).into();
        shown["suspended"] = table.state().is_suspended(*who).into();
        shown["group"] = table.state().entities[*who].group.into();
        shown["allowed"] = is_shown.then(|| allowed(table, *who)).into();
        shown
    });
    let combatants: Vec<Value> = combatants.collect();
    let log = table.log_from(table.commands().saturating_sub(RECENT_COMMANDS));
    let log = log.map(|(command, lines)| json!({"command": command, "lines": lines}));
    json!({
        "title": super::title(table.rules()),
        "seconds": super::seconds(table.rules()),
        "round": table.rules().has_rounds.then_some(view.round),
        "has_secret_places": super::has_secret_places(table.rules()),
        "count": view.count,
        "acting": view.acting,
        "actor": view.actor,
        "turn": table.state().chances_so_far(),
        "started": view.started,
        "over": view.over,
        "counters": view.counters,
        "slots": view.slots,
        "combatants": combatants,
        "question": question(table),
        "log": log.collect::<Vec<Value>>(),
        "can_redo": table.can_redo(),
        "controls": controls(table.rules()),
    })
}

/// The names of the actions and budgets that it could use now.
fn allowed(table: &mut Table, who: Id) -> Vec<String> {
    let mut usable: Vec<usize> = (0..table.rules().actions.len()).collect();
    usable.retain(|at| *at < table.rules().budgets.len() || is_offered(table.rules(), *at));
    usable.retain(|at| table.may_take(who, *at));
    let name = |at: usize| {
        let action = &table.rules().actions[at];
        format!("{} {}", action.role.word(), action.name)
    };
    usable.into_iter().map(name).collect()
}

fn question(table: &Table) -> Option<Value> {
    let (mut shown, rules, words) = (json!(table.question()?), table.rules(), table.words());
    match table.open_question() {
        None => {
            let (what, wanted) = table.wanted_rolls();
            (shown["text"], shown["rolls"]) = (format!("Roll {what}").into(), json!(wanted));
        }
        Some(question) => match (&question.topic, question.value_type) {
            (Topic::Plans(index), _) => {
                let declaration = &rules.declarations[*index];
                let stat = &rules.stats[declaration.stat];
                let standing =
                    words.state.creatures().filter(|who| !words.state.entities[*who].out);
                let plan =
                    |who: Id| rules.write_value(stat.value_type, words.state.cell(who, stat.cell));
                shown["text"] =
                    format!("Declare each {}", crate::source::spoken(&stat.name)).into();
                shown["field"] =
                    json!(field(rules, &stat.name, &stat.description, stat.value_type));
                shown["plans"] = standing.map(|who| json!([words.name(who), plan(who)])).collect();
                shown["numbers"] =
                    declaration.numbers.iter().map(|it| &*rules.stats[it.value].name).collect();
            }
            (_, value_type @ Type::Words { several: true, .. }) => {
                shown["field"] = json!(field(rules, "answer", "", value_type));
            }
            (_, value_type) if question.choices.is_empty() => {
                shown["field"] = json!(field(rules, "answer", "", value_type));
            }
            _ => {}
        },
    }
    Some(shown)
}
