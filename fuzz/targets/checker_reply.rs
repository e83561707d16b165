#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| domare::fuzzing::checker_reply(data));
