//! The rulesets and house rules that can be named by an id.

use super::Loader;
use crate::source::Sources;
use crate::syntax::tree::Role;
use serde::Serialize;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Listed {
    pub id: String,
    #[cfg_attr(test, ts(type = "\"ruleset\" | \"house-rule\""))]
    pub kind: Role,
    pub title: String,
    pub about: String,
    pub usual_base: Option<String>,
}

/// Every ruleset and house rule that can be named by its id, the rulesets first.
pub fn catalog(loader: &dyn Loader) -> Vec<Listed> {
    let read = |id: String| {
        let found = loader.load(&id, None).ok()??;
        let (document, _) = found.parse(&mut Sources::default());
        let heading = document.heading.filter(|heading| heading.role != Role::Part)?;
        let usual_base = document.usual_base.map(|base| base.target);
        Some(Listed {
            id,
            kind: heading.role,
            title: heading.title,
            about: document.about,
            usual_base,
        })
    };
    let mut listed: Vec<Listed> = loader.ids().into_iter().filter_map(read).collect();
    listed.sort_by_key(|it| it.kind != Role::Ruleset);
    listed
}
