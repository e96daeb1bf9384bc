//! A small Master and small adventures of our own, which follow Eamon's conventions.

use trapdoor_interp::applesoft::listing::Program;
use trapdoor_machine::disk::dos33::{self, FileType, Name};
use trapdoor_machine::disk::{BLOCK_SIZE, Disk, prodos};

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

/// A ProDOS volume of so many blocks, with these programs and texts in any folders.
pub fn volume(
    name: &str,
    blocks: usize,
    programs: &[(&str, &str)],
    texts: &[(&str, &str)],
) -> Vec<u8> {
    let mut disk = Disk::from_blocks(vec![0; blocks * BLOCK_SIZE]);
    prodos::format(&mut disk, &prodos::Name::new(name).unwrap()).unwrap();
    let mut write = |name: &str, file_type, bytes: &[u8]| {
        let path = prodos::parse_path(name).unwrap();
        if path.len() > 1 && prodos::find(&disk, &path[..1]).is_err() {
            prodos::create(&mut disk, &path[..1], prodos::file_type::DIR, 0).unwrap();
        }
        let aux_type = if file_type == prodos::file_type::BAS { 0x801 } else { 0 };
        prodos::write_file(&mut disk, &path, file_type, aux_type, bytes).unwrap();
    };
    for (name, listing) in programs {
        write(name, prodos::file_type::BAS, Program::from_listing(listing).unwrap().bytes());
    }
    for (name, text) in texts {
        write(name, prodos::file_type::TXT, text.replace(',', "\r").as_bytes());
    }
    disk.to_image()
}

/// `BOOK` stands for the roster's file and record length.
const PRODOS_DESK: &str = r#"
10 D$=CHR$(4): PRINT D$"OPEN BOOK": PRINT D$"READ ROSTER,R0": INPUT N: PRINT D$: INPUT "NAME (TYPE IT IN NOW) ";A$
20 FOR R=1 TO N: PRINT D$"READ ROSTER,R"R: INPUT N$: IF N$<>A$ THEN NEXT: PRINT D$"CLOSE": PRINT "NO "A$: GOTO 10
30 PRINT D$"OPEN THE.ADVENTURER": PRINT D$"WRITE THE.ADVENTURER": PRINT N$: PRINT R: PRINT D$"CLOSE"
40 PRINT D$"-MAIN.HALL""#;

/// The part that both kinds of ProDOS Hall share. Each has its own way out, from line 100.
const PRODOS_HALL: &str = r#"
10 D$=CHR$(4): PRINT D$"PREFIX": INPUT PX$: ONERR GOTO 300
15 PRINT D$"VERIFY THE.ADVENTURER": POKE 216,0
20 PRINT D$"OPEN THE.ADVENTURER": PRINT D$"READ THE.ADVENTURER": INPUT NA$,RE: PRINT D$"CLOSE"
30 B$="BOOK": F$="ROSTER": IF RE>500 THEN B$="CHARACTERS,L150": F$="CHARACTERS"
35 PRINT D$"OPEN"B$: PRINT D$"READ"F$",R"RE: INPUT NA$,HD,AG,CH: FOR I=1 TO 4: INPUT SA%(I): NEXT
40 FOR I=1 TO 5: INPUT WA%(I): NEXT: INPUT AE,SE$,GO,BA,AC: RE=RE-500*(RE>500)
45 FOR I=1 TO 4: INPUT WN$(I),WT%(I),WO%(I),WD%(I),WS%(I): NEXT: PRINT D$"CLOSE"
50 INPUT "HALL? ";A$: IF A$="LOOK" THEN E$=",": GOSUB 200: PRINT: GOTO 50
60 E$=CHR$(13): IF A$="SHOP" THEN GO=GO-10: GOTO 50
200 PRINT NA$E$HD;E$AG;E$CH;E$;: FOR I=1 TO 4: PRINT SA%(I)E$;: NEXT: FOR I=1 TO 5: PRINT WA%(I)E$;: NEXT
210 PRINT AE;E$SE$E$GO;E$BA;E$AC;E$;: FOR I=1 TO 4: PRINT WN$(I)E$WT%(I)E$WO%(I)E$WD%(I)E$WS%(I)E$;: NEXT: RETURN
250 PRINT D$"OPEN BOOK": PRINT D$"WRITE ROSTER,R"RE: PRINT: PRINT D$"CLOSE": RETURN
300 POKE 216,0: PRINT D$"-STARTUP""#;

