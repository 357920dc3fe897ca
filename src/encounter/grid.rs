//! Finds the headings and the combatants in a sheet of cells.

use super::column::{Fixed, fixed, heading_key};
use super::{Row, wrong};
use crate::limits;
use crate::source::{Diagnostic, closest, printable};

#[derive(Clone, Debug, Default)]
pub struct Line {
    pub number: usize,
    pub cells: Vec<String>,
}

/// Takes off the apostrophe that keeps a spreadsheet from seeing a formula.
fn clean(cell: &str) -> String {
    printable(
        cell.strip_prefix('\'')
            .filter(|rest| rest.starts_with(['=', '+', '-', '@']))
            .unwrap_or(cell),
    )
}

/// Gathers the lines of a sheet, within the limits. It keeps none that is empty.
#[derive(Default)]
pub struct Sheet {
    pub lines: Vec<Line>,
    cells: usize,
    bytes: usize,
}

pub fn too_many_cells() -> String {
    format!("it has over the limit of {} cells", limits::CELLS)
}

impl Sheet {
    /// Cells must come in reading order. The row is numbered from 1, and the column from 0.
    pub fn put(&mut self, number: usize, column: usize, text: &str) -> Result<(), String> {
        if text.trim().is_empty() {
            return Ok(());
        }
        if text.len() > limits::LINE_CHARACTERS && text.chars().count() > limits::LINE_CHARACTERS {
            return Err(format!(
                "row {number} has a cell of over {} characters",
                limits::LINE_CHARACTERS
            ));
        }
        if self.lines.last().is_none_or(|line| line.number != number) {
            self.lines.push(Line { number, cells: Vec::new() });
        }
        let Some(Line { cells, .. }) = self.lines.last_mut() else { return Ok(()) };
        self.cells += (column + 1).saturating_sub(cells.len()).max(1);
        self.bytes += text.len();
        if self.cells > limits::CELLS || self.bytes as u64 > limits::DATA_BYTES {
            return Err(too_many_cells());
        }
        cells.resize(cells.len().max(column + 1), String::new());
        cells[column] = clean(text);
        Ok(())
    }
}

impl Line {
    pub fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }

    /// A blank line, a comment, a code fence, or the rule under a Markdown table's headings.
    fn is_empty(&self) -> bool {
        let first = self.cells.iter().find(|cell| !cell.is_empty());
        let is_rule = |cell: &String| cell.chars().all(|c| "-:= ".contains(c));
        first.is_none_or(|cell| ["# ", "//", "```"].iter().any(|start| cell.starts_with(start)))
            || self.cells.iter().all(is_rule)
    }
}

/// The first line with a name column. A title that merely says "Monsters" gives way to a wider one.
pub fn heading_line(lines: &[Line]) -> Option<usize> {
    let has_names =
        |line: &Line| line.cells.iter().any(|cell| matches!(fixed(cell), Some((Fixed::Name, _))));
    let mut found = (0..lines.len().min(50)).filter(|at| has_names(&lines[*at]));
    let first = found.next()?;
    Some(found.find(|at| lines[first].filled() == 1 && lines[*at].filled() > 1).unwrap_or(first))
}

/// `width` is how many columns the sheet has, counting any with no heading.
pub fn rows(name: &str, lines: &[Line], width: usize) -> Result<Vec<Row>, Diagnostic> {
    let at = heading_line(lines).ok_or_else(|| no_headings(name, lines))?;
    let mut headings = lines[at].cells.clone();
    headings.resize(headings.len().max(width), String::new());
    let keys: Vec<String> = headings.iter().map(|heading| heading_key(heading)).collect();
    let mut rows = Vec::new();
    for line in
        lines[at + 1..].iter().filter(|line| !line.is_empty() && line.cells != lines[at].cells)
    {
        let place = format!("{name}, row {}", line.number);
        if let Some(extra) = line.cells.iter().skip(headings.len()).find(|cell| !cell.is_empty()) {
            let error = wrong(
                &place,
                format!("`{extra}` is past the last of the {} columns", headings.len()),
            );
            return Err(
                error.help("If a cell holds the separator, put the cell in quotation marks.")
            );
        }
        if rows.len() >= limits::COMBATANTS {
            return Err(wrong(
                &place,
                format!("a fight may have at most {} combatants", limits::COMBATANTS),
            ));
        }
        let filled = (0..line.cells.len())
            .filter(|at| line.cells.get(*at).is_some_and(|cell| !cell.is_empty()));
        let heading = |at: usize| {
            if keys[at].is_empty() { format!("column {}", at + 1) } else { headings[at].clone() }
        };
        rows.push(Row {
            place,
            cells: filled.map(|at| (heading(at), line.cells[at].clone())).collect(),
        });
    }
    let is_sum = |text: &str| {
        ["total", "totals", "sum", "grand_total"].contains(&heading_key(text).as_str())
    };
    rows.pop_if(|last| last.cells.first().is_some_and(|(_, text)| is_sum(text)));
    Ok(rows)
}

fn no_headings(name: &str, lines: &[Line]) -> Diagnostic {
    let Some(first) = lines.iter().find(|line| !line.is_empty()) else {
        return wrong(name, "the file is empty").help("It needs a row of headings, such as `name,side,init,hp`, and a row for each combatant.");
    };
    let slip = closest("name", first.cells.iter().map(String::as_str));
    wrong(&format!("{name}, row {}", first.number), "no column is headed `name`")
        .or_help(slip.map(|slip| format!("Is `{slip}` meant to be `name`?")))
        .help("Start with a row of headings, such as `name,side,init,hp`.")
}
