//! Each line is given its right checksum, as anyone who forged a save would give it.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    let checked = |line: &str| match line.split_once("\",") {
        Some((_, body)) => {
            format!("{{\"check\":\"{:08x}\",{body}\n", crc32fast::hash(body.as_bytes()))
        }
        None => format!("{line}\n"),
    };
    if let Ok(mut fight) =
        turnwise::Fight::resume(text.lines().map(checked).collect::<String>().as_bytes())
    {
        for line in ["log", "next", "status Ann", "undo"] {
            let _ = (fight.command(line), fight.to_json());
            assert!(!fight.news().concat().contains('\u{1b}'));
        }
    }
});
