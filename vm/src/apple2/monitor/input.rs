//! Keys on their way in: the input hook, the ESC moves, and the line editor.
//!
//! The longer routines are loops over their own resumption addresses, so they can be entered at any.

use trapdoor_roms::{dos, entry, integer, zp};

use crate::apple2::key::{self, HIGH_BIT};
use crate::apple2::{Apple2, Flags, Flow, Routine, basic_system};
use crate::{KeyWait, Stop};

/// From this length on, each key of a line rings the bell.
pub(in crate::apple2) const WARNING_LENGTH: u8 = 0xF8;
/// How far up the stack GETLN's call can lie, with DOS and another hook below it.
const DEEPEST_HOOK: u8 = 14;
const FIRST_PAGE_OF_DOS: u8 = 0x9A;

pub(super) fn routine(address: u16) -> Option<Routine> {
    Some(match address {
        entry::RDKEY | entry::RDESC | entry::KEYIN_TAKE => Apple2::read_key,
        entry::RDKEY_UNMARKED..=entry::RDKEY1 => Apple2::through_input_hook,
        entry::KEYIN => |apple| {
            apple.cpu.y = apple.memory.byte(zp::CH);
            apple.read_keyboard()
        },
        entry::RDCHAR | entry::RDCHAR_READ | entry::ESCAPE | entry::ESCAPE_READ => {
            |apple| apple.read_character(apple.cpu.pc)
        }
        entry::ESCNOW | entry::ESCNEW => |apple| apple.read_character(entry::ESCAPE_READ),
        entry::ESC1 | entry::ESCOLD => returning!(|apple, cpu| apple.escape(cpu.a)),
        entry::GETLNZ
        | entry::GETLN
        | entry::GETLN_PROMPT
        | entry::GETLN1
        | entry::GETLN_CANCEL
        | entry::BCKSPC
        | entry::NXTCHAR
        | entry::GETLN_READ
        | entry::ADDINP
        | entry::CAPTST
        | entry::NOTCR
        | entry::GETLN_WARN_IF
        | entry::GETLN_WARN
        | entry::GETLN_ECHOED
        | entry::GETLN_NEXT => |apple| apple.read_line(apple.cpu.pc),
        _ => return None,
    })
}

impl Apple2 {
    /// RDKEY: a key, to A.
    pub fn read_key(&mut self) -> Flow {
        self.cpu.y = self.memory.byte(zp::CH);
        self.cpu.a = self.text_byte(self.cursor_place());
        self.through_input_hook()
    }

    pub(super) fn through_input_hook(&mut self) -> Flow {
        match self.memory.word(zp::KSW) {
            dos::INPUT_HOOK if self.has_builtin_dos() => self.dos_input(),
            basic_system::INPUT_HOOK if self.has_builtin_dos() => self.basic_system_input(),
            _ => self.input_from_device(),
        }
    }

    /// The input hook for DOS, which must not come back to DOS on the Rust stack.
    pub(in crate::apple2) fn input_from_device(&mut self) -> Flow {
        match self.memory.word(zp::KSW) {
            entry::KEYIN | entry::EIGHTY_IN => self.read_keyboard(),
            hook => Err(self.jump(hook)),
        }
    }

    /// KEYIN.
    pub(super) fn read_keyboard(&mut self) -> Flow {
        let Some(key) = self.keyboard.waiting() else {
            return Err(self.stop_at(entry::KEYIN, Stop::WantsKey(self.key_wait())));
        };
        self.keyboard.clear_strobe();
        self.cpu.load_a(key);
        Ok(())
    }

    pub(in crate::apple2) fn is_waiting_for_key(&self) -> bool {
        self.cpu.pc == entry::KEYIN
    }

    /// Whether it waits at BASIC's prompt, with or without part of a line typed.
    pub fn is_reading_command(&self) -> bool {
        self.is_waiting_for_key()
            && self.line_reader().is_some_and(|depth| self.is_for_prompt(depth))
    }

    /// Whether the line that GETLN is reading, at this depth of the stack, is a command for either BASIC.
    fn is_for_prompt(&self, depth: u8) -> bool {
        self.returns_to(depth + 4, entry::RESTART_READ)
            || self.returns_to(depth + 4, integer::entry::COMMAND_READ)
    }

    /// Tells from the return addresses on the stack who wants the key.
    fn key_wait(&self) -> KeyWait {
        match self.line_reader() {
            None => KeyWait::Key,
            Some(_) if self.cpu.x > 0 => KeyWait::RestOfLine,
            Some(depth) if self.is_for_prompt(depth) => KeyWait::Prompt,
            Some(_) => KeyWait::Line,
        }
    }

    /// How deep in the stack the return to GETLN is.
    fn line_reader(&self) -> Option<u8> {
        let depth = (1..=DEEPEST_HOOK).find(|&depth| self.returns_to(depth, entry::GETLN_READ))?;
        (!self.is_greeting_in_hook(depth)).then_some(depth)
    }

