//! Starting a SYS file on our kernel, in place of BASIC.SYSTEM.

use super::{global, spell, volume};
use crate::apple2::traps::System;
use crate::apple2::{Apple2, Flow};
use crate::disk::prodos::{Name, file_type};

const LOAD_ADDRESS: u16 = 0x2000;
/// Where a system program finds the path that it was started by.
const OWN_PATH: u16 = 0x0280;

impl Apple2 {
    /// Has the next run start a system program of the volume in drive 1. False if the path names none.
    pub fn start_system_program(&mut self, path: &str) -> bool {
        let Some(disk) = &self.drives[0] else { return false };
        let Ok(mut names) = volume::parse_path(path.trim_start_matches('/').as_bytes()) else {
            return false;
        };
        if path.starts_with('/') && !names.is_empty() {
            names.remove(0);
        }
        let is_system =
            volume::find(disk, &names).is_ok_and(|file| file.info.file_type == file_type::SYS);
        if !is_system
            || [&b"BASIC.SYSTEM"[..], b"PRODOS"].contains(&names[names.len() - 1].as_bytes())
        {
            return false;
        }
        self.switch_on();
        self.mark_card(self.needs_block_device());
        let _left = self.boot_system_program(&names);
        true
    }

    pub(in crate::apple2) fn boot_system_program(&mut self, path: &[Name]) -> Flow {
        let read =
            |disk| Some((volume::volume_name(disk).ok()?, volume::read_file(disk, path).ok()?));
        let name =
            path.last().map(|name| name.as_bytes().escape_ascii().to_string()).unwrap_or_default();
        let Some((volume, code)) = self.drives[0].as_ref().and_then(read) else {
            return Err(self.cannot_start(&format!("{name} cannot be read")));
        };
        if code.is_empty() || code.len() > usize::from(global::MLI - LOAD_ADDRESS) {
            return Err(self.cannot_start(&format!("{name} is empty, or too large for memory")));
        }
        self.set_system(System::Kernel);
        self.loading_since = Some(self.clock.cycles_on_disks());
        global::install(&mut self.memory);
        global::release_interpreter(&mut self.memory);
        let mut full_path = [&[volume], path].concat();
        let text = spell(&full_path);
        self.memory.set_byte(OWN_PATH, (text.len() - 1) as u8);
        self.memory.write(OWN_PATH + 1, &text[..text.len() - 1]);
        full_path.pop();
        let _too_long = self.kernel().set_prefix(full_path);
        self.memory.write(LOAD_ADDRESS, &code);
        self.home();
        self.cpu.s = u8::MAX;
        Err(self.jump(LOAD_ADDRESS))
    }
}
