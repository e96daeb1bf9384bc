//! Characters on their way out: the output hook, and the screen and printer at its end.

use trapdoor_roms::{dos, entry, zp};

use crate::apple2::key::{self, HIGH_BIT};
use crate::apple2::{Apple2, Flow, basic_system};
use crate::{KeyWait, Stop};

const CYCLES_PER_CHARACTER: u64 = 110;
/// The bell is a short silence and then this many half waves, each of this many cycles.
const BELL_SILENCE: u8 = 0x40;
const BELL_HALF_WAVES: u8 = 0xC0;
const BELL_HALF_WAVE: u64 = 546;

/// Adds a character to a transcript, which keeps only text and line ends.
#[inline]
fn transcribe(transcript: &mut Vec<u8>, character: u8) {
    match character & !HIGH_BIT {
        b'\r' => transcript.push(b'\n'),
        text @ b' '..=b'~' => transcript.push(text),
        _ => {}
    }
}

/// The hook for a slot, where slot 0 stands for `built_in`.
fn slot_address(slot: u8, built_in: u16) -> u16 {
    match slot & 0x0F {
        0 => built_in,
        slot => u16::from_be_bytes([0xC0 | slot, 0]),
    }
}

impl Apple2 {
    /// COUT: sends A through the output hook.
    #[inline]
    pub fn cout(&mut self) -> Flow {
        match self.memory.word(zp::CSW) {
            dos::OUTPUT_HOOK => self.dos_output(),
            basic_system::OUTPUT_HOOK => self.basic_system_output(),
            _ => self.output_to_device(),
        }
    }

    /// COUT of a given character.
    #[inline]
    pub fn send(&mut self, character: u8) -> Flow {
        self.cpu.a = character;
        self.cout()
    }

    /// COUT for DOS, which must not come back to DOS on the Rust stack however the hooks are set.
    #[inline]
    pub(in crate::apple2) fn output_to_device(&mut self) -> Flow {
        match self.memory.word(zp::CSW) {
            entry::COUT1 => self.cout1(),
            entry::EIGHTY_OUT => self.eighty_output(),
            hook => Err(self.jump(hook)),
        }
    }

    #[inline]
    pub(super) fn cout1(&mut self) -> Flow {
        if self.record_output() {
            return self.output_paused();
        }
        if self.cpu.a >= key::SPACE {
            self.cpu.a &= self.memory.byte(zp::INVFLG);
        }
        self.show_character(self.cpu.a);
        Ok(())
    }

    /// Adds A to the transcript, and tells whether it is a RETURN that ctrl-S holds up.
    #[inline]
    pub(super) fn record_output(&mut self) -> bool {
        self.keyboard.note_activity();
        self.clock.spend(CYCLES_PER_CHARACTER);
        transcribe(&mut self.output.text, self.cpu.a);
        let is_held = self.cpu.a == key::RETURN && self.keyboard.waiting() == Some(key::PAUSE);
        if is_held {
            self.keyboard.clear_strobe();
        }
        is_held
    }

    /// After ctrl-S, any key lets the line end. A ctrl-C stays for BASIC to see.
    pub(super) fn output_paused(&mut self) -> Flow {
        match self.keyboard.waiting() {
            None => return Err(self.stop_at(entry::OUTPUT_PAUSED, Stop::WantsKey(KeyWait::Key))),
            Some(key::BREAK) => {}
            Some(_) => drop(self.keyboard.clear_strobe()),
        }
        self.new_row();
        Ok(())
    }

    pub(super) fn print_on_paper(&mut self) -> Flow {
        transcribe(&mut self.output.printer, self.cpu.a);
        // PRINT's comma and TAB( count on the card to keep the column.
        let column = self.memory.byte(zp::CH).wrapping_add((self.cpu.a >= key::SPACE).into());
        self.memory.set_byte(zp::CH, if self.cpu.a == key::RETURN { 0 } else { column });
        Ok(())
    }

    /// PR#.
    pub fn select_output_slot(&mut self, slot: u8) {
        self.memory.set_word(zp::CSW, slot_address(slot, entry::COUT1));
        if slot == 0 {
            self.turn_off_eighty();
        }
    }

    /// IN#.
    pub fn select_input_slot(&mut self, slot: u8) {
        self.memory.set_word(zp::KSW, slot_address(slot, entry::KEYIN));
    }

    pub(super) fn ring_bell(&mut self) {
        self.wait(BELL_SILENCE);
        self.beep(BELL_HALF_WAVES);
    }

    pub(super) fn beep(&mut self, half_waves: u8) {
        for _ in 0..=half_waves.wrapping_sub(1) {
            self.clock.idle(BELL_HALF_WAVE);
            self.click();
        }
    }

    pub(super) fn print_word(&mut self, high: u8) -> Flow {
        self.cpu.a = high;
        self.call(entry::PRNTX, Self::print_byte)?;
        self.print_x()
    }

    pub(super) fn print_x(&mut self) -> Flow {
        self.cpu.a = self.cpu.x;
        self.print_byte()
    }

    pub(super) fn print_byte(&mut self) -> Flow {
        self.push(self.cpu.a);
        self.call(entry::PRBYTE_LOW, |apple| apple.print_digit(apple.cpu.a >> 4))?;
        self.print_low_digit()
    }

    pub(super) fn print_low_digit(&mut self) -> Flow {
        let byte = self.pull();
        self.print_digit(byte)
    }

    pub(super) fn print_digit(&mut self, digit: u8) -> Flow {
        self.send(b"0123456789ABCDEF"[usize::from(digit & 0x0F)] | HIGH_BIT)
    }

    pub(super) fn print_blanks(&mut self) -> Flow {
        self.push_return(entry::PRBL2_NEXT);
        self.send(key::SPACE)?;
        self.return_from_subroutine();
        Err(crate::apple2::Left)
    }
}
