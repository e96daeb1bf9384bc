//! What stands in for a Master when there is none: a disk to come home to, and characters to start with.

use trapdoor_core::Floppy;
use trapdoor_interp::applesoft::listing::Program;
use trapdoor_machine::disk::dos33::{self, FileType, Name};

use crate::conventions::HALL;
use crate::roster::Member;

/// Every adventure ends by running this. It has written THE ADVENTURER, or deleted it for a death.
const WELCOME: &str = r#"
10 D$ = CHR$(4): POKE 216,0: SPEED= 255: NORMAL: TEXT: HOME: PRINT: ONERR GOTO 50
20 PRINT D$"VERIFY THE ADVENTURER": PRINT D$"OPEN THE ADVENTURER": PRINT D$"READ THE ADVENTURER"
30 INPUT N$: PRINT D$"CLOSE": PRINT D$"DELETE THE ADVENTURER"
40 PRINT N$" IS SAFELY HOME,": PRINT "AND READY FOR THE NEXT ADVENTURE.": POKE 216,0: END
50 POKE 216,0: PRINT D$"CLOSE": PRINT "THE ADVENTURE IS OVER."
"#;

/// The disk that keeps the characters who have no Master.
pub fn disk() -> Floppy {
    let program = Program::from_listing(WELCOME).expect("the listing is sound");
    let mut disk = dos33::empty_disk();
    dos33::write_file(&mut disk, &Name::new(HALL), FileType::Applesoft, 0, program.bytes())
        .expect("an empty disk has room");
    Floppy::made("eamon guild", "Trapdoor's Eamon characters", disk)
}

/// A character who is fit for the adventure of this title. A beginners' cave turns away all others.
pub fn ready_made(title: &str) -> Member {
    let fields = if title.contains("BEGINNER") {
        "WREN,18,18,16,0,0,0,0,5,-10,20,10,0,0,F,60,0,0,\
         SWORD,5,0,1,8,NONE,0,0,0,0,NONE,0,0,0,0,NONE,0,0,0,0,"
    } else {
        "ROWAN,24,22,20,60,70,50,60,30,20,35,30,50,25,M,2000,1000,5,\
         OAKBITER,5,25,3,6,AXE,1,10,2,6,BOW,2,10,2,6,SPEAR,4,10,2,5,"
    };
    Member { record: 0, fields: fields.replace(',', "\r") }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::roster;

    #[test]
    fn ready_made_characters_have_every_field_and_fit_a_record() {
        let mut home = disk().disk;
        for title in ["THE BEGINNERS CAVE", "THE DEEP"] {
            let made = ready_made(title);
            roster::enrol(&mut home, &made).unwrap();
            assert_eq!(made.fields.matches('\r').count(), 38);
            assert!(made.fields.len() <= 150);
            assert_eq!(roster::find(&home, made.name()).unwrap().fields, made.fields);
        }
    }
}
