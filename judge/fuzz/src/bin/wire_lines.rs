#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| cluedo_judge_fuzz::wire_lines(bytes));
