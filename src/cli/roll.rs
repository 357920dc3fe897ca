//! `roll`.

use super::arguments::Roll;
use super::load;
use super::output::{Exit, Finished, Output, wrap};
use crate::dice::{self, Generator};
use crate::report::face_values;
use crate::source::{Code, Diagnostic};
use serde_json::json;

pub fn run(out: &Output, roll: &Roll) -> Finished {
    let wrong = |cause: String| {
        out.fail(Diagnostic::error(Code::Dice, cause));
        Exit::WrongCall
    };
    let dice = dice::parse(&roll.dice.join(" ")).map_err(wrong)?;
    let (seed, mut faces) = (load::seed(roll.seed), Vec::new());
    let total = dice
        .roll(&mut Generator::new(seed), &mut faces)
        .map_err(|error| wrong(error.to_string()))?;
    if out.json {
        let faces: Vec<_> = faces
            .iter()
            .map(|it| json!({"die": it.die.to_string(), "value": it.value, "kept": it.kept}))
            .collect();
        return out.data(
            &json!({"total": total, "dice": dice.to_string(), "faces": faces, "seed": seed}),
        );
    }
    out.lines(wrap(&format!("{total}  ({dice}: {})", face_values(&faces)), 2))
}
