use super::*;

struct Script(std::vec::IntoIter<i64>);

impl Thrower for Script {
    type Error = RollError;

    fn throw(&mut self, die: Die) -> Result<i64, RollError> {
        let face = self.0.next().expect("the roll took more dice than scripted");
        assert!(die.range().contains(&face));
        Ok(face)
    }
}

fn total(text: &str, faces: &[i64]) -> i64 {
    let mut script = Script(Vec::from(faces).into_iter());
    let total = parse(text).unwrap().roll(&mut script, &mut Vec::new()).unwrap();
    assert_eq!(script.0.len(), 0, "{text} left dice unrolled");
    total
}

#[test]
fn both_dialects_read_alike() {
    for text in ["4d6kh3", "4D6KH3", "4d6k3", "4d6dl1", "4d6pl", " 4d6kh3 [strength]"] {
        assert_eq!(total(text, &[3, 1, 6, 4]), 13, "{text}");
    }
    for text in ["1d6rr1", "1d6r=1", "1d6r1", "d6r<2"] {
        assert_eq!(total(text, &[1, 1, 4]), 4, "{text}");
    }
    for text in ["1d6e6", "1d6!", "1d6!!", "d6!>5"] {
        assert_eq!(total(text, &[6, 6, 2]), 14, "{text}");
    }
    assert_eq!(total("1d6ro1", &[1, 1]), 1);
    assert_eq!(total("2d20mi10", &[3, 12]), 22);
    assert_eq!(total("2d20max10", &[3, 12]), 13);
    assert_eq!(total("2d20kl", &[3, 12]), 3);
    assert_eq!(total("4dF + d%", &[-1, 0, 1, 1, 100]), 101);
    assert_eq!(total("5d6count>=5", &[5, 6, 1, 4, 5]), 3);
}

#[test]
fn exploded_dice_are_kept_singly_and_compounded_dice_whole() {
    assert_eq!(total("2d6!kh1", &[6, 2, 3]), 6);
    assert_eq!(total("2d6!!kh1", &[6, 2, 3]), 9);
}

#[test]
fn arithmetic_has_precedence_and_rounds_down() {
    assert_eq!(total("1d20−1 + 2×3", &[10]), 15);
    assert_eq!(total("(d6+-1)/2", &[6]), 2);
    assert_eq!(total("-7/2", &[]), -4);
}

#[test]
fn what_is_unclear_or_endless_is_refused() {
    let refused = ["", "d", "d0", "2d6+", "4d6kh5", "3d20kh2kl1", "d6r<7", "d1!", "1001d6", "d6 x"];
    for text in refused {
        assert!(parse(text).is_err(), "{text}");
    }
}

#[test]
fn notation_prints_as_it_reads() {
    for text in ["2d6+3", "(d4+1)*2", "4d6r<=2kh3", "d8-(d4-1)", "4dF"] {
        assert_eq!(parse(text).unwrap().to_string(), text);
    }
}

#[test]
fn a_seed_always_gives_the_same_dice() {
    let mut generator = Generator::new(1);
    let faces: Vec<i64> = (0..8).map(|_| generator.throw(Die::with(20)).unwrap()).collect();
    assert_eq!(faces, [17, 15, 3, 15, 4, 12, 20, 11]);
}
