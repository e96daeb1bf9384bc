//! What is past a limit is refused by name, and no run piles up output.

use trapdoor_interp::applesoft::Applesoft;
use trapdoor_interp::applesoft::listing::Program;
use trapdoor_interp::fortran::{self, Fortran, Launch};
use trapdoor_machine::console::{Output, Teletype};
use trapdoor_machine::disk::dos33;
use trapdoor_machine::pdp11::{Files, Runtime};
use trapdoor_machine::{Machine, Stop};

use crate::support::{Sandbox, assert_has};

/// Each of the machines would put out more than five batches in this budget.
#[track_caller]
fn assert_runs_in_batches(mut machine: impl Machine) {
    for batches in 1..=2 {
        assert_eq!(machine.run(1000), Stop::BudgetSpent);
        assert_eq!(machine.clone().take_output().size() / Output::BATCH, batches);
    }
}

#[test]
fn endless_bells_come_in_batches() {
    let listing = format!("1 PRINT \"{}\";: GOTO 1", "{$07}".repeat(20));
    let program = Program::from_listing(&listing).unwrap();
    assert_runs_in_batches(Applesoft::run_program(&program, dos33::empty_disk()).unwrap());
}

/// An a.out file: MOV #1,R0, write 50,000 bytes from address 0, and branch back.
fn endless_writer() -> Vec<u8> {
    let words = [0o407, 12, 0, 0, 0, 0, 0, 1, 0o12700, 1, 0o104404, 0, 50_000, 0o772];
    words.map(u16::to_le_bytes).concat()
}

#[test]
fn the_library_does_not_keep_endless_output() {
    let sandbox = Sandbox::new();
    sandbox.write("a.out", endless_writer());
    let error = trapdoor_vm::Replay::new(sandbox.path("a.out")).run().err().unwrap();
    assert_has(&error.to_string(), &["limit of 64 MB"]);
}

#[test]
fn endless_writes_of_machine_code_come_in_batches() {
    let teletype = Teletype::new(false, 80);
    assert_runs_in_batches(
        Runtime::unix("a", &endless_writer(), Files::default(), teletype).unwrap(),
    );
}

#[test]
fn endless_fortran_output_comes_in_batches() {
    let read = |_: &str| Ok(b"\tCHARACTER*30000 A\n1\tPRINT '(A)',A\n\tGOTO 1\n\tEND\n".to_vec());
    let program = fortran::Program::compile(&["a.f".into()], None, &read, Default::default());
    let program = program.unwrap().into();
    let launch = Launch { name: "a".into(), program, arguments: Vec::new(), seconds: 0 };
    let machine = Fortran::new(vec![launch], Files::default(), Teletype::new(false, 80));
    assert_runs_in_batches(machine.unwrap());
}

#[test]
fn play_says_why_it_cannot_use_an_archive() {
    let sandbox = Sandbox::new();
    sandbox.write("games.zip", b"PK\x03\x04 and no more");
    assert_has(&sandbox.error(&["games.zip"]), &["games.zip", "Zip archive"]);
}
