use super::*;
use crate::fortran::CORE_IMAGE;
use Dialect::{Ibm, Pdp10, Unix, Vax};

#[test]
fn a_pdp_10_word_has_36_bits_and_five_characters() {
    let source = r#"I='HELLO'.XOR."76; J="377777777777; X='ABCDE'; Y=X; TYPE 1,I,J+1,'A'.LT.0,Y,.NOT.0;
                    1 FORMAT(1X,A5,I13,L2,1X,A5,I3); END"#;
    assert_eq!(words_in(Pdp10, source, ""), "HELLP -34359738368 T ABCDE -1");
}

#[test]
fn a_field_with_no_width_ends_at_a_tab_or_at_the_blanks_that_it_became() {
    let source =
        "1 ACCEPT 2,N,W,M; 2 FORMAT(G,A5,G); TYPE 3,N,W,M; 3 FORMAT(1X,I2,A5,I2); GO TO 1; END";
    assert_eq!(words_in(Pdp10, source, "1\tlamp 7\n12      KEYS\n"), "1LAMP 7 12KEYS 0");
}

#[test]
fn only_a_pdp_10_calls_a_function_that_cannot_change_the_result() {
    let source = "LOGICAL F; COMMON N; IF (N.EQ.1.AND.F(0)) N=5; PRINT '(I2)',N; END;
                  LOGICAL FUNCTION F(I); COMMON N; N=1; F=.TRUE.; END";
    assert_eq!([Pdp10, Vax].map(|dialect| words_in(dialect, source, "")), ["1", "0"]);
}

#[test]
fn a_loop_runs_once_only_in_a_program_from_before_1977() {
    let source = "DO 1 I=1,0; 1 N=N+1; PRINT '(I2)',N; END";
    assert_eq!(words_in(Ibm, source, ""), "1");
    assert_eq!(words_in(Ibm, &format!("CHARACTER C; {source}"), ""), "0");
}

#[test]
fn a_saved_core_image_starts_again_a_day_later_with_its_variables() {
    let source = "DIMENSION D(2); N=N+1; CALL DATE(D); TYPE 1,N,D; 1 FORMAT(I2,1X,2A5,' SAVE YOUR CORE-IMAGE'); END";
    let mut first = pipeline(&[source], &Settings::of(Pdp10)).unwrap();
    assert!(finish(&mut first, "", 100).unwrap().starts_with("1 17-SEP-87"));
    let program = first.started[0].1.clone();
    let launch =
        Launch { name: "p".into(), program, arguments: vec![CORE_IMAGE.into()], seconds: 0 };
    let mut second =
        Fortran::new(vec![launch], Files::default(), Teletype::new(false, 80)).unwrap();
    second.restore_written(&first.written()).unwrap();
    assert!(finish(&mut second, "", 100).unwrap().starts_with("2 18-SEP-87"));
}

#[test]
fn a_shared_machine_s_clock_stands_before_working_hours() {
    let program = pipeline(&["CALL TIME(T); TYPE '(1X,A5)',T; END"], &Settings::of(Pdp10))
        .unwrap()
        .started[0]
        .1
        .clone();
    let launch = Launch { name: "p".into(), program, arguments: Vec::new(), seconds: 10 * 3600 };
    let mut machine =
        Fortran::new(vec![launch], Files::default(), Teletype::new(false, 80)).unwrap();
    assert_eq!(finish(&mut machine, "", 100).unwrap(), "02:00\n");
}

#[test]
fn a_loop_that_waits_for_the_clock_ends() {
    assert_eq!(
        words_in(Vax, "T=SECNDS(0.); 1 IF (SECNDS(T).LT.2) GO TO 1; TYPE *,'OK'; END", ""),
        "OK"
    );
}

#[test]
fn vax_reals_overlay_and_carry_text_unharmed() {
    let source = "REAL*8 D,S,T; EQUIVALENCE (D,F); DATA S/'TRANSPOR'/; F=45; D=D/10; T=S;
                  TYPE 1,F,T; 1 FORMAT(F4.1,1X,A8); END";
    assert_eq!(words_in(Vax, source, ""), "4.5 TRANSPOR");
}

