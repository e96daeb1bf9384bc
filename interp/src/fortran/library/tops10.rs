//! The PDP-10's FORLIB. Names count to six characters.

use super::standard::{seed_system, system_random};
use super::{Body, Builtin, Call, Outcome, done, fraction, real_function, routine};
use crate::fortran::io::{Failure, Purpose, until_zero};
use crate::fortran::run::Halt;

pub(super) fn find(name: &str) -> Option<Builtin> {
    let body: Body = match name {
        "RAN" | "RANS" => return Some(real_function(|call| fraction(system_random(call)))),
        "SETRAN" => |call| seed_system(call, call.integer(0)?),
        "SAVRAN" => |call| call.set_integers(0, &[call.process.library.system_seed.into()]),
        "IFILE" => |call| connect(call, Purpose::Reading),
        "OFILE" => |call| connect(call, Purpose::Writing),
        "RELEAS" => |call| {
            let unit = call.integer(0)?;
            call.process
                .units
                .close(unit, false, call.system)
                .map_err(Failure::into_halt)
                .and(done())
        },
        "DATE" => |call| {
            let date = call.now().dec_date(false);
            call.put_text(0, &format!("{date} "))
        },
        "TIME" => |call| {
            let time = call.now().clock();
            call.set_text(1, format!(" {}.0", &time[6..]))?;
            call.put_text(0, &time[..5])
        },
        "ILL" | "LEGAL" | "MAGDEN" | "TRACE" | "PDUMP" | "SLITE" => |_| done(),
        // 2 says that a light or a switch is off, and that nothing has overflowed.
        "SLITET" | "SSWTCH" => |call| call.set_integers(1, &[2]),
        "OVERFL" | "DIVCHK" => |call| call.set_integers(0, &[2]),
        _ => return None,
    };
    Some(routine(body))
}

/// `(unit, name)` or `(unit, name, type)`. The type is DAT unless it is given.
fn connect(call: &mut Call<'_, '_>, purpose: Purpose) -> Result<Outcome, Halt> {
    let mut name = call.name(1)?;
    if call.has(2) {
        name.extend([b".", until_zero(call.text(2)?)].concat());
    }
    call.assign(call.integer(0)?, &name, purpose)
}
