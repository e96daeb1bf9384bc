use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use trapdoor_core::drive::{Driver, Event, Input, Keys, Typist};
use trapdoor_core::files::MemoryFiles;
use trapdoor_interp::applesoft::Applesoft;
use trapdoor_interp::applesoft::listing::Program;
use trapdoor_machine::disk::dos33;

use super::*;

/// Input, strings enough to collect, a file, dice, a trapped error, machine code, a POP and a RUN.
const BUSY: &str = r#"
10 D$ = CHR$(4): HIMEM: 3500: DIM A$(9): POKE 768,230: POKE 769,6: POKE 770,96
20 INPUT "WORD? ";W$: ONERR GOTO 90
30 FOR I = 0 TO 9: A$(I) = W$ + STR$(RND(1)): GOSUB 70: NEXT
40 PRINT D$"OPEN F": PRINT D$"WRITE F": PRINT A$(3): PRINT D$"CLOSE"
50 CALL 768: GET K$: PRINT K$;1 / (K$ <> "Z")
60 PRINT : PRINT D$"SAVE P": PRINT D$"RUN P"
70 GOSUB 80: PRINT "NEVER"
80 PRINT A$(I): POP : RETURN
90 CALL -3288: PRINT "OOPS": GOTO 20
"#;

fn start(listing: &str, keys: &str) -> Start {
    let program = Program::from_listing(listing).unwrap();
    let apple = Applesoft::run_program(&program, dos33::empty_disk()).unwrap();
    let key = |key| Event { step: 0, waiting: true, input: Input::Key(key) };
    let typist = Typist::new(&MemoryFiles::of([("", ""); 0]), Keys::default());
    let start = Start::new(Driver::new(apple.into(), Default::default()), typist);
    Start { events: keys.bytes().map(key).collect(), ..start }
}

fn debugger(listing: &str, keys: &str) -> Debugger {
    let mut debugger = Debugger::new(start(listing, keys), "test");
    while debugger.advance().is_none() {}
    debugger
}

fn obey(debugger: &mut Debugger, command: &str) {
    if debugger.obey(command).is_ok_and(|reply| reply == Reply::Moving) {
        while debugger.advance().is_none() {}
    }
}

/// All of the machine, with its disk.
fn bytes(debugger: &Debugger) -> Vec<u8> {
    rmp_serde::to_vec(debugger.guest().apple().unwrap()).unwrap()
}

fn keys() -> impl Strategy<Value = String> {
    "([A-C]{0,30}\r[YZ]){12}"
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn steps_forward_and_as_many_back_give_the_same_machine(
        keys in keys(),
        before in 1..400,
        count in 1..100,
        (forth, back) in prop::sample::select(&[("step", "back"), ("stepi", "backi")][..]),
    ) {
        let mut debugger = debugger(BUSY, &keys);
        obey(&mut debugger, &format!("{forth} {before}"));
        let machine = bytes(&debugger);
        (0..count).for_each(|_| obey(&mut debugger, forth));
        prop_assert!(debugger.wait().is_none() && bytes(&debugger) != machine);
        (0..count).for_each(|_| obey(&mut debugger, back));
        prop_assert!(bytes(&debugger) == machine);
    }

    #[test]
    fn a_run_under_the_debugger_prints_what_it_prints_without(
        keys in keys(),
        commands in prop::collection::vec(prop::sample::select(&[
            "step", "next line 3", "finish", "continue", "stepi", "break 80 if RND(1) > .9",
            "watch A$(2)", "catch all", "print FRE(0) + RND(1) + Q(5)", "print W$ + W$", "vars",
            "stack", "files", "set 1 = ", "nonsense",
        ][..]), 0..40),
    ) {
        let mut guest = start(BUSY, "").driver.guest;
        for key in keys.bytes() {
            guest.run(u64::MAX);
            guest.press(key);
        }
        guest.run(u64::MAX);

        let mut debugger = debugger(BUSY, &keys);
        for command in commands.into_iter().chain(["delete", "catch off", "continue"]) {
            obey(&mut debugger, command);
        }
        prop_assert_eq!(&debugger.printed, &guest.take_output().text);
        prop_assert!(bytes(&debugger) == rmp_serde::to_vec(guest.apple().unwrap()).unwrap());
    }
}

#[test]
fn a_moment_among_thinned_snapshots_is_reached_exactly() {
    let listing = "10 FOR I = 1 TO 3E6: IF I = 777 THEN X = RND(1)\n20 NEXT";
    let (mut long, mut short) = (debugger(listing, ""), debugger(listing, ""));
    obey(&mut long, "continue");
    long.history.rewind(1_234_567).unwrap();
    obey(&mut short, "step 1234566");
    assert!(bytes(&long) == bytes(&short));
}

#[test]
fn the_debugger_opened_after_a_crash_stands_at_the_error() {
    for (failing, message) in
        [("A(N) = 1", "?BAD SUBSCRIPT"), ("PRINT CHR$(4)\"RUN X\"", "FILE NOT FOUND")]
    {
        let mut start = start(&format!("10 INPUT N\n20 {failing}"), "11\r");
        let mut crashed = History::new(start.clone(), SPACING);
        crashed.advance(1000, &mut |_| Ok(())).unwrap();
        start.events = crashed.events_to_now();
        let mut debugger = Debugger::at_last_event(start, "test");
        let halt = std::iter::repeat_with(|| debugger.advance()).flatten().next().unwrap();
        let row = debugger.halt_row(&halt);
        assert!(row.starts_with("stop 20") && row.contains(message), "{row}");
    }
}
