//! CSV and its relatives, with any usual separator and encoding.

use super::grid::{self, Line};
use super::{Row, wrong};
use crate::source::{Diagnostic, decode};

const SEPARATORS: [u8; 4] = [b',', b'\t', b';', b'|'];

pub fn read(name: &str, bytes: &[u8]) -> Result<Vec<Row>, Diagnostic> {
    let text = decode(bytes);
    let head = text.char_indices().nth(20_000).map_or(text.as_str(), |(end, _)| &text[..end]);
    let width = |separator: &u8| {
        let lines = split(head, *separator);
        grid::heading_line(&lines)
            .map_or(0, |at| lines[at].cells.iter().filter(|cell| !cell.is_empty()).count())
    };
    let is_used = |separator: &u8| *separator == b',' || head.as_bytes().contains(separator);
    let separator = SEPARATORS.into_iter().rev().filter(is_used).max_by_key(width).unwrap_or(b',');
    let lines = split(&text, separator);
    if let Some(line) = lines.iter().find(|line| line.runs_on) {
        let error = wrong(
            &format!("{name}, row {}", line.number),
            "a quotation mark opens a cell, and none closes it",
        );
        return Err(error.help("Close it, or remove it."));
    }
    grid::rows(name, &lines)
}

fn split(text: &str, separator: u8) -> Vec<Line> {
    // The csv crate takes a quote after a space for text, and people type `Ann, "a, b"`.
    let mark = char::from(separator);
    let text = text.replace(&format!("{mark} \""), &format!("{mark}\""));
    let mut builder = csv::ReaderBuilder::new();
    let mut reader =
        builder.has_headers(false).flexible(true).delimiter(separator).from_reader(text.as_bytes());
    let (mut lines, mut last_start) = (Vec::new(), 0);
    for record in reader.records().flatten() {
        let (start, line) =
            record.position().map_or((0, 0), |it| (it.byte() as usize, it.line() as usize));
        // A record's position is that of the blank lines before it.
        let blanks = text
            .get(start..)
            .map_or(0, |rest| rest.bytes().take_while(|byte| *byte == b'\n').count());
        let runs_on = record.iter().next_back().is_some_and(|cell| cell.trim_end().contains('\n'));
        lines.push(Line { runs_on, ..Line::new(line + blanks, record.iter()) });
        last_start = start;
    }
    // Only the last record can hold a quote that was never closed.
    let unclosed = text.get(last_start..).is_some_and(|last| last.matches('"').count() % 2 == 1);
    let last = lines.len().saturating_sub(1);
    lines.iter_mut().enumerate().for_each(|(at, line)| line.runs_on &= at == last && unclosed);
    lines
}
