//! `pages/types.d.ts` is made from the app's own types. `UPDATE_TYPES=1 cargo test` rewrites it.

use crate::app::screens::Board;
use crate::app::{Reply, Request};
use std::collections::BTreeMap;
use ts_rs::{Config, TS, TypeVisitor};

struct Declarations(Config, BTreeMap<String, String>);

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if T::output_path().is_none() {
            return;
        }
        let declaration = format!("{}{}\n\n", T::docs().unwrap_or_default(), T::decl(&self.0));
        match self.1.insert(T::ident(&self.0), declaration.clone()) {
            Some(known) => assert_eq!(known, declaration, "two types have one name"),
            None => T::visit_dependencies(self),
        }
    }
}

#[test]
fn the_pages_have_the_types_that_the_app_has() {
    let mut all = Declarations(Config::new().with_large_int("number"), BTreeMap::new());
    all.visit::<Request>();
    all.visit::<Reply>();
    all.visit::<Board>();
    let heading =
        "// Made from the types in `src/app` by `UPDATE_TYPES=1 cargo test`. Do not edit.\n\n";
    let text = heading.to_owned() + &String::from_iter(all.1.into_values());
    let text: String =
        text.trim_end().lines().map(|line| format!("{}\n", line.trim_end())).collect();
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/pages/types.d.ts");
    if std::env::var_os("UPDATE_TYPES").is_some() {
        std::fs::write(path, &text).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == text, "run `UPDATE_TYPES=1 cargo test`");
}
