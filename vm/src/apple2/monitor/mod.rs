//! The monitor's routines. To add an entry point, name it in `trapdoor_roms::entry` and list it here.

mod eighty;
mod input;
mod output;
mod text;

use trapdoor_roms::{dos, entry, zp};

pub(super) use eighty::Card;

use super::graphics::{self, lores};
use super::{Apple2, Flow, Routine, display, key};

/// A routine that always returns, from an expression in the machine and its registers.
macro_rules! returning {
    (|$apple:ident, $cpu:pat_param| $body:expr) => {
        |$apple| {
            let $cpu = $apple.cpu;
            $body;
            Ok(())
        }
    };
}

pub(super) fn routine(address: u16) -> Option<Routine> {
    Some(match address {
        entry::PRINTER => Apple2::print_on_paper,
        entry::EIGHTY => Apple2::start_eighty,
        entry::EIGHTY_IN => Apple2::read_keyboard,
        entry::EIGHTY_OUT => Apple2::eighty_output,
        entry::BOOT => Apple2::boot,
        entry::PWRUP => Apple2::power_up,
        entry::RESET => |apple| {
            apple.reset_display();
            Err(apple.jump(apple.memory.word(dos::SOFTEV)))
        },
        entry::SETPWRC => returning!(|apple, _| {
            apple.memory.set_byte(dos::SOFTEV + 2, apple.memory.byte(dos::SOFTEV + 1) ^ 0xA5)
        }),

        entry::PLOT => returning!(|apple, cpu| lores::plot(&mut apple.memory, cpu.y, cpu.a)),
        entry::HLINE => returning!(|apple, cpu| {
            let right = apple.memory.byte(graphics::zp::H2);
            lores::horizontal_line(&mut apple.memory, cpu.y, right, cpu.a);
            apple.cpu.y = cpu.y.max(right)
        }),
        entry::VLINE => returning!(|apple, cpu| {
            let bottom = apple.memory.byte(graphics::zp::V2);
            lores::vertical_line(&mut apple.memory, cpu.a, bottom, cpu.y)
        }),
        entry::CLRSCR => returning!(|apple, _| lores::clear(&mut apple.memory, lores::ROWS)),
        entry::CLRTOP => returning!(|apple, _| lores::clear(&mut apple.memory, lores::MIXED_ROWS)),
        entry::GBASCALC => returning!(|apple, cpu| lores::select_row(&mut apple.memory, cpu.a)),
        entry::SETCOL => returning!(|apple, cpu| lores::set_colour(&mut apple.memory, cpu.a)),
        entry::SCRN => returning!(|apple, cpu| apple.cpu.load_a(lores::colour_at(
            &mut apple.memory,
            cpu.y,
            cpu.a
        ))),

        entry::INIT => returning!(|apple, _| {
            (apple.switches.hi_res, apple.switches.page_2) = (false, false);
            apple.bank_memory();
            apple.show_text()
        }),
        entry::SETTXT => returning!(|apple, _| apple.show_text()),
        entry::SETTXT_WINDOW => returning!(|apple, _| apple.set_window(0)),
        entry::SETGR => returning!(|apple, _| apple.show_mixed_graphics()),
        entry::SETWND => returning!(|apple, cpu| apple.set_window(cpu.a)),
        entry::TABV => returning!(|apple, cpu| apple.move_to_row(cpu.a)),
        entry::BASCALC => returning!(|apple, cpu| {
            apple.memory.set_word(zp::BASL, display::row_address(cpu.a));
            apple.cpu.load_a(apple.memory.byte(zp::BASL))
        }),
        entry::VTAB => returning!(|apple, _| apple.select_row(apple.memory.byte(zp::CV))),
        entry::VTABZ => returning!(|apple, cpu| apple.select_row(cpu.a)),
        entry::VIDOUT => returning!(|apple, cpu| apple.show_character(cpu.a)),
        entry::ADVANCE => returning!(|apple, _| apple.move_by_ch(Apple2::cursor_right)),
        entry::BS => returning!(|apple, _| apple.move_by_ch(Apple2::cursor_left)),
        entry::UP => returning!(|apple, _| apple.cursor_up()),
        entry::LF => returning!(|apple, _| apple.cursor_down()),
        entry::CR => returning!(|apple, _| apple.move_by_ch(Apple2::new_row)),
        entry::SCROLL => returning!(|apple, _| apple.scroll()),
        entry::HOME => returning!(|apple, _| apple.home()),
        entry::CLREOP => returning!(|apple, _| apple.clear_to_end_of_window()),
        entry::CLREOL => returning!(|apple, _| apple.clear_to_end_of_row()),
        entry::CLREOLZ => returning!(|apple, cpu| apple.clear_row_from(cpu.y)),
        entry::SETINV => returning!(|apple, _| apple.memory.set_byte(zp::INVFLG, 0x3F)),
        entry::SETNORM => returning!(|apple, _| apple.memory.set_byte(zp::INVFLG, 0xFF)),

        entry::COUT => Apple2::cout,
        entry::COUT1 => Apple2::cout1,
        entry::OUTPUT_PAUSED => Apple2::output_paused,
        entry::CROUT => |apple| apple.send(key::RETURN),
        entry::CROUT1 => Apple2::end_line,
        entry::BELL => |apple| apple.send(key::BELL),
        entry::BELL1 => returning!(|apple, _| apple.ring_bell()),
        entry::BELL2 => returning!(|apple, cpu| apple.beep(cpu.y)),
        entry::PRBYTE => Apple2::print_byte,
        entry::PRBYTE_LOW => Apple2::print_low_digit,
        entry::PRHEX => |apple| apple.print_digit(apple.cpu.a),
        entry::PRNTYX => |apple| apple.print_word(apple.cpu.y),
        entry::PRNTAX => |apple| apple.print_word(apple.cpu.a),
        entry::PRNTX => Apple2::print_x,
        entry::PRBLNK => |apple| {
            apple.cpu.x = 3;
            apple.print_blanks()
        },
        entry::PRBL2 => Apple2::print_blanks,
        entry::PRBL2_NEXT => |apple| {
            apple.cpu.x = apple.cpu.x.wrapping_sub(1);
            if apple.cpu.x == 0 { Ok(()) } else { apple.print_blanks() }
        },
        entry::SETVID => returning!(|apple, _| apple.select_output_slot(0)),
        entry::OUTPORT => returning!(|apple, cpu| apple.select_output_slot(cpu.a)),
        entry::SETKBD => returning!(|apple, _| apple.select_input_slot(0)),
        entry::INPORT => returning!(|apple, cpu| apple.select_input_slot(cpu.a)),

        entry::RDKEY => Apple2::read_key,
        entry::RDKEY1 => Apple2::through_input_hook,
        entry::KEYIN => Apple2::read_keyboard,
        entry::RDCHAR | entry::RDCHAR_READ | entry::ESCAPE | entry::ESCAPE_READ => {
            |apple| apple.read_character(apple.cpu.pc)
        }
        entry::GETLNZ
        | entry::GETLN
        | entry::GETLN1
        | entry::NXTCHAR
        | entry::GETLN_READ
        | entry::GETLN_ECHOED
        | entry::GETLN_NEXT => |apple| apple.read_line(apple.cpu.pc),
        entry::PREAD => returning!(|apple, cpu| apple.cpu.y = apple.paddle(cpu.x)),

        entry::WAIT => returning!(|apple, cpu| {
            apple.wait(cpu.a);
            apple.cpu.load_a(0)
        }),
        entry::MOVE => Apple2::move_range,
        entry::IOSAVE => returning!(|apple, cpu| apple
            .memory
            .set_array(zp::ACC, [cpu.a, cpu.x, cpu.y, cpu.p, cpu.s])),
        entry::IOREST => returning!(|apple, _| {
            [apple.cpu.a, apple.cpu.x, apple.cpu.y, apple.cpu.p] = apple.memory.array(zp::ACC)
        }),
        entry::IORTS | entry::IDROUTINE => |_| Ok(()),
        _ => return None,
    })
}

impl Apple2 {
    /// WAIT, where 0 counts as 256.
    pub fn wait(&mut self, count: u8) {
        let count = u64::from(count.wrapping_sub(1)) + 1;
        self.clock.idle((26 + 27 * count + 5 * count * count) / 2);
    }

    /// MOVE goes upward a byte at a time, so a copy onto itself repeats a pattern. Y offsets both ends.
    fn move_range(&mut self) -> Flow {
        let [from, last, to] = [zp::A1, zp::A2, zp::A4].map(|pointer| self.memory.word(pointer));
        let (offset, span) = (u16::from(self.cpu.y), last.saturating_sub(from));
        for index in 0..=span {
            let byte = self.memory.byte(from.wrapping_add(index).wrapping_add(offset));
            self.write(to.wrapping_add(index).wrapping_add(offset), byte);
        }
        self.memory.set_word(zp::A1, from.wrapping_add(span).wrapping_add(1));
        self.memory.set_word(zp::A4, to.wrapping_add(span).wrapping_add(1));
        self.clock.spend(47 * u64::from(span));
        Ok(())
    }
}
