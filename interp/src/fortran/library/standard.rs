//! The routines that Unix, DEC and GNU compilers supply: the clock, random numbers, arguments and exit.

use super::clock::Moment;
use super::{Body, Builtin, Call, Library, Outcome, done, fraction, real_function, routine, value};
use crate::fortran::io::{Failure, Purpose};
use crate::fortran::run::Halt;

/// An ordinary user: programs give the superuser special powers.
pub(super) const USER: i64 = 100;

pub(super) fn find(name: &str) -> Option<Builtin> {
    match name {
        "SECNDS" => Some(real_function(|call| fraction(call.now().of_day as f64 - call.real(0)?))),
        "RAN" => Some(real_function(dec_random)),
        "RAND" => Some(real_function(rand)),
        _ => plain(name).map(routine),
    }
}

fn plain(name: &str) -> Option<Body> {
    Some(match name {
        "EXIT" => |_| Err(Halt::Exit),
        "ABORT" => |_| Err(Halt::Fault("the program called ABORT".into())),
        "FLUSH" | "SLEEP" | "UNBUF" => |_| done(),
        "GETUID" => |_| value(USER),
        "SYSTEM" => refuse_command,
        "IARGC" => |call| value(call.process.library.arguments.len() as i64),
        "GETARG" => argument,
        "ITIME" => |call| {
            let time = call.now().time();
            give_three(call, time)
        },
        "IDATE" => |call| {
            let Moment { year, month, day, .. } = call.now();
            let dec = call.arguments.len() > 1;
            give_three(call, if dec { [month, day, year % 100] } else { [day, month, year] })
        },
        "SRAND" => |call| {
            call.process.library.minimal_seed = minimal_seed(call.integer(0)?);
            done()
        },
        "IRAND" => |call| value(minimal_random(call)?.into()),
        "MVBITS" => move_bits,
        "ASSIGN" => assign,
        "CLOSE" => |call| {
            let unit = call.integer(0)?;
            call.process.units.close(unit, false, call.system).map_err(Failure::into_halt)?;
            done()
        },
        _ => return None,
    })
}

pub(super) fn unix_random(name: &str) -> Option<Body> {
    Some(match name {
        "INIRND" => |call| {
            call.process.library.unix_seed = call.integer(0)? as u32;
            done()
        },
        "RND" => |call| {
            let seed = &mut call.process.library.unix_seed;
            *seed = seed.wrapping_mul(1_103_515_245).wrapping_add(12345);
            let drawn = i64::from(*seed >> 16 & 0x7FFF);
            // A PDP-11 leaves the dividend alone when it divides by zero.
            value(drawn.checked_rem(call.integer(0)?).unwrap_or(drawn))
        },
        _ => return None,
    })
}

pub(super) fn refuse_command(call: &mut Call<'_, '_>) -> Result<Outcome, Halt> {
    call.complain("Trapdoor runs no shell commands.")?;
    value(-1)
}

/// `MVBITS (from, position, length, to, position)`.
fn move_bits(call: &mut Call<'_, '_>) -> Result<Outcome, Halt> {
    let [from, start, length, to, place] = call.integers()?;
    let [start, length, place] = [start, length, place].map(|bits| bits.clamp(0, 63));
    let mask = !(-1 << length);
    call.set_integer(3, to & !(mask << place) | (from >> start & mask) << place)?;
    done()
}

pub(super) fn rand(call: &mut Call<'_, '_>) -> Result<Outcome, Halt> {
    let top_bits = minimal_random(call)?.wrapping_sub(1) & !0x1FF;
    fraction(f64::from(top_bits) / 2f64.powi(31))
}

/// The PDP-10's generator, which also serves where a system's own is not documented. Below 1 even as a REAL.
pub(super) fn system_random(call: &mut Call<'_, '_>) -> f64 {
    let seed = &mut call.process.library.system_seed;
    *seed = (u64::from(*seed) * 630_360_016 % 0x7FFF_FFFF) as u32;
    f64::from(*seed >> 7) / 2f64.powi(24)
}

pub(super) fn seed_system(call: &mut Call<'_, '_>, seed: i64) -> Result<Outcome, Halt> {
    let seed = seed.rem_euclid(0x7FFF_FFFF) as u32;
    call.process.library.system_seed = if seed == 0 { 524_287 } else { seed };
    done()
}

/// Fills three arguments, or an array of three.
fn give_three(call: &mut Call<'_, '_>, values: [i64; 3]) -> Result<Outcome, Halt> {
    for (index, value) in values.into_iter().enumerate() {
        let element = call.argument(0)?.step(index);
        call.process.set_integer(call.argument(index).unwrap_or(element), value)?;
    }
    done()
}

pub(super) fn argument(call: &mut Call<'_, '_>) -> Result<Outcome, Halt> {
    let text = match call.integer(0)? {
        0 => call.process.name.to_string(),
        number => {
            let given = call.process.library.arguments.get(number.wrapping_sub(1) as usize);
            given.cloned().unwrap_or_default()
        }
    };
    call.process.set_text(call.argument(1)?, text.as_bytes())?;
    done()
}

/// `CALL ASSIGN (unit, name, length)`.
fn assign(call: &mut Call<'_, '_>) -> Result<Outcome, Halt> {
    let given = call.integer(2).ok().filter(|&length| length > 0);
    let name = given.map_or_else(|| call.text(1), |length| call.bytes(1, length))?.to_vec();
    call.assign(call.integer(0)?, &name, Purpose::Either)
}

/// RAN with two words of seed is the PDP-11's RANDU; with one, it is the VAX's generator.
pub(super) fn dec_random(call: &mut Call<'_, '_>) -> Result<Outcome, Halt> {
    const RANDU: u32 = 65539;
    // GNU's RAN is its RAND, and is called with 0.
    let gnu = call.process.program.settings.rules().libraries.contains(&Library::UnixRandom);
    if gnu && call.arguments.len() < 2 && call.integer(0).unwrap_or(0) == 0 {
        return rand(call);
    } else if call.arguments.len() == 1 {
        let seed = (call.integer(0)? as u32).wrapping_mul(69069).wrapping_add(1);
        call.set_integer(0, seed.into())?;
        return fraction(f64::from(seed >> 8) / 2f64.powi(24));
    }
    let [high, low] = call.integers()?.map(|word| u32::from(word as u16));
    let seed = match low {
        0 => (high << 16).wrapping_add(RANDU),
        _ => (high << 16 | low).wrapping_mul(RANDU),
    } & 0x7FFF_FFFF;
    call.set_integer(0, (seed >> 16).into())?;
    call.set_integer(1, (seed & 0xFFFF).into())?;
    fraction(f64::from(seed >> 7) / 2f64.powi(24))
}

fn minimal_seed(given: i64) -> u32 {
    if given == 0 { 123_459_876 } else { given as u32 }
}

/// Park and Miller's generator, as GNU FORTRAN seeds it: 1 restarts it, and a larger argument is a new seed.
fn minimal_random(call: &mut Call<'_, '_>) -> Result<u32, Halt> {
    let flag = call.integer(0).unwrap_or(0);
    let seed = &mut call.process.library.minimal_seed;
    if flag != 0 {
        *seed = minimal_seed(if flag == 1 { 0 } else { flag });
    }
    *seed = (u64::from(*seed) * 16807 % 0x7FFF_FFFF) as u32;
    Ok(*seed)
}
