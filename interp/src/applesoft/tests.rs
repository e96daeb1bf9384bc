//! The machine as a value. What it prints is tested by the recorded cases.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use trapdoor_machine::KeyWait;
use trapdoor_machine::disk::dos33;

use super::listing::Program;
use super::*;

/// It waits in a poll inside a function inside an expression, in USR, in an output hook and in DOS.
const WAITS_EVERYWHERE: &str = r#"
    10 FOR I = 0 TO 13: READ B: POKE 768 + I,B: NEXT: POKE 11,0: POKE 12,3
    20 DATA 32,12,253,168,76,1,227, 72,32,27,253,104,76,240
    25 POKE 782,253
    30 DEF FN K(X) = X + PEEK(49152)
    40 A$ = "KEY" + STR$(2 * FN K(1)): IF LEN(A$) < 6 THEN 40
    50 POKE 49168,0: PRINT A$;" ";1 + USR(0)
    60 POKE 54,7: POKE 55,3: CALL 1002: PRINT "HI": PR#0: CALL 1002
    70 FOR I = 1 TO 20: PRINT CHR$(4)"BSAVE F"I",A0,L1": NEXT: PRINT CHR$(4)"CATALOG"
    80 INPUT A,B$: PRINT A;B$: LIST 80
"#;
const KEYS: &[u8] = b"AB123 X\r7\rEND\r";

fn machine(listing: &str) -> Applesoft {
    Applesoft::run_program(&Program::from_listing(listing).unwrap(), dos33::empty_disk()).unwrap()
}

/// Plays to the prompt, passing the machine through `between` at every stop.
fn play(
    mut basic: Applesoft,
    budget: u64,
    between: fn(Applesoft) -> Applesoft,
) -> (String, Applesoft) {
    let (mut keys, mut text) = (KEYS.iter(), Vec::new());
    loop {
        let stop = basic.run(budget);
        text.extend(basic.take_output().text);
        match stop {
            Stop::WantsKey(KeyWait::Prompt) => return (String::from_utf8(text).unwrap(), basic),
            Stop::WantsKey(_) => {
                basic = between(basic);
                basic.press(*keys.next().unwrap());
            }
            Stop::BudgetSpent if basic.steps().is_multiple_of(16) => basic = between(basic),
            Stop::BudgetSpent => {}
            other => panic!("{other:?}"),
        }
    }
}

fn stored(basic: &Applesoft) -> Vec<u8> {
    postcard::to_stdvec(basic).unwrap()
}

fn fault(listing: &str) -> String {
    match machine(listing).run(100_000) {
        Stop::Fault(fault) => fault.0,
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_machine_saved_in_any_wait_goes_on_as_if_it_had_not_been() {
    let (straight, last) = play(machine(WAITS_EVERYWHERE), u64::MAX, |basic| basic);
    assert!(straight.starts_with("KEY388 195\nHI\n"), "{straight}");
    assert!(straight.contains("?REENTER\n?7\n??END\n7END\n"), "{straight}");
    let reloaded = play(machine(WAITS_EVERYWHERE), u64::MAX, |basic| {
        postcard::from_bytes(&stored(&basic)).unwrap()
    });
    assert_eq!(reloaded.0, straight);
    assert!(stored(&reloaded.1) == stored(&last));
}

#[test]
fn an_unknown_entry_point_is_named_with_its_line() {
    assert_eq!(
        fault("20 CALL 63000"),
        "Trapdoor has no ROM routine at $F618, which was called in line 20"
    );
}

#[test]
fn a_loop_inside_the_rom_is_a_fault() {
    assert!(fault("10 ONERR GOTO 99\n20 PRINT 1/0").contains("would hang"));
    assert!(fault("10 POKE 2049,1: POKE 2050,8\n20 GOTO 30").contains("would hang"));
}

#[test]
fn endless_programs_spend_their_budget() {
    for listing in [
        "10 GOTO 10",
        "10 WAIT 768,1",
        "10 POKE 768,128: POKE 769,254: CALL 768",
        "10 POKE 2049,1: LIST",
    ] {
        assert_eq!(machine(listing).run(1000), Stop::BudgetSpent, "{listing}");
    }
}

#[test]
fn a_delay_loop_is_idle_time_and_work_is_not() {
    let idle = |listing| play(machine(listing), u64::MAX, |basic| basic).1.idle_microseconds();
    assert!((900_000..1_300_000).contains(&idle("10 FOR I = 1 TO 1000: NEXT")));
    assert_eq!(idle("10 FOR I = 1 TO 1000: A = I: NEXT"), 0);
    assert_eq!(idle("10 DIM A%(99): FOR I = 1 TO 99: IF A%(I) <> 7 THEN NEXT"), 0);
    assert!(idle("10 FOR I = 1 TO 1000\n20 NEXT I") > 900_000);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 8, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn neither_budgets_nor_dropped_caches_change_a_run(budget in 1..50u64) {
        let whole = play(machine(WAITS_EVERYWHERE), u64::MAX, |basic| basic);
        let sliced = play(machine(WAITS_EVERYWHERE), budget, |basic| basic.clone());
        prop_assert_eq!(sliced.0, whole.0);
        prop_assert!(stored(&sliced.1) == stored(&whole.1));
    }
}
