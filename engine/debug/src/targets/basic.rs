//! An Apple: Applesoft, Integer BASIC by way of `integer`, and the 6502 under them.

use std::ops::Range;

use trapdoor_core::{Error, Result, refuse};
use trapdoor_interp::applesoft::Applesoft;
use trapdoor_interp::applesoft::inspect::{self, Array, Upcoming};
use trapdoor_interp::integer::inspect::Inspector;
use trapdoor_machine::apple2::FileInUse;

use super::probe::Place;
use super::showing::{ELEMENTS_SHOWN, gosub_frame, loop_frame, quoted};
use super::{Frame, Group, MachineCode, Next, Probe, Target, Variable, integer, sides};

const JSR: u8 = 0x20;
const RTI: u8 = 0x40;
const RTS: u8 = 0x60;

/// A variable's name starts with a letter.
fn is_address(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_digit() || "$*-".contains(first))
}

fn summary(basic: &Applesoft, array: &Array) -> String {
    let mut values = basic.elements(array).map(|(_, value)| quoted(&value));
    let shown: Vec<_> = values.by_ref().take(ELEMENTS_SHOWN).collect();
    format!("{array}: {}{}", shown.join(", "), values.next().map_or("", |_| ", ..."))
}

/// The value of an expression or of `$` and hexadecimal digits, cut to a whole number as by PEEK.
fn whole_number(basic: &Applesoft, text: &str) -> Result<i64> {
    if let Some(digits) = text.strip_prefix('$') {
        return i64::from_str_radix(digits, 16)
            .or_else(|_| refuse("hexadecimal digits follow `$`"));
    }
    if let Some(basic) = basic.integer() {
        // Integer BASIC has no numbers for the upper half of memory, but a user does.
        let evaluated =
            || integer::evaluate(basic, text)?.parse().or_else(|_| refuse("a number is needed"));
        return text.parse().or_else(|_| evaluated());
    }
    let value = basic.value_of_expression(text).map_err(Error::new)?;
    match value.to_string().parse::<f64>() {
        Ok(number) if !value.is_string() => Ok(number.floor() as i64),
        _ => refuse("?TYPE MISMATCH ERROR"),
    }
}

#[inline]
fn upcoming(apple: &Applesoft) -> Upcoming {
    apple.integer().map_or_else(|| apple.upcoming(), Inspector::upcoming)
}

impl Target for Applesoft {
    fn next(&self) -> Next {
        match upcoming(self) {
            Upcoming::Statement { line, is_first } => {
                Next::Statement { line: line.into(), is_first }
            }
            Upcoming::Typed => Next::Typed,
            Upcoming::Instruction(address) => Next::Instruction(address),
            Upcoming::Rest => Next::Rest,
        }
    }

    fn line(&self) -> Option<u32> {
        self.integer().map_or_else(|| Applesoft::line(self), Inspector::line).map(Into::into)
    }

    fn statement(&self) -> Option<(String, Range<usize>)> {
        self.integer().map_or_else(|| Applesoft::statement(self), Inspector::statement)
    }

    fn depth(&self) -> usize {
        if let Some(basic) = self.integer() {
            return basic.depth().into();
        }
        self.frames().filter(|frame| matches!(frame, inspect::Frame::Gosub { .. })).count()
    }

    fn frames(&self) -> Vec<Frame> {
        if let Some(basic) = self.integer() {
            return integer::frames(basic);
        }
        let frame = |frame| match frame {
            inspect::Frame::Gosub { line } => gosub_frame(line),
            inspect::Frame::For { variable, line, value, limit, step } => {
                loop_frame(variable, line, [value, limit, step])
            }
            inspect::Frame::Debris(size) => {
                Frame { row: format!("debris: {size} bytes left by a trapped error"), caller: None }
            }
        };
        Applesoft::frames(self).map(frame).collect()
    }

    fn groups(&self, _frame: usize) -> Vec<Group> {
        if let Some(basic) = self.integer() {
            return integer::groups(basic);
        }
        let variables =
            self.variables().map(|(cell, value)| Variable::simple(cell, quoted(&value)));
        let arrays = self.arrays().map(|array| Variable {
            name: format!("{}()", array.name()),
            value: summary(self, &array),
            is_array: true,
        });
        vec![
            Group { name: "Variables".into(), variables: variables.collect() },
            Group { name: "Arrays".into(), variables: arrays.collect() },
        ]
    }

