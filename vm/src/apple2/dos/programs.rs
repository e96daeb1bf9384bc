//! The commands that load and save memory.

use trapdoor_roms::{dos, entry, zp};

use super::commands::Sequel;
use super::errors::Error;
use super::files::IfMissing;
use super::parse::{Command, Verb};
use crate::apple2::{Apple2, Flow, key};
use crate::disk::DEFAULT_VOLUME;
use crate::disk::dos33::{self, FileType};

impl Apple2 {
    /// LOAD ends at BASIC's prompt. RUN then takes over again when that prompt is printed.
    pub(super) fn load_program(&mut self, verb: Verb) -> Result<Sequel, Error> {
        if verb == Verb::Run {
            self.memory.set_byte(dos::RUN_PENDING, 1);
        }
        if verb != Verb::Chain {
            self.close_all();
        }
        match (self.open(IfMissing::Fail)?, self.runs_integer()) {
            (FileType::Applesoft, false) => {}
            (FileType::Integer, true) => return self.load_integer_program(verb),
            (FileType::Applesoft | FileType::Integer, _) => return self.change_basic_for(verb),
            _ => return Err(Error::FileTypeMismatch),
        }
        let (start, length) = (self.memory.word(zp::TXTTAB), self.read_header_word()?);
        let end = start.wrapping_add(length);
        if end >> 8 >= self.memory.word(zp::MEMSIZ) >> 8 {
            self.close_named();
            return Err(Error::ProgramTooLarge);
        }
        self.memory.set_word(zp::PRGEND, end);
        self.memory.set_word(zp::VARTAB, end);
        self.read_to_memory(start, length)?;
        self.connect_dos();
        Ok(Sequel::Jump(entry::LINKSET))
    }

    pub(super) fn run_loaded_program(&mut self) -> Flow {
        self.memory.set_byte(dos::RUN_PENDING, 0);
        self.connect_dos();
        self.push_return(dos::RUN_LOADED);
        Err(self.jump(entry::CROUT))
    }

    pub(super) fn clear_for_run(&mut self) -> Flow {
        if self.runs_integer() {
            return self.start_integer_program();
        }
        self.connect_dos();
        self.push_return(dos::RUN_CLEARED);
        Err(self.jump(entry::SETPTRS))
    }

    pub(super) fn start_run(&mut self) -> Flow {
        self.memory.set_byte(zp::PROMPT, 0);
        self.memory.set_byte(zp::ERRFLG, 0);
        Err(self.jump(entry::NEWSTT))
    }

    pub(super) fn load_binary(&mut self, command: &Command) -> Result<(), Error> {
        if self.open(IfMissing::Fail)? != FileType::Binary {
            return Err(Error::FileTypeMismatch);
        }
        let address = self.read_header_word()?;
        if !command.has(dos::ADDRESS) {
            self.memory.set_word(dos::ADDRESS, address);
        }
        let length = self.read_header_word()?;
        self.read_to_memory(self.memory.word(dos::ADDRESS), length)
    }

    /// In a file with no data, this gives the length of the file before.
    pub(super) fn read_header_word(&mut self) -> Result<u16, Error> {
        for place in [dos::LOADED_LENGTH, dos::LOADED_LENGTH + 1] {
            if let Some(byte) = self.read_byte(self.dos.current)? {
                self.memory.set_byte(place, byte);
            }
        }
        Ok(self.memory.word(dos::LOADED_LENGTH))
    }

    /// A file that is shorter than it says is no error.
    pub(super) fn read_to_memory(&mut self, start: u16, length: u16) -> Result<(), Error> {
        let mut bytes = Vec::with_capacity(length.into());
        let (buffer, disk) = self.buffer(self.dos.current)?;
        let ending = loop {
            match buffer.file.read_some(disk, usize::from(length) - bytes.len()) {
                Ok([]) | Err(dos33::Error::EndOfData) => break Ok(()),
                Ok(some) => bytes.extend_from_slice(some),
                Err(_) if bytes.len() == length.into() => break Ok(()),
                Err(error) => break Err(error.into()),
            }
        };
        self.memory.write(start, &bytes);
        self.close_named();
        ending
    }

    pub(super) fn save_program(&mut self) -> Result<(), Error> {
        if self.runs_integer() {
            return self.save_integer_program();
        }
        if self.memory.byte(zp::LOCK) >= key::HIGH_BIT {
            return Err(Error::ProgramTooLarge);
        }
        let start = self.memory.word(zp::TXTTAB);
        self.save(FileType::Applesoft, start, self.memory.word(zp::PRGEND).wrapping_sub(start))
    }

    pub(super) fn save_binary(&mut self) -> Result<(), Error> {
        self.save(FileType::Binary, self.memory.word(dos::ADDRESS), self.memory.word(dos::LENGTH))
    }

    /// Writes over any old file, whose further sectors stay. DOS writes one byte more than the length.
    pub(super) fn save(
        &mut self,
        file_type: FileType,
        start: u16,
        length: u16,
    ) -> Result<(), Error> {
        self.open_as(file_type, true)?;
        let header = [start.to_le_bytes(), length.to_le_bytes()].concat();
        let header = &header[header.len() - file_type.header_length()..];
        self.write_bytes(&[header, self.memory.slice(start, usize::from(length) + 1)].concat())?;
        self.close_named();
        Ok(())
    }

    pub(super) fn initialize_disk(&mut self) -> Result<(), Error> {
        let name = self.file_name(0);
        let volume = Some(self.memory.byte(dos::VOLUME)).filter(|&volume| volume != 0);
        let disk = self.any_volume()?;
        dos33::format(disk, volume.unwrap_or(DEFAULT_VOLUME))?;
        dos33::set_greeting(disk, &name)?;
        self.save_program()
    }
}
