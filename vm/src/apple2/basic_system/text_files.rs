//! Open files: OPEN, READ, WRITE and their kin, and EXEC. Each takes a buffer from under HIMEM.

use serde::{Deserialize, Serialize};
use trapdoor_roms::zp;

use super::catalog::Listing;
use super::command::Command;
use super::error::{Error, Result};
use super::{Mode, Session, global, variables};
use crate::apple2::key::{HIGH_BIT, RETURN};
use crate::disk::prodos::{Name, access, file_type};

pub const BUFFER_SIZE: u16 = 0x400;
/// The most that one INPUT takes. The rest of a longer line is left for the next.
const LONGEST_LINE: usize = 239;
/// What is written reaches the disk, and can fail, only in lots of this size or at the next command.
const WRITE_BUFFER: usize = 256;

#[derive(Clone, Serialize, Deserialize)]
pub struct TextFile {
    /// The path as OPEN spelt it, which is how later commands must spell it.
    name: Vec<u8>,
    /// The kernel's reference number.
    number: u8,
    record_length: u16,
    /// Of a folder, the lines not yet read, last first.
    listing: Option<Vec<Vec<u8>>>,
}

impl Session<'_> {
    pub(super) fn open(&mut self, command: &Command) -> Result<()> {
        let length = command.word(b'L');
        let (path, entry) = self.existing_or_new(command, file_type::TXT, length.unwrap_or(0))?;
        let listing = entry.is_folder().then(|| Listing::new(&mut self.kernel, &path, None));
        let file = TextFile {
            name: command.path.clone(),
            record_length: length.unwrap_or(entry.info.aux_type),
            listing: listing.transpose()?.map(|listing| listing.lines()),
            number: self.open_with_buffer(&path)?,
        };
        self.state.files.push(file);
        self.publish_count();
        Ok(())
    }

    /// Opens the file if need be, and writes from the start of the record after its end.
    pub(super) fn append(&mut self, command: &Command) -> Result<()> {
        if self.file_named(&command.path).is_err() {
            self.open(command)?;
            if self.existing(command, None)?.1.info.access & access::WRITE == 0 {
                return self.close(&command.path).and(Err(Error::LOCKED));
            }
        }
        let (number, record_length) = self.writable(command)?;
        let record_length = command.word(b'L').unwrap_or(record_length).max(1);
        let end = self.kernel.length(number)?.next_multiple_of(record_length.into());
        self.kernel.set_length(number, end)?;
        self.kernel.set_mark(number, end)?;
        self.state.mode = Mode::Write { number, pending: Vec::new() };
        Ok(())
    }

    pub(super) fn start_reading(&mut self, command: &Command) -> Result<()> {
        let &mut TextFile { number, record_length, .. } = self.file_named(&command.path)?;
        if let Some(record) = command.value(b'R') {
            self.kernel.set_mark(number, record * u32::from(record_length))?;
        }
        let mark = self.mark_after_skipping(number, command)?;
        self.kernel.set_mark(number, mark)?;
        self.state.mode = Mode::Read { number };
        Ok(())
    }

    /// A place past the end lengthens the file. BASIC.SYSTEM then skips F and B from there, a second
    /// time if they were the cause, so that only R can reach past the end without an error.
    pub(super) fn start_writing(&mut self, command: &Command) -> Result<()> {
        let (number, record_length) = self.writable(command)?;
        let record = command.value(b'R').map(|record| record * u32::from(record_length));
        let lengthened = record.map_or(Ok(false), |mark| self.reach(number, mark))?;
        let mut mark = self.mark_after_skipping(number, command)?;
        if !lengthened && self.reach(number, mark)? {
            mark = self.mark_after_skipping(number, command)?;
        }
        self.kernel.set_mark(number, mark)?;
        self.state.mode = Mode::Write { number, pending: Vec::new() };
        Ok(())
    }

    pub(super) fn position(&mut self, command: &Command) -> Result<()> {
        let number = self.file_named(&command.path)?.number;
        match (command.value(b'F'), command.value(b'R')) {
            (Some(count), None) | (None, Some(count)) => self.skip_lines(number, count),
            _ => Err(Error::INVALID_PARAMETER),
        }
    }

    /// Closes the file of that name if there is one; with no name, all but an EXEC file.
    pub(super) fn close(&mut self, name: &[u8]) -> Result<()> {
        let is_meant = |file: &TextFile| name.is_empty() || file.name == name;
        while let Some(index) = self.state.files.iter().position(is_meant) {
            let file = self.state.files.remove(index);
            self.publish_count();
            self.close_with_buffer(file.number)?;
        }
        Ok(())
    }

    pub(super) fn exec(&mut self, command: &Command) -> Result<()> {
        let (path, _) = self.existing(command, Some(file_type::TXT))?;
        self.end_exec()?;
        let number = self.open_with_buffer(&path)?;
        self.state.exec = Some(number);
        self.skip_lines(number, command.value(b'F').or(command.value(b'R')).unwrap_or(0))
    }

    pub(super) fn end_exec(&mut self) -> Result<()> {
        self.state.exec.take().map_or(Ok(()), |number| self.close_with_buffer(number))
    }

    pub(super) fn file_named(&mut self, name: &[u8]) -> Result<&mut TextFile> {
        self.state.files.iter_mut().find(|file| file.name == name).ok_or(Error::NOT_OPEN)
    }

    /// The next line, without its RETURN.
    pub(super) fn read_line(&mut self, number: u8) -> Result<Vec<u8>> {
        if let Some(lines) = self.listing(number) {
            return lines.pop().ok_or(Error::END_OF_DATA);
        }
        let mut line = self.read_to_input_buffer(number, LONGEST_LINE)?;
        line.pop_if(|last| *last | HIGH_BIT == RETURN);
        Ok(line)
    }

    /// The next character. Of a folder, GET takes a line and sees only its RETURN.
    pub(super) fn read_key(&mut self, number: u8) -> Result<u8> {
        match self.listing(number) {
            Some(_) => self.read_line(number).map(|_| RETURN),
            None => Ok(self.read_to_input_buffer(number, 1)?[0] | HIGH_BIT),
        }
    }

    fn read_to_input_buffer(&mut self, number: u8, count: usize) -> Result<Vec<u8>> {
        let bytes = self.kernel.read(number, count);
        self.kernel.note_transfer(zp::INPUT_BUFFER, bytes.as_ref().map_or(0, Vec::len));
        Ok(bytes?)
    }

    pub(super) fn write_byte(&mut self, byte: u8) -> Result<()> {
        if let Mode::Write { number, pending } = &mut self.state.mode {
            pending.push(byte & !HIGH_BIT);
            if pending.len() == WRITE_BUFFER {
                self.kernel.write(*number, &std::mem::take(pending))?;
            }
        }
        Ok(())
    }

    /// Goes back to the keyboard and the screen.
    pub(super) fn end_transfer(&mut self) -> Result<()> {
        match std::mem::take(&mut self.state.mode) {
            Mode::Write { number, pending } if !pending.is_empty() => {
                self.kernel.note_transfer(self.kernel.memory.word(zp::MEMSIZ), pending.len());
                Ok(self.kernel.write(number, &pending)?)
            }
            _ => Ok(()),
        }
    }

    pub(super) fn buffers_in_use(&self) -> usize {
        self.state.files.len() + usize::from(self.state.exec.is_some())
    }

    /// GETBUFR: gives the first page of the space.
    pub(super) fn reserve_pages(&mut self, pages: u8) -> Result<u8> {
        let himem = self.lower_himem(u16::from(pages) << 8)?;
        Ok((himem.wrapping_add(BUFFER_SIZE * (self.buffers_in_use() as u16 + 1)) >> 8) as u8)
    }

    /// FREEBUFR.
    pub(super) fn release_pages(&mut self) -> Result<()> {
        let top = u16::from(self.kernel.memory.byte(global::RSHIMEM)) << 8;
        let himem = top.saturating_sub(BUFFER_SIZE * self.buffers_in_use() as u16);
        variables::move_heap(self.kernel.memory, himem)
    }

    fn lower_himem(&mut self, size: u16) -> Result<u16> {
        let himem = self.kernel.memory.word(zp::MEMSIZ).saturating_sub(size);
        variables::move_heap(self.kernel.memory, himem).map(|()| himem)
    }

    fn open_with_buffer(&mut self, path: &[Name]) -> Result<u8> {
        let number = self.kernel.open(path)?;
        self.kernel.set_newline(number, 0x7F, b'\r')?;
        match self.lower_himem(BUFFER_SIZE) {
            Ok(_) => Ok(number),
            Err(error) => self.kernel.close(number).map_err(Error::from).and(Err(error)),
        }
    }

    fn close_with_buffer(&mut self, number: u8) -> Result<()> {
        let himem = self.kernel.memory.word(zp::MEMSIZ).saturating_add(BUFFER_SIZE);
        self.kernel.close(number)?;
        variables::move_heap(self.kernel.memory, himem)
    }

    fn publish_count(&mut self) {
        self.kernel.memory.set_byte(global::OPENCNT, self.state.files.len() as u8);
    }

    fn listing(&mut self, number: u8) -> Option<&mut Vec<Vec<u8>>> {
        self.state.files.iter_mut().find(|file| file.number == number)?.listing.as_mut()
    }

    /// The reference number and the record length of an open file that is not a folder.
    fn writable(&mut self, command: &Command) -> Result<(u8, u16)> {
        match self.file_named(&command.path)? {
            TextFile { listing: Some(_), .. } => Err(Error::LOCKED),
            file => Ok((file.number, file.record_length)),
        }
    }

    /// Moves to an offset, and tells whether the file had to grow for it.
    fn reach(&mut self, number: u8, mark: u32) -> Result<bool> {
        let grows = mark > self.kernel.length(number)?;
        if grows {
            self.kernel.set_length(number, mark)?;
        }
        self.kernel.set_mark(number, mark)?;
        Ok(grows)
    }

    /// Skips F lines, and gives the offset B bytes further on.
    fn mark_after_skipping(&mut self, number: u8, command: &Command) -> Result<u32> {
        self.skip_lines(number, command.value(b'F').unwrap_or(0))?;
        Ok(self.kernel.mark(number)? + command.value(b'B').unwrap_or(0))
    }

    fn skip_lines(&mut self, number: u8, count: u32) -> Result<()> {
        (0..count).try_for_each(|_| self.read_line(number).map(drop))
    }
}

impl super::BasicSystem {
    pub(in crate::apple2) fn files_in_use(&self) -> Vec<crate::apple2::FileInUse> {
        let describe = |file: &TextFile| crate::apple2::FileInUse {
            name: String::from_utf8_lossy(&file.name).into(),
            position: self.kernel.position(file.number).unwrap_or(0),
            record_length: file.record_length,
        };
        self.state.files.iter().map(describe).collect()
    }
}
