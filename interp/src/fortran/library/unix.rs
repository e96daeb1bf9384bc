//! The library of Berkeley's f77, and what g77 and gfortran added to it.

use std::io::SeekFrom;

use trapdoor_machine::pdp11::{Errno, Fd, Open};

use super::clock::Moment;
use super::standard::{USER, argument, refuse_command, seed_system, system_random};
use super::{
    Body, Builtin, Call, Outcome, dec, done, fraction, function, real_function, routine, value,
};
use crate::fortran::io::{Failure, STANDARD_INPUT, STANDARD_OUTPUT, resolve};
use crate::fortran::run::Halt;
use crate::fortran::types::{Span, Type};

const DATE_TEXT: Type = Type::Character(Some(24));

pub(super) fn find(name: &str) -> Option<Builtin> {
    let with = |keywords, body| Builtin { keywords, ..routine(body) };
    Some(match name {
        "FDATE" => function(DATE_TEXT, |call| {
            let date = call.now().unix_date();
            call.give_text(0, &date)
        }),
        "CTIME" => {
            function(DATE_TEXT, |call| call.give_text(1, &Moment::at(call.integer(0)?).unix_date()))
        }
        "ETIME" | "DTIME" | "SECOND" | "CPU_TIME" => real_function(running_time),
        "RANDOM" | "DRAND" | "DRANDM" => {
            function(Type::Real(if name == "RANDOM" { 4 } else { 8 }), |call| {
                fraction(seeded_random(call)?)
            })
        }
        "DATE_AND_TIME" => with(&["DATE", "TIME", "ZONE", "VALUES"], date_and_time),
        "SYSTEM_CLOCK" => with(&["COUNT", "COUNT_RATE", "COUNT_MAX"], |call| {
            let count = call.now().of_day * 1000;
            call.set_integers(0, &[count])?;
            call.set_integers(1, &[1000])?;
            call.set_integers(2, &[i32::MAX.into()])
        }),
        "RANDOM_NUMBER" => with(&["HARVEST"], |call| {
            for element in call.elements(0) {
                let number = system_random(call);
                call.set_real(element, number)?;
            }
            done()
        }),
        "RANDOM_SEED" => with(&["SIZE", "PUT", "GET"], |call| {
            call.set_integers(0, &[1])?;
            call.set_integers(2, &[call.process.library.system_seed.into()])?;
            if call.has(1) { seed_system(call, call.integer(1)?) } else { done() }
        }),
        _ => routine(plain(name).or_else(|| files(name))?),
    })
}

fn plain(name: &str) -> Option<Body> {
    Some(match name {
        "TIME" | "TIME8" => {
            |call| if call.has(0) { dec::time(call) } else { value(call.now().unix) }
        }
        "DATE" => dec::date,
        "LTIME" | "GMTIME" => |call| {
            let at = Moment::at(call.integer(0)?);
            let [hour, minute, second] = at.time();
            call.set_integers(
                1,
                &[
                    second,
                    minute,
                    hour,
                    at.day,
                    at.month - 1,
                    at.year - 1900,
                    at.weekday,
                    at.day_of_year,
                    0,
                ],
            )
        },
        "MCLOCK" => |call| value(call.now().of_day * 1000),
        "IRANDM" => |call| value((seeded_random(call)? * 2f64.powi(31)) as i64),
        "GETPID" => |call| value(call.system.pid().into()),
        "GETGID" => |_| value(USER),
        "GETLOG" => |call| call.set_text(0, "player"),
        "HOSTNM" => |call| call.set_text(0, "trapdoor").and(done()),
        "GETCWD" => |call| call.set_text(0, "/").and(done()),
        "GETENV" | "GET_ENVIRONMENT_VARIABLE" => |call| call.set_text(1, ""),
        "GERROR" => |call| call.set_text(0, ""),
        "PERROR" => |call| call.complain(&String::from_utf8_lossy(&call.name(0)?)).and(done()),
        "COMMAND_ARGUMENT_COUNT" => |call| value(call.process.library.arguments.len() as i64),
        "GET_COMMAND_ARGUMENT" => argument,
        "EXECUTE_COMMAND_LINE" => refuse_command,
        "SIGNAL" | "ALARM" | "IERRNO" | "IOINIT" | "CHDIR" | "CHMOD" | "UMASK" | "TRAPOV" => {
            |_| done()
        }
        "BIS" => |call| call.set_integers(1, &[call.integer(1)? | bit(call)?]),
        "BIC" => |call| call.set_integers(1, &[call.integer(1)? & !bit(call)?]),
        "BIT" => |call| value((call.integer(1)? & bit(call)? != 0).into()),
        "RINDEX" => |call| {
            let (text, part) = (call.text(0)?, call.text(1)?);
            value(
                text.windows(part.len().max(1))
                    .rposition(|here| here == part)
                    .map_or(0, |at| at as i64 + 1),
            )
        },
        _ => return None,
    })
}

