use super::*;
use crate::fortran::{Inferred, Outline, programs};

fn infer(source: &str) -> Result<Inferred, String> {
    let read = |_: &str| Ok(cards(source).into_bytes());
    Program::infer(&["p.f".into()], &read, &Settings::default(), false)
        .map_err(|error| error.to_string())
}

#[test]
fn a_program_that_suits_a_pdp_11_stays_on_one() {
    let sources = [
        "I=32767; I=I+1; X=100000; TYPE *,I,X,'C:\\new'; END",
        "INTEGER*4 L; INTEGER H(2); EQUIVALENCE (H,X); L=100000; END",
        "PARAMETERS=3; END",
    ];
    for source in sources {
        assert_eq!(infer(source).unwrap().choice, None, "{source}");
    }
}

#[test]
fn the_source_gives_its_dialect_away() {
    let cases = [
        ("I=100000; END", Dialect::Unix),
        ("DIMENSION K(9650*5+1); END", Dialect::Unix),
        ("DIMENSION K(200,200); K(1,1)=1; END", Dialect::Unix),
        ("INTEGER I(3); LOGICAL A; EQUIVALENCE (A,I); END", Dialect::Unix),
        ("DATA I/'LAMP'/; END", Dialect::Unix),
        ("PRINT *,'\\x40'; END", Dialect::Unix),
        ("PRINT *,TIME(); END", Dialect::Unix),
        ("ACCEPT 1,I; 1 FORMAT(A5); IF (I.EQ.'YES') STOP; END", Dialect::Pdp10),
        ("CALL IFILE(1,'TEXT'); END", Dialect::Pdp10),
        ("PARAMETER N=3; END", Dialect::Vax),
        ("CHARACTER S; ACCEPT 1,N,S; 1 FORMAT(Q,A); END", Dialect::Vax),
        ("I=\"17; X=RAN(I,J); END", Dialect::Dec),
        ("X=RDM(0); END", Dialect::Ibm),
    ];
    for (source, dialect) in cases {
        let Inferred { program, choice } = infer(source).unwrap();
        assert_eq!((program.dialect(), choice.is_some()), (dialect, true), "{source}");
    }
}

#[test]
fn what_is_lost_in_any_dialect_is_warned_of() {
    let warnings = infer("INTEGER*2 I; I='YES'; END").unwrap().program.warnings();
    assert_eq!(warnings, ["Warning: p.f:2: 'YES' does not fit in INTEGER*2."]);
}

#[test]
fn an_error_is_that_of_the_likeliest_dialect() {
    let error = infer("I=\"777; CALL IFILE(1,'A'); GO TO 5; END").unwrap_err();
    assert!(error.starts_with("p.f:3: there is no label 5") && error.contains("PDP-10"), "{error}");
}

#[test]
fn each_main_program_gets_the_files_that_it_needs_and_one_of_two_copies() {
    let files = [
        ("game", "CALL A; END"),
        ("tool", "PROGRAM T; I=B(1); END"),
        ("a", "SUBROUTINE A; I=B(2); END"),
        ("a copy", "SUBROUTINE A; END"),
        ("b", "INTEGER*2 FUNCTION B(I); END"),
        ("data", "BLOCK DATA; END"),
        ("include", "COMMON K"),
    ];
    let outlines = files.map(|(name, source)| Outline::of(name, cards(source).as_bytes()));
    let names = |program: Vec<&Outline>| {
        program.iter().map(|file| &file.name[..]).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(
        programs(&outlines).into_iter().map(names).collect::<Vec<_>>(),
        ["game a b data", "tool b data"]
    );
}
