//! The part of PDP-11 Dungeon that was written in C: `listen`, and the routines at both ends of its pipes.
//!
//! `listen` sends the index file, then `R` and a saved game if there is one, then `?`, then the keyboard.
//! The game sends `speak` lines of three kinds:
//!
//! | begins with | means |
//! | --- | --- |
//! | `n` | three numbers: a message and its two substitutes |
//! | `s` | a saved game, up to `e` |
//! | anything else | text, up to a newline or a `~` |
//!
//! C sees an argument only as an address, so these routines walk on from it through a whole COMMON block.

use trapdoor_machine::pdp11::Open;

use super::{Body, Call, Outcome, done, value};
use crate::fortran::io::resolve;
use crate::fortran::run::{Halt, Input};
use crate::fortran::types::Span;

const INDEX_FILE: &str = "dindx.dat";
const SAVE_FILE: &str = "dungeon.sav";
const LINE_LENGTH: usize = 78;

pub(super) fn find(name: &str) -> Option<Body> {
    Some(match name {
        "LISTEN" => listen,
        "INTRD" => |call| read_words(call, 0, 1),
        "ARYRD" => |call| read_words(call, 1, call.integer(0)?),
        "LOGRD" => read_logical,
        "INITND" => skip_to_keyboard,
        "ARYWT" => write_words,
        "RDLIN" => read_command,
        "RDCHR" => read_character,
        "LEX" => lex,
        "RSPSB3" => |call| {
            let [message, first, second] = call.integers()?;
            call.print(format!("n{message} {first} {second}\n"))
        },
        "PROMPT" => |call| call.print(" > ~"),
        "OUTSTR" => |call| call.print([c_string(call.bytes(0, call.integer(1)?)?), b"\n"].concat()),
        "PUZOUT" => puzzle_map,
        "PSCORE" => |call| {
            let [score, most, moves] = call.integers()?;
            call.print(format!(
                " Your current score is {score} out of {most} points in {moves} moves.\n"
            ))
        },
        "CURED" => |call| call.print(format!(" You will be cured in {} moves\n", call.integer(0)?)),
        "VOICE" => |call| {
            let word =
                |index| call.bytes(index, 6).map(|word| String::from_utf8_lossy(c_string(word)));
            call.print(format!(" A Hollow voice replies: {:>6} {:>6}\n", word(0)?, word(1)?))
        },
        "PRVERS" => |call| {
            let ([major, minor], edit) = (call.integers()?, char::from(call.bytes(2, 1)?[0]));
            call.print(format!(" V{major}.{minor:2}{edit}\n"))
        },
        "RESTOR" => |call| {
            let advice = " (Here: quit, and start Trapdoor again with --restore.)\n";
            call.print(" Restore by starting with 'dungeon r'\n")?;
            call.print(if call.process.program.settings.advises { advice } else { "" })
        },
        "NOGDT" => |call| call.print(" Sorry, no debugger available in this version.\n"),
        "BUG" => |call| {
            let [error, parameter] = call.integers()?;
            exit_with(call, &format!("Program error {error} ; Parameter {parameter}"))
        },
        "EXIT" => |call| exit_with(call, "The game is over"),
        "INPRD" => next_message,
        _ => return None,
    })
}

fn c_string(bytes: &[u8]) -> &[u8] {
    bytes.split(|&byte| byte == 0).next().unwrap_or_default()
}

fn exit_with(call: &mut Call<'_, '_>, complaint: &str) -> Result<Outcome, Halt> {
    call.complain(complaint)?;
    Err(Halt::Exit)
}

fn end_of_input(call: &mut Call<'_, '_>) -> Result<Outcome, Halt> {
    exit_with(call, "EOF on input\nThe game is over")
}

/// An argument as C's `int *`.
fn words(call: &Call<'_, '_>, index: usize) -> Result<Span, Halt> {
    let length = call.process.program.settings.integer().size() as usize;
    Ok(Span { length, ..call.argument(index)? })
}

