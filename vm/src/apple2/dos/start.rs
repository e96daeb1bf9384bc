//! Starting DOS. It starts BASIC, and finishes its own start when BASIC first wants a key.

use trapdoor_roms::image::JMP;
use trapdoor_roms::{dos, entry, zp};

use super::Dos;
use super::commands::PROMPT_DURING_RUN;
use super::files::DISK_SLOT;
use super::hooks::state;
use super::parse::{Command, MOST_BUFFERS, Verb};
use crate::apple2::key::{self, HIGH_BIT};
use crate::apple2::{Apple2, Flow};
use crate::disk::dos33::{self, FileType};

const CONTROL_D: u8 = 0x84;
const USUAL_BUFFERS: u8 = 3;
/// The track of the catalog, which a boot reads last, and the tries that RWTS had left there.
const AFTER_BOOT: (u8, u8) = (17, 33);
/// The jumps in page 3, by their offset from its vectors.
const VECTORS: [(u16, u16); 5] = [
    (0x00, dos::WARM),
    (0x03, dos::COLD),
    (0x09, dos::RWTS_GUARDED),
    (0x1A, dos::RECONNECT),
    (zp::AMPERV - dos::VECTORS, entry::IORTS),
];

impl Apple2 {
    pub(in crate::apple2) fn boot_dos(&mut self) -> Flow {
        self.dos = Dos { greeting_due: true, ..Dos::default() };
        self.memory.fill(dos::START, (dos::END - dos::START).into(), 0);
        self.memory.set_byte(dos::COMMAND_CHARACTER, CONTROL_D);
        self.memory.set_byte(dos::DEFAULT_MAXFILES, USUAL_BUFFERS);
        self.memory.set_array(dos::IOB, [1, DISK_SLOT << 4, 1]);
        for (offset, target) in VECTORS {
            self.memory.set_byte(dos::VECTORS + offset, JMP);
            self.memory.set_word(dos::VECTORS + offset + 1, target);
        }
        let [low, high] = dos::WARM.to_le_bytes();
        self.memory.set_array(dos::SOFTEV, [low, high, high ^ 0xA5]);
        self.lay_out_dos();
        self.leave_head(AFTER_BOOT);
        self.memory.set_byte(dos::SLOT, DISK_SLOT);
        self.memory.set_byte(dos::DRIVE, 1);
        self.start_dos_cold()
    }

    /// Sets RWTS's state, which SCRN and PEEK find beside the screen, as a read without errors leaves it.
    pub fn leave_head(&mut self, (track, reads_left): (u8, u8)) {
        for (address, value) in [
            (dos::HEAD_TRACK, track),
            (dos::DRIVE_1_HALF_TRACK, 2 * track),
            (dos::SEEKS_LEFT, 4),
            (dos::READS_LEFT, reads_left),
            (dos::HEAD_SLOT, DISK_SLOT << 4),
            (dos::RECALIBRATIONS_LEFT, 2),
        ] {
            self.memory.set_byte(address, value);
        }
    }

    /// Keeps the next start from running the disk's greeting program.
    pub fn skip_greeting(&mut self) {
        self.dos.greeting_due = false;
        self.skip_startup();
    }

    /// Puts DOS as it is once RUN has been typed for the program in memory.
    pub fn note_typed_run(&mut self) {
        if self.runs_prodos() {
            return self.connect_basic_system();
        }
        self.connect_dos();
        self.expect(state::LINE_START);
        self.memory.set_byte(zp::PROMPT, PROMPT_DURING_RUN);
    }

    pub(super) fn start_dos_cold(&mut self) -> Flow {
        let basic = self.adopt_basic();
        self.restart_dos(HIGH_BIT, basic)
    }

    pub(super) fn start_dos_warm(&mut self) -> Flow {
        let basic = self.basic_prompt();
        self.restart_dos(0, basic)
    }

    fn restart_dos(&mut self, input_state: u8, basic: u16) -> Flow {
        self.connect_dos();
        self.end_transfer();
        self.memory.set_byte(dos::MON, 0);
        self.memory.set_byte(dos::INPUT_STATE, input_state);
        Err(self.jump(basic))
    }

    pub(super) fn finish_cold_start(&mut self) -> Flow {
        self.close_all();
        self.make_buffers(self.memory.byte(dos::DEFAULT_MAXFILES).clamp(1, MOST_BUFFERS));
        self.move_integer_himem();
        self.end_transfer();
        if let Some(verb) = self.take_pending_command() {
            return self
                .call(entry::WARM_START, |apple| apple.carry_out(&Command::bare(verb)))
                .map(drop);
        }
        let disk = self.drives[0].as_ref().filter(|_| std::mem::take(&mut self.dos.greeting_due));
        let Some(greeting) = disk.and_then(dos33::greeting) else { return Ok(()) };
        let command = Command::bare(match greeting.file_type() {
            FileType::Binary => Verb::Brun,
            FileType::Text => Verb::Exec,
            _ => Verb::Run,
        });
        self.memory.write(dos::FILE_NAME, &greeting.name.0);
        self.memory.set_byte(zp::INPUT_BUFFER, key::RETURN);
        self.call(entry::RESTART, |apple| apple.carry_out(&command)).map(drop)
    }
}
