//! The monitor's `*` prompt.
//!
//! A line is a run of items: a hexadecimal number, which may be missing, and one character. Most
//! characters act at once. A colon, full stop, plus or minus only sets the mode, in which the next
//! space or RETURN acts. Programs put a line in the buffer and enter at [`entry::MONZ_READ`].

use trapdoor_roms::{entry, zp};

use crate::Stop;
use crate::apple2::key::{self, HIGH_BIT};
use crate::apple2::{Apple2, Flags, Flow, Routine};

const PROMPT: u8 = b'*' | HIGH_BIT;
const STORE: u8 = b':' | HIGH_BIT;
const ADD: u8 = b'+' | HIGH_BIT;
const SUBTRACT: u8 = b'-' | HIGH_BIT;
/// The character after this stands for its own code.
const QUOTE: u8 = b'\'' | HIGH_BIT;

pub(super) fn routine(address: u16) -> Option<Routine> {
    Some(match address {
        entry::MON => |apple| {
            apple.cpu.set_flag(Flags::DECIMAL, false);
            apple.call(entry::MONZ, |apple| apple.send(key::BELL))?;
            Err(apple.jump(entry::MONZ))
        },
        entry::MONZ => |apple| {
            apple.memory.set_byte(zp::PROMPT, PROMPT);
            Err(apple.jump(entry::MONZ_PROMPT))
        },
        entry::MONZ_PROMPT => |apple| {
            apple.call(entry::MONZ_READ, |apple| apple.read_line(entry::GETLNZ))?;
            Err(apple.jump(entry::MONZ_READ))
        },
        entry::MONZ_READ => |apple| {
            apple.clear_mode();
            apple.next_item()
        },
        entry::NXTITM => Apple2::next_item,
        entry::NXTITM_DONE => |apple| {
            apple.cpu.y = apple.memory.byte(zp::YSAV);
            apple.next_item()
        },
        entry::HEX_NUMBER => returning!(|apple, _| {
            // Its callers compare the character in this disguise.
            apple.cpu.a = (apple.read_number() ^ 0xB0).wrapping_add(0x89);
            apple.cpu.set_flag(Flags::CARRY, true)
        }),
        entry::ZMODE => returning!(|apple, _| apple.clear_mode()),

        entry::CRMON => |apple| {
            apple.call(entry::CRMON_DONE, Apple2::end_of_line)?;
            Err(apple.jump(entry::CRMON_DONE))
        },
        entry::CRMON_DONE => |apple| {
            apple.discard(2);
            Err(apple.jump(entry::MONZ))
        },
        entry::BL1 => Apple2::end_of_line,
        entry::BLANK => Apple2::act_in_mode,
        entry::SETMODE => returning!(|apple, _| {
            let mode = apple.typed_at(apple.memory.byte(zp::YSAV).wrapping_sub(1));
            apple.memory.set_byte(zp::COMMAND_MODE, mode)
        }),
        entry::SETMDZ => returning!(|apple, cpu| apple.memory.set_byte(zp::COMMAND_MODE, cpu.a)),
        entry::STOR => returning!(|apple, cpu| {
            apple.memory.set_byte(zp::COMMAND_MODE, cpu.a);
            apple.store_number()
        }),
        entry::LT => returning!(|apple, _| {
            let [low, high] = apple.memory.array(zp::A2);
            apple.memory.set_array(zp::A4, [low, high, low, high])
        }),
        entry::A1PC => returning!(|apple, _| apple.take_address()),
        entry::GO => |apple| {
            apple.take_address();
            Err(apple.jump(entry::GO_PC))
        },
        entry::GO_PC => |apple| {
            apple.restore_kept_registers();
            Err(apple.jump(apple.memory.word(zp::PC)))
        },
        entry::XBASIC => |apple| Err(apple.jump(entry::COLD_START)),
        entry::BASCONT => |apple| Err(apple.jump(entry::WARM_START)),
        entry::USER_COMMAND => |apple| Err(apple.jump(zp::USRADR)),
        _ => return None,
    })
}