const BY_PREFIX: &str = r#"
100 GOSUB 250: INPUT "IF NECESSARY, INSERT ADVENTURE DISK NOW. PREFIX: ";A$: PRINT D$"PREFIX"A$
110 PRINT D$"OPEN EAMON.PREFIX": PRINT D$"WRITE EAMON.PREFIX": PRINT PX$: PRINT D$"CLOSE"
120 PRINT D$"OPEN FRESH.MEAT": PRINT D$"WRITE FRESH.MEAT": PRINT RE: GOSUB 200: PRINT D$"CLOSE": PRINT D$"RUN LEADIN""#;

const BY_MENU: &str = r#"
100 PRINT "PLEASE SELECT AN ADVENTURE": GET A$: PRINT: GOSUB 250: PRINT D$"PREFIX"PX$"E00"A$: ONERR GOTO 120
110 PRINT D$"VERIFY FRESH.MEAT": PRINT "SOMEBODY IS THERE": END
120 POKE 216,0: PRINT D$"OPEN FRESH.MEAT": PRINT D$"WRITE FRESH.MEAT": PRINT RE+500: GOSUB 200: PRINT D$"CLOSE"
130 PRINT D$"-EAMON.00"A$".INTRO""#;

/// It finds the Hall at line 85.
const PRODOS_ADVENTURE: &str = r#"
10 D$=CHR$(4): DIM F$(38)
20 PRINT D$"OPEN FRESH.MEAT": PRINT D$"READ FRESH.MEAT": INPUT R: FOR I=1 TO 38: INPUT F$(I): NEXT
30 PRINT D$"CLOSE": PRINT F$(1)" ENTERS WITH "F$(16)
40 INPUT "COMMAND? ";A$: IF A$="DIG" THEN F$(16)=STR$(VAL(F$(16))+100): PRINT "GOLD "F$(16): GOTO 40
70 DI=A$="JUMP": F$(16)=STR$(VAL(F$(16))+1): PRINT D$"DELETE FRESH.MEAT"
80 PRINT "INSERT EAMON MASTER DISKETTE, THEN HIT ANY KEY": GET A$: PRINT
90 PRINT D$"PREFIX"P$: PRINT D$"VERIFY MAIN.HALL": IF DI THEN PRINT D$"DELETE THE.ADVENTURER": GOTO 120
100 PRINT D$"OPEN CHARACTERS,L150": PRINT D$"WRITE CHARACTERS,R"R: FOR I=1 TO 38: PRINT F$(I): NEXT
110 PRINT D$"OPEN THE.ADVENTURER": PRINT D$"WRITE THE.ADVENTURER": PRINT F$(1): PRINT R: PRINT D$"CLOSE"
120 PRINT D$"-MAIN.HALL""#;

fn lead_in() -> String {
    let way =
        r#"85 PRINT D$"OPEN EAMON.PREFIX": PRINT D$"READ EAMON.PREFIX": INPUT P$: PRINT D$"CLOSE""#;
    format!("{PRODOS_ADVENTURE}\n{way}")
}

/// The desk and the Hall, for a roster in this file with records of this length.
fn prodos_programs(way_out: &str, roster: &str, length: usize) -> [String; 2] {
    let fill =
        |text: &str| text.replace("BOOK", &format!("{roster},L{length}")).replace("ROSTER", roster);
    [fill(PRODOS_DESK), fill(&format!("{PRODOS_HALL}{way_out}"))]
}

/// A ProDOS Master in the Guild's manner, on which BEA has 300 gold.
pub fn prodos_master() -> Vec<u8> {
    let [desk, hall] = prodos_programs(BY_PREFIX, "CHARACTERS", 150);
    let roster = format!("{:\0<150}{}", "1,", character("BEA", 300));
    volume("GUILD", 280, &[("STARTUP", &desk), ("MAIN.HALL", &hall)], &[("CHARACTERS", &roster)])
}

/// An adventure for such a Master, in the folder /TOWER/UP.
pub fn prodos_adventure() -> Vec<u8> {
    volume("TOWER", 280, &[("UP/LEADIN", &lead_in())], &[("UP/EAMON.NAME", "THE TOWER,")])
}

