//! The commands that change who is in the fight, and where they stand.

use super::dealer::ORDER_QUEUE;
use super::run::{Done, Run};
use super::words::{Understood, Word, join, slip};
use crate::encounter::{self, Enlisted, Muster, Row};
use crate::engine::{Id, Input, NOBODY, Sort, Wait};
use crate::ir::{Position, parse_number};
use crate::source::{Code, Diagnostic, did_you_mean, key};

const ADD: &str = "add NAME [STAT=VALUE...] [roll=FACES] [at COUNT]";
const PLACE: &str = "place NAME before NAME, after NAME or at COUNT";

type Cells = Vec<(String, String)>;

/// The words before the first `STAT=VALUE`, and each such pair. A value runs on to the next pair.
pub fn pairs(words: &[Word]) -> Understood<(Vec<Word>, Cells)> {
    let mut name: Vec<Word> = Vec::new();
    let mut pairs: Vec<(String, String)> = Vec::new();
    for word in words {
        let split = word.text.split_once('=').filter(|_| !word.quoted);
        match (split, pairs.last_mut()) {
            (Some(("", value)), last) => {
                let earlier = last.and_then(|(_, text)| {
                    text.rfind(' ').map(|at| text.split_off(at).trim().to_owned())
                });
                let stat = earlier.or_else(|| name.pop().map(|word| word.text));
                pairs.push((
                    stat.ok_or_else(|| slip("A stat's name is missing before `=`"))?,
                    value.to_owned(),
                ));
            }
            (Some((stat, value)), _) => pairs.push((stat.to_owned(), value.to_owned())),
            (None, Some((_, value))) => {
                *value = format!("{value} {}", word.text).replace(" ,", ",").trim().to_owned()
            }
            (None, None) => name.push(word.clone()),
        }
    }
    pairs.iter_mut().for_each(|(_, value)| *value = value.trim_end_matches(',').to_owned());
    Ok((name, pairs))
}

/// Rewrites Avrae's `add 2 Imp -n 3 -hp 7 -p 15` as `add Imp init=2 count=3 hp=7 at 15`.
fn from_avrae(words: &[Word]) -> Vec<Word> {
    let word = |text: String| Word { text, quoted: false };
    let has_bonus = words.len() > 1 && !words[0].quoted && parse_number(&words[0].text).is_some();
    let (mut plain, mut cells, mut place) = (Vec::new(), Vec::new(), Vec::new());
    cells.extend(has_bonus.then(|| word(format!("init={}", words[0].text))));
    let mut rest = words.iter().skip(has_bonus.into()).peekable();
    while let Some(first) = rest.next() {
        let flag = first
            .text
            .strip_prefix('-')
            .filter(|flag| !first.quoted && flag.starts_with(char::is_alphabetic));
        match flag.and_then(|flag| Some((flag, rest.next_if(|value| !value.text.contains('='))?))) {
            Some(("p", count)) => place = vec![word("at".into()), count.clone()],
            Some((flag, value)) => cells.push(word(format!(
                "{}={}",
                if flag == "n" { "count" } else { flag },
                value.text
            ))),
            None => plain.push(first.clone()),
        }
    }
    let at = plain.len() - if matches!(&plain[..], [_, .., at, _] if at.is("at")) { 2 } else { 0 };
    plain.splice(at..at, cells);
    [plain, place].concat()
}

fn row(words: &[Word]) -> Understood<Row> {
    let (name, mut cells) = pairs(words)?;
    if name.is_empty() {
        return Err(slip("The name is missing").help(format!("Type `{ADD}`.")));
    }
    cells.retain(|(_, value)| !value.is_empty());
    cells.insert(0, ("name".to_owned(), join(&name)));
    Ok(Row { place: join(&name), cells })
}

/// Reads a combatant as `add` does, such as `Wolf count=3 hp=11`.
pub fn row_from(line: &str) -> Result<Row, Diagnostic> {
    row(&super::words::split(line)?)
}

