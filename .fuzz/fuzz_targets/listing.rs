//! The input as a listing, and as a tokenized file. Either comes back from text byte for byte.

#![no_main]

use trapdoor_interp::applesoft::listing::Program;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let listed = Program::from_listing(&String::from_utf8_lossy(input)).ok();
    let stored = Program::recognize(input).unwrap_or_else(|| Program::from_tokenized(input));
    for program in listed.into_iter().chain([stored]) {
        let listing = program.to_listing();
        assert_eq!(Program::from_listing(&listing), Ok(program), "{listing}");
    }
});
