//! Places in source text, and the files that they are in.

use serde::{Deserialize, Serialize};
use std::sync::OnceLock;

/// A stretch of text. Offsets run on across files, so a span also tells its file.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize,
)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn to(self, last: Span) -> Span {
        Span { start: self.start, end: last.end.max(self.start) }
    }

    /// The part of this span between two byte offsets from its start.
    pub fn part(self, from: usize, to: usize) -> Span {
        let shift = |offset: usize| self.start.saturating_add(offset as u32);
        Span { start: shift(from), end: shift(to) }
    }
}

#[derive(Clone, Debug)]
pub struct File {
    pub name: String,
    pub text: String,
    pub span: Span,
    /// The offset at which each line starts, once a place has been asked for.
    lines: OnceLock<Vec<usize>>,
}

/// A line and a column, both from 1. The column counts characters.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Place {
    pub file: String,
    pub line: usize,
    pub column: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Sources {
    files: Vec<File>,
}

impl Sources {
    /// Offsets below this are kept for the built-in files, whose places are fixed.
    pub const RESERVED: u32 = 1 << 24;

    /// Keeps a file, and returns the span of all its text.
    pub fn add(&mut self, name: &str, text: &str) -> Span {
        // The gap keeps the end of one file apart from the start of the next.
        let end = self.files.last().map_or(0, |file| file.span.end);
        self.add_at(name, text, end.max(Self::RESERVED).saturating_add(1))
    }

    /// The same, at an offset that no other file uses. Offset 0 means "nowhere".
    pub fn add_at(&mut self, name: &str, text: &str, start: u32) -> Span {
        let span = Span { start, end: start.saturating_add(text.len() as u32) };
        if let Err(at) = self.files.binary_search_by_key(&span, |file| file.span) {
            self.files.insert(
                at,
                File { name: name.to_owned(), text: text.to_owned(), span, lines: OnceLock::new() },
            );
        }
        span
    }

    pub fn file(&self, span: Span) -> Option<&File> {
        let index = self.files.partition_point(|file| file.span.end < span.start);
        self.files.get(index).filter(|file| file.span.start <= span.start)
    }

    pub fn text(&self, span: Span) -> &str {
        let found = self.file(span).and_then(|file| {
            let offset = |at: u32| at.saturating_sub(file.span.start) as usize;
            file.text.get(offset(span.start)..offset(span.end))
        });
        found.unwrap_or_default()
    }

    pub fn place(&self, span: Span) -> Option<Place> {
        let file = self.file(span)?;
        let offset = (span.start - file.span.start) as usize;
        let starts = file.lines.get_or_init(|| {
            [0].into_iter().chain(file.text.match_indices('\n').map(|(at, _)| at + 1)).collect()
        });
        let line = starts.partition_point(|start| *start <= offset);
        let column = file.text.get(starts[line - 1]..offset)?.chars().count() + 1;
        Some(Place { file: file.name.clone(), line, column })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_span_finds_its_file_and_counts_characters() {
        let mut sources = Sources::default();
        sources.add("first", "one\n");
        let second = sources.add("second", "a\nÉowyn rides");
        let rides = second.part(9, 14);
        assert_eq!(sources.text(rides), "rides");
        assert_eq!(sources.place(rides), Some(Place { file: "second".into(), line: 2, column: 7 }));
        assert_eq!(sources.place(Span::default()), None);
    }
}
