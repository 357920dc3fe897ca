#![no_main]

libfuzzer_sys::fuzz_target!(|notation: &str| {
    let _ = turnwise::roll(notation, 1);
    turnwise::fuzzing::dice(notation);
});
