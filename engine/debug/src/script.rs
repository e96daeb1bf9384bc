//! The front end with no screen: commands in, rows out.

use std::io::Write;

use trapdoor_core::text::printable;
use trapdoor_core::{Error, Result};

use super::debugger::{Debugger, Reply};
use super::halt::Reason;

/// Obeys the commands, and has `tell` pass on any notice. The error is a fault of the machine, which does not keep them from going on.
pub fn run(
    debugger: &mut Debugger,
    commands: impl IntoIterator<Item = Result<String>>,
    out: &mut impl Write,
    tell: impl Fn(&str),
) -> Result<()> {
    let mut failure = carry_out(debugger, out, &tell)?;
    for command in commands {
        match debugger.obey(&command?) {
            Ok(Reply::Rows(rows)) => rows.iter().try_for_each(|row| write_row(out, row))?,
            Ok(Reply::Moving) => failure = carry_out(debugger, out, &tell)?.or(failure),
            Ok(Reply::Queued) => {}
            Ok(Reply::Quit) => break,
            Err(error) => write_row(out, &format!("error: {error}"))?,
        }
    }
    failure.map_or(Ok(()), Err)
}

fn carry_out(
    debugger: &mut Debugger,
    out: &mut impl Write,
    tell: impl Fn(&str),
) -> Result<Option<Error>> {
    const LONGEST_ROW: usize = 1 << 16;
    loop {
        let halt = debugger.advance();
        debugger.notices.take().iter().for_each(|notice| tell(notice));
        let printed = &mut debugger.printed;
        let whole_rows = printed.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
        let is_all_due = halt.is_some() || printed.len() > LONGEST_ROW;
        let text: Vec<u8> =
            printed.drain(..if is_all_due { printed.len() } else { whole_rows }).collect();
        if debugger.shows_output {
            let text = String::from_utf8_lossy(&text);
            text.lines().try_for_each(|row| write_row(out, &format!("| {row}")))?;
        }
        if let Some(halt) = halt {
            write_row(out, &debugger.halt_row(&halt))?;
            return Ok((halt.reason == Reason::Failure).then(|| Error::new(halt.note)));
        }
    }
}

fn write_row(out: &mut impl Write, row: &str) -> Result<()> {
    writeln!(out, "{}", printable(row).replace('\n', "; ")).map_err(Error::output)
}
