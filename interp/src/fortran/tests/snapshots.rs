use trapdoor_machine::pdp11::{Snapshot, SnapshotError};

use super::*;

const ADDER: &str = "1 CALL ASK(I); N=N+I; WRITE (2,*) I; PRINT '(I3)',N; GO TO 1; END;
                     SUBROUTINE ASK(I); READ (5,'(I3)') I; END";
const ECHO: &str = "1 READ *,I; PRINT '(I3)',-I; GO TO 1; END";

fn adders() -> Fortran {
    pipeline(&[ADDER, ECHO], &Settings::default()).unwrap()
}

fn after(keys: &str) -> Fortran {
    let mut machine = adders();
    keys.bytes().for_each(|key| machine.press(key));
    machine.run(10_000);
    machine.take_output();
    machine
}

#[test]
fn a_restored_pipeline_goes_on_as_the_original_does() {
    let (mut original, mut restored) = (after("1\r2\r"), adders());
    restored.restore(&original.snapshot()).unwrap();
    assert_eq!(restored.screen().text(), original.screen().text());
    for machine in [&mut original, &mut restored] {
        assert_eq!(finish(machine, "4\n", 100).unwrap(), " -7\n");
    }
    assert_eq!((restored.steps(), restored.written()), (original.steps(), original.written()));
}

#[test]
fn another_program_refuses_a_snapshot() {
    let mut other = pipeline(&[&ADDER.replace("N+I", "N-I"), ECHO], &Settings::default()).unwrap();
    assert_eq!(other.restore(&after("1\r").snapshot()), Err(SnapshotError::OtherProgram));
}

#[test]
fn a_damaged_snapshot_is_refused() {
    let bytes = postcard::to_stdvec(&after("1\r").snapshot()).unwrap();
    for at in (4..bytes.len()).step_by(9973) {
        let mut damaged = bytes.clone();
        damaged[at] ^= 1;
        let snapshot: Snapshot = postcard::from_bytes(&damaged).unwrap();
        assert_eq!(adders().restore(&snapshot), Err(SnapshotError::Damaged));
    }
}
