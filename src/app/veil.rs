//! Tells who and what the players may not know of.

use crate::engine::{Id, NOBODY, Sort};
use crate::ir::EMPTY;
use crate::wording::Words;
use std::collections::HashMap;

const TIMING_WORDS: &str = "until start next turn round fight";

pub struct Veil {
    /// By entity. A group or a side is hidden while all its members are.
    hidden: Vec<bool>,
    /// Each name as its words, and whether only hidden things bear it.
    names: HashMap<Vec<String>, bool>,
    longest: usize,
    /// The hidden names that are all punctuation, such as `???`.
    wordless: Vec<String>,
}

fn words_of(text: &str) -> Vec<String> {
    let words = text.split(|c: char| c.is_whitespace() || c.is_ascii_punctuation() || c == '’');
    words.filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

impl Veil {
    pub fn new(words: &Words) -> Self {
        let (state, rules) = (words.state, words.rules);
        let cell = rules.stat_named(super::HIDDEN).map(|stat| rules.stats[stat].cell);
        let mut hidden = vec![true; state.entities.len()];
        hidden[NOBODY] = false;
        // Those who have left are counted too, since an effect may still name them.
        for (who, entity) in state.entities.iter().enumerate() {
            let is_marked = cell.is_some_and(|cell| ![0, EMPTY].contains(&state.raw(who, cell)));
            if entity.sort == Sort::Creature && !is_marked {
                [who, entity.group, entity.side].into_iter().for_each(|id| hidden[id] = false);
            }
        }
        let mut names: HashMap<Vec<String>, bool> = HashMap::new();
        for (who, is_hidden) in hidden.iter().enumerate().skip(1) {
            let name = words_of(words.name(who));
            // `Imp 2` is spoken of as `Imp`.
            let is_number = |word: &String| word.parse::<u64>().is_ok();
            let stem =
                name.split_last().filter(|(last, _)| is_number(last)).map(|it| it.1.to_vec());
            for name in stem.into_iter().chain([name]) {
                *names.entry(name).or_insert(true) &= *is_hidden;
            }
        }
        // `Old Lurker` is spoken of as `Lurker` or `Lurkers`. A rule's own word says nothing of it.
        let mut parts: HashMap<String, bool> = HashMap::new();
        for (name, is_hidden) in &names {
            name.iter().for_each(|word| *parts.entry(word.clone()).or_insert(true) &= *is_hidden);
        }
        let common = rules.effects.iter().flat_map(|effect| words_of(&effect.name));
        parts.extend(common.chain(words_of(TIMING_WORDS)).map(|word| (word, false)));
        let telling =
            parts.iter().filter(|(word, is_hidden)| **is_hidden && word.chars().count() > 3);
        for word in telling.flat_map(|(word, _)| [word.clone(), format!("{word}s")]) {
            names.entry(vec![word]).or_insert(true);
        }
        let longest = names.keys().map(Vec::len).max().unwrap_or(0);
        let unseen = (1..hidden.len()).filter(|who| hidden[*who]).map(|who| words.name(who));
        let wordless = unseen.filter(|name| words_of(name).is_empty()).map(str::to_owned).collect();
        Self { hidden, names, longest, wordless }
    }

    pub fn hides(&self, who: Id) -> bool {
        self.hidden.get(who).is_none_or(|hidden| *hidden)
    }

    /// The text, unless it names someone who is hidden.
    pub fn pass(&self, text: String) -> Option<String> {
        if self.wordless.iter().any(|name| text.contains(name)) {
            return None;
        }
        let words = words_of(&text);
        let mut rest = &words[..];
        while !rest.is_empty() {
            let mut lengths = (1..=self.longest.min(rest.len())).rev();
            match lengths.find_map(|length| Some((length, *self.names.get(&rest[..length])?))) {
                Some((_, true)) => return None,
                found => rest = &rest[found.map_or(1, |(length, _)| length)..],
            }
        }
        Some(text)
    }
}
