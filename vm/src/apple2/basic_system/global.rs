//! BASIC.SYSTEM's global page, $BE00 to $BEFF, and its vectors in page 3.

use trapdoor_roms::entry::{COUT1, KEYIN, OLDBRK};
use trapdoor_roms::image::{JMP, RTS};
use trapdoor_roms::zp;

use crate::apple2::Memory;

/// Goes to the prompt.
pub const WARMDOS: u16 = 0xBE00;
/// Carries out the command in the input buffer.
pub const DOSCMD: u16 = 0xBE03;
/// Where added commands hook in.
pub const EXTRNCMD: u16 = 0xBE06;
/// Raises the error in A.
pub const ERROUT: u16 = 0xBE09;
/// Prints the message of the error in A.
pub const PRINTERR: u16 = 0xBE0C;
/// The last error.
pub const ERRCODE: u16 = 0xBE0F;
/// The address that PR# gives each slot.
pub const OUTVECT: u16 = 0xBE10;
/// The address that IN# gives each slot.
pub const INVECT: u16 = 0xBE20;
/// The real output routine.
pub const VECTOUT: u16 = 0xBE30;
/// The real input routine.
pub const VECTIN: u16 = 0xBE32;
/// The default slot.
pub const DEFSLT: u16 = 0xBE3C;
/// The default drive.
pub const DEFDRV: u16 = 0xBE3D;
/// How many files are open, apart from an EXEC file.
pub const OPENCNT: u16 = 0xBE4D;
/// Where an added command goes on once its arguments have been read.
pub const XTRNADDR: u16 = 0xBE50;
/// The length of its keyword, less one.
pub const XLEN: u16 = 0xBE52;
/// A bit for each argument that it allows.
pub const PBITS: u16 = 0xBE54;
/// A bit for each argument that the last command had.
pub const FBITS: u16 = 0xBE56;
/// The address of the last BLOAD or BSAVE.
pub const VADDR: u16 = 0xBE58;
/// The S and D of the last command that had them.
const DEFAULT_PARAMETERS: u16 = 0xBE61;
/// The address of the buffer for a command's path.
pub const VPATH1: u16 = 0xBE6C;
/// The same for its second path.
pub const VPATH2: u16 = 0xBE6E;
/// Makes the MLI call in A, with the parameters in this page.
pub const GOSYSTEM: u16 = 0xBE70;
/// Turns the MLI's error in A into BASIC.SYSTEM's.
pub const BADCALL: u16 = 0xBE8B;
/// A plain RTS, which ends the chain of added commands.
pub const XRETURN: u16 = 0xBE9E;
/// The last offset set, or length asked for.
pub const SMARK: u16 = 0xBEC8;
/// The last read's address, then the count asked for, then the count read.
pub const RWDATA: u16 = 0xBED7;
/// Sets aside A pages above the file buffers.
pub const GETBUFR: u16 = 0xBEF5;
/// Gives them all back.
pub const FREEBUFR: u16 = 0xBEF8;
/// The page that FREEBUFR brings HIMEM back to.
pub const RSHIMEM: u16 = 0xBEFB;

/// What CSW holds while BASIC.SYSTEM is connected.
pub const OUTPUT_HOOK: u16 = 0xB850;
/// What KSW holds while BASIC.SYSTEM is connected.
pub const INPUT_HOOK: u16 = 0xB853;
/// Where the true output hook returns to.
pub const SHOWN: u16 = 0xB860;
/// Where the true input hook returns to.
pub const KEY_READ: u16 = 0xB870;
/// Where a program started by BRUN returns to.
pub const BRUN_DONE: u16 = 0xB880;
/// Where the chain of added commands returns to.
pub const OFFERED: u16 = 0xB890;
/// Where an added command returns to.
pub const ADDED_DONE: u16 = 0xB8A0;
/// Where the machine stays after BYE.
pub const QUIT: u16 = 0xBF03;
/// HIMEM with no file open.
pub const HIMEM: u16 = 0x9600;

/// The parameters that GOSYSTEM passes to an MLI call, and their count.
pub fn parameters(call: u8) -> Option<(u16, u8)> {
    Some(match call {
        0xC0 => (0xBEA0, 7),
        0xC1 | 0xC6 | 0xC7 => (0xBEAC, 1),
        0xC2 => (0xBEAF, 2),
        0xC3 => (0xBEB4, 7),
        0xC4 => (0xBEB4, 10),
        0xC5 | 0xCE..=0xD3 => (0xBEC6, 2),
        0xC8 => (0xBECB, 3),
        0xC9 => (0xBED1, 3),
        0xCA | 0xCB => (0xBED5, 4),
        0xCC | 0xCD => (0xBEDD, 1),
        _ => return None,
    })
}

/// Fills the pages as a boot leaves them.
pub fn install(memory: &mut Memory) {
    memory.write(WARMDOS, &[0; 0x100]);
    let in_page_3 = [(0x3D0, WARMDOS), (0x3D3, WARMDOS), (0x3F5, DOSCMD), (0x3F8, WARMDOS)];
    for (address, target) in in_page_3.into_iter().chain([(EXTRNCMD, XRETURN)]) {
        memory.set_byte(address, JMP);
        memory.set_word(address + 1, target);
    }
    memory.set_word(zp::BRKV, OLDBRK);
    // The reset vector, and the byte that vouches for it.
    memory.write(0x3F2, &[0x00, 0xBE, 0x1B]);
    for address in [WARMDOS, DOSCMD, ERROUT, PRINTERR, GETBUFR, FREEBUFR] {
        memory.set_byte(address, JMP);
    }
    memory.set_byte(XRETURN, RTS);
    for (table, current, console) in [(OUTVECT, VECTOUT, COUT1), (INVECT, VECTIN, KEYIN)] {
        (1..8).for_each(|slot| memory.set_word(table + 2 * slot, 0xC000 | slot << 8));
        memory.set_word(table, console);
        memory.set_word(current, console);
    }
    memory.write(DEFSLT, &[6, 1]);
    memory.write(DEFAULT_PARAMETERS, &[6, 1]);
    memory.set_byte(RSHIMEM, (HIMEM >> 8) as u8);
    // The lists of parameters all point at one buffer for the path, and RENAME's at a second too.
    for address in [VPATH1, 0xBEA1, 0xBEAD, 0xBEB0, 0xBEB5, 0xBECC] {
        memory.set_word(address, 0xBC0C);
    }
    for address in [VPATH2, 0xBEB2] {
        memory.set_word(address, 0x280);
    }
}
