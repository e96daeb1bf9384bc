//! What the FORTRANs of RT-11, RSX-11 and VMS had in common.

use super::standard::dec_random;
use super::{Body, Builtin, Call, Outcome, done, routine, value};
use crate::fortran::run::Halt;
use crate::fortran::types::{Span, real};

const RADIX_50: &[u8; 40] = b" ABCDEFGHIJKLMNOPQRSTUVWXYZ$.%0123456789";

pub(super) fn find(name: &str) -> Option<Builtin> {
    let body: Body = match name {
        "DATE" => date,
        "TIME" => time,
        "RANDU" => |call| {
            let number = real(dec_random(call)?.value);
            call.set_real(call.argument(2)?, number).and(done())
        },
        // Errors are never counted or excused here, and there are no buffers to size.
        "ERRSET" | "SETERR" | "FDBSET" | "USEREX" | "RCTRLO" | "SCCA" | "ISLEEP" => |_| done(),
        "ERRSNS" => |call| call.set_integers(0, &[0]),
        "ERRTST" => |call| call.set_integers(1, &[2]),
        "IRAD50" => |call| {
            let count = call.integer(0)?;
            let code = |character: Option<&u8>| {
                RADIX_50.iter().position(|known| Some(known) == character).unwrap_or(0)
            };
            let pack =
                |three: &[u8]| (0..3).fold(0, |word, at| word * 40 + code(three.get(at)) as u16);
            let words: Vec<_> = call
                .bytes(1, count)?
                .chunks(3)
                .flat_map(|three| pack(three).to_le_bytes())
                .collect();
            call.process.set_text(Span { length: words.len(), ..call.argument(2)? }, &words)?;
            value(count)
        },
        "R50ASC" => |call| {
            let count = call.integer(0)?.max(0);
            let words = call.bytes(1, count.saturating_add(2) / 3 * 2)?.chunks_exact(2);
            let words = words.map(|word| usize::from(word[0]) | usize::from(word[1]) << 8);
            let text: Vec<_> = words
                .flat_map(|word| [1600, 40, 1].map(|place| RADIX_50[word / place % 40]))
                .collect();
            call.process
                .set_text(Span { length: count as usize, ..call.argument(2)? }, &text)
                .and(done())
        },
        "ITTINR" => |call| match call.key()? {
            b'\n' => value(13),
            key => value(key.into()),
        },
        "ITTOUR" => |call| call.print([call.integer(0)? as u8]),
        _ => return None,
    };
    Some(routine(body))
}

pub(super) fn date(call: &mut Call<'_, '_>) -> Result<Outcome, Halt> {
    let date = call.now().dec_date(false);
    call.put_text(0, &date)
}

pub(super) fn time(call: &mut Call<'_, '_>) -> Result<Outcome, Halt> {
    let time = call.now().clock();
    call.put_text(0, &time)
}
