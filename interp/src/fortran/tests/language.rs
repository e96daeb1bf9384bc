use super::*;

#[test]
fn integer_wraps_at_16_bits_unless_32_are_asked_for() {
    let source = "I=16807; PRINT '(I7)', I*7; END";
    assert_eq!(output(source, ""), " -13423\n");
    let long = Settings { long_integers: true, ..Settings::default() };
    assert_eq!(run(source, "", &long).unwrap(), " 117649\n");
}

#[test]
fn a_large_constant_widens_its_expression_and_is_cut_when_stored() {
    assert_eq!(
        words("I=2; J=40000; K=O'100000'; PRINT *, I*40000, J, K; END"),
        "80000 -25536 -32768"
    );
}

#[test]
fn operators_bind_as_the_standard_says() {
    assert_eq!(
        words("I=2; PRINT *, -I**2, I**3**I, 7/I*I, -7/I, 1.EQ.2.OR..NOT.I.LT.0; END"),
        "-4 512 6 -3 T"
    );
}

#[test]
fn and_and_or_stop_at_the_operand_that_decides_but_the_functions_do_not() {
    let source = "LOGICAL F,L; L=F(1).AND.F(2); IF (.NOT.F(3).OR.F(4)) L=AND(F(5),F(6)); END;
                  LOGICAL FUNCTION F(I); PRINT *,I; F=.FALSE.; END";
    assert_eq!(words(source), "1 3 5 6");
}

#[test]
fn locals_are_static_and_start_as_zero() {
    assert_eq!(words("CALL S; CALL S; END; SUBROUTINE S; N=N+1; PRINT *,N; END"), "1 2");
}

#[test]
fn common_is_bytes_that_each_unit_divides_in_its_own_way() {
    let source =
        "LOGICAL L; CHARACTER*2 C; COMMON /B/ I,L,C; DATA I,L,C/7,.TRUE.,'A '/; CALL S; END;
                  SUBROUTINE S; COMMON /B/ K(4); PRINT *,K; END";
    assert_eq!(words(source), "7 0 1 8257");
}

#[test]
fn equivalence_can_extend_a_common_block() {
    let source = "COMMON /A/ I,J /B/ N; DIMENSION K(3); EQUIVALENCE (K(1),J); DATA K/1,2,3/; PRINT *,I,J,N; END";
    assert_eq!(words(source), "0 1 0");
}

#[test]
fn a_loop_runs_up_to_the_largest_integer_and_may_not_run_at_all() {
    let source = "DO 1 I=32766,32767; DO 1 J=1,0; PRINT *,J; 1 N=N+1; DO 2 I=32766,32767; 2 N=N+1; PRINT *,N; END";
    assert_eq!(words(source), "2");
    assert_eq!(words("DO X=1,2.2,.5; PRINT '(F4.1)',X; END DO; END"), "1.0 1.5 2.0");
}

#[test]
fn every_kind_of_goto_arrives() {
    let source = "ASSIGN 99999 TO L; GO TO (1,2), 3; IF (L-L) 1,2,1; 1 STOP; 2 GO TO L;
                  99999 CALL S(*1,*3); STOP; 3 PRINT *,3; END; SUBROUTINE S(*,*); RETURN 2; END";
    assert_eq!(words(source), "3");
}

#[test]
fn blocks_choose_one_branch() {
    let source = "DO I=1,4; IF (I.EQ.1) THEN; PRINT *,'A'; ELSE IF (I.EQ.2) THEN; PRINT *,'B'; ELSE;
                  SELECT CASE (I); CASE DEFAULT; PRINT *,'D'; CASE (:0,3); PRINT *,'C'; END SELECT; END IF; END DO; END";
    assert_eq!(words(source), "A B C D");
}

#[test]
fn strings_are_cut_padded_and_passed_with_their_length() {
    let source =
        "CHARACTER S*4,F*5; S='ABCDE'; S(2:3)='x'; PRINT *,F(S(:2))//'|',S.EQ.'Ax D  '; END;
                  CHARACTER*(*) FUNCTION F(T); CHARACTER*(*) T; F=T//CHAR(48+LEN(T)); END";
    assert_eq!(output(source, ""), " Ax2  | T\n");
}

#[test]
fn routines_take_adjustable_arrays_other_routines_and_entries() {
    let source =
        "DIMENSION K(6); INTRINSIC IABS; DATA K/1,2,3,4,-5,6/; PRINT *,M(K,2,IABS),N(); END;
                  FUNCTION M(K,L,J); DIMENSION K(L,0:*); M=J(K(1,2)); RETURN; ENTRY N(); N=9; END";
    assert_eq!(words(source), "5 9");
}

#[test]
fn a_statement_function_evaluates_its_argument_once() {
    let source = "K(I)=I+I; I=5; PRINT *,K(NEXT()),I; END; FUNCTION NEXT(); N=N+1; NEXT=N; END";
    assert_eq!(words(source), "2 5");
}

#[test]
fn complex_numbers_have_arithmetic_and_functions() {
    let source = "COMPLEX Z; Z=(3,4); PRINT '(7F5.1)',Z*Z,SQRT(Z),Z/(0,1),ABS(Z); END";
    assert_eq!(words(source), "-7.0 24.0 2.0 1.0 4.0 -3.0 5.0");
}

#[test]
fn fortran_iv_has_short_names_octal_hollerith_and_loops_that_run_once() {
    let source = "LOGICAL*1 B(2); DATA B/'HI'/; LONGEST=\"17; DO 1 I=1,0; 1 TYPE 2,LONGES,B;
                  2 FORMAT('0',I2,2A1,$); DECODE(2,3,B) K; 3 FORMAT(A2); IF (K.EQ.'HI') TYPE 4; 4 FORMAT('+!'); END";
    assert_eq!(run(source, "", &dec()).unwrap(), "\n15HI!\n");
}

#[test]
fn a_pipeline_gives_the_same_result_whatever_the_budget() {
    let sender = "DO I=1,3000; PRINT *,I; END DO; END";
    let adder = "INTEGER*4 N; 1 READ (*,*,END=2) I; N=N+I; GO TO 1; 2 PRINT '(I8)',N; END";
    let outcomes = [1, 7, 1_000_000].map(|budget| {
        let mut machine = pipeline(&[sender, adder], &Settings::default()).unwrap();
        (finish(&mut machine, "", budget).unwrap(), machine.steps())
    });
    assert_eq!(outcomes[0].0, " 4501500\n");
    assert!(outcomes.iter().all(|outcome| *outcome == outcomes[0]));
}