/// Reads a list of faces or cards, such as `8,5`.
pub fn faces(text: &str) -> Vec<String> {
    let separators: &[char] = if text.contains(',') { &[','] } else { &[' ', ';'] };
    text.split(separators)
        .map(str::trim)
        .filter(|face| !face.is_empty())
        .map(str::to_owned)
        .collect()
}

impl Run<'_> {
    pub fn open(&mut self) -> Done {
        let rows = self.table.setup.rows.clone();
        for enlisted in self.enlist(&rows)? {
            self.bring_in(enlisted)?;
        }
        for (owner, faces) in self.table.setup.rolls.clone() {
            let owner = self.owner(&owner)?;
            self.dealer.queues.entry(owner).or_default().extend(faces);
        }
        if self.table.now.state.creatures().next().is_none() {
            return Ok(());
        }
        self.input(Input::Start)?;
        self.table.setup.from.clone().map_or(Ok(()), |summary| self.take_up(&summary))
    }

    fn enlist(&mut self, rows: &[Row]) -> Understood<Vec<Enlisted>> {
        let table = &mut *self.table;
        let mut muster = Muster::new(
            &table.rules,
            &mut table.lexicon,
            &table.now.state,
            self.dealer.spare_generator(),
        );
        let bestiary = if table.setup.from.is_some() && table.now.state.sides().is_empty() {
            &[]
        } else {
            &table.setup.bestiary[..]
        };
        let (rows, doubts) = encounter::fill(&table.rules, bestiary, rows);
        let enlisted = muster.enlist(&rows);
        table.warnings = [doubts, muster.diagnostics].concat();
        table.warnings.iter().find(|it| it.is_error()).cloned().map_or(Ok(enlisted), Err)
    }

    fn bring_in(&mut self, Enlisted { recruit, notes }: Enlisted) -> Done<Vec<Id>> {
        let first = self.table.now.state.entities.len();
        self.input(Input::Add(recruit))?;
        let now = &mut self.table.now;
        let joined: Vec<Id> = (first..now.state.entities.len())
            .filter(|id| now.state.entities[*id].is_present())
            .collect();
        let notes: std::sync::Arc<[(String, String)]> = notes.into();
        now.notes
            .extend(joined.iter().filter(|_| !notes.is_empty()).map(|id| (*id, notes.clone())));
        Ok(joined)
    }

    /// The queue of a creature, a group, a side, the DM, or an order that is drawn.
    fn owner(&self, typed: &str) -> Understood<usize> {
        let (table, name) = (&*self.table, key(typed));
        let entities = table
            .now
            .state
            .entities
            .iter()
            .filter(|entity| entity.sort != Sort::Fight && !entity.gone);
        let text = |index: usize| table.lexicon.text(index);
        let exact = entities.clone().find(|entity| key(text(entity.name)) == name);
        let party = || {
            entities
                .clone()
                .find(|it| it.sort == Sort::Side && it.party && encounter::is_party(typed))
        };
        match exact.or_else(party) {
            Some(entity) => Ok(entity.name),
            None if name == "dm" => Ok(table.now.state.entities[NOBODY].name),
            None if name == table.rules.order.name
                && matches!(table.rules.order.next, crate::ir::Next::Drawn) =>
            {
                Ok(ORDER_QUEUE)
            }
            None => Err(Diagnostic::error(
                Code::Roll,
                format!("No combatant, group or side is called `{typed}`, so it has no dice"),
            )
            .or_help(did_you_mean(typed, entities.map(|entity| text(entity.name))))),
        }
    }

    pub fn queue_dice(&mut self, words: &[Word]) -> Done {
        let line = join(words);
        let (owner, list) = line
            .split_once([':', '='])
            .ok_or_else(|| slip("The faces are missing").help("Type `dice NAME: 8, 5`."))?;
        let queue = self.owner(owner.trim())?;
        self.touched = true;
        match list.trim() {
            "none" => drop(self.dealer.queues.remove(&queue)),
            list => self.dealer.queues.entry(queue).or_default().extend(faces(list)),
        }
        Ok(())
    }

    pub fn add(&mut self, words: &[Word]) -> Done {
        let words = &from_avrae(words)[..];
        let (words, count) = match words {
            [before @ .., at, count] if at.is("at") && !before.is_empty() => (
                before,
                Some(
                    parse_number(&count.text)
                        .ok_or_else(|| slip(format!("`{}` is not a count", count.text)))?,
                ),
            ),
            _ => (words, None),
        };
        let is_stat = |it: &[Word]| {
            !it[0].quoted
                && self.table.rules.stat_named(&it[0].text).is_some()
                && parse_number(&it[1].text).is_some()
        };
        if let Some(pair) = words.windows(2).skip(1).find(|pair| is_stat(pair)) {
            let help = format!(
                "Type `{}={}`, or put the whole name in quotation marks.",
                pair[0].text, pair[1].text
            );
            return Err(slip(format!("`{}` needs an `=`", join(pair))).help(help).into());
        }
        let mut row = row(words)?;
        let rolled = row.cells.extract_if(.., |(stat, _)| key(stat) == "roll");
        let rolled: Vec<String> = rolled.flat_map(|(_, list)| faces(&list)).collect();
        for enlisted in self.enlist(&[row])? {
            let recruit = &enlisted.recruit;
            if let Some(owner) =
                recruit.group.or(recruit.names.first().copied()).filter(|_| !rolled.is_empty())
            {
                self.dealer.queues.insert(owner, rolled.iter().cloned().collect());
            }
            // A count stands in for the roll, so nobody is asked for one.
            self.dealer.unasked = count.is_some();
            for who in self.bring_in(enlisted)? {
                count.map_or(Ok(()), |count| self.put(who, Position::At(count)))?;
            }
        }
        Ok(())
    }

    pub fn remove(&mut self, words: &[Word]) -> Done {
        let mut creatures = self.creatures(words, "remove NAMES")?;
        // The acting creature goes last, so that the turn does not pass to one who is about to go.
        creatures.sort_by_key(|who| *who == self.table.now.state.acting());
        creatures.into_iter().try_for_each(|who| self.input(Input::Remove(who)))
    }

    pub fn place(&mut self, words: &[Word]) -> Done {
        let at = words.iter().rposition(|word| word.is_any(&["before", "after", "at"]));
        let at = at.ok_or_else(|| slip("The place is missing").help(format!("Type `{PLACE}`.")))?;
        let (mut movers, rest) = (self.creatures(&words[..at], PLACE)?, &words[at + 1..]);
        let position = if words[at].is("at") {
            Position::At(
                parse_number(&join(rest))
                    .ok_or_else(|| slip(format!("`{}` is not a count", join(rest))))?,
            )
        } else {
            let others = self.creatures(rest, PLACE)?;
            let other = if words[at].is("before") { others.first() } else { others.last() }
                .copied()
                .unwrap_or(NOBODY);
            if movers.contains(&other) {
                return Err(slip(format!(
                    "{} cannot be placed beside itself",
                    self.finder().name(other)
                ))
                .into());
            }
            if words[at].is("before") {
                Position::Before(other as i64)
            } else {
                Position::After(other as i64)
            }
        };
        if matches!(position, Position::After(_)) {
            movers.reverse();
        }
        movers.into_iter().try_for_each(|who| self.put(who, position))
    }

    fn put(&mut self, who: Id, position: Position<i64>) -> Done {
        if self.table.now.state.wait == Wait::Start {
            return Err(slip("There is no order until the fight starts")
                .help("`next` starts it.")
                .into());
        }
        self.input(Input::Place(who, position))
    }
}
