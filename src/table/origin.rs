//! Keeps every file that some rules were read from.

use crate::compile::{Compiled, compile};
use crate::rulesets::{Found, Loader};
use serde::{Deserialize, Serialize};
use std::cell::RefCell;

/// The rules of a fight, whole, so that it no longer depends on any file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    pub rules: String,
    pub settings: Vec<(String, String)>,
    files: Vec<Found>,
    /// What was asked for, by which file, and the name of the file that answered.
    found: Vec<(String, Option<String>, String)>,
}

struct Recorder<'a>(&'a dyn Loader, RefCell<Origin>);

impl Loader for Recorder<'_> {
    fn load(&self, wanted: &str, from: Option<&str>) -> Result<Option<Found>, String> {
        let found = self.0.load(wanted, from)?;
        if let (Some(found), Ok(mut origin)) = (&found, self.1.try_borrow_mut()) {
            origin.found.push((wanted.to_owned(), from.map(str::to_owned), found.name.clone()));
            if origin.files.iter().all(|file| file.name != found.name) {
                origin.files.push(found.clone());
            }
        }
        Ok(found)
    }

    fn ids(&self) -> Vec<String> {
        self.0.ids()
    }
}

impl Loader for Origin {
    fn load(&self, wanted: &str, from: Option<&str>) -> Result<Option<Found>, String> {
        let name =
            self.found.iter().find(|it| it.0 == wanted && it.1.as_deref() == from).map(|it| &it.2);
        Ok(self.files.iter().find(|file| Some(&file.name) == name).cloned())
    }

    fn ids(&self) -> Vec<String> {
        Vec::new()
    }
}

impl Origin {
    /// Compiles some rules, and keeps every file that they read.
    pub fn compile(
        rules: &str,
        settings: &[(String, String)],
        loader: &dyn Loader,
    ) -> (Compiled, Self) {
        let recorder = Recorder(
            loader,
            Self { rules: rules.to_owned(), settings: settings.to_vec(), ..Self::default() }.into(),
        );
        (compile(rules, settings, &recorder), recorder.1.into_inner())
    }
}
