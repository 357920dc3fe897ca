//! All that the library promises. Its types hide the inner ones, which are free to change.

mod fight;
mod inputs;

pub use fight::{Fight, Question};
pub use inputs::{Encounter, Rules};

use crate::dice::{self, Generator};
use crate::source::{Code, Diagnostic, Sources};
use crate::table::Faults;

/// Why something was refused. It displays as the cause, the fix, and any place in a file.
#[derive(Clone, Debug)]
pub struct Error {
    code: Code,
    text: String,
}

impl Error {
    /// A stable name for the first cause, such as `unknown-name`. It is `refused` if the rules
    /// forbid a command, and `command` if it was not understood.
    pub fn code(&self) -> &'static str {
        self.code.name()
    }

    fn new(found: &[Diagnostic], sources: &Sources) -> Self {
        let lines = found.iter().map(|it| match sources.place(it.span()) {
            Some(place) => format!("{}:{}:{}: {it}", place.file, place.line, place.column),
            None => it.to_string(),
        });
        let code = found.first().map_or(Code::Command, |first| first.code);
        Self { code, text: lines.collect::<Vec<_>>().join("\n") }
    }

    fn of(faults: Faults) -> Self {
        Self::new(&faults.diagnostics, &faults.sources)
    }

    fn plain(error: Diagnostic) -> Self {
        Self::new(&[error], &Sources::default())
    }
}

impl std::fmt::Display for Error {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(&self.text)
    }
}

impl std::error::Error for Error {}

/// Rolls dice such as `4d6kh3+2`. A seed gives the same total on any machine.
pub fn roll(notation: &str, seed: u64) -> Result<i64, Error> {
    let wrong = |cause: String| Error::plain(Diagnostic::error(Code::Dice, cause));
    let dice = dice::parse(&crate::source::printable(notation)).map_err(wrong)?;
    dice.roll(&mut Generator::new(seed), &mut Vec::new()).map_err(|it| wrong(it.to_string()))
}