#[test]
fn vax_formats_count_prompt_and_take_expressions() {
    let source =
        "PARAMETER TWO=2; BYTE L(9); TYPE 1; 1 FORMAT('$?'); ACCEPT 2,N,L; 2 FORMAT(Q,9A1);
                  TYPE 3,N,(L(I),I=1,N); 3 FORMAT('+',I<TWO>,<N>A1,'.'); END";
    assert_eq!(run(source, "ABC\n", &Settings::of(Vax)).unwrap(), "? 3ABC.\n");
}

#[test]
fn vms_reads_and_writes_through_its_services() {
    let source =
        "INCLUDE '($IODEF)'; CHARACTER*5 S; CALL LIB$GET_INPUT(S,'> ',N); CALL STR$UPCASE(S,S);
                  CALL SYS$QIOW(,%VAL(1),%VAL(IO$_WRITEVBLK),,,,%REF(S),%VAL(N),,,,); END";
    assert_eq!(words_in(Vax, source, "go\n"), "> GO");
}

#[test]
fn an_entry_finds_the_arguments_that_it_does_not_list() {
    let source = "CALL KEEP(K); CALL SET(K); PRINT '(I2)',K; END; SUBROUTINE KEEP(I); RETURN; ENTRY SET; I=7; END";
    assert_eq!(words_in(Vax, source, ""), "7");
    assert_eq!(words_in(Ibm, &source.replace("SET(K)", "SET"), ""), "7");
}

#[test]
fn ibm_text_is_ebcdic_with_its_first_character_highest() {
    let source =
        "INTEGER*2 H(2); EQUIVALENCE (H,I); DATA I/'AB1 '/,J/ZC1404040/; CHARACTER C; C='1';
                  PRINT '(1X,Z8,1X,2A2,A1,L2,I4)',I,H,J,C.GT.'Z',ICHAR(C); END";
    assert_eq!(words_in(Ibm, source, ""), "C1C2F140 AB1 A T 241");
}

#[test]
fn unix_strings_have_escapes() {
    assert_eq!(
        words_in(Unix, r"PRINT '(2I3,1X,A)',ICHAR('\x40'),LEN('\n\033\\'),'it\'s'; END", ""),
        "64 3 it's"
    );
}

#[test]
fn later_declarations_and_functions_work() {
    let source = "INTEGER, PARAMETER :: N=3; INTEGER, DIMENSION(N) :: K=(/1,2,3/), V(8); CHARACTER(LEN=4) :: S=' ab';
                  CALL DATE_AND_TIME(VALUES=V); PRINT *,K,V(1),SIZE(V),MODULO(-1,N),ISHFTC(6,2,3),IBITS(12,2,2);
                  K=9; PRINT *,K,ADJUSTL(S)//REPEAT('-',N),MERGE(1,2,N.GT.3),SCAN(S,'b'); END";
    assert_eq!(words_in(Unix, source, ""), "1 2 3 1987 8 2 3 3 9 9 9 ab --- 2 3");
}

#[test]
fn a_namelist_reads_what_it_wrote_and_what_is_typed() {
    let source = "CHARACTER*4 S; DIMENSION K(2,2); NAMELIST /G/ K,S,X; READ (5,G); WRITE (1,NML=G);
                  S=' '; K(2,2)=0; REWIND 1; READ (1,G); PRINT '(4I2,1X,A,F4.1)',K,S,X; END";
    assert_eq!(
        words_in(Unix, source, " $g k(1,2)=2*7,\n s='a/=b' x=1.5 $end\n"),
        "0 0 7 7 a/=b 1.5"
    );
}

#[test]
fn the_debugger_shows_packed_text() {
    let mut machine = pipeline(&["I='LAMP'; J=5; ACCEPT *,K; END"], &Settings::of(Pdp10)).unwrap();
    machine.run(10);
    assert!(machine.evaluate(0, "I").unwrap().ends_with(" 'LAMP '"));
    assert_eq!(machine.evaluate(0, "J").unwrap(), "5");
}
