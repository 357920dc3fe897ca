//! Finds the headings and the combatants in a sheet of cells.

use super::column::{Fixed, fixed, heading_key};
use super::{Row, wrong};
use crate::limits;
use crate::source::{Diagnostic, closest, printable};

#[derive(Clone, Debug, Default)]
pub struct Line {
    pub number: usize,
    pub cells: Vec<String>,
    pub runs_on: bool,
}

/// Takes off the apostrophe that keeps a spreadsheet from seeing a formula.
fn clean(cell: &str) -> String {
    printable(
        cell.strip_prefix('\'')
            .filter(|rest| rest.starts_with(['=', '+', '-', '@']))
            .unwrap_or(cell),
    )
}

impl Line {
    pub fn new<'a>(number: usize, cells: impl Iterator<Item = &'a str>) -> Self {
        Self { number, cells: cells.map(clean).collect(), runs_on: false }
    }

    fn filled(&self) -> usize {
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

pub fn rows(name: &str, lines: &[Line]) -> Result<Vec<Row>, Diagnostic> {
    let at = heading_line(lines).ok_or_else(|| no_headings(name, lines))?;
    let headings = &lines[at].cells;
    let keys: Vec<String> = headings.iter().map(|heading| heading_key(heading)).collect();
    let mut rows = Vec::new();
    for line in lines[at + 1..].iter().filter(|line| !line.is_empty() && line.cells != *headings) {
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
        let filled = (0..headings.len())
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
