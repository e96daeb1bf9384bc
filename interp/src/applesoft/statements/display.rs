//! The statements about the screen: the cursor, the look of text, and graphics. A byte argument is in X.

use trapdoor_machine::apple2::Memory;
use trapdoor_machine::apple2::graphics::shape::{self, Ink};
use trapdoor_machine::apple2::graphics::{self, hires, lores};
use trapdoor_machine::console::Screen;
use trapdoor_roms::{entry, zp};

use crate::applesoft::Applesoft;
use crate::applesoft::error::{BasicError, Flow, require};
use crate::applesoft::float::Float;

const COLUMNS: u8 = 40;
const DOT_COLOURS: u8 = 8;

impl Applesoft {
    /// X, which must be below a limit.
    pub(crate) fn argument_below(&self, limit: u8) -> Flow<u8> {
        require(self.apple.cpu.x < limit, BasicError::IllegalQuantity).map(|()| self.apple.cpu.x)
    }

    pub(crate) fn home(&mut self) -> Flow {
        self.apple.home();
        Ok(())
    }

    pub(crate) fn vtab(&mut self) -> Flow {
        self.apple.cpu.x = self.apple.cpu.x.wrapping_sub(1);
        self.apple.move_to_row(self.argument_below(Screen::ROWS as u8)?);
        Ok(())
    }

    pub(crate) fn htab(&mut self) -> Flow {
        self.apple.cpu.x = self.apple.cpu.x.wrapping_sub(1);
        self.move_to_column()
    }

    /// HTAB prints a new line for each whole row in X.
    pub(crate) fn move_to_column(&mut self) -> Flow {
        loop {
            self.apple.memory.set_byte(zp::CH, self.apple.cpu.x);
            let width = self.apple.memory.byte(zp::WNDWDTH).max(COLUMNS);
            let Some(beyond) = self.apple.cpu.x.checked_sub(width) else { return Ok(()) };
            self.apple.cpu.x = beyond;
            self.call(entry::HTAB_NEXT, Self::new_line)?;
        }
    }

    pub(crate) fn set_speed(&mut self) -> Flow {
        self.store(zp::SPEEDZ, [self.apple.cpu.x.wrapping_neg()])
    }

    pub(crate) fn normal(&mut self) -> Flow {
        self.set_look(0xFF, 0)
    }

    pub(crate) fn inverse(&mut self) -> Flow {
        self.set_look(0x3F, 0)
    }

    pub(crate) fn flash(&mut self) -> Flow {
        self.set_look(0x7F, 0x40)
    }

    fn set_look(&mut self, mask: u8, flash_bit: u8) -> Flow {
        self.apple.memory.set_byte(zp::INVFLG, mask);
        self.store(zp::FLASH_BIT, [flash_bit])
    }

    pub(crate) fn output_slot(&mut self) -> Flow {
        self.apple.select_output_slot(self.apple.cpu.x);
        Ok(())
    }

    pub(crate) fn input_slot(&mut self) -> Flow {
        self.apple.select_input_slot(self.apple.cpu.x);
        Ok(())
    }

    pub(crate) fn text(&mut self) -> Flow {
        self.apple.switches.page_2 = false;
        self.apple.bank_memory();
        self.apple.show_text();
        Ok(())
    }

    /// GR.
    pub(crate) fn lo_res(&mut self) -> Flow {
        self.apple.switches.hi_res = false;
        self.apple.bank_memory();
        self.apple.show_mixed_graphics();
        Ok(())
    }

    pub(crate) fn set_block_colour(&mut self) -> Flow {
        lores::set_colour(&mut self.apple.memory, self.apple.cpu.x);
        Ok(())
    }

    pub(crate) fn take_first_coordinate(&mut self) -> Flow {
        self.store(zp::FIRST, [self.argument_below(lores::ROWS)?])
    }

    pub(crate) fn take_second_coordinate(&mut self) -> Flow {
        self.store(graphics::zp::H2, [self.argument_below(lores::ROWS)?; 2])
    }

    fn coordinates(&self) -> [u8; 2] {
        [zp::FIRST, graphics::zp::H2].map(|place| self.apple.memory.byte(place))
    }

    pub(crate) fn sort_coordinates(&mut self) -> Flow {
        let [first, second] = self.coordinates();
        self.apple.memory.set_byte(zp::FIRST, first.min(second));
        self.store(graphics::zp::H2, [first.max(second); 2])
    }

