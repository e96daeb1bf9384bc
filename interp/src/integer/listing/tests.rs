use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn relisted(text: &str) -> String {
    Program::from_listing(text).unwrap().to_listing()
}

#[test]
fn a_line_is_stored_with_its_length_and_a_token_for_each_use_of_a_sign() {
    let program = Program::from_listing("10 print a$;12,").unwrap();
    assert_eq!(program.bytes(), [12, 10, 0, 0x61, 0xC1, 0x40, 0x46, 0xB1, 12, 0, 0x4A, 1]);
    assert_eq!(Program::recognize(&[&[12, 0], program.bytes(), &[0; 9]].concat()), Some(program));
}

#[test]
fn what_list_has_wrapped_is_joined() {
    let listed = "GAME\r\n>LIST\r\n   10 REM  A NOTE\r\n   20 PRINT \"THE QUICK BROWN FOX JUMP\r\n      S\": FOR I=1 TO 9 STEP 2: POKE\r\n      768+I,0\r\n>";
    let plain = "10 REM A NOTE\n20 PRINT \"THE QUICK BROWN FOX JUMP S\": FOR I=1 TO 9 STEP 2: POKE 768+I,0\n";
    assert_eq!(relisted(&listed.replace("JUMP\r", "JUM\r")), plain.replace("JUMP S", "JUM  S"));
}

#[test]
fn commands_that_were_patched_into_a_program_can_be_written() {
    assert_eq!(relisted("0 lomem:4096:clr:cone=1"), "0 LOMEM:4096: CLR :CONE=1\n");
}

#[test]
fn a_refused_line_is_named_by_its_row() {
    let error = Program::from_listing("10 END\n\n20 SCORE=1").unwrap_err().to_string();
    assert!(
        error.starts_with("row 3 is not Integer BASIC, which would refuse it with *** SYNTAX ERR"),
        "{error}"
    );
}

#[test]
fn editing_a_line_voids_the_bytes_given_for_it() {
    let listing = "#tokens 5F B0 14 00\n10 GOTO 20\n";
    assert_eq!(relisted(listing), listing);
    assert_eq!(relisted(&listing.replace("20", "30")), "10 GOTO 30\n");
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn any_program_comes_back_from_its_listing(
        lines in prop::collection::vec((any::<u16>(), prop::collection::vec(any::<u8>(), 0..12)), 0..4),
        remark in prop::collection::vec(0x80..=0xFF_u8, 0..12),
        tail in prop::collection::vec(any::<u8>(), 0..3),
    ) {
        let remark = (5, [&[Token::Rem as u8], &remark[..]].concat());
        let lines = [remark].into_iter().chain(lines).flat_map(|(number, tokens)| stored_line(number, &tokens));
        let program = Program::from_tokenized(&lines.flatten().chain(tail).collect::<Vec<_>>());
        prop_assert_eq!(Program::from_listing(&program.to_listing()), Ok(program));
    }
}
