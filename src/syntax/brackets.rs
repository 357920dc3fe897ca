//! Checks sizes, quotes and brackets before pest runs.
//!
//! Pest would overflow the stack on deep nesting, and would report a missing brace at the end of
//! the file, far from the brace that was opened.

use crate::limits;
use crate::source::{Code, Diagnostic, Span};

struct Opener {
    bracket: char,
    span: Span,
    indent: usize,
}

pub fn check(text: &str, file: Span) -> Result<(), Diagnostic> {
    if text.len() > limits::RULESET_BYTES {
        let message = format!("A ruleset may have at most {} bytes", limits::RULESET_BYTES);
        return Err(Diagnostic::error(Code::Limit, message).help("Split it, and `use` the parts."));
    }
    let mut open: Vec<Opener> = Vec::new();
    // The first block whose closing brace is indented less than its opening line.
    let mut suspect: Option<Span> = None;
    let mut offset = 0;
    for line in text.split('\n') {
        let span = file.part(offset, offset + line.len());
        offset += line.len() + 1;
        if line.len() > limits::LINE_CHARACTERS && line.chars().count() > limits::LINE_CHARACTERS {
            let most = limits::LINE_CHARACTERS;
            let number = text[..offset - 1].matches('\n').count() + 1;
            let message = format!("Line {number} has more than {most} characters");
            return Err(
                Diagnostic::error(Code::Limit, message).help("Break it into shorter lines.")
            );
        }
        check_line(line, span, &mut open, &mut suspect)?;
    }
    open.last()
        .map_or(Ok(()), |opener| Err(unclosed(opener.bracket, suspect.unwrap_or(opener.span))))
}

fn check_line(
    line: &str,
    line_span: Span,
    open: &mut Vec<Opener>,
    suspect: &mut Option<Span>,
) -> Result<(), Diagnostic> {
    let indent = line.len() - line.trim_start().len();
    let mut characters = line.char_indices();
    while let Some((at, character)) = characters.next() {
        let span = line_span.part(at, at + character.len_utf8());
        match character {
            '#' => break,
            '"' => loop {
                match characters.next() {
                    Some((_, '"')) => break,
                    Some((_, '\\')) => drop(characters.next()),
                    Some(_) => {}
                    None if line.contains(['“', '”']) => return Err(curly(span)),
                    None => return Err(unclosed('"', span)),
                }
            },
            '“' | '”' | '„' => return Err(curly(span)),
            '{' | '(' if open.len() >= limits::NESTING => {
                let message = format!("Brackets and blocks may nest {} deep", limits::NESTING);
                let help = "Move the inner part into a `define` or a `flow`.";
                return Err(Diagnostic::error(Code::Limit, message).at(span).help(help));
            }
            '{' | '(' => open.push(Opener { bracket: character, span, indent }),
            '}' | ')' => match open.pop() {
                Some(opener) if closer(opener.bracket) == character => {
                    if character == '}' && indent < opener.indent {
                        suspect.get_or_insert(opener.span);
                    } else if opener.indent == 0 && open.last().is_some_and(|it| it.indent == 0) {
                        *suspect = suspect.or(open.last().map(|outer| outer.span));
                    }
                }
                Some(opener) if character == '}' => return Err(unclosed('(', opener.span)),
                _ => {
                    let message = format!("This `{character}` closes nothing");
                    let help = "Remove it, or add the bracket that it should close.";
                    return Err(Diagnostic::error(Code::Unclosed, message).at(span).help(help));
                }
            },
            _ => {}
        }
    }
    Ok(())
}

fn closer(opener: char) -> char {
    match opener {
        '{' => '}',
        '(' => ')',
        other => other,
    }
}

fn unclosed(opener: char, span: Span) -> Diagnostic {
    let place = if opener == '"' { "on the same line" } else { "where it should end" };
    Diagnostic::error(Code::Unclosed, format!("This `{opener}` is never closed"))
        .label(span, "opened here")
        .help(format!("Add `{}` {place}.", closer(opener)))
}

fn curly(span: Span) -> Diagnostic {
    Diagnostic::error(Code::CurlyQuote, "Text needs straight quotes at both ends").at(span).help(
        "Type \" in place of “ and ”. Word processors curl them; a plain text editor does not.",
    )
}