fn listen(call: &mut Call<'_, '_>) -> Result<Outcome, Halt> {
    if !std::mem::replace(&mut call.process.library.listening, true) {
        let file = |call: &Call<'_, '_>, name: &str| {
            call.system
                .files()
                .get(resolve(name.as_bytes(), &call.process.program.settings, call.system))
                .map(<[u8]>::to_vec)
        };
        call.complain("Yawn... ")?;
        let missing = || Halt::Fault(format!("{INDEX_FILE} is not in the program's folder"));
        call.print(file(call, INDEX_FILE).ok_or_else(missing)?)?;
        match call.process.library.arguments.first().map(|name| file(call, name)) {
            Some(Some(saved)) => {
                call.print([b"R", &saved[..]].concat())?;
                call.complain("Now, where were we...")?;
            }
            Some(None) => call.complain("Restore file missing.")?,
            None => {}
        }
        call.complain("Oh hello .. ")?;
        call.print("?")?;
    }
    let mut input = call.input();
    let (line, newline) = input.until(b"\n")?;
    input.commit();
    call.print(line)?;
    match newline {
        Some(_) => call.print("\n").map(|outcome| Outcome { again: true, ..outcome }),
        None => exit_with(call, "Goodnight .. "),
    }
}

/// As `scanf("%d")`.
fn scan_number(input: &mut Input<'_, '_>) -> Result<Option<i64>, Halt> {
    while input.take_if(|byte| byte.is_ascii_whitespace())?.is_some() {}
    let sign = if input.take_if(|byte| b"+-".contains(&byte))? == Some(b'-') { -1 } else { 1 };
    let mut number = None;
    while let Some(digit) = input.take_if(|byte| byte.is_ascii_digit())? {
        let so_far: i64 = number.unwrap_or(0);
        number = Some(so_far.wrapping_mul(10).wrapping_add(sign * i64::from(digit - b'0')));
    }
    Ok(number)
}

/// The original would go on with whatever was in memory, or wait for ever.
fn damaged() -> Halt {
    Halt::Fault(format!("{INDEX_FILE} or the saved game is damaged or cut short"))
}

/// Reads numbers into the words at an argument, and skips the rest of the line.
fn read_words(call: &mut Call<'_, '_>, argument: usize, count: i64) -> Result<Outcome, Halt> {
    let mut input = call.input();
    let numbers = (0..count).map(|_| scan_number(&mut input)?.ok_or_else(damaged));
    let numbers = numbers.collect::<Result<Vec<_>, _>>()?;
    input.until(b"\n")?;
    input.commit();
    let first = words(call, argument)?;
    for (index, number) in numbers.into_iter().enumerate() {
        call.process.set_integer(first.step(index), number)?;
    }
    done()
}

fn write_words(call: &mut Call<'_, '_>) -> Result<Outcome, Halt> {
    let first = words(call, 1)?;
    for index in 0..call.integer(0)?.max(0) as usize {
        call.print(format!("{}\n", call.process.integer(first.step(index))?))?;
    }
    done()
}

fn read_logical(call: &mut Call<'_, '_>) -> Result<Outcome, Halt> {
    let mut input = call.input();
    let (line, _) = input.until(b"\n")?;
    input.commit();
    call.set_integer(0, line.to_ascii_uppercase().contains(&b'T').into())?;
    done()
}

fn skip_to_keyboard(call: &mut Call<'_, '_>) -> Result<Outcome, Halt> {
    let mut input = call.input();
    let (_, mark) = input.until(b"R?")?;
    input.commit();
    match mark.ok_or_else(damaged)? {
        b'R' => Ok(Outcome { value: 0, callback: Some(("RSTRGM", Span::new(0, 0))), again: true }),
        _ => done(),
    }
}

fn read_command(call: &mut Call<'_, '_>) -> Result<Outcome, Halt> {
    let mut input = call.input();
    let (line, Some(_)) = input.until(b"\n")? else { return end_of_input(call) };
    input.commit();
    let typed = line.iter().skip_while(|&&byte| byte == b' ').take(LINE_LENGTH);
    let text: Vec<u8> = typed.map(u8::to_ascii_uppercase).chain([0]).collect();
    call.process.set_text(Span { length: text.len(), ..call.argument(0)? }, &text)?;
    call.set_integer(1, text.len() as i64 - 1)?;
    done()
}

fn read_character(call: &mut Call<'_, '_>) -> Result<Outcome, Halt> {
    let mut input = call.input();
    let Some(byte) = input.take()? else { return end_of_input(call) };
    input.commit();
    call.process.set_text(Span { length: 1, ..call.argument(0)? }, &[byte])?;
    done()
}

