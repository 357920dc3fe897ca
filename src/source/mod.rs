//! Source text, places in it, and the diagnostics that point at them.

mod code;
mod decode;
mod diagnostic;
mod render;
mod span;
mod words;

pub use code::Code;
pub use decode::{decode, is_code, one_line, printable, shown};
pub use diagnostic::{Cue, Diagnostic, Severity};
pub use span::{File, Sources, Span};
pub use words::{Misread, closest, did_you_mean, key, list, plural, spoken};
