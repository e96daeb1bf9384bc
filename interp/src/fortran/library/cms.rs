//! What a program under IBM's CMS could call.

use super::standard::{seed_system, system_random};
use super::{Body, Builtin, Call, Outcome, done, fraction, real_function, routine};
use crate::fortran::io::{Purpose, resolve};
use crate::fortran::run::Halt;

/// From 1900, when the machine's clock starts, to 1970.
const EPOCH: i64 = 2_208_988_800;

pub(super) fn find(name: &str) -> Option<Builtin> {
    let body: Body = match name {
        "RDM" => return Some(real_function(|call| fraction(system_random(call)))),
        "RDMIN" => |call| seed_system(call, call.integer(0)?),
        "RDMOUT" => |call| call.set_integers(0, &[call.process.library.system_seed.into()]),
        // That of the Scientific Subroutine Package: the seed, the next seed, and the number.
        "RANDU" => |call| {
            let next = call.integer(0)?.wrapping_mul(65539) & 0x7FFF_FFFF;
            call.set_real(call.argument(2)?, (next >> 7) as f64 / 2f64.powi(24))?;
            call.set_integers(1, &[next])
        },
        // Bit 51 of the clock counts microseconds. The lowest bits, which it leaves free, tell seconds apart.
        "TOD" => |call| {
            let now = call.now();
            let ticks = ((now.unix + EPOCH) * 1_000_000) << 12 | now.of_day & 0xFFF;
            call.set_integers(0, &[ticks >> 32, ticks])
        },
        "CMS" => command,
        "ERRSET" | "ERRSAV" | "ERRSTR" | "ERRTRA" | "PDUMP" | "SLITE" => |_| done(),
        "SLITET" => |call| call.set_integers(1, &[2]),
        "OVERFL" | "DVCHK" => |call| call.set_integers(0, &[2]),
        _ => return None,
    };
    Some(routine(body))
}

/// A command in words of eight characters. Only FILEDEF and TYPE do anything.
fn command(call: &mut Call<'_, '_>) -> Result<Outcome, Halt> {
    let word = |index| Ok(String::from_utf8_lossy(&call.name(index)?).to_ascii_uppercase());
    let words = (0..call.arguments.len()).map(word).collect::<Result<Vec<_>, Halt>>()?;
    match &words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [verb, unit, device, rest @ ..] if "FILEDEF".starts_with(verb) => {
            let digits = unit.strip_prefix("FT").and_then(|name| name.get(..2)).unwrap_or(unit);
            match (digits.parse(), *device, rest) {
                (Ok(unit), "DISK", [name, ty, ..]) => {
                    call.assign(unit, format!("{name}.{ty}").as_bytes(), Purpose::Either)
                }
                (Ok(unit), "TERM" | "TERMINAL", _) => call.assign(unit, b"TT:", Purpose::Either),
                _ => done(),
            }
        }
        ["TYPE", name, ty, ..] => {
            let name = resolve(
                format!("{name}.{ty}").as_bytes(),
                &call.process.program.settings,
                call.system,
            );
            let text = call.system.files().get(name).map(<[u8]>::to_vec);
            call.print(text.unwrap_or_default())
        }
        _ => done(),
    }
}
