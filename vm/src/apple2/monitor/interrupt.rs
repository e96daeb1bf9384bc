//! BRK and RESET, and the registers that the monitor keeps for them.

use trapdoor_roms::image::JMP;
use trapdoor_roms::{dos, entry, zp};

use crate::apple2::{Apple2, Flags, Flow, Routine};

/// The bit of a pushed status that tells BRK from an interrupt.
const BRK_BIT: u8 = 0x10;
/// RESET's vector counts only if the byte after it is its high byte, with these bits inverted.
const VOUCHER: u8 = 0xA5;

pub(super) fn routine(address: u16) -> Option<Routine> {
    Some(match address {
        entry::IRQ | entry::OLDIRQ => Apple2::interrupt,
        entry::BREAK_ENTRY => |apple| {
            apple.memory.set_byte(zp::ACC, apple.cpu.a);
            apple.take_break()
        },
        entry::OLDBRK => |apple| {
            let place = format!("\r{:04X}-   ", apple.memory.word(zp::PC));
            apple.call(entry::MON, |apple| apple.print_registers(&place))?;
            Err(apple.jump(entry::MON))
        },
        entry::STOR_RTI => |apple| {
            apple.cpu.p = apple.pull();
            let address = apple.pull_word();
            Err(apple.jump(address))
        },
        entry::RESET => Apple2::reset,
        entry::OLDRST => |apple| {
            apple.reset_monitor();
            Err(apple.jump(entry::MON))
        },
        entry::SETPG3 | entry::SLOOP => |apple| Err(apple.jump(entry::BOOT)),
        entry::SETPWRC => |apple| {
            apple.cpu.a = apple.memory.byte(dos::SOFTEV + 1);
            Err(apple.jump(entry::SETPWRC_A))
        },
        entry::SETPWRC_A => returning!(|apple, cpu| {
            apple.cpu.load_a(cpu.a ^ VOUCHER);
            apple.memory.set_byte(dos::SOFTEV + 2, apple.cpu.a)
        }),

        entry::IOSAVE => returning!(|apple, cpu| {
            apple.memory.set_byte(zp::ACC, cpu.a);
            apple.keep_index_registers()
        }),
        entry::SAV1 => returning!(|apple, _| apple.keep_index_registers()),
        entry::IOREST => returning!(|apple, _| apple.restore_kept_registers()),
        entry::RESTR1 => |apple| {
            [apple.cpu.x, apple.cpu.y] = apple.memory.array(zp::ACC + 1);
            apple.cpu.p = apple.pull();
            Ok(())
        },
        _ => return None,
    })
}

impl Apple2 {
    /// The vectors that the monitor puts in page 3 when the machine is switched on.
    pub(in crate::apple2) fn set_page_3(&mut self) {
        let [low, high] = entry::COLD_START.to_le_bytes();
        self.memory.set_word(zp::BRKV, entry::OLDBRK);
        self.memory.set_array(dos::SOFTEV, [low, high, high ^ VOUCHER]);
    }

    /// The vectors that either DOS adds, which all lead to the monitor.
    pub(in crate::apple2) fn lead_vectors_to_monitor(&mut self) {
        self.memory.set_word(zp::BRKV, entry::OLDBRK);
        self.memory.set_byte(zp::USRADR, JMP);
        self.memory.set_byte(zp::NMI, JMP);
        for vector in [zp::USRADR + 1, zp::NMI + 1, zp::IRQLOC] {
            self.memory.set_word(vector, entry::MON);
        }
    }

    fn interrupt(&mut self) -> Flow {
        let top = |depth| zp::STACK | u16::from(self.cpu.s.wrapping_add(depth));
        let [status, low, high] = [1, 2, 3].map(|depth| self.memory.byte(top(depth)));
        if status & BRK_BIT == 0 {
            self.memory.set_byte(zp::ACC, self.cpu.a);
            return Err(self.jump(self.memory.word(zp::IRQLOC)));
        }
        let place = u16::from_le_bytes([low, high]).wrapping_sub(2);
        self.note_error(format_args!("BRK AT ${place:04X}"));
        // What BRK pushed is carried over, in case it lies on the auxiliary stack.
        self.discard(3);
        self.choose_main_memory();
        [high, low, status].into_iter().for_each(|byte| self.push(byte));
        self.memory.set_byte(zp::ACC, self.cpu.a);
        self.take_break()
    }

    /// BREAK. The stack pointer that it keeps is that within its own call of SAV1.
    fn take_break(&mut self) -> Flow {
        self.cpu.p = self.pull();
        self.pad_stack(2);
        self.keep_index_registers();
        self.discard(2);
        let after = self.pull_word();
        self.memory.set_word(zp::PC, after);
        // A machine saved by the first release has no vector.
        let vector = Some(self.memory.word(zp::BRKV)).filter(|&vector| vector != 0);
        Err(self.jump(vector.unwrap_or(entry::OLDBRK)))
    }

    /// SAV1.
    fn keep_index_registers(&mut self) {
        let cpu = &mut self.cpu;
        self.memory.set_array(zp::ACC + 1, [cpu.x, cpu.y, cpu.p | Flags::PUSHED, cpu.s]);
        (cpu.a, cpu.x) = (cpu.p | Flags::PUSHED, cpu.s);
        cpu.set_flags_by(cpu.s);
        cpu.set_flag(Flags::DECIMAL, false);
    }

    /// IOREST.
    pub(super) fn restore_kept_registers(&mut self) {
        [self.cpu.a, self.cpu.x, self.cpu.y, self.cpu.p] = self.memory.array(zp::ACC);
    }

    fn reset_monitor(&mut self) {
        self.cpu.set_flag(Flags::DECIMAL, false);
        self.memory.set_byte(zp::INVFLG, 0xFF);
        self.memory.set_byte(zp::STATUS, 0);
        self.reset_display();
    }

    /// With no DOS to claim the vector, the first RESET starts BASIC and later ones go to its prompt.
    fn reset(&mut self) -> Flow {
        self.reset_monitor();
        self.keyboard.clear_strobe();
        let [low, high, voucher] = self.memory.array(dos::SOFTEV);
        if high ^ VOUCHER != voucher {
            return Err(self.jump(entry::PWRUP));
        }
        let vector = u16::from_le_bytes([low, high]);
        if vector == entry::COLD_START {
            self.memory.set_word(dos::SOFTEV, entry::WARM_START);
        }
        Err(self.jump(vector))
    }
}
