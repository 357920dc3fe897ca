//! Excel and OpenDocument spreadsheets.

use super::grid::{self, Line};
use super::{Row, wrong};
use crate::limits;
use crate::source::Diagnostic;
use calamine::{Data, Reader};
use std::io::{Cursor, Read};

pub fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0")
}

/// Reads the first sheet that has a column of names.
pub fn read(name: &str, bytes: &[u8]) -> Result<Vec<Row>, Diagnostic> {
    check_size(name, bytes)?;
    let unreadable = |error: calamine::Error| {
        wrong(name, format!("it cannot be read as a spreadsheet ({error})"))
            .help("Save it again as xlsx, ods or CSV.")
    };
    let mut workbook =
        calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(unreadable)?;
    let (sheets, mut first_error) = (workbook.sheet_names(), None);
    for sheet in &sheets {
        let cells = workbook.worksheet_range(sheet).map_err(unreadable)?;
        let top = cells.start().map_or(0, |(row, _)| row as usize);
        let texts = |row: &[Data]| row.iter().map(text).collect::<Vec<String>>();
        let lines: Vec<Line> = (top + 1..)
            .zip(cells.rows())
            .map(|(number, row)| Line::new(number, texts(row).iter().map(String::as_str)))
            .collect();
        let place = if sheets.len() > 1 {
            format!("{name}, sheet {}", crate::source::printable(sheet))
        } else {
            name.to_owned()
        };
        match grid::rows(&place, &lines) {
            Err(error) if grid::heading_line(&lines).is_none() => {
                first_error = first_error.or(Some(error))
            }
            read => return read,
        }
    }
    Err(first_error.unwrap_or_else(|| wrong(name, "it has no sheets")))
}

/// The sizes that an archive declares may be false, so it is unpacked to nowhere and counted.
fn check_size(name: &str, bytes: &[u8]) -> Result<(), Diagnostic> {
    let Ok(mut archive) = zip::ZipArchive::new(Cursor::new(bytes)) else { return Ok(()) };
    let mut room = limits::DATA_BYTES;
    for index in 0..archive.len() {
        let Ok(part) = archive.by_index(index) else { continue };
        let size = std::io::copy(&mut part.take(room + 1), &mut std::io::sink()).unwrap_or(0);
        room = room.checked_sub(size).ok_or_else(|| {
            wrong(name, format!("it unpacks to over the limit of {} bytes", limits::DATA_BYTES))
        })?;
    }
    Ok(())
}

fn text(cell: &Data) -> String {
    match cell {
        // A spreadsheet turns a typed 3/2 into a date, and which fraction was meant is lost.
        Data::DateTime(_) | Data::DateTimeIso(_) => "a date".to_owned(),
        other => other.to_string(),
    }
}
