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
    for text in ["3dfro", "3dFro<0"] {
        assert_eq!(parse(text).unwrap().to_string(), "3dFro<0");
    }
}

#[test]
fn a_seed_always_gives_the_same_dice() {
    let mut generator = Generator::new(1);
    let faces: Vec<i64> = (0..8).map(|_| generator.throw(Die::with(20)).unwrap()).collect();
    assert_eq!(faces, [17, 15, 3, 15, 4, 12, 20, 11]);
}

fn summary(text: &str) -> String {
    let odds = parse(text).unwrap().odds(1).unwrap();
    let end = |end: Option<i64>| end.map_or("none".to_owned(), |end| end.to_string());
    let mean = odds.mean.map_or("unknown".to_owned(), |mean| mean.to_string());
    format!(
        "{} {} {mean}{}",
        end(odds.least),
        end(odds.most),
        if odds.sampled { " sampled" } else { "" }
    )
}

#[test]
fn odds_have_their_bounds_and_an_exact_mean() {
    for (text, wanted) in [
        ("2d6+3", "5 15 10"),
        ("4d6kh3", "3 18 15869/1296"),
        ("4d6pl1", "3 18 15869/1296"),
        ("2d20kl1", "1 20 287/40"),
        ("4dF", "-4 4 0"),
        ("d%", "1 100 101/2"),
        ("1d6rr1", "2 6 4"),
        ("1d6ro1", "1 6 47/12"),
        ("1d20mi10", "10 20 51/4"),
        ("5d6count>=5", "0 5 5/3"),
        ("1d6/2", "0 3 3/2"),
        ("d4*d4-d2", "-1 15 19/4"),
        ("1d6!", "1 none 21/5"),
        ("2d6!!+1", "3 none 47/5"),
        ("10-d6e6", "none 9 29/5"),
        ("5d10!count>=8", "0 none 5/3"),
        ("2d6!kh1", "1 6 161/36"),
        ("2d6!!kh1", "1 none unknown"),
        ("0d6", "0 0 0"),
        ("1000d6", "1000 6000 3500"),
        ("1000d1000000", "1000 1000000000 500000500 sampled"),
    ] {
        assert_eq!(summary(text), wanted, "{text}");
    }
    assert_eq!(parse("d6/dF").unwrap().odds(1), Err(RollError::Arithmetic));
}

#[test]
fn exact_odds_agree_with_rolling() {
    const ROLLS: usize = 20_000;
    let texts = "3d4kh2 4d3dh1 3d4!kh2 3d4!kl2 2d4!!kh1 2d4kh1! 3d6r1kl2 3d6ro<3min2kh2count>3 \
        2d4!min2 2d4r1! d4!!max6 d6!>4 2d4min3r3 (d6-d4)/2";
    for text in texts.split(' ') {
        let (dice, mut generator) = (parse(text).unwrap(), Generator::new(1));
        let odds = dice.odds(1).unwrap();
        assert!(!odds.sampled, "{text}");
        let rolls: Vec<i64> =
            (0..ROLLS).map(|_| dice.roll(&mut generator, &mut vec![]).unwrap()).collect();
        assert!(rolls.iter().all(|total| odds.spread.weights.contains_key(total)), "{text}");
        for (total, weight) in odds.spread.weights {
            let chance = fraction(weight, odds.spread.total.clone());
            let wanted = num_traits::ToPrimitive::to_f64(&chance).unwrap() * ROLLS as f64;
            let found = rolls.iter().filter(|it| **it == total).count() as f64;
            assert!((found - wanted).abs() < 5.0 * wanted.sqrt() + 3.0, "{text} gives {total}");
        }
    }
}
