//! Runs of plain characters through the hooks, many at a time.
//!
//! A run leaves out what each character would put in the registers, DOS's copy of them and the
//! stack. So it always stops before a last character, which goes the long way and writes all that.

use trapdoor_roms::{dos, entry, zp};

use super::hooks::{CYCLES_PER_HOOK, shown, state};
use crate::apple2::Apple2;
use crate::apple2::key::{self, HIGH_BIT};
use crate::apple2::monitor::{CYCLES_PER_CHARACTER, WARNING_LENGTH};

const TEXT_PAGE_END: u16 = 0x800;
/// A row holds no more.
const LONGEST_RUN: usize = 40;

#[inline]
fn is_printable(byte: u8) -> bool {
    (b' '..=b'~').contains(&(byte & !HIGH_BIT))
}

impl Apple2 {
    /// Whether our DOS 3.3 has both hooks, with the screen and the keyboard behind them.
    #[inline]
    fn is_plainly_hooked(&self) -> bool {
        let memory = &self.memory;
        memory.word(zp::CSW) == dos::OUTPUT_HOOK
            && memory.word(zp::KSW) == dos::INPUT_HOOK
            && memory.word(dos::TRUE_CSW) == entry::COUT1
            && memory.word(dos::TRUE_KSW) == entry::KEYIN
            && self.has_builtin_dos()
            && !self.runs_prodos()
            && !self.banks.read_auxiliary
            && !self.banks.write_auxiliary
    }

    /// Sends as many as it can of the `length` characters at `address`, but never the last, and tells how many.
    #[inline]
    pub fn send_run(&mut self, address: u16, length: u8) -> u8 {
        if length < 2 || address < TEXT_PAGE_END || !self.is_plainly_hooked() {
            return 0;
        }
        let text = self.memory.slice(address, usize::from(length - 1).min(LONGEST_RUN));
        // Looking at all of them at once is quicker than stopping at the first that is not.
        let plain = match text.iter().fold(true, |all, &byte| all & is_printable(byte)) {
            true => text.len(),
            false => text.iter().take_while(|&&byte| is_printable(byte)).count(),
        } as u8;
        let sent = match self.memory.byte(dos::OUTPUT_STATE) {
            state::TEXT => self.show_run(address, plain),
            state::COMMAND if self.memory.byte(dos::MON) & shown::COMMANDS == 0 => {
                self.collect_run(address, plain)
            }
            _ => 0,
        };
        self.clock.spend(CYCLES_PER_HOOK * u64::from(sent));
        sent
    }

    /// It stops short of the end of the row.
    fn show_run(&mut self, address: u16, most: u8) -> u8 {
        let (column, row) = (self.memory.byte(zp::CH), self.memory.word(zp::BASL));
        let count =
            most.min(self.memory.byte(zp::WNDWDTH).saturating_sub(column).saturating_sub(1));
        let place = row.wrapping_add(column.into());
        let is_on_page = (zp::TEXT_PAGE..=TEXT_PAGE_END - u16::from(count)).contains(&place);
        if count == 0 || !is_on_page || !self.has_plain_screen() || self.notes_scrolling {
            return 0;
        }
        let text = self.memory.slice(address, count.into());
        self.output.text.extend(text.iter().map(|byte| byte & !HIGH_BIT));
        let mask = self.memory.byte(zp::INVFLG);
        self.memory.copy_converted(address, place, count.into(), |byte| (byte | HIGH_BIT) & mask);
        self.memory.set_byte(zp::CH, column + count);
        self.keyboard.note_activity();
        self.clock.spend(CYCLES_PER_CHARACTER * u64::from(count));
        count
    }

    fn collect_run(&mut self, address: u16, most: u8) -> u8 {
        let length = self.memory.byte(dos::COMMAND_LENGTH);
        let count = most.min(u8::MAX - length);
        let place = zp::INPUT_BUFFER | u16::from(length);
        self.memory.copy_converted(address, place, count.into(), |byte| byte | HIGH_BIT);
        self.memory.set_byte(dos::COMMAND_LENGTH, length + count);
        count
    }

    /// Adds to the line that GETLN is reading from a file, but leaves a character of the sector.
    #[inline]
    pub(in crate::apple2) fn read_run(&mut self) {
        let is_reading = (1..HIGH_BIT).contains(&self.memory.byte(dos::INPUT_STATE));
        let length = self.cpu.x;
        if !is_reading
            || length == 0
            || self.memory.byte(dos::MON) & shown::INPUT != 0
            || !self.is_plainly_hooked()
            || self.is_at_prompt()
        {
            return;
        }
        let Some(Some(buffer)) = self.dos.buffers.get_mut(self.dos.current) else { return };
        let Some(Some(disk)) = self.drives.get(buffer.drive) else { return };
        let (start, room) = (buffer.file.position(), WARNING_LENGTH.saturating_sub(length));
        let bytes = buffer.file.read_some(disk, room.into()).unwrap_or_default();
        let is_plain = |pair: &&[u8]| pair[0] | HIGH_BIT >= key::SPACE && pair[1] != 0;
        let count = bytes.windows(2).take_while(is_plain).count();
        buffer.file.seek(start + count as u32);
        if count > 0 {
            let previous = zp::INPUT_BUFFER | u16::from(length - 1);
            self.memory.write(previous + 1, &bytes[..count]);
            self.memory.copy_converted(previous, previous, count + 1, |byte| byte | HIGH_BIT);
            self.cpu.x += count as u8;
            self.clock.spend(2 * CYCLES_PER_HOOK * count as u64);
        }
    }
}
