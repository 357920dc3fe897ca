//! Excel and OpenDocument spreadsheets.

use super::grid::{self, Sheet};
use super::{Row, wrong};
use crate::limits;
use crate::source::{Diagnostic, printable};
use calamine::{Data, Ods, Reader, Xlsx};
use quick_xml::events::{BytesStart, Event};
use std::io::{BufReader, Cursor, Read};
use zip::ZipArchive;

/// An `.xls` file counts, so that it is refused as what it is.
pub fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0")
}

fn unreadable(name: &str, cause: impl std::fmt::Display) -> Diagnostic {
    wrong(name, format!("it cannot be read as a spreadsheet ({})", printable(&cause.to_string())))
        .help("Save it again as xlsx, ods or CSV, with no password.")
}

pub fn read(name: &str, bytes: &[u8]) -> Result<Vec<Row>, Diagnostic> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(|it| unreadable(name, it))?;
    check_size(name, &mut archive)?;
    if let Ok(content) = archive.by_name("content.xml") {
        check_repeats(content).map_err(|cause| wrong(name, cause))?;
        let mut book = Ods::new(Cursor::new(bytes)).map_err(|it| unreadable(name, it))?;
        return first_with_names(name, &book.sheet_names(), |title, sheet| {
            let cells = book.worksheet_range(title).map_err(|it| unreadable(name, it))?;
            let top = cells.start().map_or(0, |(row, _)| row as usize);
            let put = |(row, column, cell)| sheet.put(top + row + 1, column, &text(cell));
            cells.used_cells().try_for_each(put).map_err(|cause| wrong(name, cause))
        });
    }
    let mut book = Xlsx::new(Cursor::new(bytes)).map_err(|it| unreadable(name, it))?;
    first_with_names(name, &book.sheet_names(), |title, sheet| {
        // One at a time, since a whole sheet would take memory for every cell up to the farthest.
        let Ok(mut cells) = book.worksheet_cells_reader(title) else { return Ok(()) };
        while let Some(cell) = cells.next_cell().map_err(|it| unreadable(name, it))? {
            let ((row, column), text) =
                (cell.get_position(), text(&cell.get_value().clone().into()));
            sheet
                .put(row as usize + 1, column as usize, &text)
                .map_err(|cause| wrong(name, cause))?;
        }
        Ok(())
    })
}

/// Reads the first sheet that has a column of names.
fn first_with_names(
    name: &str,
    titles: &[String],
    mut fill: impl FnMut(&str, &mut Sheet) -> Result<(), Diagnostic>,
) -> Result<Vec<Row>, Diagnostic> {
    let (mut sheet, mut first_error) = (Sheet::default(), None);
    for title in titles.iter().take(limits::NESTING) {
        sheet.lines.clear();
        fill(title, &mut sheet)?;
        let place = if titles.len() > 1 {
            format!("{name}, sheet {}", printable(title))
        } else {
            name.to_owned()
        };
        let width = sheet.lines.iter().map(|line| line.cells.len()).max().unwrap_or(0);
        match grid::rows(&place, &sheet.lines, width) {
            Err(error) if grid::heading_line(&sheet.lines).is_none() => {
                first_error = first_error.or(Some(error))
            }
            read => return read,
        }
    }
    Err(first_error.unwrap_or_else(|| wrong(name, "it has no sheets")))
}

/// An OpenDocument sheet can repeat a row or a cell any number of times, and is read whole.
fn check_repeats(content: impl Read) -> Result<(), String> {
    let repeats = |tag: &BytesStart, name: &str| {
        let given = tag.try_get_attribute(name).ok().flatten();
        given
            .and_then(|it| it.value.parse::<u64>().ok())
            .map_or(1, |times| times.min(1 << 30) as usize)
    };
    let (mut reader, mut buffer) =
        (quick_xml::Reader::from_reader(BufReader::new(content)), Vec::new());
    let (mut rows, mut columns, mut width, mut height) = (0, 0, 0, 0);
    let (mut row_times, mut times, mut earlier, mut bytes) = (1, 1, 0, 0_u64);
    loop {
        buffer.clear();
        let before = reader.buffer_position();
        match reader.read_event_into(&mut buffer) {
            Ok(Event::Eof) | Err(_) => return Ok(()),
            Ok(Event::Start(tag) | Event::Empty(tag)) => match tag.local_name().as_ref() {
                "table" => (earlier, rows, width, height) = (earlier + width * height, 0, 0, 0),
                "table-row" => {
                    row_times = repeats(&tag, "table:number-rows-repeated");
                    (rows, columns, times) = (rows + row_times, 0, 1);
                }
                "table-cell" | "covered-table-cell" => {
                    let across = repeats(&tag, "table:number-columns-repeated");
                    (columns, times) = (columns + across, 1);
                    if tag.attributes_raw().contains("office:")
                        || tag.attributes_raw().contains("formula")
                    {
                        (width, height, times) =
                            (width.max(columns), rows, across.saturating_mul(row_times));
                    }
                }
                "s" => {
                    bytes =
                        bytes.saturating_add(times.saturating_mul(repeats(&tag, "text:c")) as u64)
                }
                _ => {}
            },
            Ok(_) => {}
        }
        let length = reader.buffer_position() - before;
        bytes = bytes.saturating_add(length.saturating_mul(times as u64));
        if width.saturating_mul(height).saturating_add(earlier) > limits::CELLS
            || bytes > limits::DATA_BYTES
        {
            return Err(grid::too_many_cells());
        }
    }
}

/// The sizes that an archive declares may be false, so it is unpacked to nowhere and counted.
fn check_size(name: &str, archive: &mut ZipArchive<Cursor<&[u8]>>) -> Result<(), Diagnostic> {
    let mut room = limits::DATA_BYTES;
    for index in 0..archive.len() {
        let Ok(part) = archive.by_index(index) else { continue };
        let size = std::io::copy(&mut part.take(room + 1), &mut std::io::sink());
        let size = size.map_err(|error| unreadable(name, error))?;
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
