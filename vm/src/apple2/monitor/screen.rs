//! The entry points for the text window and for lo-res drawing.

use trapdoor_roms::{entry, zp};

use crate::apple2::graphics::{self, lores};
use crate::apple2::key::{self, HIGH_BIT};
use crate::apple2::{Apple2, Flags, Routine, display};

const BANNER: &[u8] = b"Apple //e";
const BANNER_COLUMN: u16 = 15;
const LAST_COLUMN: u8 = display::COLUMNS - 1;

/// A routine that ends by selecting a row, whose address it leaves in A.
macro_rules! selecting_row {
    (|$apple:ident, $cpu:pat_param| $body:expr) => {
        returning!(|$apple, $cpu| {
            $body;
            $apple.cpu.a = $apple.memory.byte(zp::BASL);
            $apple.cpu.set_flag(Flags::ZERO | Flags::NEGATIVE, false)
        })
    };
}

pub(super) fn routine(address: u16) -> Option<Routine> {
    text_routine(address).or_else(|| block_routine(address))
}

fn text_routine(address: u16) -> Option<Routine> {
    Some(match address {
        entry::INIT => selecting_row!(|apple, _| {
            apple.memory.set_byte(zp::STATUS, 0);
            apple.show_first_text_page(false)
        }),
        entry::INIT_SWITCHES => selecting_row!(|apple, _| apple.show_first_text_page(false)),
        entry::INIT_PAGE => {
            selecting_row!(|apple, _| apple.show_first_text_page(apple.switches.hi_res))
        }
        entry::SETTXT => selecting_row!(|apple, _| apple.show_text()),
        entry::SETTXT_WINDOW => selecting_row!(|apple, _| apple.set_window(0)),
        entry::SETGR => selecting_row!(|apple, _| apple.show_mixed_graphics()),
        entry::SETGR_MIXED | entry::SETGR_CLEAR => selecting_row!(|apple, cpu| {
            let before = apple.switches;
            apple.show_mixed_graphics();
            apple.switches.graphics = before.graphics;
            apple.switches.mixed = before.mixed || cpu.pc == entry::SETGR_MIXED
        }),
        entry::SETWND => selecting_row!(|apple, cpu| apple.set_window(cpu.a)),
        entry::APPLEII => returning!(|apple, _| apple.show_banner()),

        entry::BASCALC => returning!(|apple, cpu| {
            apple.memory.set_word(zp::BASL, display::row_address(cpu.a));
            apple.cpu.load_a(apple.memory.byte(zp::BASL));
            apple.cpu.set_flag(Flags::CARRY, false)
        }),
        entry::TABV => selecting_row!(|apple, cpu| apple.move_to_row(cpu.a)),
        entry::VTAB => selecting_row!(|apple, _| apple.select_row(apple.memory.byte(zp::CV))),
        entry::VTABZ => selecting_row!(|apple, cpu| apple.select_row(cpu.a)),
        entry::VTABZ_BASL => selecting_row!(|apple, cpu| {
            apple.select_row(apple.memory.byte(zp::BASL));
            apple.cpu.y = cpu.a
        }),
        entry::UP => selecting_row!(|apple, _| apple.cursor_up()),
        entry::UP_ANYWAY => {
            selecting_row!(|apple, _| apple.move_to_row(apple.memory.byte(zp::CV).wrapping_sub(1)))
        }
        entry::LF => selecting_row!(|apple, _| apple.cursor_down()),
        entry::CR => selecting_row!(|apple, _| apple.move_by_ch(Apple2::new_row)),
        entry::BS => returning!(|apple, _| apple.move_by_ch(Apple2::cursor_left)),
        entry::ADVANCE => returning!(|apple, _| {
            apple.move_by_ch(Apple2::cursor_right);
            apple.leave_advanced()
        }),

        entry::VIDOUT => |apple| match apple.cpu.a {
            control @ HIGH_BIT..key::SPACE => {
                apple.cpu.y = control;
                apple.show_character(control);
                Ok(())
            }
            _ => Err(apple.jump(entry::STORADV)),
        },
        entry::STORADV => returning!(|apple, cpu| {
            apple.cpu.y = apple.memory.byte(zp::CH);
            apple.put_character(cpu.a);
            apple.leave_advanced()
        }),
        entry::STORADV_Y => |apple| {
            apple.write(apple.memory.word(zp::BASL).wrapping_add(apple.cpu.y.into()), apple.cpu.a);
            Err(apple.jump(entry::ADVANCE))
        },

        entry::SCROLL => selecting_row!(|apple, _| {
            apple.scroll();
            apple.cpu.y = apple.memory.byte(zp::WNDWDTH)
        }),
        entry::HOME => selecting_row!(|apple, _| {
            apple.home();
            apple.cpu.y = 0
        }),
        entry::CLREOP | entry::CLEOP1 => selecting_row!(|apple, _| {
            apple.clear_to_end_of_window();
            apple.cpu.y = 0
        }),
        entry::CLREOL => returning!(|apple, _| apple.clear_with_registers(apple.cursor_column())),
        entry::CLREOLZ | entry::CLEOL2 => {
            returning!(|apple, cpu| apple.clear_with_registers(cpu.y))
        }

        entry::SETINV => returning!(|apple, _| apple.set_inverse_mask(0x3F)),
        entry::SETNORM => returning!(|apple, _| apple.set_inverse_mask(0xFF)),
        entry::SETIFLG => returning!(|apple, cpu| apple.set_inverse_mask(cpu.y)),
        _ => return None,
    })
}

