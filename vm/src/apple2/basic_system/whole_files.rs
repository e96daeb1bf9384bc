//! The commands that move a whole file to or from memory.

use trapdoor_roms::zp;

use super::command::{Command, Verb};
use super::error::{Error, Result};
use super::text_files::BUFFER_SIZE;
use super::variables::{HEADER, Variables};
use super::{Outcome, Session, global};
use crate::apple2::prodos::global::is_free;
use crate::disk::prodos::{Info, Name, file_type};

const SYSTEM_PROGRAM_ADDRESS: u16 = 0x2000;
/// The system programs that Trapdoor stands in for.
const REPLACED: [&[u8]; 2] = [b"PRODOS", b"BASIC.SYSTEM"];

impl Session<'_> {
    /// `-`: runs a file of any type that can run.
    pub(super) fn dash(&mut self, command: &Command) -> Result<Outcome> {
        let (path, entry) = self.existing(command, None)?;
        match entry.info.file_type {
            file_type::BAS => self.load(command),
            file_type::BIN => self.bload(command).map(Outcome::Call),
            file_type::TXT => self.exec(command).map(|()| Outcome::Done),
            file_type::SYS if REPLACED.contains(&entry.name.as_bytes()) => Ok(Outcome::Reboot),
            file_type::SYS => {
                self.close(b"")?;
                let code = self.read_file(&path, 0, None)?;
                self.deliver(SYSTEM_PROGRAM_ADDRESS, &code)?;
                Ok(Outcome::Call(SYSTEM_PROGRAM_ADDRESS))
            }
            _ => Err(Error::TYPE_MISMATCH),
        }
    }

    /// LOAD, RUN and CHAIN. Only CHAIN keeps the variables and the open files.
    pub(super) fn load(&mut self, command: &Command) -> Result<Outcome> {
        let (path, entry) = self.existing(command, Some(file_type::BAS))?;
        let variables = match command.verb {
            Verb::Chain => Some(Variables::capture(self.kernel.memory)?),
            _ => self.close(b"").map(|()| None)?,
        };
        let start = self.kernel.memory.word(zp::TXTTAB);
        if u32::from(start) + entry.length() >= self.kernel.memory.word(zp::MEMSIZ).into() {
            return Err(Error::TOO_LARGE);
        }
        let mut program = self.read_file(&path, 0, None)?;
        relink(&mut program, entry.info.aux_type, start);
        self.deliver(start, &program)?;
        let memory = &mut *self.kernel.memory;
        for pointer in [zp::PRGEND, zp::VARTAB, zp::ARYTAB, zp::STREND] {
            memory.set_word(pointer, start + program.len() as u16);
        }
        let line = command.word(b'@').unwrap_or(0);
        Ok(match variables {
            Some(variables) => variables.restore(memory).map(|()| Outcome::Chain { line })?,
            None if command.verb == Verb::Load => Outcome::Loaded,
            None => Outcome::Run { line },
        })
    }

    pub(super) fn save(&mut self, command: &Command) -> Result<()> {
        let memory = &self.kernel.memory;
        let start = memory.word(zp::TXTTAB);
        let program =
            memory.slice(start, memory.word(zp::PRGEND).saturating_sub(start).into()).to_vec();
        self.replace_file(command, file_type::BAS, start, &program)
    }

    pub(super) fn store(&mut self, command: &Command) -> Result<()> {
        let variables = Variables::capture(self.kernel.memory)?;
        let (file, address) = variables.to_file();
        variables.restore(self.kernel.memory)?;
        self.replace_file(command, file_type::VAR, address, &file)
    }

    pub(super) fn restore(&mut self, command: &Command) -> Result<()> {
        let (path, _) = self.existing(command, Some(file_type::VAR))?;
        self.kernel.note_transfer(self.kernel.memory.word(zp::MEMSIZ), 0);
        Variables::from_file(&self.read_file(&path, 0, None)?)?.restore(self.kernel.memory)
    }

    /// Gives the address loaded at.
    pub(super) fn bload(&mut self, command: &Command) -> Result<u16> {
        let wanted = command.byte(b'T').unwrap_or(file_type::BIN);
        let (path, entry) = self.existing(command, Some(wanted))?;
        let own_address = Some(entry.info.aux_type).filter(|_| wanted == file_type::BIN);
        let address = command.word(b'A').or(own_address).ok_or(Error::INVALID_PARAMETER)?;
        let (offset, length) = (command.value(b'B'), given_length(command, address)?);
        let bytes = self.read_file(&path, offset.unwrap_or(0), length)?;
        self.deliver(address, &bytes)?;
        let memory = &mut *self.kernel.memory;
        let transfer = [address, length.unwrap_or(entry.length() as u16), bytes.len() as u16];
        memory.write(global::RWDATA, transfer.map(u16::to_le_bytes).as_flattened());
        memory.write(global::SMARK, &offset.unwrap_or(entry.length()).to_le_bytes()[..3]);
        memory.set_word(global::VADDR, address);
        Ok(address)
    }

    /// A file that exists lends its address and length. With B, the rest of it stays as it is.
    pub(super) fn bsave(&mut self, command: &Command) -> Result<()> {
        let (path, entry) = match command.word(b'A') {
            Some(address) if given_length(command, address)?.is_some() => {
                self.existing_or_new(command, file_type::BIN, address)?
            }
            _ => self.existing(command, command.byte(b'T').or(Some(file_type::BIN)))?,
        };
        let address = command.word(b'A').unwrap_or(entry.info.aux_type);
        let length = given_length(command, address)?.unwrap_or(entry.length() as u16);
        let bytes = self.kernel.memory.slice(address, length.into()).to_vec();
        self.kernel.memory.set_word(global::VADDR, address);
        self.write_file(&path, command.value(b'B'), &bytes)?;
        self.kernel.note_transfer(address, bytes.len());
        if command.value(b'B').is_none() && entry.info.file_type == file_type::BIN {
            self.set_aux_type(&path, address)?;
        }
        Ok(())
    }

    /// Copies into memory, unless that would overwrite the system or a file buffer.
    fn deliver(&mut self, address: u16, bytes: &[u8]) -> Result<()> {
        let himem = usize::from(self.kernel.memory.word(zp::MEMSIZ));
        let buffers = himem..himem + usize::from(BUFFER_SIZE) * (self.buffers_in_use() + 1);
        let start = usize::from(address);
        let hits_buffers = start.max(buffers.start) < (start + bytes.len()).min(buffers.end);
        if hits_buffers || !is_free(self.kernel.memory, address, bytes.len()) {
            return Err(Error::NO_BUFFERS);
        }
        self.kernel.memory.write(address, bytes);
        self.kernel.note_transfer(address, bytes.len());
        Ok(())
    }

    fn read_file(&mut self, path: &[Name], offset: u32, length: Option<u16>) -> Result<Vec<u8>> {
        let number = self.kernel.open(path)?;
        let bytes = (self.kernel.set_mark(number, offset))
            .and_then(|()| self.kernel.read(number, length.unwrap_or(u16::MAX).into()));
        self.kernel.close(number)?;
        Ok(bytes?)
    }

    fn replace_file(&mut self, command: &Command, kind: u8, aux: u16, bytes: &[u8]) -> Result<()> {
        let (path, _) = self.existing_or_new(command, kind, aux)?;
        self.write_file(&path, None, bytes)?;
        self.kernel
            .note_transfer(aux, bytes.len() - if kind == file_type::VAR { HEADER } else { 0 });
        self.set_aux_type(&path, aux)
    }

    /// Writes at an offset, or else in place of all that the file held.
    fn write_file(&mut self, path: &[Name], offset: Option<u32>, bytes: &[u8]) -> Result<()> {
        let kernel = &mut self.kernel;
        let number = kernel.open(path)?;
        let written = kernel.length(number).and_then(|old_length| {
            let end = offset.unwrap_or(0) + bytes.len() as u32;
            kernel.set_length(number, if offset.is_some() { end.max(old_length) } else { end })?;
            kernel.set_mark(number, offset.unwrap_or(0))?;
            kernel.write(number, bytes)
        });
        kernel.close(number)?;
        Ok(written?)
    }

    fn set_aux_type(&mut self, path: &[Name], aux_type: u16) -> Result<()> {
        let info = self.kernel.find(path)?.info;
        Ok(self.kernel.set_info(path, Info { aux_type, ..info })?)
    }
}

/// The length that L or E gives.
fn given_length(command: &Command, address: u16) -> Result<Option<u16>> {
    match (command.word(b'L'), command.word(b'E')) {
        (Some(_), Some(_)) => Err(Error::INVALID_PARAMETER),
        (None, Some(end)) if end < address => Err(Error::RANGE),
        (None, Some(end)) => Ok(Some((end - address).wrapping_add(1))),
        (length, None) => Ok(length),
    }
}

/// Corrects the links between the lines of a program that was saved from another address.
fn relink(program: &mut [u8], saved_at: u16, loaded_at: u16) {
    let mut at = 0;
    while let Some(link) = program.get_mut(at..).and_then(|rest| rest.first_chunk_mut()) {
        let next = u16::from_le_bytes(*link).saturating_sub(saved_at);
        if usize::from(next) <= at {
            return;
        }
        *link = next.wrapping_add(loaded_at).to_le_bytes();
        at = next.into();
    }
}
