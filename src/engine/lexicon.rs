use crate::dice::Notation;
use crate::ir::Rules;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;

/// The texts and dice that values refer to. It only grows, so undo leaves it alone.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Lexicon {
    pub(super) texts: Vec<String>,
    pub(super) dice: Vec<Notation>,
    #[serde(skip)]
    index: HashMap<String, usize>,
    dice_index: HashMap<Notation, usize>,
}

impl Lexicon {
    pub fn new(rules: &Rules) -> Self {
        Self {
            texts: rules.texts.clone(),
            dice: rules.dice.clone(),
            index: HashMap::new(),
            dice_index: HashMap::new(),
        }
    }

    pub fn text(&self, index: usize) -> &str {
        self.texts.get(index).map_or("", String::as_str)
    }

    pub fn dice(&self, index: usize) -> Option<&Notation> {
        self.dice.get(index)
    }

    pub fn add_text(&mut self, text: &str) -> usize {
        if self.index.is_empty() {
            self.index.extend(self.texts.iter().cloned().zip(0..));
        }
        *self.index.entry(text.to_owned()).or_insert_with(|| {
            self.texts.push(text.to_owned());
            self.texts.len() - 1
        })
    }

    pub fn add_dice(&mut self, dice: Notation) -> usize {
        if self.dice_index.is_empty() {
            self.dice_index.extend(self.dice.iter().cloned().zip(0..));
        }
        *self.dice_index.entry(dice).or_insert_with_key(|dice| {
            self.dice.push(dice.clone());
            self.dice.len() - 1
        })
    }
}
