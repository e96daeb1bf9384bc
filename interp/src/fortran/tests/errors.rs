use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

#[test]
fn a_mistake_in_the_source_is_named_with_its_line() {
    let cases = [
        ("I=1; GO TO 5; END", "p1.f:2: there is no label 5"),
        ("CALL NONE; END", "p1.f:1: the routine NONE is not defined"),
        ("I=1; K(I)=2; END", "p1.f:2: K is not an array"),
        ("DIMENSION K(2,2); I=K(1); END", "p1.f:2: K takes 2 subscripts, not 1"),
        ("I=1; DO 5 I=1,2; END", "p1.f:2: this has no statement 5"),
        ("I=1; IF (I.EQ.1) THEN; END", "p1.f:2: this has no END IF"),
        ("I=1", "p1.f:1: the program unit that begins here has no END"),
        ("IMPLICIT NONE; I=1; END", "p1.f:2: I has no type"),
        ("X=SQRT(4); END", "p1.f:1: SQRT does not take (INTEGER*2)"),
        ("COMMON K(200,200); END", "p1.f:1: the data does not fit in 64K"),
        ("COMMON I,J; EQUIVALENCE (I,J); END", "p1.f:2: EQUIVALENCE of J contradicts"),
        ("END; END", "p1.f:2: the main program is defined a second time, after p1.f:1"),
        ("USE OTHER; END", "p1.f:1: this statement is Fortran 90"),
        ("SUBROUTINE S; END", "there is no main program"),
        ("K(I)=K(I); J=K(1); END", "p1.f:2: this expression nests too deeply"),
    ];
    for (source, expected) in cases {
        assert!(error(source).starts_with(expected), "{source}: {}", error(source));
    }
}

#[test]
fn a_fault_shows_the_call_stack() {
    let source =
        "DIMENSION K(2); CALL S(K); END; SUBROUTINE S(K); DIMENSION K(2); I=-99; K(I)=1; END";
    let expected = "address -136 is outside the data space; is a subscript out of range?\n  \
                    in S at p1.f:7: K(I)=1\n  in MAIN at p1.f:2: CALL S(K)";
    assert_eq!(error(source), expected);
}

#[test]
fn runaway_recursion_is_a_short_fault() {
    let fault = error("CALL S; END; SUBROUTINE S; CALL S; END");
    assert!(fault.contains("runaway recursion") && fault.lines().count() < 20, "{fault}");
}

#[test]
fn what_the_program_does_not_catch_is_a_fault() {
    assert!(error("PRINT *,1/I; END").starts_with("division by zero"));
    assert!(error("OPEN (1,FILE='LOST',STATUS='OLD'); END").contains("cannot open LOST"));
    assert!(error("OPEN (1,FILE='../OUT'); END").contains("cannot open ../OUT"));
    assert!(error("PRINT '(1X)',1; END").contains("no field for an item"));
    assert!(error("GO TO L; END").starts_with("no such label"));
}

const PIECES: &[&str] = &[
    "I",
    "K",
    "X",
    "S",
    "F",
    "K(I)",
    "S(I:J)",
    "1",
    "2",
    "0",
    "32767",
    "1.5",
    "'A'",
    "1HA",
    "(",
    ")",
    "(",
    ")",
    ",",
    ",",
    "=",
    "=",
    "+",
    "-",
    "*",
    "**",
    "/",
    "//",
    ":",
    ".EQ.",
    ".AND.",
    ".NOT.",
    "MOD(",
    "CHAR(",
    ";",
    ";",
    "; IF(",
    "; DO 1 ",
    "; CALL ",
    "; PRINT *,",
    "; READ(",
    "; WRITE(",
    "; DATA ",
    "; GOTO",
    "; COMMON ",
    "; EQUIVALENCE(",
    "; CHARACTER*",
    "; PARAMETER(",
    "; 2 FORMAT(",
    "; ENTRY ",
    "THEN",
    "; ELSE",
    "; END",
];

const DIALECTS: &[Dialect] =
    &[Dialect::F77, Dialect::F77, Dialect::Pdp10, Dialect::Vax, Dialect::Unix, Dialect::Ibm];

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_text_runs_or_is_refused_with_a_message(pieces in prop::collection::vec(prop::sample::select(PIECES), 1..9), dialect in prop::sample::select(DIALECTS)) {
        let source = format!("CHARACTER*5 S; DIMENSION K(3); {}; 1 CONTINUE; END", pieces.concat());
        if let Err(message) = run(&source, "1 2\n", &Settings::of(dialect)) {
            prop_assert!(!message.is_empty());
        }
    }
}
