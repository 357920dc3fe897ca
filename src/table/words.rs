//! Splits a typed line into words.

use crate::source::{Code, Diagnostic, key};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Word {
    pub text: String,
    /// A quoted word is never a keyword, and is never joined to its neighbours.
    pub quoted: bool,
}

pub type Understood<T> = Result<T, Diagnostic>;

pub fn slip(message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Code::Command, message)
}

impl Word {
    pub fn is(&self, keyword: &str) -> bool {
        !self.quoted && self.text.eq_ignore_ascii_case(keyword)
    }

    pub fn is_any(&self, keywords: &[&str]) -> bool {
        keywords.iter().any(|keyword| self.is(keyword))
    }
}

/// A comma, a semicolon and a colon are words of their own, except in a value after `=`.
pub fn split(line: &str) -> Understood<Vec<Word>> {
    let mut words = Vec::new();
    let mut word = Word::default();
    let mut rest = line;
    while let Some(character) = rest.chars().next() {
        rest = &rest[character.len_utf8()..];
        let starts = word.text.is_empty() || word.text.ends_with('=');
        let closers: &[char] = match character {
            '"' | '“' | '”' => &['"', '”', '“'],
            '\'' | '‘' if starts && rest.contains(['\'', '’']) => &['\'', '’'],
            _ => &[],
        };
        let in_value = word.text.contains('=') && character != ':' && !rest.starts_with(' ');
        if !closers.is_empty() {
            word.quoted |= word.text.is_empty();
            rest = quoted(rest, closers, &mut word.text)?;
        } else if character.is_whitespace() || ",;:".contains(character) && !in_value {
            words.extend(
                Some(std::mem::take(&mut word)).filter(|word| word.quoted || !word.text.is_empty()),
            );
            words.extend(
                (!character.is_whitespace())
                    .then(|| Word { text: character.to_string(), quoted: false }),
            );
        } else {
            word.text.push(character);
        }
    }
    words.extend(Some(word).filter(|word| word.quoted || !word.text.is_empty()));
    Ok(words)
}

/// Reads up to a closing mark, and gives what follows. A mark or `\` after a `\` stands for itself.
fn quoted<'a>(text: &'a str, closers: &[char], inside: &mut String) -> Understood<&'a str> {
    let mut characters = text.chars();
    loop {
        match characters.next().ok_or_else(|| slip("A quotation mark is never closed"))? {
            '\\' if characters.as_str().starts_with(|c| c == '\\' || closers.contains(&c)) => {
                inside.extend(characters.next());
            }
            mark if closers.contains(&mark) => return Ok(characters.as_str()),
            character => inside.push(character),
        }
    }
}

pub fn join(words: &[Word]) -> String {
    let texts: Vec<&str> = words.iter().map(|word| word.text.as_str()).collect();
    texts.join(" ").replace(" ,", ",").replace(" ;", ";").replace(" :", ":")
}

/// The lengths of the runs at the start of `words` that could be one name, longest first.
pub fn runs(words: &[Word]) -> impl Iterator<Item = usize> + use<> {
    let plain = words.iter().take(8).take_while(|word| !word.quoted && !word.is(";")).count();
    (1..=plain.max(words.len().min(1))).rev()
}

/// The longest run at the start of `words` that `find` knows, and the words after it.
pub fn longest<T>(words: &[Word], find: impl Fn(&str) -> Option<T>) -> Option<(T, &[Word])> {
    runs(words).find_map(|length| Some((find(&key(&join(&words[..length])))?, &words[length..])))
}

pub fn strip<'a>(words: &'a [Word], keywords: &[&str]) -> Option<&'a [Word]> {
    words.split_first().filter(|(first, _)| first.is_any(keywords)).map(|(_, rest)| rest)
}

pub fn skip<'a>(words: &'a [Word], keywords: &[&str]) -> &'a [Word] {
    strip(words, keywords).unwrap_or(words)
}

pub fn finished(words: &[Word], usage: &str) -> Understood<()> {
    match words {
        [] => Ok(()),
        _ => Err(slip(format!("`{}` is not understood here", join(words)))
            .help(format!("Type `{usage}`."))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(line: &str) -> Vec<String> {
        split(line).unwrap().into_iter().map(|word| word.text).collect()
    }

    #[test]
    fn quotes_hold_a_name_together_and_apostrophes_do_not() {
        assert_eq!(texts("damage “Wolf 2”, D'Arcy 4"), ["damage", "Wolf 2", ",", "D'Arcy", "4"]);
        assert_eq!(
            texts("Ann: add Imp roll=3,4 side=\"the pit\""),
            ["Ann", ":", "add", "Imp", "roll=3,4", "side=the pit"]
        );
    }
}