fn block_routine(address: u16) -> Option<Routine> {
    Some(match address {
        entry::PLOT => returning!(|apple, cpu| {
            lores::plot(&mut apple.memory, cpu.y, cpu.a);
            apple.leave_plotted(false)
        }),
        entry::RTMASK => |apple| {
            apple.memory.set_byte(graphics::zp::MASK, apple.cpu.a);
            Err(apple.jump(entry::PLOT1))
        },
        entry::PLOT1 => returning!(|apple, cpu| {
            lores::plot_in_row(&mut apple.memory, cpu.y);
            apple.leave_plotted(cpu.p & Flags::CARRY != 0)
        }),
        entry::HLINE => |apple| {
            lores::plot(&mut apple.memory, apple.cpu.y, apple.cpu.a);
            Err(apple.jump(entry::HLINE1))
        },
        entry::HLINE1 => returning!(|apple, _| {
            while apple.cpu.y < apple.memory.byte(graphics::zp::H2) {
                apple.cpu.y += 1;
                lores::plot_in_row(&mut apple.memory, apple.cpu.y);
            }
            apple.leave_plotted(true);
            apple.cpu.set_flags_by(apple.cpu.y.wrapping_sub(apple.memory.byte(graphics::zp::H2)))
        }),
        entry::VLINEZ => |apple| {
            apple.cpu.a = apple.cpu.a.wrapping_add(1 + (apple.cpu.p & Flags::CARRY));
            Err(apple.jump(entry::VLINE))
        },
        entry::VLINE => returning!(|apple, cpu| {
            let bottom = apple.memory.byte(graphics::zp::V2);
            lores::vertical_line(&mut apple.memory, cpu.a, bottom, cpu.y);
            apple.cpu.a = cpu.a.max(bottom);
            apple.cpu.set_flags_by(apple.cpu.a - bottom);
            apple.cpu.set_flag(Flags::CARRY, true)
        }),
        entry::CLRSCR => returning!(|apple, _| apple.clear_blocks(lores::ROWS - 1, LAST_COLUMN)),
        entry::CLRTOP => {
            returning!(|apple, _| apple.clear_blocks(lores::MIXED_ROWS - 1, LAST_COLUMN))
        }
        entry::CLRSC2 => returning!(|apple, cpu| apple.clear_blocks(cpu.y, LAST_COLUMN)),
        entry::CLRSC3 => {
            returning!(|apple, cpu| apple.clear_blocks(apple.memory.byte(graphics::zp::V2), cpu.y))
        }
        entry::GBASCALC => returning!(|apple, cpu| {
            apple.cpu.load_a(lores::select_row(&mut apple.memory, cpu.a) as u8);
            apple.cpu.set_flag(Flags::CARRY, false)
        }),
        entry::NXTCOL => |apple| {
            apple.cpu.a = apple.memory.byte(graphics::zp::COLOR).wrapping_add(3);
            Err(apple.jump(entry::SETCOL))
        },
        entry::SETCOL => returning!(|apple, cpu| {
            lores::set_colour(&mut apple.memory, cpu.a);
            apple.cpu.load_a(apple.memory.byte(graphics::zp::COLOR));
            apple.cpu.set_flag(Flags::CARRY, false)
        }),
        entry::SCRN => returning!(|apple, cpu| {
            apple.cpu.load_a(lores::colour_at(&mut apple.memory, cpu.y, cpu.a))
        }),
        entry::SCRN2 => returning!(|apple, cpu| {
            apple.cpu.load_a(if cpu.p & Flags::CARRY == 0 { cpu.a & 0x0F } else { cpu.a >> 4 })
        }),
        entry::HIGH_HALF => returning!(|apple, cpu| {
            apple.cpu.set_flag(Flags::CARRY, cpu.a & 0x08 != 0);
            apple.cpu.load_a(cpu.a >> 4)
        }),
        entry::RTMASKZ => returning!(|apple, cpu| apple.cpu.load_a(cpu.a & 0x0F)),
        _ => return None,
    })
}

impl Apple2 {
    /// APPLEII.
    pub(in crate::apple2) fn show_banner(&mut self) {
        self.home();
        let banner: Vec<u8> = BANNER.iter().map(|letter| letter | HIGH_BIT).collect();
        self.memory.write(zp::TEXT_PAGE + BANNER_COLUMN, &banner);
    }

    fn show_first_text_page(&mut self, hi_res: bool) {
        (self.switches.hi_res, self.switches.page_2) = (hi_res, false);
        self.bank_memory();
        self.show_text();
    }

    fn set_inverse_mask(&mut self, mask: u8) {
        self.memory.set_byte(zp::INVFLG, mask);
        self.cpu.y = mask;
        self.cpu.set_flags_by(mask);
    }

    fn leave_advanced(&mut self) {
        let column = self.memory.byte(zp::CH);
        self.cpu.a = if column == 0 { self.memory.byte(zp::BASL) } else { column };
        self.cpu.set_flag(Flags::NEGATIVE, column != 0);
        self.cpu.set_flag(Flags::ZERO | Flags::CARRY, false);
    }

    fn clear_with_registers(&mut self, column: u8) {
        self.clear_row_from(column);
        (self.cpu.a, self.cpu.y) = (key::SPACE, self.memory.byte(zp::WNDWDTH));
    }

    fn leave_plotted(&mut self, carry: bool) {
        let place = self.memory.word(graphics::zp::GBAS).wrapping_add(self.cpu.y.into());
        self.cpu.load_a(self.memory.byte(place));
        self.cpu.set_flag(Flags::CARRY, carry);
    }

    fn clear_blocks(&mut self, bottom: u8, right: u8) {
        lores::set_colour(&mut self.memory, 0);
        (0..=right).rev().for_each(|x| lores::vertical_line(&mut self.memory, 0, bottom, x));
        (self.cpu.a, self.cpu.y) = (bottom, 0xFF);
        self.cpu.set_flags_by(self.cpu.y);
        self.cpu.set_flag(Flags::CARRY, true);
    }
}