fn files(name: &str) -> Option<Body> {
    Some(match name {
        "ACCESS" => {
            |call| status(call.system.files().get(path(call, 0)?).map(drop).ok_or(Errno::NotFound))
        }
        "UNLINK" => |call| status(call.system.unlink(path(call, 0)?)),
        "RENAME" => |call| {
            let (old, new) = (path(call, 0)?, path(call, 1)?);
            let Some(bytes) = call.system.files().get(&old).map(<[u8]>::to_vec) else {
                return status(Err(Errno::NotFound));
            };
            call.system.unlink(old)?;
            let file = call.system.open(new, Open::Create)?;
            status(call.system.write(file, &bytes).and(call.system.close(file)))
        },
        "ISATTY" => |call| value(descriptor(call, call.integer(0)?)?.is_none().into()),
        "GETC" | "FGET" => |call| get_character(call, STANDARD_INPUT, 0),
        "FGETC" => |call| get_character(call, call.integer(0)?, 1),
        "PUTC" | "FPUT" => |call| put_character(call, STANDARD_OUTPUT, 0),
        "FPUTC" => |call| put_character(call, call.integer(0)?, 1),
        "FTELL" => |call| value(seek(call, SeekFrom::Current(0))?.map_or(-1, i64::from)),
        "FSEEK" => |call| {
            let to = match call.integers()? {
                [_, offset, 0] => SeekFrom::Start(offset as u64),
                [_, offset, 1] => SeekFrom::Current(offset),
                [_, offset, _] => SeekFrom::End(offset),
            };
            status(seek(call, to)?.map(drop))
        },
        _ => return None,
    })
}

fn status(result: Result<(), Errno>) -> Result<Outcome, Halt> {
    value(result.map_or_else(|errno| errno as i64, |()| 0))
}

fn bit(call: &Call<'_, '_>) -> Result<i64, Halt> {
    Ok(1 << (call.integer(0)? & 63))
}

fn path(call: &Call<'_, '_>, index: usize) -> Result<Vec<u8>, Halt> {
    Ok(resolve(call.text(index)?, &call.process.program.settings, call.system))
}

fn descriptor(call: &mut Call<'_, '_>, unit: i64) -> Result<Option<Fd>, Halt> {
    call.process.descriptor(unit, call.system).map_err(Failure::into_halt)
}

fn seek(call: &mut Call<'_, '_>, to: SeekFrom) -> Result<Result<u32, Errno>, Halt> {
    Ok(descriptor(call, call.integer(0)?)?
        .ok_or(Errno::CannotSeek)
        .and_then(|file| call.system.seek(file, to)))
}

fn get_character(call: &mut Call<'_, '_>, unit: i64, index: usize) -> Result<Outcome, Halt> {
    let mut byte = [0];
    match descriptor(call, unit)? {
        Some(file) if call.system.read(file, &mut byte)? == 0 => {
            return call.set_integers(index + 1, &[-1]).and(value(-1));
        }
        Some(_) => {}
        None => byte = [call.key()?],
    }
    call.set_text(index, byte)?;
    call.set_integers(index + 1, &[0])
}

fn put_character(call: &mut Call<'_, '_>, unit: i64, index: usize) -> Result<Outcome, Halt> {
    let byte = call.bytes(index, 1)?.to_vec();
    match descriptor(call, unit)? {
        Some(file) => status(call.system.write(file, &byte)),
        None => call.print(byte),
    }
}

/// An argument other than 0 is a new seed.
fn seeded_random(call: &mut Call<'_, '_>) -> Result<f64, Halt> {
    if let Some(seed) = call.integer(0).ok().filter(|&seed| seed != 0) {
        seed_system(call, seed)?;
    }
    Ok(system_random(call))
}

/// The time since midnight, as the value and in the first element of each argument.
fn running_time(call: &mut Call<'_, '_>) -> Result<Outcome, Halt> {
    let seconds = call.now().of_day as f64;
    for index in 0..call.arguments.len() {
        let elements: Vec<Span> = call.elements(index).take(2).collect();
        elements
            .into_iter()
            .zip([seconds, 0.0])
            .try_for_each(|(element, part)| call.set_real(element, part))?;
    }
    fraction(seconds)
}

fn date_and_time(call: &mut Call<'_, '_>) -> Result<Outcome, Halt> {
    let now = call.now();
    let (Moment { year, month, day, .. }, [hour, minute, second]) = (now, now.time());
    call.set_text(0, format!("{year}{month:02}{day:02}"))?;
    call.set_text(1, format!("{hour:02}{minute:02}{second:02}.000"))?;
    call.set_text(2, "+0000")?;
    call.set_integers(3, &[year, month, day, 0, hour, minute, second, 0])
}