fn puzzle_map(call: &mut Call<'_, '_>) -> Result<Outcome, Halt> {
    let mut walls = call.bytes(0, 8)?.iter().flat_map(|&wall| [wall, wall]);
    let frame = b"       |## ## ##|\n  WEST |## .. ##| EAST\n       |## ## ##|\n";
    let map = frame.map(|byte| if byte == b'#' { walls.next().unwrap_or(byte) } else { byte });
    call.print(map)
}

/// `LEX (line, length, words, last, verbose, position)` packs one command into RADIX-50, two words for each of its own.
fn lex(call: &mut Call<'_, '_>) -> Result<Outcome, Halt> {
    const WORDS: usize = 40;
    const LETTERS: usize = 6;
    const BAD_CHARACTER_MESSAGE: i64 = 601;
    let (length, mut position) = (call.integer(1)?, call.integer(5)?);
    let (line, mut packed) = (call.bytes(0, length)?, [0; WORDS]);
    let (mut word, mut letters, mut legal) = (0, 0, true);
    loop {
        let character = line.get(position.wrapping_sub(1) as usize);
        position += 1;
        let code = match character {
            None | Some(b'.' | b',') => break,
            Some(b' ') => {
                word += if std::mem::take(&mut letters) > 0 { 2 } else { 0 };
                continue;
            }
            Some(letter @ b'A'..=b'Z') => letter - b'A' + 1,
            Some(b'-') => 27,
            Some(digit @ b'1'..=b'9') => digit - b'0' + 30,
            Some(_) => {
                legal = false;
                break;
            }
        };
        if letters < LETTERS {
            if let Some(third) = packed.get_mut(word + letters / 3) {
                *third += i64::from(code) * [1600, 40, 1][letters % 3];
            }
            letters += 1;
        }
    }
    let first = words(call, 2)?;
    for (index, third) in packed.into_iter().enumerate() {
        call.process.set_integer(first.step(index), third)?;
    }
    let trailing_blank = legal && letters == 0 && word > 0;
    call.set_integer(3, word as i64 + if trailing_blank { -1 } else { 1 })?;
    call.set_integer(5, if legal && position > length { 1 } else { position })?;
    if legal || call.integer(4)? == 0 {
        return value((legal && word + letters > 0).into());
    }
    let message = call.process.reserve(first.length)?;
    call.process.set_integer(message, BAD_CHARACTER_MESSAGE)?;
    Ok(Outcome { value: 0, callback: Some(("RSPEAK", message)), again: false })
}

/// Deals with one piece of what the game sends, and returns if that is a message to look up.
fn next_message(call: &mut Call<'_, '_>) -> Result<Outcome, Halt> {
    let again = Ok(Outcome { again: true, ..Outcome::default() });
    let mut input = call.input();
    let (mut text, mut saved) = (Vec::new(), None);
    match input.take()? {
        None => return call.print("Goodbye ... GASP\n").and(Err(Halt::Exit)),
        Some(b'\n') => {
            input.commit();
            return again;
        }
        Some(b'n') => match scan_number(&mut input)? {
            Some(message) => {
                let numbers = [Some(message), scan_number(&mut input)?, scan_number(&mut input)?];
                input.commit();
                for (index, number) in numbers.into_iter().enumerate() {
                    call.set_integer(index, number.unwrap_or(0))?;
                }
                return done();
            }
            None => text.extend(b"Speak input error\n"),
        },
        Some(b's') => match input.until(b"e")? {
            (game, Some(_)) => saved = Some(game),
            (_, None) => return call.print("EOF during save\n").and(Err(Halt::Exit)),
        },
        Some(first) => text.push(first),
    }
    let (line, end) = input.until(b"\n~")?;
    input.commit();
    if let Some(game) = saved {
        let file = call.system.open(
            resolve(SAVE_FILE.as_bytes(), &call.process.program.settings, call.system),
            Open::Create,
        )?;
        call.system.write(file, &game)?;
        call.system.close(file)?;
    }
    text.extend(line.into_iter().chain(end.filter(|&end| end == b'\n')));
    call.print(text).and(again)
}
