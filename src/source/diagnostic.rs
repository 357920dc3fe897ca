use super::{Code, Span};
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    pub span: Span,
    pub text: String,
}

/// What code may need to know of a diagnostic, so that none has to read its words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cue {
    /// The help guesses at a misspelt word.
    Guess,
    /// The help only shows a line of the right shape.
    Example,
    /// The rules have no flow to start in.
    NoFlow,
    /// The DM may go against this refusal.
    Overrulable,
}

/// Something wrong with an input: the cause, the places, and the fix.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub severity: Severity,
    pub code: Code,
    pub message: String,
    pub help: Option<String>,
    /// The first is the main place.
    pub labels: Vec<Label>,
    pub cue: Option<Cue>,
}

impl Diagnostic {
    pub fn error(code: Code, message: impl Into<String>) -> Self {
        let message = message.into();
        Self { severity: Severity::Error, code, message, help: None, labels: Vec::new(), cue: None }
    }

    pub fn warning(code: Code, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(code, message) }
    }

    pub fn at(self, span: Span) -> Self {
        self.label(span, "")
    }

    pub fn label(mut self, span: Span, text: impl Into<String>) -> Self {
        if span != Span::default() {
            self.labels.push(Label { span, text: text.into() });
        }
        self
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        self.or_help(Some(help.into()))
    }

    /// Sets the help, unless it has one already.
    pub fn or_help(mut self, help: Option<String>) -> Self {
        self.help = self.help.or(help);
        self
    }

    pub fn or_guess(self, guess: Option<String>) -> Self {
        let cue = (self.help.is_none() && guess.is_some()).then_some(Cue::Guess);
        Self { cue: cue.or(self.cue), ..self.or_help(guess) }
    }

    pub fn with_example(self, example: &str) -> Self {
        self.help(format!("Such a line looks like this: `{example}`")).cued(Cue::Example)
    }

    pub fn cued(self, cue: Cue) -> Self {
        Self { cue: Some(cue), ..self }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    pub fn span(&self) -> Span {
        self.labels.first().map(|label| label.span).unwrap_or_default()
    }
}

impl std::fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{}.", self.message)?;
        self.help.iter().try_for_each(|help| write!(out, " {help}"))
    }
}

impl std::error::Error for Diagnostic {}
