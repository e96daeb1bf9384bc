//! What stands in for a Master when there is none: a disk to come home to, and characters to start with.

use trapdoor_core::{Floppy, Result};
use trapdoor_machine::disk::{Disk, dos33, prodos};

use crate::conventions::{FRONT_DOOR, HALL, ROSTER};
use crate::roster::Member;
use crate::stored::{self, has_file, write_program};

/// Every adventure ends by running this. It has written THE ADVENTURER, or deleted it for a death.
const WELCOME: &str = r#"
10 D$ = CHR$(4): POKE 216,0: SPEED= 255: NORMAL: TEXT: HOME: PRINT: ONERR GOTO 50
20 PRINT D$"VERIFY THE ADVENTURER": PRINT D$"OPEN THE ADVENTURER": PRINT D$"READ THE ADVENTURER"
30 INPUT N$: PRINT D$"CLOSE": PRINT D$"DELETE THE ADVENTURER"
40 PRINT N$" IS SAFELY HOME,": PRINT "AND READY FOR THE NEXT ADVENTURE.": POKE 216,0: END
50 POKE 216,0: PRINT D$"CLOSE": PRINT "THE ADVENTURE IS OVER."
"#;

/// Some adventures run the Master's first program when they turn a character away or kill them.
const TURNED_AWAY: &str =
    r#"10 POKE 216,0: SPEED= 255: NORMAL: TEXT: HOME: PRINT: PRINT "THE ADVENTURE IS OVER.""#;

/// The volume to which a ProDOS adventure returns a guest.
pub(crate) const PORCH_VOLUME: &str = "EAMON.PORCH";
const PORCH: &str = "eamon porch";

/// The disk that keeps the characters who have no Master.
pub fn disk() -> Floppy {
    let mut disk = dos33::empty_disk();
    write_program(&mut disk, HALL, WELCOME).expect("an empty disk has room");
    complete(&mut disk).expect("an empty disk has room");
    Floppy::made("eamon guild", "Trapdoor's Eamon characters", disk)
}

/// Adds what that disk lacks if an earlier release made it.
pub(crate) fn complete(disk: &mut Disk) -> Result<()> {
    if has_file(disk, FRONT_DOOR) { Ok(()) } else { write_program(disk, FRONT_DOOR, TURNED_AWAY) }
}

/// What an adventure takes for the Master, when the character's own is of another kind. They are fetched from there.
pub(crate) fn porch(is_prodos: bool) -> Floppy {
    let volume = prodos::Name::unchecked(PORCH_VOLUME.as_bytes());
    let mut disk = if is_prodos { prodos::empty_disk(&volume) } else { dos33::empty_disk() };
    let mut furnish = || {
        // Starting this disk gives up the adventure, as starting a Master does.
        if !is_prodos {
            write_program(&mut disk, "HELLO", &format!("10 PRINT CHR$(4)\"RUN {FRONT_DOOR}\""))?;
            write_program(&mut disk, FRONT_DOOR, "10 END")?;
        }
        furnish(&mut disk)
    };
    furnish().expect("an empty disk has room");
    Floppy::made(PORCH, "the way home", disk)
}

/// Whether a disk only serves for one way home, and holds nothing worth keeping.
pub fn is_porch(floppy: &Floppy) -> bool {
    floppy.label.id == trapdoor_core::sha256(PORCH)
}

/// Gives a disk the files by which an adventure knows a Master, if it lacks them.
pub(crate) fn furnish(disk: &mut Disk) -> Result<()> {
    if !has_file(disk, HALL) {
        write_program(disk, HALL, "10 END")?;
    }
    if has_file(disk, ROSTER) { Ok(()) } else { stored::write(disk, ROSTER, "0\r") }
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
