//! The display modes and hi-res drawing, for machine code and CALL.

use trapdoor_machine::apple2::Flags;
use trapdoor_machine::apple2::graphics::hires::Direction;
use trapdoor_machine::apple2::graphics::shape::{self, Ink};
use trapdoor_machine::apple2::graphics::{hires, zp};
use trapdoor_roms::entry;

use crate::applesoft::error::Flow;
use crate::applesoft::{Applesoft, Routine};

pub(super) fn routine(address: u16) -> Option<Routine> {
    Some(match address {
        entry::NORMAL => Applesoft::normal,
        entry::INVERSE => Applesoft::inverse,
        entry::FLASH => Applesoft::flash,
        entry::TEXT => Applesoft::text,
        entry::GR => Applesoft::lo_res,
        entry::HGR => Applesoft::hi_res,
        entry::HGR2 => Applesoft::hi_res_2,
        entry::HGR2_UNSEEN | entry::HGR2_MIXED => |basic| basic.start_hi_res(hires::PAGE_2),
        entry::HGR2_PAGE => |basic| basic.show_and_clear(hires::PAGE_2),
        entry::HGR_UNCLEARED | entry::HGR_MIXED => |basic| {
            basic.apple.switches.page_2 &= basic.apple.cpu.pc == entry::HGR_MIXED;
            basic.apple.switches.mixed = true;
            basic.show_and_clear(basic.apple.cpu.a)
        },
        entry::SETHPG => |basic| basic.show_and_clear(basic.apple.cpu.a),
        entry::HGR_SHOW => |basic| basic.show_and_clear(basic.apple.memory.byte(zp::HPAG)),
        entry::HTAB_X => Applesoft::htab,
        entry::VTAB_X => Applesoft::vtab,
        entry::VTAB_ROW => |basic| {
            basic.apple.cpu.x = basic.apple.cpu.x.wrapping_add(1);
            basic.vtab()
        },
        entry::PLOTFNS | entry::LINCOOR | entry::HFNS | entry::DRWPNT | entry::DRWPNT_X => {
            Applesoft::compile_routine
        }
        entry::SETHCOL | entry::SETHCOL_UNCHECKED => Applesoft::set_dot_colour,
        entry::HCLR => returning!(|basic, _| hires::clear(&mut basic.apple.memory)),
        entry::BKGND => returning!(|basic, _| hires::fill(&mut basic.apple.memory)),
        entry::BKGND_A => returning!(|basic, cpu| {
            basic.apple.memory.set_byte(zp::HCOLOR1, cpu.a);
            hires::fill(&mut basic.apple.memory)
        }),
        entry::HPOSN => returning!(|basic, cpu| {
            hires::position(&mut basic.apple.memory, cpu.yx(), cpu.a);
            basic.apple.cpu.y = basic.apple.memory.byte(zp::HNDX)
        }),
        entry::HPOSN_KEPT => |basic| {
            let kept: [u8; 3] = basic.apple.memory.array(zp::X0);
            hires::position(&mut basic.apple.memory, basic.apple.cpu.yx(), basic.apple.cpu.a);
            basic.apple.cpu.y = basic.apple.memory.byte(zp::HNDX);
            basic.store(zp::X0, kept)
        },
        entry::HPLOT0 => returning!(|basic, cpu| {
            hires::plot(&mut basic.apple.memory, cpu.yx(), cpu.a);
            basic.apple.cpu.y = basic.apple.memory.byte(zp::HNDX)
        }),
        entry::HPLOT1 => {
            returning!(|basic, cpu| hires::plot_in_byte(&mut basic.apple.memory, cpu.y))
        }
        entry::MOVE_LEFT => |basic| basic.move_across(Direction::Left),
        entry::MOVE_RIGHT => |basic| basic.move_across(Direction::Right),
        entry::MOVE_ACROSS => {
            |basic| basic.move_across(basic.by_sign(Direction::Right, Direction::Left))
        }
        entry::MOVE_UP => {
            returning!(|basic, _| hires::step(&mut basic.apple.memory, Direction::Up))
        }
        entry::MOVE_DOWN | entry::MOVE_DOWN_TOO => {
            returning!(|basic, _| hires::step(&mut basic.apple.memory, Direction::Down))
        }
        entry::MOVE_UPRIGHT => returning!(|basic, _| {
            let direction = basic.by_sign(Direction::Up, Direction::Down);
            hires::step(&mut basic.apple.memory, direction)
        }),
        entry::COLOR_SHIFT => {
            |basic| basic.store(zp::HCOLOR1, [hires::shifted(basic.apple.memory.byte(zp::HCOLOR1))])
        }
        entry::HLINRL => |basic| {
            basic.apple.memory.set_array(zp::X0, [0; 3]);
            basic.jump(entry::HGLIN)
        },
        entry::HGLIN => returning!(|basic, cpu| {
            hires::line_to(&mut basic.apple.memory, u16::from_le_bytes([cpu.a, cpu.x]), cpu.y)
        }),
        entry::HFIND => returning!(|basic, _| hires::find(&mut basic.apple.memory)),
        entry::DRAW0 => |basic| basic.draw_turned(basic.apple.cpu.yx(), Ink::Colour),
        entry::XDRAW0 => |basic| basic.draw_turned(basic.apple.cpu.yx(), Ink::Invert),
        entry::DRAW1 => |basic| basic.draw_turned(basic.apple.memory.word(zp::SHAPE), Ink::Colour),
        entry::XDRAW1 => |basic| basic.draw_turned(basic.apple.memory.word(zp::SHAPE), Ink::Invert),
        _ => return None,
    })
}

impl Applesoft {
    fn by_sign(&self, plus: Direction, minus: Direction) -> Direction {
        if self.apple.cpu.p & Flags::NEGATIVE == 0 { plus } else { minus }
    }

    /// The cursor's byte is in Y.
    fn move_across(&mut self, direction: Direction) -> Flow {
        self.apple.memory.set_byte(zp::HNDX, self.apple.cpu.y);
        hires::step(&mut self.apple.memory, direction);
        self.apple.cpu.y = self.apple.memory.byte(zp::HNDX);
        Ok(())
    }

    fn draw_turned(&mut self, address: u16, ink: Ink) -> Flow {
        shape::draw(&mut self.apple.memory, address, self.apple.cpu.a, ink);
        self.apple.cpu.y = self.apple.memory.byte(zp::HNDX);
        Ok(())
    }
}
