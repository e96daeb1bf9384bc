//! The monitor's own text: numbers in hexadecimal, spaces, addresses and the registers.

use trapdoor_roms::{entry, zp};

use crate::apple2::key::{self, HIGH_BIT};
use crate::apple2::{Apple2, Flow, Routine};

pub(super) fn routine(address: u16) -> Option<Routine> {
    Some(match address {
        entry::TEXT_NEXT => Apple2::print_rest,
        entry::PRBYTE => Apple2::print_byte,
        entry::PRBYTE_LOW => Apple2::print_low_digit,
        entry::PRHEX | entry::PRHEXZ => |apple| apple.print_digit(apple.cpu.a),
        entry::PRNTYX => |apple| apple.print_word(apple.cpu.y),
        entry::PRNTAX => |apple| apple.print_word(apple.cpu.a),
        entry::PRNTX => Apple2::print_x,
        entry::PRBLNK => |apple| {
            apple.cpu.x = 3;
            apple.print_then_blanks(key::SPACE)
        },
        entry::PRBL2 => |apple| apple.print_then_blanks(key::SPACE),
        entry::PRBL3 => |apple| apple.print_then_blanks(apple.cpu.a),
        entry::PRBL2_NEXT => |apple| {
            apple.cpu.x = apple.cpu.x.wrapping_sub(1);
            apple.cpu.set_flags_by(apple.cpu.x);
            if apple.cpu.x == 0 { Ok(()) } else { apple.print_then_blanks(key::SPACE) }
        },
        entry::PRA1 => |apple| apple.print_address("\r", apple.memory.word(zp::A1), ""),
        entry::PRYX2 => |apple| apple.print_address("\r", apple.cpu.yx(), ""),
        entry::PRYX3 => |apple| apple.print_address("", apple.cpu.yx(), ""),
        entry::REGDSP | entry::REGZ => |apple| apple.print_registers("\r"),
        entry::RGDSP1 => |apple| apple.print_registers(""),
        entry::PRERR => |apple| apple.print_text("ERR\x07"),
        _ => return None,
    })
}

impl Apple2 {
    /// Sends a short text through the output hook. It waits on the stack, since a hook may take
    /// control at any character, and may print through the monitor itself.
    pub(in crate::apple2) fn print_text(&mut self, text: &str) -> Flow {
        self.push(0);
        text.bytes().rev().for_each(|character| self.push(character | HIGH_BIT));
        self.print_rest()
    }

    fn print_rest(&mut self) -> Flow {
        // A hook that fills the stack could leave no end to find.
        for _ in 0..=u8::MAX {
            let character @ 1.. = self.pull() else { break };
            self.call(entry::TEXT_NEXT, |apple| apple.send_with_flags(character))?;
        }
        Ok(())
    }

    /// An address and a dash, between two texts. It leaves Y 0, ready to index from that address.
    pub(super) fn print_address(&mut self, before: &str, address: u16, after: &str) -> Flow {
        (self.cpu.x, self.cpu.y) = (address as u8, 0);
        self.print_text(&format!("{before}{address:04X}-{after}"))
    }

    /// REGDSP. A colon typed next changes the registers.
    pub(super) fn print_registers(&mut self, before: &str) -> Flow {
        let [a, x, y, p, s] = self.memory.array(zp::ACC);
        self.memory.set_word(zp::A3, zp::ACC);
        self.cpu.x = 0;
        self.print_text(&format!("{before} A={a:02X} X={x:02X} Y={y:02X} P={p:02X} S={s:02X}"))
    }

    fn print_word(&mut self, high: u8) -> Flow {
        self.cpu.a = high;
        self.call(entry::PRNTX, Self::print_byte)?;
        self.print_x()
    }

    fn print_x(&mut self) -> Flow {
        self.cpu.a = self.cpu.x;
        self.print_byte()
    }

    fn print_byte(&mut self) -> Flow {
        self.push(self.cpu.a);
        self.call(entry::PRBYTE_LOW, |apple| apple.print_digit(apple.cpu.a >> 4))?;
        self.print_low_digit()
    }

    fn print_low_digit(&mut self) -> Flow {
        let byte = self.pull();
        self.print_digit(byte)
    }

    fn print_digit(&mut self, digit: u8) -> Flow {
        self.send_with_flags(b"0123456789ABCDEF"[usize::from(digit & 0x0F)] | HIGH_BIT)
    }

    fn print_then_blanks(&mut self, first: u8) -> Flow {
        let resume = self.call(entry::PRBL2_NEXT, |apple| apple.send_with_flags(first))?;
        Err(self.jump(resume))
    }
}
