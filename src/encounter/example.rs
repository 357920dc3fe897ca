//! The example encounters, built in so that they are there wherever the program is.

pub const EXAMPLES: &[(&str, &str)] = &[
    ("ambush", include_str!("../../examples/ambush.csv")),
    ("barrow", include_str!("../../examples/barrow.csv")),
    ("crypt", include_str!("../../examples/crypt.csv")),
    ("duel", include_str!("../../examples/duel.csv")),
];

/// The example that the manual means by a path, such as `examples/duel.csv`.
pub fn example_at(path: &str) -> Option<&'static str> {
    let name = path.strip_prefix("examples")?.strip_prefix(['/', '\\'])?.strip_suffix(".csv")?;
    EXAMPLES.iter().find(|(known, _)| *known == name).map(|(_, text)| *text)
}
