use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const CLEAN: &str = "10 REM A TEST\n20 PRINT \"THE QUICK BROWN FOX JUMPS OVER IT\": ON X GOTO 1000,2000,3000\n30 DATA A,B\n";

fn program(text: &str) -> Program {
    Program::from_listing(text).unwrap()
}

#[test]
fn a_line_is_stored_with_its_link_and_number() {
    assert_eq!(program("10 END").bytes(), [0x07, 0x08, 10, 0, 0x80, 0, 0, 0]);
}

#[test]
fn a_clean_listing_comes_back_as_it_was() {
    assert_eq!(program(CLEAN).to_listing(), CLEAN);
}

#[test]
fn ordinary_ways_of_saving_a_listing_give_the_same_program() {
    let reversed: Vec<&str> = CLEAN.lines().rev().collect();
    let forms = [
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', "  \n\n"),
        format!("\u{feff}My Game\n=======\n\n{CLEAN}RUN\n]"),
        CLEAN.replace("PRINT", "?").replace("GOTO", "goto"),
        CLEAN.replace("0 ", "0\t"),
        CLEAN.replace("\n", "\nREM A NOTE\n// another\n"),
        CLEAN.replace(": ON", "\n: ON"),
        CLEAN.lines().map(|line| format!("]{line}\n")).collect(),
        format!("Try this:\n```basic\n{CLEAN}```\n2 people liked it.\n"),
        format!("{CLEAN}\0\0\0"),
        format!("25 STOP\n30 END\n{}\n25", reversed.join("\n")),
    ];
    for form in forms {
        assert_eq!(program(&form), program(CLEAN), "{form}");
    }
}

#[test]
fn lines_that_list_wrapped_are_joined() {
    let screen = "]LIST\n\n 10  REM  A TEST\n 20  PRINT \"THE QUICK BROWN FOX J\n     UMPS OVER IT\": ON X GOTO 100\n     0,2000,3000\n 30  DATA  A,B\n";
    assert_eq!(program(screen), program(CLEAN));
    assert_eq!(program(&screen.replace("\n     ", "\n")), program(CLEAN));
}

#[test]
fn a_space_trimmed_from_the_end_of_a_wrapped_row_comes_back() {
    let screen = " 20  PRINT \"THE QUICK BROWN FOXY\n     ONE\"\n";
    assert_eq!(program(screen), program("20 PRINT \"THE QUICK BROWN FOXY ONE\""));
}

#[test]
fn a_remark_may_have_characters_that_an_apple_lacks() {
    assert_eq!(program("1 A = –1: REM © José"), program("1 A = -1: REM ? Jos?"));
    assert!(Program::from_listing("1 PRINT \"REM é").is_err());
}

#[test]
fn a_bad_listing_names_its_row() {
    let error = |text| Program::from_listing(text).unwrap_err();
    assert_eq!(error("10 END\nPRINT"), ListingError::Unnumbered { row: 2 });
    assert_eq!(error("\n64000 END"), ListingError::NumberTooHigh { row: 2, highest: 63999 });
    assert_eq!(error("1 ?\"é"), ListingError::Character { row: 1, character: 'é' });
    assert_eq!(error("#origin here"), ListingError::Directive { row: 1 });
    assert_eq!(error("Dear reader"), ListingError::NoLines);
}

#[test]
fn a_huge_text_is_refused_though_its_lines_replace_each_other() {
    assert_eq!(Program::from_listing(&"1 A\n".repeat(300_000)), Err(ListingError::TooMuchText));
}

#[test]
fn a_tokenized_file_is_recognized_with_or_without_its_length() {
    let clean = program(CLEAN);
    let length = (clean.bytes().len() as u16).to_le_bytes();
    assert_eq!(Program::recognize(clean.bytes()), Some(clean.clone()));
    assert_eq!(Program::recognize(&[&length, clean.bytes(), &[7; 90]].concat()), Some(clean));
    assert_eq!(Program::recognize(CLEAN.as_bytes()), None);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn any_bytes_survive_a_trip_through_text(
        bytes in prop::collection::vec(
            prop_oneof![any::<u8>(), prop::sample::select(b"\0\" :AT{$0}\x83\xB2".to_vec())],
            0..200,
        )
    ) {
        let listing = Program::from_tokenized(&bytes).to_listing();
        prop_assert_eq!(program(&listing).bytes, bytes, "{}", listing);
    }
}
