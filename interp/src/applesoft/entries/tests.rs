//! What no recording shows: entry points called wrongly, and runs cut into budgets.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use trapdoor_machine::apple2::scratch_volume;
use trapdoor_machine::disk::{Disk, dos33};
use trapdoor_machine::{Machine, Stop};
use trapdoor_roms::{dos, entry, zp};

use crate::applesoft::Applesoft;
use crate::applesoft::listing::Program;

fn machine(listing: &str, disk: Disk) -> Applesoft {
    Applesoft::run_program(&Program::from_listing(listing).unwrap(), disk).unwrap()
}

/// The transcript up to the first wait for a key, and the steps that it took.
fn transcript(mut basic: Applesoft, budget: u64) -> (String, u64) {
    while basic.run(budget) == Stop::BudgetSpent {}
    (String::from_utf8(basic.take_output().text).unwrap(), basic.steps())
}

#[test]
fn basic_system_sees_the_same_statements_however_a_run_is_cut() {
    let listing = r#"
        10 D$ = CHR$(4): PRINT D$"OPEN F": PRINT D$"WRITE F"
        20 FOR I = 1 TO 3: A = I: PRINT A: NORMAL: NEXT: PRINT D$"CLOSE"
        30 PRINT D$"OPEN F": PRINT D$"READ F": ONERR GOTO 50
        40 A = A + 1: INPUT B: S = S + B: GOTO 40
        50 PRINT D$"CLOSE": PRINT S: POKE 216,0: PRINT D$"OPEN F": PRINT D$"READ F"
        60 FOR I = 2 TO 0 STEP -1: INPUT B: A = 1: A = 1 / I: NEXT
    "#;
    let whole = transcript(machine(listing, scratch_volume()), u64::MAX);
    assert!(whole.0.starts_with("6\n\n?DIVISION BY ZERO ERROR IN 60"), "{}", whole.0);
    for budget in 1..4 {
        assert_eq!(transcript(machine(listing, scratch_volume()), budget), whole);
    }
}

#[test]
fn a_monitor_line_that_repeats_itself_spends_its_budget() {
    let mut basic = machine(
        r#"10 A$ = "N 34:0 ": FOR I = 1 TO 7: POKE 511 + I, ASC(MID$(A$,I)) + 128: NEXT: CALL -144"#,
        dos33::empty_disk(),
    );
    assert_eq!(basic.run(1000), Stop::BudgetSpent);
}

#[test]
fn a_place_in_dos_that_we_lack_is_not_taken_for_a_brk() {
    let Stop::Fault(fault) = machine("10 CALL 41000", dos33::empty_disk()).run(1000) else {
        panic!("it ran");
    };
    assert!(fault.0.contains("no routine at $A028"), "{fault}");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3, failure_persistence: None, max_shrink_iters: 0, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn no_entry_point_panics_whatever_it_is_given(
        registers in any::<[u8; 5]>(),
        pokes in prop::collection::vec((0x3C..=0xFF_u16, any::<u8>()), 0..40),
        parameters in any::<[u8; 18]>(),
    ) {
        let mut start = machine("10 DIM A$(2): A$ = \"AB\" + \"C\": PRINT 1,2", dos33::empty_disk());
        start.run(2);
        let apple = &mut start.apple;
        [apple.cpu.a, apple.cpu.x, apple.cpu.y, apple.cpu.p, apple.cpu.s] = registers;
        pokes.into_iter().for_each(|(address, byte)| apple.memory.set_byte(address, byte));
        // A short range keeps the monitor's listings short.
        apple.memory.set_word(zp::A2, apple.memory.word(zp::A1).wrapping_add(20));
        apple.memory.write(dos::PARAMETERS, &parameters);
        apple.memory.set_array(dos::PARAMETERS, [parameters[0] % 13, parameters[1] % 5]);
        let is_entry = |&at: &u16| super::routine(at).is_some() || start.apple.routine(at).is_some();
        let entries: Vec<u16> = (dos::START..=u16::MAX).filter(is_entry).collect();
        prop_assert!(entries.len() > 500);
        for address in entries {
            let mut basic = start.clone();
            basic.apple.push_return(entry::KEYIN);
            basic.apple.cpu.pc = address;
            basic.apple.clock.limit = basic.steps() + 20;
            let mut code = Default::default();
            (0..20).for_each(|_| basic.dispatch(&mut code));
        }
    }
}
