//! The machine's other BASIC, which takes Applesoft's place while the language card is switched in.

use trapdoor_machine::Machine;
use trapdoor_machine::apple2::key;
use trapdoor_machine::disk::Disk;
use trapdoor_roms::{dos, integer, zp};

use super::{Applesoft, TooLarge};
use crate::integer::Integer;
use crate::integer::inspect::{self, Inspector};
use crate::integer::listing::Program;

/// The monitor starts here, in the card as in the ROM.
const MONITOR: u16 = 0xF800;
/// A real one's program starts below the rows that clearing the screen and typing RUN have taken.
const FIRST_ROW: u8 = 2;
/// Where loading this BASIC from the System Master leaves the head: the track, and RWTS's tries left.
const AFTER_LOADING: (u8, u8) = (6, 38);
const CARD: u16 = 0xD000;

impl Applesoft {
    fn card(&mut self) -> Integer<'_> {
        let Self { apple, integer: unsaid, prompt_screen, .. } = self;
        Integer { apple, unsaid, prompt_screen }
    }

    /// Deals with a jump to firmware while Integer BASIC is switched in. False if it is the monitor's or DOS's.
    pub(super) fn dispatch_in_card(&mut self) -> bool {
        let address = self.apple.cpu.pc;
        if !self.card().dispatch() {
            if !(CARD..MONITOR).contains(&address) {
                return false;
            }
            self.apple.fault(format!(
                "Trapdoor's Integer BASIC has no routine at ${address:04X}, which was called"
            ));
        }
        true
    }

    /// A machine that is about to show the `>` prompt, with no program.
    pub fn at_integer_prompt(disk: Disk) -> Self {
        let mut basic = Self::at_prompt(disk);
        // Applesoft starts first, as on any //e, and leaves its jumps in the zero page.
        basic.run(0);
        basic.take_output();
        basic.apple.select_integer();
        basic.apple.leave_head(AFTER_LOADING);
        basic.apple.cpu.pc = dos::COLD;
        basic
    }

    /// A machine on which a program in Integer BASIC has been entered, the screen cleared, and RUN typed.
    pub fn run_integer_program(program: &Program, disk: Disk) -> Result<Self, TooLarge> {
        let mut basic = Self::at_integer_prompt(disk);
        basic.run(0);
        basic.take_output();
        if !basic.card().enter_and_run(program) {
            let [start, end] =
                [integer::zp::PV, integer::zp::HIMEM].map(|it| basic.apple.memory.word(it));
            return Err(TooLarge {
                length: program.bytes().len(),
                room: end.saturating_sub(start).into(),
            });
        }
        let apple = &mut basic.apple;
        apple.home();
        apple.move_to_row(FIRST_ROW - 1);
        apple.memory.write(apple.memory.word(zp::BASL), &b">RUN".map(|it| it | key::HIGH_BIT));
        apple.move_to_row(FIRST_ROW);
        apple.keyboard.press(key::RETURN);
        apple.keyboard.clear_strobe();
        apple.note_typed_run();
        Ok(basic)
    }

    /// A debugger's view of Integer BASIC, while that is switched in.
    #[inline]
    pub fn integer(&self) -> Option<Inspector<'_>> {
        Inspector::of(&self.apple)
    }

    /// Carries out an assignment to a variable of Integer BASIC.
    pub fn assign_integer_variable(&mut self, text: &str) -> Result<(), String> {
        inspect::assign(&mut self.apple, text)
    }
}
