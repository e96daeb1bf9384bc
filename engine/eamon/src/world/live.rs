//! What a running adventure's variables say.

use trapdoor_interp::applesoft::Applesoft;
use trapdoor_roms::zp;

const ENTRY_SIZE: usize = 7;
/// The top bits of both characters mark an integer.
const RM_INTEGER: [u8; 2] = [b'R' | 0x80, b'M' | 0x80];

/// The number of the room that the player is in. It allocates nothing, and reads only the table of simple variables.
pub fn current_room(machine: &Applesoft) -> Option<u16> {
    // The standard programs call it ROOM or RO. Those that were written afresh have RM% or R1.
    [*b"RO", RM_INTEGER, *b"R1"].into_iter().find_map(|name| variable(machine, name)).flatten()
}

/// How many rooms the running adventure believes it has.
pub fn room_count(machine: &Applesoft) -> Option<u16> {
    variable(machine, *b"NR").flatten()
}

/// `None` if there is no such variable, and `Some(None)` if its value is not from 1 to 32767.
fn variable(machine: &Applesoft, name: [u8; 2]) -> Option<Option<u16>> {
    let memory = &machine.apple().memory;
    let (start, end) = (memory.word(zp::VARTAB), memory.word(zp::ARYTAB));
    let table = memory.tail(start).get(..usize::from(end.checked_sub(start)?))?;
    let &[_, _, first, second, third, ..] =
        table.as_chunks::<ENTRY_SIZE>().0.iter().find(|entry| entry[..2] == name)?;
    let value = match first {
        _ if name[0] >= 0x80 => u16::from_be_bytes([first, second]),
        // The mantissa's top bit is always 1, so the sign is kept in its place.
        0x81..=0x8F if second < 0x80 => {
            u16::from_be_bytes([second | 0x80, third]) >> (0x90 - first)
        }
        _ => 0,
    };
    Some(Some(value).filter(|value| (1..0x8000).contains(value)))
}