    /// DOS starts its greeting from within the first prompt's input hook. If that is machine code,
    /// it runs above GETLN's frames, and its keys are not GETLN's.
    fn is_greeting_in_hook(&self, line_reader: u8) -> bool {
        let Some(hook) = line_reader.checked_sub(4) else { return false };
        let page =
            |depth: u8| self.memory.byte(zp::STACK | u16::from(self.cpu.s.wrapping_add(depth + 1)));
        match self.has_builtin_dos() {
            true => self.returns_to(hook, entry::RESTART),
            false => {
                self.returns_to(line_reader + 4, entry::RESTART_READ)
                    && (1..=hook).step_by(2).any(|depth| page(depth) < FIRST_PAGE_OF_DOS)
            }
        }
    }

    fn returns_to(&self, depth: u8, resume: u16) -> bool {
        self.memory.word(zp::STACK | u16::from(self.cpu.s.wrapping_add(depth))) == resume - 1
    }

    /// RDCHAR.
    pub(super) fn read_character(&mut self, mut at: u16) -> Flow {
        loop {
            at = match at {
                entry::RDCHAR => self.call(entry::RDCHAR_READ, Self::read_key)?,
                entry::RDCHAR_READ if self.cpu.a != key::ESCAPE => return Ok(()),
                entry::ESCAPE_READ => self.escape(self.cpu.a),
                _ => self.call(entry::ESCAPE_READ, Self::read_key)?,
            }
        }
    }

    /// Acts on the key after ESC. The arrows and I, J, K and M need no new ESC for the next move.
    fn escape(&mut self, pressed: u8) -> u16 {
        let letter = match pressed {
            key::UP => b'I',
            key::LEFT => b'J',
            key::RIGHT => b'K',
            key::DOWN => b'M',
            _ => (pressed & !HIGH_BIT).to_ascii_uppercase(),
        };
        match letter {
            b'@' => self.home(),
            b'A' | b'K' => self.cursor_right(),
            b'B' | b'J' => self.cursor_left(),
            b'C' | b'M' => self.cursor_down(),
            b'D' | b'I' => self.cursor_up(),
            b'E' => self.clear_to_end_of_row(),
            b'F' => self.clear_to_end_of_window(),
            _ if self.escape_in_eighty(letter) => {
                self.cpu.a = key::CANCEL;
                return entry::RDCHAR_READ;
            }
            _ => {}
        }
        if b"IJKM".contains(&letter) { entry::ESCAPE } else { entry::RDCHAR }
    }

    /// GETLN, from one of its entries. X counts the keys in the input buffer.
    pub fn read_line(&mut self, mut at: u16) -> Flow {
        loop {
            let length = self.cpu.x;
            let place = zp::INPUT_BUFFER | u16::from(length);
            at = match at {
                entry::GETLN_CANCEL => {
                    self.call(entry::GETLNZ, |apple| apple.send(b'\\' | HIGH_BIT))?
                }
                entry::GETLNZ => self.call(entry::GETLN, |apple| apple.send(key::RETURN))?,
                entry::GETLN => {
                    self.call(entry::GETLN1, |apple| apple.send(apple.memory.byte(zp::PROMPT)))?
                }
                entry::GETLN_PROMPT => self.call(entry::GETLN1, Self::cout)?,
                entry::GETLN1 => self.go_on_at(0),
                entry::BCKSPC if length == 0 => entry::GETLNZ,
                entry::BCKSPC => self.go_on_at(length - 1),
                entry::NXTCHAR => {
                    self.read_run();
                    self.call(entry::GETLN_READ, |apple| apple.read_character(entry::RDCHAR))?
                }
                entry::GETLN_READ | entry::CAPTST | entry::ADDINP => {
                    if at == entry::GETLN_READ && self.cpu.a == key::RIGHT {
                        self.cpu.a = self.character_at_cursor();
                    }
                    self.memory.set_byte(place, self.cpu.a);
                    if self.cpu.a == key::RETURN {
                        return self.end_line();
                    }
                    entry::NOTCR
                }
                entry::NOTCR => {
                    self.call(entry::GETLN_ECHOED, |apple| apple.send(apple.memory.byte(place)))?
                }
                entry::GETLN_ECHOED => match self.memory.byte(place) {
                    key::LEFT => entry::BCKSPC,
                    key::CANCEL => entry::GETLN_CANCEL,
                    _ if length < WARNING_LENGTH => entry::GETLN_NEXT,
                    _ => entry::GETLN_WARN,
                },
                entry::GETLN_WARN_IF if self.cpu.p & Flags::CARRY == 0 => entry::GETLN_NEXT,
                entry::GETLN_WARN_IF | entry::GETLN_WARN => {
                    self.call(entry::GETLN_NEXT, |apple| apple.send(key::BELL))?
                }
                _ => length.checked_add(1).map_or(entry::GETLN_CANCEL, |next| self.go_on_at(next)),
            }
        }
    }

    fn go_on_at(&mut self, length: u8) -> u16 {
        self.cpu.x = length;
        entry::NXTCHAR
    }

    /// CROUT1.
    pub(super) fn end_line(&mut self) -> Flow {
        self.clear_to_end_of_row();
        self.send(key::RETURN)
    }
}
