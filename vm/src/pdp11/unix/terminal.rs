//! `ioctl`, `gtty` and `stty`. Only a live teletype is a terminal: in a replay it passes for a file.

use super::Unix;
use crate::console::Modes;
use crate::pdp11::{Errno, Fd};

const GET_MODES: u16 = u16::from_be_bytes([b't', 8]);
const SET_MODES: u16 = u16::from_be_bytes([b't', 9]);
const SET_MODES_AT_ONCE: u16 = u16::from_be_bytes([b't', 10]);
const CLOSE_ON_EXEC: u16 = u16::from_be_bytes([b'f', 1]);
const KEEP_ON_EXEC: u16 = u16::from_be_bytes([b'f', 2]);

const CBREAK: u16 = 0o2;
const ECHO: u16 = 0o10;
const CRMOD: u16 = 0o20;
const RAW: u16 = 0o40;

/// 9600 baud in both directions.
const SPEEDS: u16 = u16::from_le_bytes([13, 13]);
/// Backspace erases a character, and ctrl-X the line.
const EDITING_KEYS: u16 = u16::from_le_bytes([8, 24]);

impl Unix<'_, '_> {
    pub(super) fn control(&mut self, fd: Fd, request: u16, address: u16) -> Result<(), Errno> {
        self.system.kernel.id(self.system.pid, fd)?;
        match request {
            CLOSE_ON_EXEC => self.state.close_on_exec |= 1 << fd,
            KEEP_ON_EXEC => self.state.close_on_exec &= !(1 << fd),
            GET_MODES => self.get_terminal(fd, address)?,
            SET_MODES | SET_MODES_AT_ONCE => self.set_terminal(fd, address)?,
            _ => return self.modes(fd).map(drop),
        }
        Ok(())
    }

    pub(super) fn get_terminal(&mut self, fd: Fd, address: u16) -> Result<(), Errno> {
        let Modes { single_keys, no_echo } = *self.modes(fd)?;
        let flags = CRMOD | if single_keys { CBREAK } else { 0 } | if no_echo { 0 } else { ECHO };
        self.put(address, &[SPEEDS, EDITING_KEYS, flags])
    }

    pub(super) fn set_terminal(&mut self, fd: Fd, address: u16) -> Result<(), Errno> {
        let [_, _, flags] = self.image.cpu.words(address);
        *self.modes(fd)? =
            Modes { single_keys: flags & (RAW | CBREAK) != 0, no_echo: flags & ECHO == 0 };
        Ok(())
    }

    fn modes(&mut self, fd: Fd) -> Result<&mut Modes, Errno> {
        let is_terminal = self.system.is_live() && self.system.is_terminal(fd);
        is_terminal.then_some(&mut self.system.kernel.teletype.modes).ok_or(Errno::NotATerminal)
    }
}
