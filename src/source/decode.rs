//! Turns a file, however it was saved, into clean text.

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};
use unicode_normalization::{UnicodeNormalization, is_nfc};

pub fn decode(bytes: &[u8]) -> String {
    let encoding = Encoding::for_bom(bytes).map(|(encoding, _)| encoding).or_else(|| wide(bytes));
    match (encoding, std::str::from_utf8(bytes)) {
        (Some(encoding), _) => tidy(&encoding.decode(bytes).0),
        (None, Ok(text)) => tidy(text),
        (None, Err(_)) => tidy(&WINDOWS_1252.decode(bytes).0),
    }
}

/// Spots UTF-16 with no byte-order mark by the zero half of its Latin letters.
fn wide(bytes: &[u8]) -> Option<&'static Encoding> {
    let sample = bytes.get(..400).unwrap_or(bytes);
    let zeros = |skip: usize| sample.iter().skip(skip).step_by(2).filter(|b| **b == 0).count();
    let many = (sample.len() / 8).max(1);
    match (zeros(0) >= many, zeros(1) >= many) {
        (false, true) => Some(UTF_16LE),
        (true, false) => Some(UTF_16BE),
        _ => None,
    }
}

/// Gives text one kind of line end and space, and drops what cannot be seen.
pub fn tidy(text: &str) -> String {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~' | b'\n' | b'\t')) {
        return text.to_owned();
    }
    let text = text.replace("\r\r\n", "\n").replace("\r\n", "\n");
    let clean = text.chars().filter_map(|character| match character {
        '\r' | '\u{85}' | '\u{2028}' | '\u{2029}' => Some('\n'),
        '\n' | '\t' => Some(character),
        '\u{feff}' | '\u{200b}' | '\u{2060}' | '\u{ad}' | '\u{1a}' | '\0' => None,
        '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => None,
        _ if character.is_whitespace() => Some(' '),
        _ if character.is_control() => Some(char::REPLACEMENT_CHARACTER),
        _ => Some(character),
    });
    let clean: String = clean.collect();
    if is_nfc(&clean) { clean } else { clean.nfc().collect() }
}

/// Whether a terminal would obey it, and not show it.
pub fn is_code(character: char) -> bool {
    character.is_control() || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Text that is safe to show on one line of a terminal.
pub fn printable(text: &str) -> String {
    tidy(text).split_whitespace().collect::<Vec<_>>().join(" ")
}

/// A file's name, made safe in the same way.
pub fn shown(path: &std::path::Path) -> String {
    path.display().to_string().replace(is_code, "?")
}

/// The same as `printable`, with the spaces between its words as they were typed.
pub fn one_line(text: &str) -> String {
    tidy(text).trim().replace(['\n', '\t'], " ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_usual_encoding_gives_the_same_text() {
        let wide: Vec<u8> = "Zoë\r\nx".encode_utf16().flat_map(u16::to_le_bytes).collect();
        let marked = [&[0xff, 0xfe][..], &wide].concat();
        let saved: [&[u8]; 5] = [
            b"\xef\xbb\xbfZo\xc3\xab\nx",
            b"Zo\xeb\rx",
            "Zoe\u{308}\nx".as_bytes(),
            &wide,
            &marked,
        ];
        for bytes in saved {
            assert_eq!(decode(bytes), "Zoë\nx");
        }
    }

    #[test]
    fn escape_codes_do_not_survive() {
        assert_eq!(printable("\u{1b}[31mOrc\u{a0}\n chief"), "\u{fffd}[31mOrc chief");
    }
}
