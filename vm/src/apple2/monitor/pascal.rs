//! The 80-column firmware's second face, through which Apple Pascal and many editors use it.
//!
//! The caller owns the zero page, so the cursor lives in the screen holes between calls. RETURN
//! does not move down, and ctrl-^ takes a column and a row, each plus 32.

use trapdoor_roms::{entry, zp};

use crate::apple2::key::HIGH_BIT;
use crate::apple2::{Apple2, Flags, Flow, Routine};
use crate::console::Screen;
use crate::{KeyWait, Stop};

const KEYBOARD: u16 = 0xC000;
const COLUMNS: u8 = 80;
const ROWS: u8 = Screen::ROWS as u8;
const GOTOXY: u8 = 0x1E;
const NO_COLUMN: u8 = 0xFF;
/// Bits of MODE.
const IN_GOTOXY: u8 = 0x08;
const INVERSE: u8 = 0x04;
/// What the status call leaves in X for a request that it does not know.
const BAD_REQUEST: u8 = 3;

pub(super) fn routine(address: u16) -> Option<Routine> {
    Some(match address {
        entry::PASCAL_INIT | entry::PASCAL_1_0_INIT => returning!(|apple, _| {
            apple.memory.set_byte(zp::INVFLG, 0xFF);
            apple.turn_on_eighty();
            apple.leave_pascal()
        }),
        entry::PASCAL_READ | entry::PASCAL_1_0_READ => Apple2::read_for_pascal,
        entry::PASCAL_WRITE => returning!(|apple, cpu| apple.write_for_pascal(cpu.a)),
        entry::PASCAL_1_0_WRITE => {
            returning!(|apple, _| apple.write_for_pascal(apple.memory.byte(zp::PASCAL_CHARACTER)))
        }
        entry::PASCAL_STATUS => Apple2::status_for_pascal,
        _ => return None,
    })
}

impl Apple2 {
    fn enter_pascal(&mut self) {
        let is_inverse = self.memory.byte(zp::MODE) & INVERSE != 0;
        self.memory.set_byte(zp::INVFLG, if is_inverse { 0x7F } else { 0xFF });
        self.memory.set_array(zp::WNDLFT, [0, COLUMNS, 0, ROWS]);
        self.move_to_row(self.memory.byte(zp::OURCV));
        self.set_cursor_column(self.memory.byte(zp::OURCH));
    }

    fn leave_pascal(&mut self) {
        self.memory.set_byte(zp::OURCV, self.memory.byte(zp::CV));
        self.set_mode(INVERSE, self.memory.byte(zp::INVFLG) < HIGH_BIT);
        self.cpu.x = 0;
    }

    fn set_mode(&mut self, bit: u8, set: bool) {
        let mode = self.memory.byte(zp::MODE);
        self.memory.set_byte(zp::MODE, if set { mode | bit } else { mode & !bit });
    }

    fn read_for_pascal(&mut self) -> Flow {
        self.enter_pascal();
        let Some(key) = self.keyboard.waiting() else {
            return Err(self.stop_at(entry::PASCAL_READ, Stop::WantsKey(KeyWait::Key)));
        };
        self.keyboard.clear_strobe();
        self.cpu.load_a(key & !HIGH_BIT);
        self.memory.set_byte(zp::PASCAL_CHARACTER, self.cpu.a);
        self.leave_pascal();
        Ok(())
    }

    fn status_for_pascal(&mut self) -> Flow {
        let (is_ready, result) = match self.cpu.a {
            0 => (true, 0),
            1 => match self.read(KEYBOARD) {
                Some(key) => (key >= HIGH_BIT, 0),
                None => {
                    return Err(
                        self.stop_at(entry::PASCAL_STATUS, Stop::WantsKey(KeyWait::Polling))
                    );
                }
            },
            _ => (false, BAD_REQUEST),
        };
        self.cpu.x = result;
        self.cpu.set_flag(Flags::CARRY, is_ready);
        Ok(())
    }

    fn write_for_pascal(&mut self, character: u8) {
        self.enter_pascal();
        self.keyboard.note_activity();
        let code = character & !HIGH_BIT;
        if self.memory.byte(zp::MODE) & IN_GOTOXY != 0 {
            self.take_coordinate(code.wrapping_sub(b' '));
        } else if code == GOTOXY {
            self.set_mode(IN_GOTOXY, true);
            self.memory.set_byte(zp::XCOORD, NO_COLUMN);
        } else if code == b'\r' {
            self.set_cursor_column(0);
        } else if !matches!(code.wrapping_add(b'@'), b'Q' | b'R' | b'U') {
            // Those three would change the number of columns. Bit 7 asks for inverse text.
            self.show_in_eighty(character ^ HIGH_BIT);
        }
        self.leave_pascal();
    }

    /// A coordinate that lies off the screen leaves the cursor's as it is.
    fn take_coordinate(&mut self, value: u8) {
        let column = self.memory.byte(zp::XCOORD);
        if column == NO_COLUMN {
            return self.memory.set_byte(zp::XCOORD, value.min(COLUMNS));
        }
        self.set_mode(IN_GOTOXY, false);
        if value < ROWS {
            self.move_to_row(value);
        }
        if column < COLUMNS {
            self.set_cursor_column(column);
        }
    }
}
