//! The display modes and hi-res drawing, for machine code and CALL.

use trapdoor_machine::apple2::graphics::shape::{self, Ink};
use trapdoor_machine::apple2::graphics::{hires, zp};
use trapdoor_roms::entry;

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
        entry::HGR2_UNSEEN => |basic| basic.start_hi_res(hires::PAGE_2),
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
        entry::HPLOT0 => {
            returning!(|basic, cpu| hires::plot(&mut basic.apple.memory, cpu.yx(), cpu.a))
        }
        entry::HGLIN => returning!(|basic, cpu| {
            hires::line_to(&mut basic.apple.memory, u16::from_le_bytes([cpu.a, cpu.x]), cpu.y)
        }),
        entry::HFIND => returning!(|basic, _| hires::find(&mut basic.apple.memory)),
        entry::DRAW0 => returning!(|basic, cpu| shape::draw(
            &mut basic.apple.memory,
            cpu.yx(),
            cpu.a,
            Ink::Colour
        )),
        entry::XDRAW0 => returning!(|basic, cpu| shape::draw(
            &mut basic.apple.memory,
            cpu.yx(),
            cpu.a,
            Ink::Invert
        )),
        _ => return None,
    })
}