/// A volume with THE MINE in E001, THE MARSH in E002, and a Hall in which CY has 400 gold and DOT 500.
pub fn hard_disk() -> Vec<u8> {
    let [desk, hall] = prodos_programs(BY_MENU, "CHAR.EXT", 256);
    let intro = format!("{PRODOS_ADVENTURE}\n85 PRINT D$\"PREFIX/\": PRINT D$\"PREFIX\": INPUT P$");
    let roster = format!("{:\0<256}{:\0<256}{}", "2,", character("CY", 400), character("DOT", 500));
    let programs = [
        ("STARTUP", &*desk),
        ("MAIN.HALL", &hall),
        ("E001/EAMON.001.INTRO", &intro),
        ("E002/EAMON.002.INTRO", &intro),
    ];
    let texts = [
        ("CHAR.EXT", &*roster),
        ("CHARACTERS", "0,"),
        ("E001/EAMON.NAME", "THE MINE,"),
        ("E002/EAMON.NAME", "THE MARSH,"),
    ];
    volume("HARD", 1600, &programs, &texts)
}

/// Three rooms in a row and 40 things, of which `CARRY` can be held. It is left to the north of the first if `QUEST` holds.
/// Then `WEAPONS` have to be sold, one by one.
const QUEST: &str = r#"
10 D$=CHR$(4): DIM F$(38),AD%(40,9),AN$(40),C$(11): F$="EAMON.ROOMS,L64": ROOM=1
20 PRINT D$"OPEN FRESH MEAT": PRINT D$"READ FRESH MEAT": INPUT R: FOR I=1 TO 38: INPUT F$(I): NEXT: PRINT D$"CLOSE"
30 FOR I=1 TO 11: READ C$(I): NEXT: DATA NORTH,SOUTH,EAST,WEST,UP,DOWN,GET,DROP,LOOK,SMILE,INVENTORY
40 FOR I=1 TO 40: AN$(I)="JAR"+STR$(I): AD%(I,3)=I: AD%(I,4)=I-3*INT((I-1)/3): NEXT
100 INPUT "YOUR COMMAND? ";A$: IF A$="SOUTH" THEN ROOM=ROOM+(ROOM<3)
110 IF A$="NORTH" THEN ROOM=ROOM-1: IF ROOM=0 THEN ROOM=1: GOTO 2000
120 FOR I=0 TO 1: V$=MID$("GET JAR DROP JAR",1+8*I,7+I): IF LEFT$(A$,7+I)<>V$ THEN NEXT: GOTO 100
130 D=I: I=1: NEXT: A=VAL(MID$(A$,8+D,2)): IF A<1 OR A>40 THEN 100
140 IF D THEN H=H-(AD%(A,4)=-1): AD%(A,4)=AD%(A,4)+(ROOM+1)*(AD%(A,4)=-1): GOTO 100
150 IF H<CARRY AND AD%(A,4)=ROOM THEN H=H+1: AD%(A,4)=-1
160 GOTO 100
2000 IF QUEST THEN 2020
2010 GOTO 100
2020 FOR W=WEAPONS TO 1 STEP -1: FOR I=1 TO W: PRINT CHR$(64+I)"AXE ";: NEXT: PRINT
2030 INPUT "SELL WHICH? ";A$: IF A$<>"1" AND A$<>"2" THEN 2030
2040 NEXT: PRINT "INSERT EAMON MASTER DISKETTE, THEN HIT ANY KEY": GET A$: PRINT
2050 PRINT D$"OPEN CHARACTERS,L150": PRINT D$"WRITE CHARACTERS,R"R: FOR I=1 TO 38: PRINT F$(I): NEXT
2060 PRINT D$"CLOSE": PRINT D$"RUN MAIN HALL""#;

/// An adventure with Eamon's data and arrays, which can be left while a BASIC `condition` holds.
pub fn quest(condition: &str, carry: u32, weapons: u32) -> Vec<u8> {
    let program = (QUEST.replace("QUEST", condition).replace("CARRY", &carry.to_string()))
        .replace("WEAPONS", &weapons.to_string());
    let records = |length: usize, texts: [&str; 4]| {
        texts.map(|text| format!("{:\0<length$}", format!("{text},"))).concat()
    };
    let texts = [
        ("EAMON.NAME", "THE CELLAR,"),
        ("EAMON.DESC", &records(256, ["3,0,0,0", "DOOR", "STAIR", "VAULT"])),
        ("EAMON.ROOMS", &records(64, ["", "-99,2,0,0,0,0", "1,3,0,0,0,0", "2,0,0,0,0,0"])),
        ("EAMON.ROOM NAMES", &records(64, ["", "AT THE DOOR", "ON THE STAIR", "IN THE VAULT"])),
    ];
    image(&[("EAMON ADVENTURE #901", "10 END"), ("THE CELLAR", &program)], &texts)
}