/// The routine of a command's character.
fn command(character: u8) -> Option<u16> {
    let control = |letter: u8| letter - b'@';
    Some(match character.checked_sub(HIGH_BIT)? {
        b'\r' => entry::CRMON,
        b' ' => entry::BLANK,
        b':' | b'.' | b'+' | b'-' => entry::SETMODE,
        b'<' => entry::LT,
        b'!' => entry::ASSEMBLER,
        b'G' => entry::GO,
        b'I' => entry::SETINV,
        b'L' => entry::DISASSEMBLE,
        b'M' => entry::MOVE,
        b'N' => entry::SETNORM,
        b'R' => entry::TAPE_READ,
        b'S' => entry::SEARCH,
        b'V' => entry::VFY,
        b'W' => entry::TAPE_WRITE,
        other if other == control(b'B') => entry::XBASIC,
        other if other == control(b'C') => entry::BASCONT,
        other if other == control(b'E') => entry::REGZ,
        other if other == control(b'K') => entry::INPRT,
        other if other == control(b'P') => entry::OUTPRT,
        other if other == control(b'Y') => entry::USER_COMMAND,
        _ => return None,
    })
}

impl Apple2 {
    fn clear_mode(&mut self) {
        self.memory.set_byte(zp::COMMAND_MODE, 0);
        self.cpu.y = 0;
        self.cpu.set_flags_by(0);
    }

    fn typed_at(&self, place: u8) -> u8 {
        self.memory.byte(zp::INPUT_BUFFER | u16::from(place))
    }

    fn next_typed(&mut self) -> u8 {
        self.cpu.y = self.cpu.y.wrapping_add(1);
        self.typed_at(self.cpu.y.wrapping_sub(1))
    }

    /// Each item counts as a step, since a line can make itself start again.
    fn next_item(&mut self) -> Flow {
        if self.clock.is_spent() {
            return Err(self.stop_at(entry::NXTITM, Stop::BudgetSpent));
        }
        self.clock.steps += 1;
        let character = self.read_number();
        self.memory.set_byte(zp::YSAV, self.cpu.y);
        let Some(routine) = command(character) else { return Err(self.jump(entry::MON)) };
        self.cpu.a = self.memory.byte(zp::COMMAND_MODE);
        self.clear_mode();
        self.push_return(entry::NXTITM_DONE);
        Err(self.jump(routine))
    }

    /// GETNUM. It gives the character after the number, and leaves X 1 if there was a number.
    /// While no mode is set, the number also becomes A1 and A3.
    fn read_number(&mut self) -> u8 {
        let (mut number, mut character) = (0_u16, 0);
        self.cpu.x = 0;
        for _ in 0..=u8::MAX {
            character = self.next_typed();
            let Some(plain) = character.checked_sub(HIGH_BIT) else { break };
            character = plain.to_ascii_uppercase() | HIGH_BIT;
            number = match char::from(plain).to_digit(16) {
                Some(digit) => number << 4 | digit as u16,
                None if character == QUOTE && self.typed_at(self.cpu.y) != key::RETURN => {
                    number << 8 | u16::from(self.next_typed())
                }
                None => break,
            };
            self.cpu.x = 1;
        }
        self.memory.set_word(zp::A2, number);
        if self.cpu.x == 1 && self.memory.byte(zp::COMMAND_MODE) == 0 {
            self.memory.set_word(zp::A1, number);
            self.memory.set_word(zp::A3, number);
        }
        character
    }

    /// BL1. An empty line shows the next few bytes.
    fn end_of_line(&mut self) -> Flow {
        let before = self.memory.byte(zp::YSAV).wrapping_sub(1);
        self.memory.set_byte(zp::YSAV, before);
        if before == 0 { self.examine(entry::XAM8) } else { self.act_in_mode() }
    }

    /// BLANK, with the mode in A. Storing goes on until another command ends it.
    fn act_in_mode(&mut self) -> Flow {
        let [left, right] = [zp::A1, zp::A2].map(|number| self.memory.byte(number));
        let mode = self.cpu.a;
        if self.cpu.x != 1 || mode == STORE {
            self.memory.set_byte(zp::COMMAND_MODE, mode);
        }
        match mode {
            _ if self.cpu.x != 1 => Ok(()),
            STORE => {
                self.store_number();
                Ok(())
            }
            ADD => self.print_text(&format!("={:02X}", left.wrapping_add(right))),
            SUBTRACT => self.print_text(&format!("={:02X}", left.wrapping_sub(right))),
            _ => self.examine(entry::XAM),
        }
    }

    fn store_number(&mut self) {
        self.write(self.memory.word(zp::A3), self.memory.byte(zp::A2));
        self.increment(zp::A3);
    }

    /// A1PC.
    pub(super) fn take_address(&mut self) {
        if self.cpu.x != 0 {
            self.memory.set_word(zp::PC, self.memory.word(zp::A1));
        }
    }
}
