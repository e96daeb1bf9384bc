//! DOS's two BASICs: Applesoft in ROM, and Integer BASIC in the language card.
//!
//! A real //e has Integer BASIC only once a disk has loaded it. Here DOS loads ours when it is needed.

use trapdoor_roms::integer::{SIGNATURE, entry as integer, zp};
use trapdoor_roms::{dos, entry};

use super::commands::Sequel;
use super::errors::Error;
use super::parse::Verb;
use crate::apple2::key::{self, HIGH_BIT};
use crate::apple2::{Apple2, Flow};
use crate::disk::dos33::{self, FileType};

const READ_CARD: u16 = 0xC080;
/// Two reads of this also let the card be written.
const READ_ROM: u16 = 0xC081;
const CARD: u16 = 0xD000;
const MONITOR: u16 = 0xF800;

const APPLESOFT_IN_ROM: u8 = 0x40;
/// The command to carry out once the other BASIC has started, by DOS's numbers for them.
const PENDING_COMMAND: u16 = 0xAA62;
const COMMAND_NUMBERS: [(u8, Verb); 3] = [(2, Verb::Load), (6, Verb::Run), (8, Verb::Chain)];

impl Apple2 {
    /// Whether Integer BASIC is switched in, be it ours or a disk's.
    #[inline]
    pub fn runs_integer(&self) -> bool {
        self.memory.array(integer::COLD) == SIGNATURE
    }

    /// Whether Integer BASIC is running a program, and not a typed command.
    #[inline]
    pub fn runs_integer_program(&self) -> bool {
        self.memory.byte(zp::RUNFLAG) >= HIGH_BIT && self.runs_integer()
    }

    /// Switches in the card if it holds Integer BASIC, and else the ROM.
    fn find_integer(&mut self) -> bool {
        if !self.runs_integer() {
            self.write(READ_CARD, 0);
        }
        if !self.runs_integer() {
            self.write(READ_ROM, 0);
        }
        self.runs_integer()
    }

    /// Switches in Integer BASIC, after loading ours if the card lacks it.
    pub fn select_integer(&mut self) -> bool {
        if self.find_integer() {
            return true;
        }
        self.read(READ_ROM);
        self.read(READ_ROM);
        for address in CARD..=u16::MAX {
            self.write(address, if address < MONITOR { 0 } else { self.memory.byte(address) });
        }
        (integer::COLD..).zip(SIGNATURE).for_each(|(address, byte)| self.write(address, byte));
        self.find_integer()
    }

    /// INT. Programs and EXEC files use it to ask what the machine has, so for them it needs a disk that has a use for it.
    pub(super) fn start_integer(&mut self) -> Result<Sequel, Error> {
        let is_typed = self.is_at_prompt() && self.dos.exec.is_none();
        let is_wanted = is_typed || self.has_integer_files();
        let is_there = if is_wanted { self.select_integer() } else { self.find_integer() };
        is_there.then_some(Sequel::Jump(dos::COLD)).ok_or(Error::LanguageNotAvailable)
    }

    fn has_integer_files(&self) -> bool {
        let mut files =
            self.drives.iter().flatten().flat_map(|disk| dos33::catalog(disk).flatten());
        files.any(|file| file.file_type() == FileType::Integer)
    }

    /// Switches in the card for a store to $C080. A disk's own DOS stores there the first byte of the
    /// BASIC that it wants, and finds ours if the card is still empty.
    pub(in crate::apple2) fn offer_integer(&mut self) {
        self.write(READ_CARD, 0);
        if self.runs_own_code() && self.memory.byte(integer::COLD) == 0 && self.has_integer_files()
        {
            self.select_integer();
        }
    }

    /// FP.
    pub(super) fn start_applesoft(&mut self) -> Sequel {
        if self.runs_integer() {
            self.write(READ_ROM, 0);
        }
        Sequel::Jump(dos::COLD)
    }

    /// Starts the other BASIC, in which the command is then tried again.
    pub(super) fn change_basic_for(&mut self, verb: Verb) -> Result<Sequel, Error> {
        let number = COMMAND_NUMBERS.iter().find(|pair| pair.1 == verb).map_or(0, |pair| pair.0);
        let sequel =
            if self.runs_integer() { self.start_applesoft() } else { self.start_integer()? };
        self.memory.set_byte(dos::RUN_PENDING, 0);
        self.memory.set_byte(PENDING_COMMAND, number);
        Ok(sequel)
    }

    pub(super) fn take_pending_command(&mut self) -> Option<Verb> {
        let number = self.memory.byte(PENDING_COMMAND);
        self.memory.set_byte(PENDING_COMMAND, 0);
        COMMAND_NUMBERS.iter().find(|pair| pair.0 == number).map(|pair| pair.1)
    }

    /// The cold start of whichever BASIC is switched in, which DOS keeps to from now on.
    pub(super) fn adopt_basic(&mut self) -> u16 {
        self.memory
            .set_byte(dos::BASIC_KIND, if self.runs_integer() { 0 } else { APPLESOFT_IN_ROM });
        entry::COLD_START
    }

    /// The prompt of the BASIC that DOS last started, which is switched in again after a RESET.
    pub(super) fn basic_prompt(&mut self) -> u16 {
        let is_integer =
            self.runs_integer() || self.memory.byte(dos::BASIC_KIND) == 0 && self.find_integer();
        if is_integer { integer::WARM } else { entry::RESTART }
    }

    /// Integer BASIC's program ends at HIMEM, so it is lost when DOS moves that.
    pub(super) fn move_integer_himem(&mut self) {
        if self.runs_integer() {
            let himem = self.memory.word(trapdoor_roms::zp::MEMSIZ);
            self.memory.set_word(zp::HIMEM, himem);
            self.memory.set_word(zp::PP, himem);
        }
    }

    /// The rest of LOAD, RUN or CHAIN, once the file is open.
    pub(super) fn load_integer_program(&mut self, verb: Verb) -> Result<Sequel, Error> {
        self.memory.set_byte(dos::RUN_PENDING, 0);
        let length = self.read_header_word()?;
        let start = self.memory.word(zp::HIMEM).saturating_sub(length);
        if start >> 8 <= self.memory.word(zp::LOMEM) >> 8 {
            self.close_named();
            return Err(Error::ProgramTooLarge);
        }
        self.memory.set_word(zp::PP, start);
        self.read_to_memory(start, length)?;
        if verb == Verb::Load {
            return Ok(Sequel::Nothing);
        }
        if verb == Verb::Run {
            self.memory.set_word(zp::PV, self.memory.word(zp::LOMEM));
        }
        self.push_return(dos::RUN_LOADED);
        self.cpu.a = key::RETURN;
        Ok(Sequel::Jump(entry::COUT))
    }

    pub(super) fn start_integer_program(&mut self) -> Flow {
        self.connect_dos();
        Err(self.jump(integer::CHAIN))
    }

    pub(super) fn save_integer_program(&mut self) -> Result<(), Error> {
        let start = self.memory.word(zp::PP);
        self.save(FileType::Integer, start, self.memory.word(zp::HIMEM).wrapping_sub(start))
    }
}
