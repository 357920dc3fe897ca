//! Splits a file into statements, blocks and comments, without reading their words.

use crate::source::{Code, Diagnostic, Span};
use pest::Parser;
use pest::error::InputLocation;
use pest::iterators::Pair;

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/layout.pest"]
struct Grammar;

/// Some text, and its place.
#[derive(Clone, Copy, Debug, Default)]
pub struct Text<'a> {
    pub text: &'a str,
    pub span: Span,
}

#[derive(Debug)]
#[allow(dead_code)]
pub enum Entry<'a> {
    Comment(Text<'a>),
    Statement(Statement<'a>),
    /// A line in a test.
    Line(Text<'a>),
    Test {
        name: Text<'a>,
        lines: Vec<Entry<'a>>,
        span: Span,
    },
}

#[derive(Debug)]
pub struct Statement<'a> {
    pub head: Text<'a>,
    pub block: Option<Vec<Entry<'a>>>,
    pub span: Span,
}

pub fn read(text: &str, file: Span) -> Result<Vec<Entry<'_>>, Diagnostic> {
    super::brackets::check(text, file)?;
    let pairs = Grammar::parse(Rule::file, text).map_err(|error| {
        let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
        Diagnostic::error(Code::Unclosed, "The brackets here do not pair up").at(file.part(at, at))
    })?;
    Ok(pairs.flat_map(|pair| entries(pair, file)).collect())
}

fn entries(parent: Pair<'_, Rule>, file: Span) -> Vec<Entry<'_>> {
    parent.into_inner().filter_map(|pair| entry(pair, file)).collect()
}

fn entry<'a>(pair: Pair<'a, Rule>, file: Span) -> Option<Entry<'a>> {
    let text_of = |pair: &Pair<'a, Rule>| Text {
        text: pair.as_str(),
        span: file.part(pair.as_span().start(), pair.as_span().end()),
    };
    let whole = text_of(&pair);
    let child = |rule: Rule| pair.clone().into_inner().find(|child| child.as_rule() == rule);
    Some(match pair.as_rule() {
        Rule::comment => Entry::Comment(whole),
        Rule::test_line => Entry::Line(whole),
        Rule::test => {
            let name = text_of(&child(Rule::test_name)?);
            Entry::Test { name, span: whole.span, lines: entries(pair, file) }
        }
        Rule::statement => Entry::Statement(Statement {
            head: child(Rule::head).map_or(whole.up_to(0), |head| text_of(&head)),
            block: child(Rule::block).map(|block| entries(block, file)),
            span: whole.span,
        }),
        _ => return None,
    })
}

pub fn statements<'a, 'b>(entries: &'b [Entry<'a>]) -> impl Iterator<Item = &'b Statement<'a>> {
    entries.iter().filter_map(|entry| match entry {
        Entry::Statement(statement) => Some(statement),
        _ => None,
    })
}

impl<'a> Text<'a> {
    pub fn up_to(self, end: usize) -> Self {
        Self { text: self.text.get(..end).unwrap_or_default(), span: self.span.part(0, end) }
    }

    /// What follows the first `length` bytes, less any space and comments.
    pub fn after(self, length: usize) -> Self {
        let mut text = self.text.get(length..).unwrap_or_default().trim_start();
        while text.starts_with('#') {
            text = text.split_once('\n').map_or("", |(_, rest)| rest).trim_start();
        }
        Self { text, span: self.span.part(self.text.len() - text.len(), self.text.len()) }
    }

    /// The first word, or the first character if it starts no word.
    pub fn first_word(self) -> Self {
        let end = self.text.find(|c: char| !c.is_alphanumeric() && c != '_');
        let first = self.text.chars().next().map_or(0, char::len_utf8);
        self.up_to(end.unwrap_or(self.text.len()).max(first))
    }

    pub fn starts_with_word(self, word: &str) -> bool {
        self.first_word().text.eq_ignore_ascii_case(word)
    }

    pub fn after_word(self) -> Self {
        self.after(self.first_word().text.len())
    }

    pub fn strip(self, mark: char) -> Option<Self> {
        self.text.starts_with(mark).then(|| self.after(mark.len_utf8()))
    }

    pub fn is_empty(self) -> bool {
        self.text.is_empty()
    }
}
