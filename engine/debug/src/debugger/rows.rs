//! The rows of text in which commands are answered.

use trapdoor_core::{Result, refuse};

use super::Debugger;
use crate::halt::{Halt, Reason};
use crate::targets::{Group, Next, Variable};

const LINES_LISTED: usize = 11;
const BYTES_PER_ROW: usize = 16;
const INSTRUCTIONS_LISTED: usize = 12;

impl Debugger {
    /// `stop LINE ...`, or `end ...` if the machine can go no further with the keys that it has.
    pub fn halt_row(&self, halt: &Halt) -> String {
        let note = if halt.note.is_empty() { String::new() } else { format!(" ({})", halt.note) };
        let (place, code) = (self.place(), self.code());
        match halt.reason {
            Reason::Blocked if self.has_ended() => format!("end of the program{note}"),
            Reason::Blocked => format!("end of the keys{note}: waiting at {place}{code}"),
            _ => format!("stop {place}{note}{code}"),
        }
    }

    pub(crate) fn where_row(&self) -> String {
        let names = [("routine", self.target().routine()), ("process", self.target().process())];
        let names = names.map(|(what, name)| name.map(|name| format!(", {what} {name}")));
        let names: String = names.into_iter().flatten().collect();
        format!("at {}{names}, step {}{}", self.place(), self.history.now.steps(), self.code())
    }

    /// The line and its program, or the address and its process.
    pub fn place(&self) -> String {
        let target = self.target();
        let address = target.machine_code().map(|code| target.show_address(code.address.into()));
        let name = self.listing(None).map(|it| it.name.clone()).or_else(|| target.process());
        let name = name.map(|name| format!(" in {name}")).unwrap_or_default();
        match (target.line(), address) {
            (Some(line), Some(address)) => format!("{line}{name}, at {address}"),
            (Some(line), None) => format!("{line}{name}"),
            (None, Some(address)) => format!("{address}{name}"),
            (None, None) if self.guest().apple().is_some() => "] (typed at the prompt)".into(),
            (None, None) => "- (no process is left)".into(),
        }
    }

    /// A colon and the statement or instruction, if there is one.
    fn code(&self) -> String {
        let target = self.target();
        let from_listing = || {
            let listing = self.listing(None)?;
            Some(listing.rows.get(listing.index_of(target.line()?))?.1.trim().to_owned())
        };
        let code = match target.next() {
            Next::Instruction(address) => target.disassemble(address).map(|(text, _)| text),
            _ => target.statement().map(|(text, span)| text[span].to_owned()).or_else(from_listing),
        };
        code.filter(|code| !code.is_empty()).map(|code| format!(": {code}")).unwrap_or_default()
    }

    pub(crate) fn variable_rows(&self, array: &str) -> Result<Vec<String>> {
        let row = |Variable { name, value, .. }| format!("  {name} = {value}");
        if array.is_empty() {
            let groups = self.target().groups(self.frame).into_iter();
            let rows = |Group { name, variables }: Group| {
                let heading = (!variables.is_empty()).then(|| format!("{name}:"));
                heading.into_iter().chain(variables.into_iter().map(row))
            };
            return Ok(groups.flat_map(rows).collect());
        }
        match self.target().elements(self.frame, &format!("{}()", array.trim_end_matches("()"))) {
            Some(elements) => Ok(elements?.into_iter().map(row).collect()),
            None => refuse(format_args!("{array} is no array")),
        }
    }

    pub(crate) fn list_rows(&self, source: Option<&str>, line: Option<u32>) -> Result<Vec<String>> {
        let Some(listing) = self.listing(source) else {
            return refuse("there is no such source; `sources` lists them, and see `disassemble`");
        };
        let is_running = self.listing(None).is_some_and(|running| running.name == listing.name);
        let present = self.target().line().filter(|_| is_running);
        let middle = listing.index_of(line.or(present).unwrap_or(0));
        let rows = listing.rows.iter().skip(middle.saturating_sub(LINES_LISTED / 2));
        let row = |(number, text): &(u32, String)| {
            let point = if self.points.marks(&listing.name, *number) { '*' } else { ' ' };
            let arrow = if present == Some(*number) { '>' } else { ' ' };
            format!("{point}{arrow} {}{text}", self.margin(*number))
        };
        Ok(rows.take(LINES_LISTED).map(row).collect())
    }

    /// A line's number, unless its text starts with it.
    pub fn margin(&self, line: u32) -> String {
        if self.guest().apple().is_some() { String::new() } else { format!("{line:4} ") }
    }

    /// The open files, and the last disk command.
    pub fn file_rows(&self) -> Result<Vec<String>> {
        let last = self.history.now.inputs.last_disk_command.as_ref();
        let last = last.map(|command| format!("last disk command: {}", command.escape_debug()));
        Ok(self.target().files()?.into_iter().chain(last).collect())
    }

    pub(crate) fn memory_rows(&self, text: &str) -> Result<Vec<String>> {
        let counted = text.rsplit_once([',', ' ']);
        let counted = counted.and_then(|(start, count)| {
            Some((
                self.target().address(start.trim_end_matches([',', ' '])).ok()?,
                count.parse().ok()?,
            ))
        });
        let (start, count) = match counted {
            Some(counted) => counted,
            None => (self.target().address(text)?, 4 * BYTES_PER_ROW),
        };
        let Some(bytes @ [_, ..]) = self.target().memory().get(start as usize..) else {
            return refuse("that is outside the memory");
        };
        let is_apple = self.guest().apple().is_some();
        let row = |(bytes, address): (&[u8], u32)| {
            let number =
                |byte| if is_apple { format!(" {byte:02X}") } else { format!(" {byte:03o}") };
            let letter = |byte| Some(char::from(byte & 0x7F)).filter(|it| !it.is_control());
            let numbers: String = bytes.iter().map(number).collect();
            let letters: String =
                bytes.iter().map(|byte: &u8| letter(*byte).unwrap_or('.')).collect();
            format!("{}:{numbers}  {letters}", self.target().show_address(address))
        };
        let rows = bytes[..count.min(bytes.len())].chunks(BYTES_PER_ROW);
        Ok(rows.zip((start..).step_by(BYTES_PER_ROW)).map(row).collect())
    }

    pub(crate) fn code_rows(&self, address: &str) -> Result<Vec<String>> {
        let start = match self.target().machine_code() {
            _ if self.target().registers().is_empty() => return refuse("there is no machine code"),
            _ if !address.is_empty() => self.target().address(address)? as u16,
            Some(code) => code.address,
            None => return refuse("BASIC is running; give an address, or `stepi` into a CALL"),
        };
        Ok(self.instructions(start).take(INSTRUCTIONS_LISTED).collect())
    }

    /// The rows of a listing of machine code.
    pub fn instructions(&self, mut address: u16) -> impl Iterator<Item = String> {
        let target = self.target();
        std::iter::from_fn(move || {
            let (text, length) = target.disassemble(address)?;
            let arrow = if target.next() == Next::Instruction(address) { '>' } else { ' ' };
            let row = format!(" {arrow} {}  {text}", target.show_address(address.into()));
            address = address.wrapping_add(length);
            Some(row)
        })
    }

    pub(crate) fn register_rows(&self) -> Result<Vec<String>> {
        let registers = self.target().registers();
        let shown: Vec<_> =
            registers.iter().map(|it| format!("{}={}", it.name, it.value)).collect();
        if shown.is_empty() {
            refuse("there is no machine code")
        } else {
            Ok(vec![shown.join(" ")])
        }
    }
}