    fn elements(&self, _frame: usize, array: &str) -> Option<Result<Vec<Variable>>> {
        if let Some(basic) = self.integer() {
            return Some(Ok(integer::elements(basic, &integer::array_name(array)?)));
        }
        let element = |(cell, value)| Variable::simple(cell, quoted(&value));
        let array = self.array(array)?.map_err(Error::new);
        Some(array.map(|array| self.elements(&array).map(element).collect()))
    }

    fn evaluate(&self, _frame: usize, expression: &str) -> Result<String> {
        if let Some(basic) = self.integer() {
            return integer::evaluate(basic, expression);
        }
        match self.array(expression) {
            Some(array) => array.map(|array| summary(self, &array)),
            None => self.value_of_expression(expression).map(|value| value.to_string()),
        }
        .map_err(Error::new)
    }

    fn holds(&self, condition: &str) -> Result<bool> {
        if let Some(basic) = self.integer() {
            return Ok(basic.value_of_expression(condition).map_err(Error::new)?.is_true());
        }
        self.value_of_expression(condition).map(|value| value.is_true()).map_err(Error::new)
    }

    fn check(&self, condition: &str) -> Result<()> {
        match self.integer() {
            Some(_) => Inspector::check_expression(condition),
            None => self.check_expression(condition),
        }
        .map_err(Error::new)
    }

    fn probe(&self, _frame: usize, variable: &str) -> Result<Probe> {
        if is_address(variable) {
            let address = self.address(variable)?;
            return Ok(Probe {
                name: self.show_address(address),
                place: Place::Byte(address as u16),
            });
        }
        if let Some(basic) = self.integer() {
            return integer::probe(basic, variable);
        }
        if self.array(variable).is_some() {
            return Ok(Probe { name: variable.to_ascii_uppercase(), place: Place::Array });
        }
        let cell = self.cell(variable).map_err(Error::new)?;
        Ok(Probe { name: cell.to_string(), place: Place::Cell(cell) })
    }

    fn assign(&mut self, _frame: usize, assignment: &str) -> Result<()> {
        if !is_address(assignment) {
            let is_integer = self.integer().is_some();
            let assign = if is_integer { Self::assign_integer_variable } else { Applesoft::assign };
            return assign(self, assignment).map_err(Error::new);
        }
        let (address, value) = sides(assignment)?;
        let byte =
            whole_number(self, value)?.try_into().or_else(|_| refuse("a byte is 0 to 255"))?;
        self.poke(self.address(address)? as u16, byte);
        Ok(())
    }

    fn files(&self) -> Result<Vec<String>> {
        let row = |FileInUse { name, position, record_length }| {
            let (length, name) = (u32::from(record_length), name.escape_debug());
            match length {
                0 | 1 => format!("file {name}, byte {position}"),
                _ => {
                    format!("file {name}, record {}, byte {}", position / length, position % length)
                }
            }
        };
        Ok(self.apple().files_in_use().into_iter().map(row).collect())
    }

    fn memory(&self) -> &[u8] {
        self.apple().memory.tail(0)
    }

    fn address(&self, text: &str) -> Result<u32> {
        match whole_number(self, text.trim_start_matches('*').trim())? {
            address @ -0xFFFF..=0xFFFF => Ok((address as u16).into()),
            _ => refuse("an address is 0 to 65535, or $0 to $FFFF"),
        }
    }

    fn show_address(&self, address: u32) -> String {
        format!("${address:04X}")
    }

    fn machine_code(&self) -> Option<MachineCode> {
        let Upcoming::Instruction(address) = upcoming(self) else { return None };
        let opcode = self.apple().memory.byte(address);
        Some(MachineCode {
            address,
            stack_pointer: self.apple().cpu.s.into(),
            is_call: opcode == JSR,
            is_return: matches!(opcode, RTS | RTI),
        })
    }

    fn disassemble(&self, address: u16) -> Option<(String, u16)> {
        Some(self.apple().disassemble(address))
    }

    fn registers(&self) -> Vec<Variable> {
        let cpu = self.apple().cpu;
        let bytes = [("A", cpu.a), ("X", cpu.x), ("Y", cpu.y), ("S", cpu.s), ("P", cpu.p)];
        let bytes = bytes.map(|(name, byte)| Variable::simple(name, format!("${byte:02X}")));
        bytes
            .into_iter()
            .chain([Variable::simple("PC", self.show_address(cpu.pc.into()))])
            .collect()
    }
}
