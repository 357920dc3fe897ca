//! Files on this machine: rulesets, encounters and saved fights.

mod rulesets;
mod save;

pub use rulesets::{Disk, read_ruleset};
pub use save::{SaveFile, replace, saves, write_new, write_report};

use crate::encounter::{self, Beast, Row};
use crate::limits;
use crate::source::{Code, Diagnostic, printable};
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};

/// Reads at most one byte past `most`, so that an endless file is refused at once.
fn read(path: &Path, most: u64) -> Result<Vec<u8>, String> {
    let name = shown(path);
    let mut bytes = Vec::new();
    let read =
        std::fs::File::open(path).and_then(|file| file.take(most + 1).read_to_end(&mut bytes));
    match read {
        Ok(length) if length as u64 > most => {
            Err(format!("`{name}` is over the limit of {most} bytes"))
        }
        Ok(_) => Ok(bytes),
        Err(error) if error.kind() == ErrorKind::NotFound => {
            Err(format!("There is no file `{name}`"))
        }
        Err(_) if path.is_dir() => Err(format!("`{name}` is a folder, not a file")),
        Err(error) => Err(format!("`{name}` cannot be read: {error}")),
    }
}

pub fn shown(path: &Path) -> String {
    path.display().to_string().chars().map(|c| if c.is_control() { '?' } else { c }).collect()
}

pub fn read_data(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    read(path, limits::DATA_BYTES).map_err(|cause| Diagnostic::error(Code::Unreadable, cause))
}

pub fn read_encounter(path: &Path) -> Result<Vec<Row>, Diagnostic> {
    encounter::read(&printable(&shown(path)), &read_data(path)?)
}

pub fn read_bestiaries(paths: &[PathBuf]) -> Result<Vec<Beast>, Diagnostic> {
    let mut beasts = Vec::new();
    for path in paths {
        encounter::read_bestiary(&printable(&shown(path)), &read_data(path)?, &mut beasts)?;
    }
    beasts.retain(|beast| !beast.name.is_empty());
    Ok(beasts)
}

/// Where this user's own files go. `TURNWISE_HOME` puts them all in one place.
fn folder(usual: Option<PathBuf>, name: &str) -> Option<PathBuf> {
    let home = std::env::var_os("TURNWISE_HOME").filter(|home| !home.is_empty()).map(PathBuf::from);
    Some(home.or_else(|| Some(usual?.join("turnwise")))?.join(name))
}
