//! The system services and library routines of VMS that a game for a teletype calls. Success is 1.

use super::standard::refuse_command;
use super::{Body, Builtin, Call, Outcome, dec, routine, standard, value};
use crate::fortran::io::{Failure, read_terminal, resolve};
use crate::fortran::run::Halt;
use crate::fortran::types::Span;

/// From 17 November 1858, when VMS's clock starts, to 1970.
const EPOCH: i64 = 3_506_716_800;

pub(super) fn find(name: &str) -> Option<Builtin> {
    if let Some(plain) = name.strip_prefix("FOR$") {
        let plain = if plain == "JDATE" { "IDATE" } else { plain };
        return standard::find(plain).or_else(|| dec::find(plain));
    }
    let body: Body = match name {
        "MTH$RANDOM" => return standard::find("RAN"),
        "SYS$EXIT" | "LIB$STOP" => |_| Err(Halt::Exit),
        "SYS$GETTIM" => |call| {
            let ticks = (call.now().unix + EPOCH) * 10_000_000;
            call.process.set_integer(Span { length: 8, ..call.argument(0)? }, ticks).and(value(1))
        },
        "SYS$NUMTIM" => |call| {
            let now = call.now();
            let first = Span { length: 2, ..call.argument(0)? };
            let mut parts = [[now.year, now.month, now.day], now.time()]
                .concat()
                .into_iter()
                .chain([0])
                .enumerate();
            parts
                .try_for_each(|(at, part)| call.process.set_integer(first.step(at), part))
                .and(value(1))
        },
        "SYS$ASCTIM" => |call| date_and_time(call, 1),
        "LIB$DATE_TIME" => |call| date_and_time(call, 0),
        "SYS$ASSIGN" => |call| call.set_integers(1, &[1]).and(value(1)),
        "SYS$QIO" | "SYS$QIOW" => queue_io,
        "LIB$PUT_OUTPUT" | "LIB$PUT_LINE" => {
            |call| call.print([call.text(0)?, b"\n"].concat()).and(value(1))
        }
        "LIB$PUT_SCREEN" => |call| {
            let text = call.text(0)?.to_vec();
            call.print(text).and(value(1))
        },
        "LIB$GET_INPUT" | "LIB$GET_COMMAND" | "LIB$GET_SCREEN" => |call| {
            let prompt = if call.has(1) { call.text(1)?.to_vec() } else { Vec::new() };
            let line = read_line(call, &prompt)?;
            call.set_integers(2, &[line.len() as i64])?;
            call.set_text(0, line)
        },
        "LIB$GET_FOREIGN" => |call| call.set_integers(2, &[0]).and(call.set_text(0, "")),
        "LIB$SPAWN" | "LIB$DO_COMMAND" | "LIB$RUN_PROGRAM" => {
            |call| refuse_command(call).and(value(0))
        }
        "LIB$DELETE_FILE" => |call| {
            let name = resolve(call.text(0)?, &call.process.program.settings, call.system);
            value(call.system.unlink(name).is_ok().into())
        },
        "LIB$MOVC3" => |call| {
            let bytes = call.bytes(1, call.integer(0)?)?.to_vec();
            call.process
                .set_text(Span { length: bytes.len(), ..call.argument(2)? }, &bytes)
                .and(value(1))
        },
        "STR$UPCASE" => |call| call.set_text(0, call.text(1)?.to_ascii_uppercase()),
        "STR$TRIM" => |call| {
            let text = call.text(1)?.trim_ascii_end().to_vec();
            call.set_integers(2, &[text.len() as i64]).and(call.set_text(0, text))
        },
        // A teletype has no screen to clear, and nothing here waits or is interrupted.
        "SYS$DASSGN" | "SYS$CANCEL" | "SYS$BINTIM" | "SYS$SETIMR" | "SYS$CANTIM" | "SYS$WAITFR"
        | "SYS$SCHDWK" | "SYS$HIBER" | "SYS$SETEF" | "SYS$CLREF" | "SYS$SETPRN" | "LIB$WAIT"
        | "LIB$SIGNAL" | "LIB$GET_EF" | "LIB$ERASE_PAGE" | "LIB$ERASE_LINE" | "LIB$SET_CURSOR"
        | "LIB$SET_SCROLL" | "LIB$ESTABLISH" | "LIB$DISABLE_CTRL" | "LIB$ENABLE_CTRL"
        | "LIB$INIT_TIMER" => |_| value(1),
        _ => return None,
    };
    Some(routine(body))
}

fn date_and_time(call: &mut Call<'_, '_>, index: usize) -> Result<Outcome, Halt> {
    let now = call.now();
    call.set_text(index, format!("{} {}.00", now.dec_date(true), now.clock()))
}

/// A routine that waits is called again, and must not prompt again.
fn read_line(call: &mut Call<'_, '_>, prompt: &[u8]) -> Result<Vec<u8>, Halt> {
    if !std::mem::replace(&mut call.process.library.listening, true) {
        call.print(prompt)?;
    }
    let line = read_terminal(call.process, call.system).map_err(|failure| match failure {
        Failure::End => Halt::Exit,
        other => other.into_halt(),
    })?;
    call.process.library.listening = false;
    Ok(line)
}

/// `(flag, channel, function, status, routine, its argument, buffer, length, time, terminators, prompt, length)`.
fn queue_io(call: &mut Call<'_, '_>) -> Result<Outcome, Halt> {
    const TIMED: i64 = 128;
    const CAPITALS: i64 = 256;
    let (function, length) = (call.integer(2)?, if call.has(7) { call.integer(7)? } else { 0 });
    let mut moved = 0;
    match function & 63 {
        _ if length <= 0 => {}
        32 | 48 => {
            let text = call.bytes(6, length)?.to_vec();
            call.print(text)?;
            moved = length as u16;
        }
        // A read that would time out at once finds that nothing was typed.
        33 | 49 | 55 | 58 if function & TIMED == 0 || call.integer(8).unwrap_or(0) > 0 => {
            let prompt = if function & 63 == 55 {
                call.bytes(10, call.integer(11)?)?.to_vec()
            } else {
                Vec::new()
            };
            let mut line = read_line(call, &prompt)?;
            if function & CAPITALS != 0 {
                line.make_ascii_uppercase();
            }
            moved = line.len().min(length as usize) as u16;
            line.push(b'\r');
            call.process.set_text(
                Span { length: line.len().min(length as usize), ..call.argument(6)? },
                &line,
            )?;
        }
        _ => {}
    }
    if call.has(3) {
        let status = [1, moved, 13, 1].map(u16::to_le_bytes).concat();
        call.process.set_text(Span { length: status.len(), ..call.argument(3)? }, &status)?;
    }
    value(1)
}
