//! The functions that need more than their argument, and POKE and CALL.

use trapdoor_machine::apple2::Flags;
use trapdoor_machine::apple2::graphics::lores;
use trapdoor_machine::{KeyWait, Stop};
use trapdoor_roms::integer::{entry, zp};
use trapdoor_roms::zp::RND;

use crate::integer::error::{BasicError, Flow};
use crate::integer::{Integer, arithmetic};

const CYCLES_FOR_POWER: u64 = 1400;
const CYCLES_FOR_RND: u64 = 1400;
/// A paddle at rest takes this long to read.
const CYCLES_FOR_PADDLE: u64 = 1400;

impl Integer<'_> {
    pub(in crate::integer) fn peek(&mut self) -> Flow {
        let address = self.pull_unsigned();
        if let Some(byte) = self.apple.read(address) {
            return self.push_number(byte.into());
        }
        self.push_number(address.cast_signed())?;
        Err(self.apple.stop_at(entry::PEEK, Stop::WantsKey(KeyWait::Polling)).into())
    }

    pub(super) fn poke(&mut self) -> Flow {
        let (byte, address) = (self.pull_byte()?, self.pull_unsigned());
        self.apple.write(address, byte);
        Ok(())
    }

    pub(super) fn call_machine_code(&mut self) -> Flow {
        let address = self.pull_unsigned();
        // Routines of the monitor that take Y find 0 there.
        let (nouns, cpu) = (self.byte(zp::XSAVE), &mut self.apple.cpu);
        (cpu.a, cpu.x, cpu.y) = (0, nouns, 0);
        cpu.set_flag(Flags::CARRY, true);
        self.jump(address)
    }

    /// A negative power is 0, but leaves its operands behind. So `100+2^-7` is -7.
    pub(super) fn power(&mut self) -> Flow {
        let nouns = self.byte(zp::XSAVE);
        let (exponent, base) = (self.pull_number(), self.pull_number());
        self.apple.clock.spend(CYCLES_FOR_POWER);
        let Ok(exponent) = exponent.try_into() else {
            self.set_byte(zp::XSAVE, nouns);
            return self.push_number(0);
        };
        self.push_number(arithmetic::power(base, exponent)?)
    }

    /// RND, whose seed is the counter that runs while a key is awaited.
    pub(super) fn random(&mut self) -> Flow {
        let (number, seed) = arithmetic::random(self.word(RND));
        self.set_word(RND, seed);
        self.apple.clock.spend(CYCLES_FOR_RND);
        let range = self.pull_number();
        self.push_number(arithmetic::modulo(number, range)?)
    }

    pub(super) fn paddle(&mut self) -> Flow {
        let paddle = self.pull_byte()?;
        self.apple.clock.idle(CYCLES_FOR_PADDLE);
        let position = self.apple.paddle(paddle & 3);
        self.push_number(position.into())
    }

    pub(super) fn length(&mut self) -> Flow {
        let text = self.pull_text();
        self.push_number(text.length.into())
    }

    /// ASC, which keeps bit 7.
    pub(super) fn first_character(&mut self) -> Flow {
        let text = self.pull_text();
        let first = *self.characters_of(text).first().ok_or(BasicError::Range)?;
        self.push_number(first.into())
    }

    pub(super) fn compare_strings(&mut self, are_equal: bool) -> Flow {
        let (one, other) = (self.pull_text(), self.pull_text());
        self.push_number(
            ((self.characters_of(one) == self.characters_of(other)) == are_equal).into(),
        )
    }

    /// SCRN, which does not check that the block is on the screen.
    pub(super) fn colour_at(&mut self) -> Flow {
        let (y, x) = (self.pull_byte()?, self.pull_byte()?);
        let colour = lores::colour_at(&mut self.apple.memory, x, y);
        self.push_number(colour.into())
    }
}
