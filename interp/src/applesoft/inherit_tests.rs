//! Caches and shortcuts change nothing but the speed.

use trapdoor_machine::disk::dos33;

use super::listing::Program;
use super::*;

fn machine(listing: &str) -> Applesoft {
    let program = Program::from_listing(listing).unwrap();
    let mut basic = Applesoft::run_program(&program, dos33::empty_disk()).unwrap();
    basic.run(10_000);
    basic
}

fn after(mut basic: Applesoft, keys: &[u8]) -> Applesoft {
    for &key in keys {
        basic.press(key);
        basic.run(10_000);
    }
    basic
}

fn stored(basic: &Applesoft) -> Vec<u8> {
    postcard::to_stdvec(basic).unwrap()
}

/// The keys make variables and arrays in any order, and rewrite line 70.
const CHANGEABLE: &str = r#"
    10 GET K$: ON ASC(K$) - 64 GOSUB 20,30,40,50,60: GOSUB 70: GOTO 10
    20 A = A + 1: RETURN
    30 B = B + 2: RETURN
    40 X%(A,2) = 7: RETURN
    50 Y%(B,2) = 9: RETURN
    60 POKE PEEK(105) + 256 * PEEK(106) - 7,57: RETURN
    70 PRINT A;B;X%(A,2);Y%(B,2);1: RETURN"#;

#[test]
fn a_machine_that_inherits_from_any_other_does_as_a_cold_one() {
    let start = machine(CHANGEABLE);
    let histories: [&[u8]; 6] = [b"", b"AB", b"BA", b"ABCD", b"BADC", b"AEB"];
    for (ours, theirs) in histories.iter().flat_map(|&a| histories.map(|b| (a, b))) {
        let (cold, mut previous) = (after(start.clone(), ours), start.clone());
        previous.count_coverage();
        let (mut heir, mut previous) = (cold.clone(), after(previous, theirs));
        heir.inherit(&mut previous);
        let [mut cold, mut heir] = [cold, heir].map(|basic| after(basic, b"ACBD"));
        assert_eq!(heir.take_output().text, cold.take_output().text);
        assert!(stored(&heir) == stored(&cold), "{ours:?} after {theirs:?}");
    }
}

#[test]
fn a_run_of_characters_leaves_the_machine_as_they_would_one_by_one() {
    const PLACE: u16 = 0x4000;
    let text = b"A line that is longer than the forty columns of a row, with a \x07 in it.";
    for opening in ["PRINT \"X\";", "VTAB 24: INVERSE: PRINT \"X\";", "PRINT: PRINT CHR$(4);"] {
        let mut slow = machine(&format!("1 {opening}: WAIT 49152,128"));
        slow.apple.memory.write(PLACE, text);
        let (mut quick, mut sent) = (slow.clone(), 0);
        text.iter().for_each(|byte| slow.apple.send(byte | 0x80).unwrap());
        let mut at = 0;
        while at < text.len() {
            let run = quick.apple.send_run(PLACE + at as u16, (text.len() - at) as u8);
            (sent, at) = (sent + run, at + usize::from(run) + 1);
            quick.apple.send(text[at - 1] | 0x80).unwrap();
        }
        assert!(sent > 60, "{sent}");
        assert_eq!(quick.take_output(), slow.take_output());
        assert!(stored(&quick) == stored(&slow), "{opening}");
    }
}

#[test]
fn a_record_is_read_alike_in_runs_and_with_each_character_watched() {
    let read = |monitor: &str| {
        let listing = format!(
            r#"1 D$ = CHR$(4): FOR I = 1 TO 20: A$ = A$ + "Tor of Mist": NEXT
            2 PRINT D$"OPEN F": PRINT D$"WRITE F": PRINT A$: PRINT A$: PRINT D$"CLOSE"
            3 PRINT D$"{monitor}": PRINT D$"OPEN F": PRINT D$"READ F": INPUT B$: INPUT C$
            4 PRINT D$"CLOSE": PRINT "SAME ";B$ = A$;C$ = A$"#
        );
        String::from_utf8(machine(&listing).take_output().text).unwrap()
    };
    assert!(read("NOMON I").contains("SAME 11") && read("MON I").contains("SAME 11"));
}

/// Loops of the kinds that are sifted, and of kinds that only look so.
const SEARCHES: &str = r#"
    10 DIM A%(30,5),B%(20,5),N$(30): RO = 7: S$ = "LAMP": N$(9) = S$: N$(22) = "LAM"
    20 A%(3,4) = 7: A%(4,4) = 7: A%(17,4) = 7: A%(17,1) = 1: A%(30,4) = 7: A%(12,4) = -1
    30 FOR A = 1 TO 30: IF A%(A,4) = RO AND A%(A,1) THEN PRINT "SEE"A
    40 IF A%(A,4) = RO AND NOT A%(A,1) THEN PRINT "NEW"A: RO = RO - (A = 4) + (A = 4)
    50 NEXT A: FOR A = 0 TO 29.5: IF A%(A,4) < > RO THEN 300
    60 PRINT "AT"A
    300 NEXT: PRINT A: FOR A = 1 TO 30: IF N$(A) < > S$ AND N$(A) < > T$ + "X" THEN NEXT
    310 PRINT A: FOR A = 1 TO 30: IF N$(A) < > S$ THEN NEXT
    320 PRINT A: FOR A = 1.5 TO 30 STEP 1: IF A%(A,4) = RO THEN PRINT A
    330 NEXT: RO = 7.5: FOR A = 1 TO 30 STEP 2: IF A%(A,4) = RO OR A%(A,4) = - 1 THEN PRINT A
    340 NEXT: RO = 9: FOR A = 1 TO 30: IF A%(A,4) = RO AND B%(A,2) THEN STOP
    350 NEXT"#;

#[test]
fn a_sifted_loop_ends_as_it_does_a_step_at_a_time() {
    let program = Program::from_listing(SEARCHES).unwrap();
    let [single, rest @ ..] = [1, 7, 50, 10_000].map(|budget| {
        let mut basic = Applesoft::run_program(&program, dos33::empty_disk()).unwrap();
        let mut states = Vec::new();
        while basic.run(budget) == Stop::BudgetSpent {
            states.extend(basic.steps().is_multiple_of(350).then(|| stored(&basic)));
        }
        (String::from_utf8(basic.take_output().text).unwrap(), stored(&basic), states)
    });
    assert!(
        single.0.contains("NEW3\nNEW4\nSEE17\nNEW30\nAT3\nAT4\nAT17\n30\n9\n9\n"),
        "{}",
        single.0
    );
    assert!(single.0.contains("?BAD SUBSCRIPT ERROR IN 340"), "{}", single.0);
    for (text, last, states) in rest {
        assert_eq!(text, single.0);
        assert!(last == single.1 && single.2.starts_with(&states));
    }
}
