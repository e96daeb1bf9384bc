//! The machine as a value. What it prints is tested by the recorded cases.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use trapdoor_machine::disk::dos33::{self, FileType, Name};
use trapdoor_machine::{KeyWait, Machine, Stop};

use super::analysis::evident_program;
use super::inspect::{Frame, Value};
use super::listing::Program;
use crate::applesoft::Applesoft;

/// It waits in a poll inside an expression, in INPUT, in DOS, and in an output hook inside DSP, TAB and LIST.
const WAITS_EVERYWHERE: &str = r#"
    5 DIM B$(9)
    10 A=2*(1+PEEK(-16384)): IF A<258 THEN 10: POKE -16368,0
    20 INPUT "TWO",B,C,B$: PRINT A;" ";B+C;B$
    30 POKE 768,76: POKE 769,240: POKE 770,253: POKE 54,0: POKE 55,3: CALL 1002
    40 DSP I: FOR I=1 TO 20: PRINT: PRINT "{$04}BSAVE F";I;",A0,L1": NEXT I
    50 PRINT "{$04}CATALOG": TAB 45: LIST 50: PRINT -32767-1
"#;
const KEYS: &[u8] = b"A1\rX\r2\rEND\r ";

fn machine(listing: &str) -> Applesoft {
    let program = Program::from_listing(listing).unwrap();
    Applesoft::run_integer_program(&program, dos33::empty_disk()).unwrap()
}

/// Plays until the keys run out, passing the machine through `between` at every stop.
fn play(
    mut basic: Applesoft,
    keys: &[u8],
    budget: u64,
    between: fn(Applesoft) -> Applesoft,
) -> (String, u64) {
    let (mut keys, mut text) = (keys.iter(), Vec::new());
    loop {
        let stop = basic.run(budget);
        text.extend(basic.take_output().text);
        basic = between(basic);
        match (stop, keys.len()) {
            (Stop::BudgetSpent, _) => {}
            (Stop::WantsKey(KeyWait::Prompt), 0) => {
                return (String::from_utf8(text).unwrap(), basic.steps());
            }
            (Stop::WantsKey(_), 1..) => basic.press(*keys.next().unwrap()),
            (other, _) => panic!("{other:?} after {}", text.escape_ascii()),
        }
    }
}

fn stored(basic: Applesoft) -> Applesoft {
    postcard::from_bytes(&postcard::to_allocvec(&basic).unwrap()).unwrap()
}

#[test]
fn neither_budgets_nor_saving_change_a_run() {
    let whole = play(machine(WAITS_EVERYWHERE), KEYS, u64::MAX, |basic| basic);
    assert!(whole.0.contains("388 3END"), "{}", whole.0);
    assert!(whole.0.ends_with("-*** >32767 ERR\nSTOPPED AT 50\n>"), "{}", whole.0);
    assert_eq!(play(machine(WAITS_EVERYWHERE), KEYS, 37, stored), whole);
}

#[test]
fn a_greeting_in_integer_basic_can_run_a_program_in_applesoft() {
    let mut disk = dos33::empty_disk();
    let first = Program::from_listing("10 PRINT 7/2: PRINT \"{$04}RUN NEXT\"").unwrap();
    dos33::write_file(&mut disk, &Name::new("HELLO"), FileType::Integer, 0, first.bytes()).unwrap();
    dos33::set_greeting(&mut disk, &Name::new("HELLO")).unwrap();
    let next = crate::applesoft::listing::Program::from_listing("10 PRINT 7/2").unwrap();
    dos33::write_file(&mut disk, &Name::new("NEXT"), FileType::Applesoft, 0, next.bytes()).unwrap();
    let (text, _) = play(Applesoft::boot(disk), b"", u64::MAX, |basic| basic);
    let rows: Vec<&str> = text.lines().filter(|row| row.starts_with('3')).collect();
    assert_eq!(rows, ["3", "3.5"], "{text}");
}

#[test]
fn int_at_the_prompt_needs_no_disk() {
    let (text, _) =
        play(Applesoft::at_prompt(dos33::empty_disk()), b"INT\rPRINT 7/2\r", u64::MAX, stored);
    assert!(text.ends_with("]INT\n>PRINT 7/2\n3\n\n>"), "{text}");
}

#[test]
fn con_goes_on_after_control_c_and_nothing_else() {
    let mut basic = machine("10 FOR I=1 TO 50: NEXT I: PRINT I: END");
    basic.run(9);
    basic.press(3);
    let (text, _) = play(basic, b"CON\rNEW\rCON\r", u64::MAX, |basic| basic);
    assert_eq!(text, "STOPPED AT 10\n>CON\n51\n\n>NEW\n\n>CON\n*** BAD BRANCH ERR\n>");
}

#[test]
fn a_debugger_sees_the_place_and_changes_only_variables() {
    let mut basic = machine(
        "10 DIM A$(9),N(2): GOSUB 20\n20 FOR I=3 TO 9 STEP 2: A$=\"RUG\": PRINT A$;N(1): END",
    );
    basic.run(5);
    basic.assign_integer_variable("n(i-2) = len(a$)").unwrap();
    let seen = basic.integer().unwrap();
    let (text, span) = seen.statement().unwrap();
    assert_eq!(&text[span], "PRINT A$;N(1)");
    let open = Frame::For { variable: "I".into(), line: 20, value: 3, limit: 9, step: 2 };
    assert_eq!(seen.frames().collect::<Vec<_>>(), [open, Frame::Gosub { line: 10 }]);
    assert_eq!(seen.value_of_expression("A$(2)").unwrap().to_string(), "UG");
    assert_eq!(seen.value_of_expression("N(3)+NEW"), Err("*** RANGE ERR".into()));
    assert_eq!(seen.cell("N(I-1)"), Ok(("N".into(), Some(2))));
    assert_eq!(seen.values("N")[1], Value::Number(3));
    assert_eq!(seen.variables().count(), 3);
    assert_eq!(play(basic, b"", u64::MAX, |basic| basic).0, "RUG3\n\n>");
}

#[test]
fn only_text_that_shows_it_is_taken_for_integer_basic() {
    for integer in
        [">10 PRINT 1", "10 IF A#1 THEN END", "10 PRINT 7 MOD 2: TAB 3", "10 INPUT \"N\",N: END"]
    {
        assert!(evident_program(integer).is_some(), "{integer}");
    }
    for other in
        ["10 PRINT 7/2: END", "10 A=AMODE: END", "10 HOME: IF A#1 THEN END", "10 PRINT TAB(3): END"]
    {
        assert!(evident_program(other).is_none(), "{other}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn any_tokens_run_and_can_be_looked_at(
        lines in prop::collection::vec(prop::collection::vec(any::<u8>(), 1..12), 1..8),
    ) {
        let stored = (1..).zip(&lines).flat_map(|(number, tokens)| super::listing::stored_line(number, tokens));
        let program = Program::from_tokenized(&stored.flatten().collect::<Vec<_>>());
        prop_assert_eq!(super::analysis::analyse(&program).len(), lines.len());
        let mut basic = Applesoft::run_integer_program(&program, dos33::empty_disk()).unwrap();
        for _ in 0..20 {
            let before = basic.steps();
            basic.run(1);
            prop_assert!(basic.steps() <= before + 1);
            if let Some((text, span)) = basic.integer().and_then(|seen| seen.statement()) {
                prop_assert!(text.get(span).is_some());
            }
        }
    }
}
