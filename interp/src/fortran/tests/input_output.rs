use super::*;

#[test]
fn each_edit_descriptor_writes_its_field() {
    let cases = [
        ("I5.3", "-7", " -007"),
        ("I2", "100", "**"),
        ("SP,I3", "7", " +7"),
        ("O7", "-1", " 177777"),
        ("F6.2", "-.5", " -0.50"),
        ("F3.2", ".5", ".50"),
        ("2PF7.1", "1.5", "  150.0"),
        ("E11.3", "1234.5", "  0.123E+04"),
        ("1PE10.2E1", ".05", "   5.00E-2"),
        ("D11.3", "1D-120", "  0.100-119"),
        ("G11.3", "99.96", "   100.    "),
        ("G11.3", "999.6", "  0.100E+04"),
        ("L3", ".TRUE.", "  T"),
        ("A2", "'ABC'", "AB"),
        ("T4,A,TL3,1H*,5X", "'AB'", "  *AB"),
    ];
    for (format, value, expected) in cases {
        let source = format!("PRINT 1,{value}; 1 FORMAT({format}); END");
        assert_eq!(output(&source, ""), format!("{expected}\n"), "{format}");
    }
}

#[test]
fn a_format_reverts_to_its_last_group_and_stops_at_a_colon() {
    let source = "PRINT 1,(I,I=1,6); 1 FORMAT(I1,'>',2(I2,:,',')); END";
    assert_eq!(output(source, ""), "1> 2, 3,\n 4, 5,\n 6\n");
}

#[test]
fn a_read_waits_for_each_record_that_it_needs() {
    let source =
        "DIMENSION K(3); READ 1,K,X; 1 FORMAT(I2/BZ,I3,I4/F4.2); PRINT '(3I4,F5.2)',K,X; END";
    assert_eq!(output(source, " 1\n2  3,\n125\n"), "   1 200   3 1.25\n");
}

#[test]
fn list_input_has_repeats_nulls_strings_and_a_slash() {
    let source = "CHARACTER*4 S; DIMENSION K(5); DATA K/5*9/; READ *,S,K; PRINT '(A,5I2)',S,K; END";
    assert_eq!(output(source, "'I''\nm' 2*4,\n,5/6\n"), "I'm  4 4 9 5 9\n");
}

#[test]
fn errors_and_the_end_of_a_file_can_be_caught() {
    let source = "READ (*,*,ERR=1) I; STOP; 1 READ (*,*,IOSTAT=J) I;
                  OPEN (1,FILE='NONE',STATUS='OLD',IOSTAT=K); PRINT '(2I3)',J,K; END";
    assert_eq!(output(source, "x\n"), " -1  2\n");
}

#[test]
fn the_end_of_the_keyboard_ends_a_program_quietly() {
    assert_eq!(output("1 READ *,I; PRINT '(I1)',I; GO TO 1; END", "4\n"), "4\n");
    assert_eq!(output("1 PRINT '(A)','?'; READ (*,*,END=1) I; END", ""), "?\n?\n");
}

#[test]
fn a_sequential_write_ends_the_file_there() {
    for (format, settings) in [(",*", Settings::default()), ("", Settings::default()), ("", dec())]
    {
        let source = format!(
            "DIMENSION K(300); DO I=1,4; WRITE (1{format}) I,K; END DO; BACKSPACE 1; BACKSPACE 1; WRITE (1{format}) 7;
             REWIND 1; 1 READ (1{format},END=2) I; N=10*N+I; GO TO 1; 2 PRINT '(I4)',N; END"
        );
        assert_eq!(run(&source, "", &settings).unwrap().trim(), "127");
    }
}

#[test]
fn dec_records_end_where_the_trailer_of_their_block_says() {
    let mut machine = pipeline(&["WRITE (1) 1,2; WRITE (1) 3; END"], &dec()).unwrap();
    finish(&mut machine, "", 100).unwrap();
    let written = machine.written();
    let (name, bytes) = written.iter().next().unwrap();
    assert_eq!((name, &bytes[..6]), (&b"FTN1.DAT"[..], &[1, 0, 2, 0, 3, 0][..]));
    assert_eq!(bytes[506..], [6, 0, 4, 0, 2, 0x80]);
}

#[test]
fn direct_records_are_reached_in_any_order() {
    let source = "OPEN (2,FILE='/any/where/D',ACCESS='DIRECT',RECL=4); WRITE (2,REC=3) 5,6; WRITE (2,REC=1) 7; CLOSE (2);
                  OPEN (3,FILE='d',STATUS='OLD',ACCESS='DIRECT',RECL=2); READ (3'6) I; INQUIRE (3,NEXTREC=N); PRINT *,I,N; END";
    assert_eq!(words(source), "6 7");
}

#[test]
fn a_function_in_a_list_may_use_an_internal_file() {
    let source = "PRINT *,1,N(),3; END; FUNCTION N(); CHARACTER*4 S; WRITE (S,'(2I2)') 0,12; READ (S,'(3X,I1)') N; END";
    assert_eq!(words(source), "1 2 3");
}
