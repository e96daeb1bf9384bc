//! Programmer's Aid: hi-res graphics and music for Integer BASIC, which has neither.
//!
//! The graphics take their arguments from a program's first six variables, by their places in
//! memory. So these must be named as long as `X0`, `Y0`, `COLR`, `SHAPE`, `ROT` and `SCALE`.

use trapdoor_machine::apple2::Memory;
use trapdoor_machine::apple2::graphics::shape::{self, Ink};
use trapdoor_machine::apple2::graphics::{hires, zp as drawing};
use trapdoor_roms::integer::{aid, zp};

use super::error::{BasicError, Flow, require};
use super::{Integer, Routine};

/// How far the value of each of those variables lies from LOMEM.
const X0: u16 = 5;
const Y0: u16 = 12;
const COLR: u16 = 21;
const SHAPE: u16 = 31;
const ROT: u16 = 39;
const SCALE: u16 = 49;

const WIDTH: u16 = 280;
const HEIGHT: u16 = 192;
const STATE_SIZE: usize = 11;
const CYCLES_TO_DRAW: u64 = 3000;
const CYCLES_TO_FILL: u64 = 270_000;

const SPEAKER: u16 = 0xC030;
/// The cycles in one wave of pitch 0, and the ratio of a semitone in ten-thousandths.
const LONGEST_WAVE: u64 = 12_130;
const SEMITONE: u64 = 10_595;
const HIGHEST_PITCH: u8 = 50;
const CYCLES_PER_BEAT: u64 = 5900;

pub(super) fn routine(address: u16) -> Option<Routine> {
    Some(match address {
        aid::INIT => |basic| {
            let switches = &mut basic.apple.switches;
            (switches.graphics, switches.hi_res, switches.mixed) = (true, true, true);
            basic.apple.bank_memory();
            basic.draw(CYCLES_TO_FILL, |memory| hires::start(memory, hires::PAGE_1))
        },
        aid::CLEAR => |basic| basic.fill(0),
        aid::BKGND_A => |basic| basic.fill(basic.apple.cpu.a),
        aid::BKGND => |basic| basic.fill(basic.argument(COLR) as u8),
        aid::HPOSN => |basic| basic.at_registers(hires::position),
        aid::HPLOT => |basic| basic.at_registers(hires::plot),
        aid::HLIN => |basic| {
            let cpu = basic.apple.cpu;
            basic.draw(CYCLES_TO_DRAW, |memory| {
                hires::line_to(memory, u16::from_le_bytes([cpu.a, cpu.x]), cpu.y)
            })
        },
        aid::POSN => |basic| basic.at_variables(hires::position),
        aid::PLOT => |basic| basic.at_variables(hires::plot),
        aid::LINE => |basic| {
            basic.at_variables(|memory, x, y| {
                hires::position(memory, memory.word(drawing::X0), memory.byte(drawing::Y0));
                hires::line_to(memory, x, y);
            })
        },
        aid::DRAW => |basic| basic.at_variables(hires::position).and_then(|()| basic.draw_shape()),
        aid::DRAW1 => |basic| basic.draw_shape(),
        aid::FIND => |basic| basic.draw(CYCLES_TO_DRAW, hires::find),
        aid::MUSIC => |basic| basic.play_note(),
        _ => return None,
    })
}

impl Integer<'_> {
    fn argument(&self, offset: u16) -> u16 {
        self.word(self.word(zp::LOMEM).wrapping_add(offset))
    }

    /// Lends the drawing routines the bytes where they keep their state, which are Integer BASIC's here.
    fn draw<T>(&mut self, cycles: u64, drawing: impl FnOnce(&mut Memory) -> T) -> Flow<T> {
        let memory = &mut self.apple.memory;
        let lent = memory.slice(drawing::SCRATCH, (0x100 - drawing::SCRATCH).into()).to_vec();
        memory.copy_backward(aid::HIRES_STATE, drawing::X0, STATE_SIZE);
        let result = drawing(memory);
        memory.copy_backward(drawing::X0, aid::HIRES_STATE, STATE_SIZE);
        memory.write(drawing::SCRATCH, &lent);
        self.apple.clock.spend(cycles);
        Ok(result)
    }

    fn fill(&mut self, colour: u8) -> Flow {
        self.set_byte(drawing::HCOLOR1, colour);
        self.draw(CYCLES_TO_FILL, hires::fill)
    }

    fn at_registers(&mut self, act: fn(&mut Memory, u16, u8)) -> Flow {
        let cpu = self.apple.cpu;
        self.draw(CYCLES_TO_DRAW, |memory| act(memory, cpu.yx(), cpu.a))
    }

    fn at_variables(&mut self, act: fn(&mut Memory, u16, u8)) -> Flow {
        let [x, y, colour] = [X0, Y0, COLR].map(|offset| self.argument(offset));
        require(x < WIDTH && y < HEIGHT, BasicError::Range)?;
        self.draw(CYCLES_TO_DRAW, |memory| {
            memory.set_byte(drawing::HCOLOR, colour as u8);
            act(memory, x, y as u8);
        })
    }

    fn draw_shape(&mut self) -> Flow {
        let [number, rotation, scale] =
            [SHAPE, ROT, SCALE].map(|offset| self.argument(offset) as u8);
        let drawn = self.draw(CYCLES_TO_DRAW, |memory| {
            memory.set_byte(drawing::SCALE, scale);
            shape::locate(memory, number)
                .map(|shape| shape::draw(memory, shape, rotation, Ink::Colour))
        })?;
        Ok(drawn.ok_or(BasicError::Range)?)
    }

    /// Pitch 0 is a rest. The lower the timbre, the more the two halves of a wave differ.
    fn play_note(&mut self) -> Flow {
        let [timbre, beats, pitch] = self.apple.memory.array(aid::TIMBRE);
        let length = (u64::from(beats.wrapping_sub(1)) + 1) * CYCLES_PER_BEAT;
        let wave = (0..pitch.min(HIGHEST_PITCH))
            .fold(LONGEST_WAVE * 100, |wave, _| wave * 10_000 / SEMITONE)
            / 100;
        let short = wave / 2 - wave / 2 / u64::from(timbre.max(2));
        let waves = if pitch == 0 { 0 } else { length / wave };
        for half in (0..waves).flat_map(|_| [short, wave - short]) {
            self.apple.read(SPEAKER);
            self.apple.clock.idle(half);
        }
        self.apple.clock.idle(length - waves * wave);
        Ok(())
    }
}