    pub(crate) fn plot_block(&mut self) -> Flow {
        let [x, y] = self.coordinates();
        require(x < COLUMNS, BasicError::IllegalQuantity)?;
        lores::plot(&mut self.apple.memory, x, y);
        Ok(())
    }

    /// SCRN(.
    pub(crate) fn block_colour(&mut self) -> Flow {
        let [x, y] = self.coordinates();
        let colour = lores::colour_at(&mut self.apple.memory, x, y);
        self.give(Float::from_u8(colour))
    }

    pub(crate) fn horizontal_line(&mut self) -> Flow {
        let ([left, right], y) = (self.coordinates(), self.argument_below(lores::ROWS)?);
        require(right < COLUMNS, BasicError::IllegalQuantity)?;
        lores::horizontal_line(&mut self.apple.memory, left, right, y);
        Ok(())
    }

    pub(crate) fn vertical_line(&mut self) -> Flow {
        let ([top, bottom], x) = (self.coordinates(), self.argument_below(COLUMNS)?);
        lores::vertical_line(&mut self.apple.memory, top, bottom, x);
        Ok(())
    }

    /// HGR.
    pub(crate) fn hi_res(&mut self) -> Flow {
        self.apple.switches.page_2 = false;
        self.start_hi_res(hires::PAGE_1)
    }

    /// HGR2.
    pub(crate) fn hi_res_2(&mut self) -> Flow {
        self.apple.switches.page_2 = true;
        self.start_hi_res(hires::PAGE_2)
    }

    pub(crate) fn start_hi_res(&mut self, page: u8) -> Flow {
        self.apple.switches.mixed = page == hires::PAGE_1;
        self.show_and_clear(page)
    }

    /// SETHPG.
    pub(crate) fn show_and_clear(&mut self, page: u8) -> Flow {
        (self.apple.switches.graphics, self.apple.switches.hi_res) = (true, true);
        self.apple.bank_memory();
        hires::start(&mut self.apple.memory, page);
        Ok(())
    }

    pub(crate) fn set_dot_colour(&mut self) -> Flow {
        let colour = self.argument_below(DOT_COLOURS)?;
        hires::set_colour(&mut self.apple.memory, colour);
        Ok(())
    }

    pub(crate) fn check_dot_column(&mut self) -> Flow {
        require(self.apple.memory.word(zp::LINNUM) < hires::WIDTH, BasicError::IllegalQuantity)
    }

    /// Does something at the point in LINNUM and X.
    fn at_dot(&mut self, action: fn(&mut Memory, u16, u8)) -> Flow {
        let (x, y) = (self.apple.memory.word(zp::LINNUM), self.argument_below(hires::HEIGHT)?);
        action(&mut self.apple.memory, x, y);
        self.store(zp::FAC, [y])
    }

    pub(crate) fn plot_dot(&mut self) -> Flow {
        self.at_dot(hires::plot)
    }

    pub(crate) fn draw_line(&mut self) -> Flow {
        self.at_dot(hires::line_to)
    }

    pub(crate) fn move_to_dot(&mut self) -> Flow {
        self.at_dot(hires::position)
    }

    /// The end of HFNS.
    pub(crate) fn give_dot(&mut self) -> Flow {
        self.at_dot(|_, _, _| ())?;
        let cpu = &mut self.apple.cpu;
        cpu.a = cpu.x;
        [cpu.x, cpu.y] = self.apple.memory.array(zp::LINNUM);
        Ok(())
    }

    pub(crate) fn set_rotation(&mut self) -> Flow {
        self.store(graphics::zp::ROTATION, [self.apple.cpu.x])
    }

    pub(crate) fn set_scale(&mut self) -> Flow {
        self.store(graphics::zp::SCALE, [self.apple.cpu.x])
    }

    pub(crate) fn find_shape(&mut self) -> Flow {
        let address = shape::locate(&self.apple.memory, self.apple.cpu.x)
            .ok_or(BasicError::IllegalQuantity)?;
        self.store(graphics::zp::SHAPE, address.to_le_bytes())
    }

    pub(crate) fn draw_shape(&mut self) -> Flow {
        self.draw_found_shape(Ink::Colour)
    }

    pub(crate) fn invert_shape(&mut self) -> Flow {
        self.draw_found_shape(Ink::Invert)
    }

    fn draw_found_shape(&mut self, ink: Ink) -> Flow {
        let memory = &mut self.apple.memory;
        shape::draw(
            memory,
            memory.word(graphics::zp::SHAPE),
            memory.byte(graphics::zp::ROTATION),
            ink,
        );
        Ok(())
    }
}
