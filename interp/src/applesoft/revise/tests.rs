use trapdoor_machine::disk::dos33;
use trapdoor_machine::{KeyWait, Stop};

use super::*;
use crate::basic::{Basic, Program};

/// It holds literals, DATA, a function, loops, subroutines, a handler and a file, and waits in three ways.
const APPLESOFT: &str = r#"
10 D$ = CHR$(4): A$ = "LIT": DEF FN F(X) = X * K: K = 2: DIM B$(3): ONERR GOTO 95
20 PRINT D$"OPEN T": FOR I = 1 TO 3: READ B$(I): GOSUB 80: NEXT: PRINT D$"CLOSE"
30 INPUT "N? ";N: GET G$: PRINT N;G$;A$;B$(1);B$(3)
40 P = PEEK(-16384): IF P < 128 THEN 40
50 POKE -16368,0: Z = 0: PRINT P / Z
60 PRINT D$"OPEN T": PRINT D$"READ T": INPUT U$,V$: PRINT D$"CLOSE": PRINT U$;V$: END
70 DATA ONE,"T,WO",THREE
80 PRINT D$"WRITE T": PRINT LEFT$(B$(I),1);FN F(I): PRINT D$: RETURN
95 Z = 2: RESUME"#;

const INTEGER: &str = r#"
10 DIM A$(9): A$="LIT"
20 FOR I=1 TO 3: GOSUB 80: NEXT I
30 INPUT "N",N: PRINT N;A$: PRINT I
40 END
80 PRINT I: FOR J=1 TO 2: PRINT J: NEXT J: RETURN"#;

const KEYS: &[u8] = b"X\r12\rGP";

#[derive(Clone)]
struct Game {
    machine: Applesoft,
    keys: &'static [u8],
    text: Vec<u8>,
    is_waiting: bool,
}

impl Game {
    fn new(basic: Basic, listing: &str) -> Self {
        let machine = match Program::from_listing(Some(basic), listing).unwrap() {
            Program::Applesoft(it) => Applesoft::run_program(&it, dos33::empty_disk()),
            Program::Integer(it) => Applesoft::run_integer_program(&it, dos33::empty_disk()),
        };
        let keys = &KEYS[if basic == Basic::Integer { 2 } else { 0 }..];
        let mut game =
            Self { machine: machine.unwrap(), keys, text: Vec::new(), is_waiting: false };
        // RUN is a step of its own.
        game.machine.run(1);
        game
    }

    /// Runs a statement, or up to a wait. False at the end.
    fn step(&mut self) -> bool {
        if self.is_waiting {
            self.machine.press(*self.keys.split_off_first().unwrap());
        }
        let stop = self.machine.run(if self.is_waiting { 0 } else { 1 });
        self.text.extend(self.machine.take_output().text);
        self.is_waiting = matches!(stop, Stop::WantsKey(_));
        stop != Stop::WantsKey(KeyWait::Prompt)
    }

    fn after(mut self, steps: usize) -> Self {
        assert!((0..steps).all(|_| self.step()));
        self
    }

    fn edit(&mut self, text: &str) -> Result<(), Refusal> {
        let (number, tokens) = self.machine.basic_program().basic().read_line(text)?;
        self.machine.revise(number, &tokens)
    }

    fn finish(mut self) -> String {
        while self.step() {}
        String::from_utf8(self.text).unwrap()
    }
}

#[test]
fn edits_that_mean_nothing_change_nothing_at_any_moment() {
    for (basic, listing) in [(Basic::Applesoft, APPLESOFT), (Basic::Integer, INTEGER)] {
        let mut game =
            Game::new(basic, &listing.replace("ONERR GOTO 95", "Q = 0").replace("Z = 0", "Z = 2"));
        game.edit("45 REM").unwrap();
        let longer = game
            .machine
            .basic_program()
            .lines()
            .map(|line| {
                let (number, rest) = line
                    .text()
                    .split_once(' ')
                    .map(|it| (it.0.to_owned(), it.1.to_owned()))
                    .unwrap();
                format!("{number} Q = 0: {rest}")
            })
            .collect::<Vec<_>>();
        let expected = game.clone().finish();
        while game.step() {
            let mut edited = game.clone();
            for line in longer.iter().map(String::as_str).chain(["5 REM ADDED", "25 REM", "45"]) {
                edited.edit(line).unwrap_or_else(|why| panic!("{line}: {why}"));
            }
            assert_eq!(edited.finish(), expected);
        }
    }
}

#[test]
fn a_handler_and_its_resume_follow_their_statements() {
    let mut game = Game::new(Basic::Applesoft, APPLESOFT);
    game.keys = &KEYS[2..];
    let expected = game.clone().finish();
    assert!(expected.contains("12GLITONETHREE\n104\nO2T4"), "{expected}");
    while game.step() {
        let mut edited = game.clone();
        for line in ["5 REM", "47 REM", "50 Q = 1: POKE -16368,0: Z = 0: PRINT P / Z"] {
            edited.edit(line).unwrap();
        }
        assert_eq!(edited.finish(), expected);
    }
}

#[test]
fn a_changed_line_runs_and_old_literals_live_on() {
    let listing = "10 A$ = \"OLD\": DEF FN F(X) = X: READ B$\n20 PRINT 1 / 0\n30 DATA P,Q";
    let mut game = Game::new(Basic::Applesoft, listing).after(3);
    let lines =
        ["10 DEF FN F(X) = X * 7", "30 DATA LONGER,R", "20 READ C$: PRINT A$;B$;C$;FN F(2)"];
    lines.iter().for_each(|line| game.edit(line).unwrap());
    assert!(game.finish().contains("OLDPR14"));
}

#[test]
fn deleting_the_present_line_goes_on_with_the_next() {
    for basic in [Basic::Applesoft, Basic::Integer] {
        let mut game = Game::new(basic, "10 PRINT 1: PRINT 2\n20 PRINT 3: END").after(1);
        game.edit("10").unwrap();
        assert!(game.finish().starts_with("1\n3\n"));
    }
}

#[test]
fn an_edit_that_cannot_be_carried_through_leaves_the_machine_as_it_was() {
    let listing = "10 HIMEM: 2300: FOR I = 1 TO 2: GOSUB 30\n20 NEXT\n30 INPUT A";
    let mut game = Game::new(Basic::Applesoft, listing).after(4);
    let before = game.machine.apple.memory.tail(0).to_vec();
    let long = format!("5 REM {}", "X".repeat(230));
    for (line, cause) in [
        ("10 GOSUB 30", "its FOR"),
        ("10 FOR I = 1 TO 2", "its GOSUB"),
        ("30 INPUT B", "under way"),
        ("25", "no such line"),
        (&long, "no room"),
    ] {
        assert!(game.edit(line).unwrap_err().contains(cause), "{line}");
        assert!(game.machine.apple.memory.tail(0) == before);
    }
}

#[test]
fn variables_stay_while_machine_code_has_the_address_of_one() {
    // The routine stores a byte through $EB.
    let listing = "10 A% = 0: POKE 235,PEEK(105) + 3: POKE 236,PEEK(106)
        20 POKE 768,169: POKE 769,5: POKE 770,146: POKE 771,235: POKE 772,96\n30 CALL 768\n40 PRINT A%";
    let mut game = Game::new(Basic::Applesoft, listing).after(3);
    assert!(game.edit("5 REM").unwrap_err().contains("machine code"));
    let mut game = game.after(9);
    game.edit("5 REM").unwrap();
    assert!(game.finish().starts_with("5\n"));
}
