//! The table's own commands, and their short forms.

use super::words::Word;
use crate::ir::Rules;

pub struct Verb {
    pub usage: &'static str,
    pub short: &'static [&'static str],
    pub does: &'static str,
}

const fn entry(usage: &'static str, short: &'static [&'static str], does: &'static str) -> Verb {
    Verb { usage, short, does }
}

pub const VERBS: &[Verb] = &[
    entry("next [NAME | group]", &["n"], "Ends this turn, as Enter does. NAME goes next if it may"),
    entry("do ACTION [on NAMES]", &[], "Takes an action. `help actions` lists them"),
    entry("answer CHOICE", &[], "Answers the open question. The choice alone will do"),
    entry("declare NAMES PLAN [NUMBER]", &[], "Sets a plan. `;` parts several"),
    entry("effect NAMES EFFECT [DURATION]", &[], "Starts an effect. `help effects` lists them"),
    entry("clear NAMES EFFECT", &["re"], "Ends an effect"),
    entry(
        "add NAME [STAT=VALUE...]",
        &["madd", "join"],
        "Brings someone in. Also takes roll=FACES and at COUNT",
    ),
    entry("remove NAMES", &[], "Takes someone out of the fight"),
    entry("set NAMES STAT=VALUE", &["opt"], "Changes a stat, a budget or a counter"),
    entry("place NAME before|after NAME", &[], "Reorders by hand. Also `place NAME at COUNT`"),
    entry("note NAMES TEXT", &[], "Keeps a note that only the DM sees. With no text, drops it"),
    entry("offers off|on|ask [NAME|KIND]", &[], "Hides offers of reactions, or always asks"),
    entry("dice NAME: FACES", &[], "Queues faces or cards. `none` drops them"),
    entry(
        "undo",
        &["u", "prev", "previous", "rewind"],
        "Takes back one command, with all that followed from it",
    ),
    entry("redo", &[], "Does it again"),
    entry("fix NUMBER COMMAND", &[], "Replaces an earlier command, and replays the rest"),
    entry("why [NAME]", &[], "The dice, modifiers and tie-break behind a place"),
    entry("status [NAME]", &["list", "summary"], "All about one creature, or the screen again"),
    entry("log [NUMBER]", &[], "The commands so far, numbered, or only the last few"),
    entry("help [actions|effects|NAME]", &["?"], "This list, or more about something"),
    entry("export log|survivors FILE", &[], "Writes the log as Markdown, or the survivors as CSV"),
    entry("saving to FILE | off", &[], "Moves the save, or stops saving"),
    entry("end", &[], "Closes the fight"),
    entry("quit", &["q", "exit"], "Leaves the fight, to be resumed"),
];

impl Verb {
    pub fn word(&self) -> &'static str {
        self.usage.split(' ').next().unwrap_or_default()
    }
}

/// The table's own command that `words` starts with. The rules' names come before short forms.
pub fn verb<'a>(rules: &Rules, words: &'a [Word]) -> (Option<&'static str>, &'a [Word]) {
    let Some((first, rest)) = words.split_first() else { return (Some("next"), words) };
    let short = || {
        VERBS
            .iter()
            .find(|verb| first.is_any(verb.short))
            .filter(|_| rules.action_named(&first.text).is_none())
    };
    let found = VERBS.iter().find(|verb| first.is(verb.word())).or_else(short);
    // A creature may be called Log.
    let is_name = rest.first().is_some_and(|word| word.is(":"));
    (found.filter(|_| !is_name).map(Verb::word), rest)
}
