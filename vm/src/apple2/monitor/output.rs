//! Characters on their way out: the output hook, and the screen and printer at its end.

use trapdoor_roms::{dos, entry, zp};

use crate::apple2::key::{self, HIGH_BIT};
use crate::apple2::{Apple2, Flags, Flow, Routine, basic_system};
use crate::{KeyWait, Stop};

pub(in crate::apple2) const CYCLES_PER_CHARACTER: u64 = 110;
/// The bell is a short silence and then this many half waves, each of this many cycles.
const BELL_SILENCE: u8 = 0x40;
const BELL_HALF_WAVES: u8 = 0xC0;
const BELL_HALF_WAVE: u64 = 546;

pub(super) fn routine(address: u16) -> Option<Routine> {
    Some(match address {
        entry::COUT => |apple| apple.send_with_flags(apple.cpu.a),
        entry::COUT1 => |apple| apple.cout1().map(|()| apple.leave_cout1()),
        entry::COUTZ => |apple| apple.show_unless_paused().map(|()| apple.leave_cout1()),
        entry::VIDWAIT => Apple2::show_unless_paused,
        entry::OUTPUT_PAUSED => Apple2::output_paused,
        entry::CROUT => |apple| apple.send_with_flags(key::RETURN),
        entry::CROUT1 => Apple2::end_line,
        entry::BELL => |apple| apple.send_with_flags(key::BELL),
        entry::BELL_IF => |apple| match apple.cpu.a {
            key::BELL => Err(apple.jump(entry::BELL1)),
            _ => Ok(()),
        },
        entry::BELL1 => returning!(|apple, _| {
            apple.ring_bell();
            apple.leave_bell()
        }),
        entry::BELL_TONE => returning!(|apple, _| {
            apple.beep(BELL_HALF_WAVES);
            apple.leave_bell()
        }),
        entry::BELL2 => returning!(|apple, cpu| {
            apple.beep(cpu.y);
            apple.leave_bell()
        }),
        entry::SETVID => |apple| apple.hook_slot(zp::CSW, 0),
        entry::OUTPORT => |apple| apple.hook_slot(zp::CSW, apple.cpu.a),
        entry::OUTPRT => |apple| apple.hook_slot(zp::CSW, apple.memory.byte(zp::A2)),
        entry::IOPRT => |apple| {
            let hook = if u16::from(apple.cpu.x) == zp::CSW { zp::CSW } else { zp::KSW };
            apple.hook_slot(hook, apple.memory.byte(zp::A2))
        },
        entry::OUTPRT_MISSED => |_| Ok(()),
        entry::SETKBD => |apple| apple.hook_slot(zp::KSW, 0),
        entry::INPORT => |apple| apple.hook_slot(zp::KSW, apple.cpu.a),
        entry::INPRT => |apple| apple.hook_slot(zp::KSW, apple.memory.byte(zp::A2)),
        _ => return None,
    })
}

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
            dos::OUTPUT_HOOK if self.has_builtin_dos() => self.dos_output(),
            basic_system::OUTPUT_HOOK if self.has_builtin_dos() => self.basic_system_output(),
            _ => self.output_to_device(),
        }
    }

    /// COUT with the flags that it leaves, on which programs branch.
    pub(super) fn send_with_flags(&mut self, character: u8) -> Flow {
        let hook = self.memory.word(zp::CSW);
        self.send(character)?;
        self.leave_cout1();
        if hook == dos::OUTPUT_HOOK {
            self.cpu.set_flags_by(self.cpu.x);
            self.cpu.set_flag(Flags::CARRY, true);
        }
        Ok(())
    }

    fn leave_cout1(&mut self) {
        self.memory.set_byte(zp::YSAV1, self.cpu.y);
        self.cpu.set_flags_by(self.cpu.y);
        self.cpu.set_flag(Flags::CARRY, false);
    }

    fn leave_bell(&mut self) {
        self.cpu.y = 0;
        self.cpu.load_a(0);
        self.cpu.set_flag(Flags::CARRY, true);
    }

    fn hook_slot(&mut self, hook: u16, slot: u8) -> Flow {
        if hook == zp::CSW {
            self.select_output_slot(slot)
        } else {
            self.select_input_slot(slot)
        }
        self.memory.set_byte(zp::A2, slot);
        [self.cpu.y, self.cpu.a] = self.memory.array(hook);
        self.cpu.x = hook as u8;
        Ok(())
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
        if self.notes_scrolling {
            self.note_seam();
        }
        transcribe(&mut self.output.text, self.cpu.a);
        self.is_held_up()
    }

    /// VIDWAIT. What enters here has not passed COUT1, and so is in no transcript.
    fn show_unless_paused(&mut self) -> Flow {
        if self.is_held_up() {
            return self.output_paused();
        }
        self.show_character(self.cpu.a);
        Ok(())
    }

    #[inline]
    fn is_held_up(&mut self) -> bool {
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
}
