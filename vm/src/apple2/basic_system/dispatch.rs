//! Carrying out a command, and the commands that only touch a folder or a vector.

use trapdoor_roms::zp;

use super::catalog::{self, Listing};
use super::command::{Command, SLOT_OPERAND, Verb};
use super::error::{Error, Result};
use super::{Mode, Outcome, Session, global, variables};
use crate::apple2::prodos::{self, Code};
use crate::disk::prodos::{Entry, Name, file_type, parse_path};

/// The opcode that a routine must start with for `PR#A` to accept it.
const CLD: u8 = 0xD8;
const GET_FILE_INFO: u8 = 0xC4;
const FIRST_ROM_ADDRESS: u16 = 0xC000;

impl Session<'_> {
    /// Carries out a line. Any line, even an empty one, ends READ and WRITE.
    pub(super) fn execute(&mut self, line: &[u8]) -> Result<Outcome> {
        self.end_transfer()?;
        if line.is_empty() {
            return Ok(Outcome::Done);
        }
        let command = Command::parse(line)?;
        self.note_parameters(&command);
        match self.dispatch(&command) {
            Err(Error::FILE_NOT_FOUND) if command.verb != Verb::Prefix => {
                Err(Error::PATH_NOT_FOUND)
            }
            result => result,
        }
    }

    fn dispatch(&mut self, command: &Command) -> Result<Outcome> {
        use Verb::*;
        match command.verb {
            Open | Append | Read | Write | Position if !self.state.running => {
                return Err(Error::NOT_DIRECT);
            }
            Cat => return self.catalog(command, catalog::NARROW),
            Catalog => return self.catalog(command, catalog::WIDE),
            Prefix => return self.prefix(command),
            Verify if command.path.is_empty() => {
                return Ok(Outcome::Print(b"\rCOPYRIGHT APPLE COMPUTER\r\r".to_vec()));
            }
            Load | Run | Chain => return self.load(command),
            Brun => return self.bload(command).map(Outcome::Call),
            Dash => return self.dash(command),
            Bye => return Ok(Outcome::Quit),
            Mtr => return Ok(Outcome::Monitor),
            Nomon | Added => {}
            Pr => self.choose_device(command, global::OUTVECT, global::VECTOUT)?,
            In => self.choose_device(command, global::INVECT, global::VECTIN)?,
            Fre => variables::move_heap(self.kernel.memory, self.kernel.memory.word(zp::MEMSIZ))?,
            Verify => self.existing(command, None).map(drop)?,
            Create => {
                let path = self.resolve(command, &command.path)?;
                self.kernel.create(&path, command.byte(b'T').unwrap_or(file_type::DIR), 0)?;
            }
            Delete => {
                let path = self.resolve(command, &command.path)?;
                self.kernel.destroy(&path)?;
            }
            Rename => {
                let old = self.resolve(command, &command.path)?;
                let new = self.resolve(command, &command.new_path)?;
                self.kernel.rename(&old, &new)?;
            }
            Lock | Unlock => {
                let (path, Entry { mut info, .. }) = self.existing(command, None)?;
                info.set_locked(command.verb == Lock);
                self.kernel.set_info(&path, info)?;
            }
            Save => self.save(command)?,
            Bload => self.bload(command).map(drop)?,
            Bsave => self.bsave(command)?,
            Store => self.store(command)?,
            Restore => self.restore(command)?,
            Open => self.open(command)?,
            Append => self.append(command)?,
            Read => self.start_reading(command)?,
            Write => self.start_writing(command)?,
            Position => self.position(command)?,
            Close => self.close(&command.path)?,
            Flush if command.path.is_empty() => {}
            Flush => self.file_named(&command.path).map(drop)?,
            Exec => self.exec(command)?,
        }
        Ok(Outcome::Done)
    }

    /// The full path. Without a leading slash it lies below the prefix, unless there is none or the
    /// command names a drive: then it lies on that drive, which becomes the default.
    pub(super) fn resolve(&mut self, command: &Command, text: &[u8]) -> Result<Vec<Name>> {
        if text.starts_with(b"/") {
            return Ok(self.kernel.full_path(text)?);
        }
        let mut base = self.kernel.prefix().to_vec();
        if base.is_empty() || command.names_a_drive() {
            let default = [global::DEFSLT, global::DEFDRV].map(|at| self.kernel.memory.byte(at));
            let [slot, drive] = command.byte(b'S').map_or(default, |slot| [slot, 1]);
            let drive = command.byte(b'D').unwrap_or(drive);
            base = vec![self.kernel.volume_in(prodos::unit(slot, drive))?];
            self.kernel.memory.write(global::DEFSLT, &[slot, drive]);
            self.kernel.note_transfer(zp::INPUT_BUFFER, 1);
        }
        Ok([base, parse_path(text)?].concat())
    }

    /// The command's file, which must be of a type if one is given.
    pub(super) fn existing(
        &mut self,
        command: &Command,
        wanted: Option<u8>,
    ) -> Result<(Vec<Name>, Entry)> {
        let path = self.resolve(command, &command.path)?;
        let entry = self.kernel.find(&path)?;
        // Programs read what the kernel tells of the file from the global page.
        let spelt = prodos::spell(&path);
        self.note_path(global::VPATH1, spelt.strip_suffix(b"/").unwrap_or(&spelt));
        let _ = self.call_with_own_parameters(GET_FILE_INFO);
        if wanted.is_some_and(|wanted| wanted != entry.info.file_type) {
            return Err(Error::TYPE_MISMATCH);
        }
        Ok((path, entry))
    }

    /// GOSYSTEM.
    pub(super) fn call_with_own_parameters(&mut self, call: u8) -> Result<()> {
        let (list, count) = global::parameters(call).ok_or(Code::BAD_CALL)?;
        self.kernel.memory.set_byte(list, count);
        Ok(self.kernel.call(call, list)?)
    }

    /// As [`Self::existing`], but makes a missing file, unless the command gave a type.
    pub(super) fn existing_or_new(
        &mut self,
        command: &Command,
        usual_type: u8,
        aux_type: u16,
    ) -> Result<(Vec<Name>, Entry)> {
        let given = command.byte(b'T');
        match self.existing(command, given.or(Some(usual_type))) {
            Err(Error::FILE_NOT_FOUND) if given.is_none() => {
                let path = self.resolve(command, &command.path)?;
                let entry = self.kernel.create(&path, usual_type, aux_type)?;
                Ok((path, entry))
            }
            found => found,
        }
    }

    fn catalog(&mut self, command: &Command, width: usize) -> Result<Outcome> {
        let path = self.resolve(command, &command.path)?;
        let listing = Listing::new(&mut self.kernel, &path, command.byte(b'T'))?;
        Ok(Outcome::Print(listing.printed(width)))
    }

    /// With no operand it tells the prefix: on the screen if typed, else to the next INPUT.
    fn prefix(&mut self, command: &Command) -> Result<Outcome> {
        let path = self.resolve(command, &command.path)?;
        if !command.path.is_empty() || command.names_a_drive() {
            self.kernel.set_prefix(path)?;
        } else if self.state.running {
            self.state.mode = Mode::Prefix(prodos::spell(&path));
        } else {
            return Ok(Outcome::Print([b"\r", &prodos::spell(&path)[..], b"\r\r"].concat()));
        }
        Ok(Outcome::Done)
    }

    /// PR# and IN#. With both a slot and an address, they only note the address for that slot.
    fn choose_device(&mut self, command: &Command, table: u16, current: u16) -> Result<()> {
        let memory = &mut *self.kernel.memory;
        let in_table = command.word(SLOT_OPERAND).map(|slot| table + 2 * slot);
        let (vector, address) = match command.word(b'A') {
            Some(address) if address < FIRST_ROM_ADDRESS && memory.byte(address) != CLD => {
                return Err(Code::NO_DEVICE.into());
            }
            Some(address) => (in_table.unwrap_or(current), address),
            None => (current, memory.word(in_table.unwrap_or(table))),
        };
        memory.set_word(vector, address);
        Ok(())
    }
}
