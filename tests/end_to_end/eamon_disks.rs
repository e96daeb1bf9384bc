//! A small Master and small adventures of our own, which follow Eamon's conventions.

use trapdoor_interp::applesoft::listing::Program;
use trapdoor_machine::disk::dos33::{self, FileType, Name};

/// The fields of a character, with the gold as the 16th.
pub fn character(name: &str, gold: u32) -> String {
    let weapons = "CLUB,3,0,1,4,NONE,0,0,0,0,NONE,0,0,0,0,NONE,0,0,0,0";
    format!("{name},11,12,13,1,2,3,4,5,6,7,8,9,10,F,{gold},0,1,{weapons},")
}

const FRONT_DOOR: &str = r#"
10 D$=CHR$(4): PRINT D$"OPEN CHARACTERS,L150": PRINT D$"READ CHARACTERS,R0": INPUT N
20 FOR R=1 TO N: PRINT D$"READ CHARACTERS,R"R: INPUT N$: IF N$="" THEN NEXT: PRINT D$"CLOSE": PRINT "NOBODY": END
30 PRINT D$"OPEN THE ADVENTURER": PRINT D$"WRITE THE ADVENTURER": PRINT N$: PRINT R: PRINT D$"CLOSE"
40 PRINT D$"RUN MAIN HALL""#;

const HALL: &str = r#"
10 D$=CHR$(4): DIM F$(38): ONERR GOTO 200
20 PRINT D$"OPEN THE ADVENTURER": PRINT D$"READ THE ADVENTURER": INPUT N$,R: PRINT D$"CLOSE": POKE 216,0
30 PRINT D$"OPEN CHARACTERS,L150": PRINT D$"READ CHARACTERS,R"R: FOR I=1 TO 38: INPUT F$(I): NEXT: PRINT D$"CLOSE"
40 INPUT "HALL? ";A$: IF A$="LOOK" THEN FOR I=1 TO 38: PRINT F$(I)",";: NEXT: PRINT: GOTO 40
50 IF A$="SHOP" THEN F$(16)=STR$(VAL(F$(16))-10): GOTO 40
60 PRINT D$"OPEN CHARACTERS,L150": PRINT D$"WRITE CHARACTERS,R"R: PRINT: PRINT D$"CLOSE"
70 PRINT "INSERT DISKETTE WITH ADVENTURE AND HIT 'C'"
80 GET A$: IF A$<>"C" THEN 80
90 PRINT: PRINT D$"OPEN EAMON.NAME": PRINT D$"READ EAMON.NAME": INPUT A$: PRINT D$"CLOSE"
100 PRINT D$"OPEN FRESH MEAT": PRINT D$"WRITE FRESH MEAT": PRINT R: FOR I=1 TO 38: PRINT F$(I): NEXT
110 PRINT D$"CLOSE": PRINT D$"RUN "A$
200 POKE 216,0: PRINT D$"RUN THE WONDERFUL WORLD OF EAMON""#;

/// Any word but its commands finds a coin and leads home.
const ADVENTURE: &str = r#"
10 D$=CHR$(4): DIM F$(38)
20 PRINT D$"OPEN FRESH MEAT": PRINT D$"READ FRESH MEAT": INPUT R: FOR I=1 TO 38: INPUT F$(I): NEXT
30 PRINT D$"CLOSE": PRINT F$(1)" ENTERS WITH "F$(16)
40 INPUT "COMMAND? ";A$: IF A$="DIG" THEN F$(16)=STR$(VAL(F$(16))+100): PRINT "GOLD "F$(16): GOTO 40
50 IF A$="FLIP" THEN PRINT "TURN THE DISK OVER TO SIDE B AND PRESS A KEY": GET A$: PRINT: GOSUB 300: GOTO 40
60 IF A$="SAVE" THEN PRINT "READY?": GET A$: PRINT: PRINT D$"INIT HELLO": GOSUB 400: GOTO 40
70 DI=A$="JUMP": F$(16)=STR$(VAL(F$(16))+1)
80 PRINT "INSERT EAMON MASTER DISKETTE, THEN HIT ANY KEY": GET A$: PRINT
90 IF DI THEN PRINT D$"DELETE THE ADVENTURER": GOTO 120
100 PRINT D$"OPEN CHARACTERS,L150": PRINT D$"WRITE CHARACTERS,R"R: FOR I=1 TO 38: PRINT F$(I): NEXT
110 PRINT D$"OPEN THE ADVENTURER": PRINT D$"WRITE THE ADVENTURER": PRINT F$(1): PRINT R: PRINT D$"CLOSE"
120 PRINT D$"RUN MAIN HALL"
300 PRINT D$"OPEN SIGN": PRINT D$"READ SIGN": INPUT A$: PRINT D$"CLOSE": PRINT A$: RETURN
400 PRINT "INSERT THE ADVENTURE DISK AND PRESS A KEY": GET A$: PRINT: GOTO 300"#;

/// An image with these programs, and these text files, in which a comma ends a line.
pub fn image(programs: &[(&str, &str)], texts: &[(&str, &str)]) -> Vec<u8> {
    let mut disk = dos33::empty_disk();
    for (name, listing) in programs {
        let program = Program::from_listing(listing).unwrap();
        dos33::write_file(&mut disk, &Name::new(name), FileType::Applesoft, 0, program.bytes())
            .unwrap();
    }
    for (name, text) in texts {
        let high = |byte| if byte == 0 { 0 } else { byte | 0x80 };
        let bytes: Vec<u8> = text.replace(',', "\r").bytes().map(high).collect();
        dos33::write_file(&mut disk, &Name::new(name), FileType::Text, 0, &bytes).unwrap();
    }
    disk.to_image()
}

/// A Master on which ANN has 200 gold.
pub fn master() -> Vec<u8> {
    let roster = format!("{:\0<150}{}", "1,", character("ANN", 200));
    let programs = [("THE WONDERFUL WORLD OF EAMON", FRONT_DOOR), ("MAIN HALL", HALL)];
    image(&programs, &[("CHARACTERS", &roster)])
}

/// The first side of an adventure, on which a stranger has been left.
pub fn adventure(title: &str) -> Vec<u8> {
    let (name, stranger) = (format!("{title},"), format!("0,{}", character("STRANGER", 1)));
    let texts = [("EAMON.NAME", name.as_str()), ("FRESH MEAT", &stranger), ("SIGN", "THE FRONT,")];
    image(&[("EAMON ADVENTURE #900A", "10 END"), (title, ADVENTURE)], &texts)
}

pub fn second_side(title: &str) -> Vec<u8> {
    let texts = [("EAMON.NAME", &*format!("{title},")), ("SIGN", "THE BACK,")];
    image(&[("EAMON ADVENTURE #900B", "10 END")], &texts)
}
