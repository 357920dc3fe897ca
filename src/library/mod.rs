//! The shipped rulesets, and the way that other files are found.

use crate::source::{decode, key};
use include_dir::{Dir, File, include_dir};
use serde::{Deserialize, Serialize};

static SHIPPED: Dir = include_dir!("$CARGO_MANIFEST_DIR/rulesets");

pub const EXTENSION: &str = ".init";

/// A ruleset's text, and where it came from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Found {
    /// The file's name without its folder or extension.
    pub id: String,
    /// What errors call the file. No two files share it.
    pub name: String,
    pub text: String,
}

/// Finds the files that `RULES` and `use` name.
pub trait Loader {
    /// Finds an id or a path, which `from` uses if it is given. The error is the cause.
    fn load(&self, wanted: &str, from: Option<&str>) -> Result<Option<Found>, String>;

    /// Every id that it can find.
    fn ids(&self) -> Vec<String>;
}

/// The rulesets that are built in.
#[derive(Clone, Copy, Debug, Default)]
pub struct Shipped;

/// Some texts held in memory, in front of the shipped rulesets.
#[derive(Clone, Debug, Default)]
pub struct Texts(pub Vec<Found>);

pub fn is_path(wanted: &str) -> bool {
    wanted.contains(['/', '\\']) || wanted.to_lowercase().ends_with(EXTENSION)
}

pub fn id_of(path: &str) -> &str {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

impl Found {
    pub fn new(name: &str, text: &str) -> Self {
        Self { id: id_of(name).to_owned(), name: name.to_owned(), text: decode(text.as_bytes()) }
    }
}

impl Shipped {
    /// Marks the names of shipped files, which are not paths on this machine.
    pub const PREFIX: &str = "built-in/";

    fn files() -> impl Iterator<Item = (&'static str, &'static File<'static>)> {
        let files = SHIPPED.dirs().flat_map(Dir::files);
        let named = files.filter_map(|file| Some((file.path().to_str()?, file)));
        named.filter(|(path, _)| path.ends_with(EXTENSION))
    }
}

impl Loader for Shipped {
    fn load(&self, wanted: &str, _from: Option<&str>) -> Result<Option<Found>, String> {
        let wanted = key(wanted);
        Ok(Self::files().find(|(path, _)| key(id_of(path)) == wanted).map(|(path, file)| Found {
            id: id_of(path).to_owned(),
            name: format!("{}{}", Self::PREFIX, path.replace('\\', "/")),
            text: decode(file.contents()),
        }))
    }

    fn ids(&self) -> Vec<String> {
        Self::files().map(|(path, _)| id_of(path).to_owned()).collect()
    }
}

impl Loader for Texts {
    fn load(&self, wanted: &str, from: Option<&str>) -> Result<Option<Found>, String> {
        let called = |found: &&Found| found.name == wanted || key(&found.id) == key(wanted);
        match self.0.iter().filter(|found| Some(found.name.as_str()) != from).find(called) {
            Some(found) => Ok(Some(found.clone())),
            None => Shipped.load(wanted, from),
        }
    }

    fn ids(&self) -> Vec<String> {
        self.0.iter().map(|found| found.id.clone()).chain(Shipped.ids()).collect()
    }
}
