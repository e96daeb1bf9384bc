//! Starting BASIC.SYSTEM, and the entry points of its global page and of the kernel's.

use trapdoor_roms::{entry, zp};

use super::added::Source;
use super::error::Error;
use super::hooks::Sequel;
use super::{BasicSystem, Start, global};
use crate::apple2::key::{HIGH_BIT, RETURN};
use crate::apple2::prodos::global::{MLI, install};
use crate::apple2::prodos::{Code, Kernel};
use crate::apple2::{Apple2, Flags, Flow, Routine};
use crate::disk::Disk;
use crate::disk::prodos::{self, Name, file_type};

pub fn routine(address: u16) -> Option<Routine> {
    Some(match address {
        global::OUTPUT_HOOK => Apple2::basic_system_output,
        global::INPUT_HOOK => Apple2::basic_system_input,
        global::SHOWN => Apple2::show_unshown,
        global::KEY_READ => Apple2::basic_system_key_read,
        global::BRUN_DONE => Apple2::brun_done,
        global::OFFERED => Apple2::line_offered,
        global::ADDED_DONE => Apple2::added_done,
        global::QUIT => |apple| Err(apple.quit_prodos()),
        global::WARMDOS => |apple| {
            apple.connect_basic_system();
            Err(apple.jump(entry::RESTART_PROMPT))
        },
        global::DOSCMD => Apple2::obey_buffer,
        global::ERROUT => |apple| {
            apple.enter_from_machine_code();
            apple.fail(Error(apple.cpu.a))
        },
        global::PRINTERR => |apple| {
            apple.enter_from_machine_code();
            apple.say(&Error(apple.cpu.a).text(), Sequel::Return)
        },
        global::GOSYSTEM => |apple| {
            let call = apple.cpu.a;
            let result = apple.session().call_with_own_parameters(call);
            apple.answer(result.map(|()| 0).map_err(|error| error.0))
        },
        global::BADCALL => |apple| apple.answer(Err(Error::from(Code(apple.cpu.a)).0)),
        global::GETBUFR => |apple| {
            let pages = apple.cpu.a;
            let result = apple.session().reserve_pages(pages);
            apple.answer(result.map_err(|error| error.0))
        },
        global::FREEBUFR => |apple| {
            let result = apple.session().release_pages();
            apple.answer(result.map(|()| 0).map_err(|error| error.0))
        },
        MLI => Apple2::call_kernel,
        _ => return None,
    })
}

impl Apple2 {
    /// Starts BASIC. The rest follows when BASIC first wants a key.
    pub(in crate::apple2) fn boot_prodos(&mut self) -> Flow {
        self.basic_system = BasicSystem { is_loaded: true, ..BasicSystem::default() };
        self.basic_system.state.start = Start::WithGreeting;
        install(&mut self.memory);
        global::install(&mut self.memory);
        self.home();
        self.connect_basic_system();
        Err(self.jump(entry::COLD_START))
    }

    pub(in crate::apple2) fn skip_startup(&mut self) {
        if self.runs_prodos() {
            self.basic_system.state.start = Start::WithoutGreeting;
        }
    }

    pub(super) fn finish_start(&mut self) -> Flow {
        self.memory.set_word(zp::MEMSIZ, global::HIMEM);
        self.memory.set_word(zp::FRETOP, global::HIMEM);
        let is_due = std::mem::take(&mut self.basic_system.state.start) == Start::WithGreeting;
        match self.drives[0].as_ref().filter(|_| is_due).and_then(greeting) {
            Some(name) => {
                self.memory.set_byte(zp::PROMPT, 0);
                self.basic_system.state.registers[..2].copy_from_slice(&[RETURN, 0]);
                self.say(b"]\r", Sequel::Obey([b"-", name.as_bytes()].concat()))
            }
            None => self.say(b"\r\r\r]", Sequel::Jump(global::INPUT_HOOK)),
        }
    }

    fn enter_from_machine_code(&mut self) {
        self.connect_basic_system();
        self.enter_basic_system();
    }

    pub(super) fn buffered_line(&self) -> Vec<u8> {
        let buffer = self.memory.slice(zp::INPUT_BUFFER, 0x100);
        buffer.iter().copied().take_while(|byte| byte | HIGH_BIT != RETURN).collect()
    }

    /// DOSCMD, which leaves an error to its caller.
    fn obey_buffer(&mut self) -> Flow {
        self.enter_from_machine_code();
        let line = self.buffered_line();
        if self.may_be_added_command(&line) {
            return self.offer_line(&line, Source::Called);
        }
        match self.run_command(&line) {
            Ok(outcome) => {
                self.basic_system.state.registers[0] = 0;
                self.answer(Ok(0))?;
                self.follow(outcome, Sequel::Return)
            }
            Err(error) => {
                self.leave_basic_system()?;
                self.answer(Err(error.0))
            }
        }
    }

    /// The MLI, whose call and parameters follow the JSR.
    fn call_kernel(&mut self) -> Flow {
        let after = self.pull_word().wrapping_add(1);
        self.push_return(after.wrapping_add(3));
        let (call, parameters) = (self.memory.byte(after), self.memory.word(after.wrapping_add(1)));
        if call == Kernel::QUIT {
            return Err(self.quit_prodos());
        }
        let result = self.session().kernel.call(call, parameters);
        self.answer(result.map(|()| 0).map_err(|code| code.0))
    }

    /// Returns with a value or an error's code in A, and the carry set for an error.
    pub(super) fn answer(&mut self, result: Result<u8, u8>) -> Flow {
        let (Ok(value) | Err(value)) = result;
        self.cpu.load_a(value);
        self.cpu.set_flag(Flags::CARRY, result.is_err());
        Ok(())
    }
}

/// STARTUP, or else the program that the volume names, or else its first Applesoft program.
fn greeting(disk: &Disk) -> Option<Name> {
    let startup = prodos::find(disk, &[Name::unchecked(b"STARTUP")]).ok();
    let root = prodos::find(disk, &[]).ok()?;
    let first = || {
        prodos::entries(disk, &root).flatten().find(|entry| entry.info.file_type == file_type::BAS)
    };
    startup.or_else(|| prodos::named_greeting(disk)).or_else(first).map(|entry| entry.name)
}
