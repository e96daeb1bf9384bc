//! What a debugger can see and change. A `frame` counts calls from the newest, which is 0.

use std::collections::BTreeSet;

use super::Fortran;
use super::compile::{Class, Snippet, Symbol, Word};
use super::notation::Notation;
use super::program::{Program, Unit};
use super::run::{Activation, Core, Halt, Process};
use super::source::squeeze;
use super::syntax::parse_expression;
use super::types::{Span, Type};

/// How many elements of an array its value shows.
const ELEMENTS_SHOWN: usize = 10;

/// Room for the temporaries of an expression.
const SCRATCH: usize = 1 << 16;

/// A statement in a process.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    /// The name of the process.
    pub process: String,
    /// The file, as [`Fortran::source`] takes it.
    pub file: String,
    /// The statement's first line, from 1.
    pub line: u32,
}

/// A call that has not returned.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frame {
    /// The name of the program, subroutine or function.
    pub routine: String,
    /// The statement that it is at.
    pub position: Position,
}

/// A variable or an array.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variable {
    /// Its name, which [`Fortran::evaluate`] takes.
    pub name: String,
    /// Such as `INTEGER*2`.
    pub ty: String,
    /// The lowest and highest subscript of each dimension. An assumed size shows one element.
    pub bounds: Vec<(i64, i64)>,
    /// As FORTRAN would write it, and of an array only the start.
    pub value: String,
}

/// A COMMON block as one unit declares it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Block {
    /// Empty for blank COMMON.
    pub name: String,
    /// In order of address.
    pub variables: Vec<Variable>,
}

/// Where a variable or element lies, so that it can be read from any routine or process.
#[derive(Clone, Debug)]
pub struct Location {
    process: trapdoor_machine::pdp11::Pid,
    span: Span,
    count: usize,
    notation: Notation,
}

impl Location {
    /// Its address in the data space.
    pub fn address(&self) -> usize {
        self.span.address
    }

    /// The value in bytes that [`Fortran::bytes_at`] gave.
    pub fn show(&self, bytes: &[u8]) -> String {
        let elements = bytes.chunks(self.span.length.max(1)).take(ELEMENTS_SHOWN);
        elements.map(|bytes| self.notation.show(bytes)).collect::<Vec<_>>().join(", ")
    }
}

/// One call of a process.
struct View<'a> {
    process: &'a Process,
    call: &'a Activation,
    unit: &'a Unit,
}

/// The data space after a snippet has run, with where its value is.
struct Evaluated {
    memory: Vec<u8>,
    ty: Type,
    first: Span,
    count: usize,
}

impl Fortran {
    fn programs(&self) -> impl Iterator<Item = &Program> {
        self.started.iter().map(|(_, program)| &**program)
    }

    /// The names of all the source files, includes too.
    pub fn source_files(&self) -> BTreeSet<&str> {
        self.programs()
            .flat_map(|program| &program.sources.files)
            .map(|file| &file.name[..])
            .collect()
    }

    /// The text of a source file as it was compiled, errata included.
    pub fn source(&self, file: &str) -> Option<String> {
        let mut files = self.programs().flat_map(|program| &program.sources.files);
        Some(String::from_utf8_lossy(&files.find(|known| known.name == file)?.text).into_owned())
    }

    /// The lines of a file at which an executable statement begins.
    pub fn statement_lines(&self, file: &str) -> BTreeSet<u32> {
        let statements = self.programs().flat_map(Program::statements);
        statements.filter(|statement| statement.1 == file).map(|statement| statement.2).collect()
    }

    /// The file and the line of the first statement of a subroutine, function or ENTRY.
    pub fn routine_start(&self, name: &str) -> Option<(&str, u32)> {
        self.programs().find_map(|program| {
            let mut entries =
                (0..program.routines.len()).filter_map(|routine| program.entry(routine));
            let start = entries.find(|entry| entry.name.eq_ignore_ascii_case(name))?.start as usize;
            program
                .statements()
                .find(|statement| statement.0 >= start)
                .map(|(_, file, line)| (file, line))
        })
    }

    /// The process to look at: the one whose turn it is, unless that has no source.
    /// Then it is the first that has, such as the game while `listen` waits for a key.
    fn subject(&self) -> Option<(trapdoor_machine::pdp11::Pid, &Process)> {
        let mut candidates = self.runtime.current().into_iter().chain(self.runtime.processes());
        candidates.find(|(_, process)| !process.program.places.is_empty())
    }

    /// The statement that is next or under way.
    pub fn position(&self) -> Option<Position> {
        let (_, process) = self.subject()?;
        position(process, process.next)
    }

    /// How many calls deep the present process is.
    pub fn depth(&self) -> usize {
        self.subject().map_or(0, |(_, process)| process.calls.len())
    }

    /// The calls of the present process, the newest first.
    pub fn frames(&self) -> Vec<Frame> {
        let Some((_, process)) = self.subject() else { return Vec::new() };
        let frame = |(call, op): (&Activation, usize)| {
            let routine = process.program.entry(call.routine)?.name.clone();
            Some(Frame { routine, position: position(process, op)? })
        };
        process.stack().filter_map(frame).collect()
    }

    fn view(&self, frame: usize) -> Result<View<'_>, String> {
        let (_, process) = self.subject().ok_or("the program has ended")?;
        let (call, _) = process.stack().nth(frame).ok_or("there is no such frame")?;
        let entry = process.program.entry(call.routine).ok_or("there is no such frame")?;
        Ok(View { process, call, unit: &process.program.units[entry.unit] })
    }

    /// The arguments and local variables of a frame.
    pub fn variables(&self, frame: usize) -> Vec<Variable> {
        let Ok(view) = self.view(frame) else { return Vec::new() };
        let locals = view.unit.scope.symbols.iter().filter(|symbol| symbol.common.is_none());
        locals.filter_map(|symbol| view.variable(symbol)).collect()
    }

    /// The COMMON blocks that a frame's unit declares.
    pub fn commons(&self, frame: usize) -> Vec<Block> {
        let Ok(view) = self.view(frame) else { return Vec::new() };
        let members = view.unit.scope.symbols.iter().filter_map(|symbol| match symbol.class {
            Class::Static(address) => Some((symbol.common?, address, symbol)),
            _ => None,
        });
        let mut members: Vec<_> = members.collect();
        members.sort_by_key(|&(block, address, _)| (block, address));
        let block = |members: &[(u32, u32, &Symbol)]| Block {
            name: view.process.program.commons[members[0].0 as usize].name.clone(),
            variables: members.iter().filter_map(|member| view.variable(member.2)).collect(),
        };
        members.chunk_by(|one, next| one.0 == next.0).map(block).collect()
    }

    /// The value of an expression or array in a frame. It may use intrinsic functions, but no others.
    pub fn evaluate(&self, frame: usize, expression: &str) -> Result<String, String> {
        let view = self.view(frame)?;
        let Evaluated { memory, ty, first, count } = view.run(expression, None)?;
        view.show(&memory, ty, first, count)
    }

    /// Fails if some text is no expression in any routine.
    pub fn check_syntax(&self, expression: &str) -> Result<(), String> {
        let (_, process) = self.subject().ok_or("the program has ended")?;
        let squeezed = squeeze(expression, &process.program.settings)?;
        parse_expression(&squeezed).map(drop).map_err(|(_, why)| why)
    }

    /// The unit and the name of each file that the present process has open.
    pub fn open_files(&self) -> impl Iterator<Item = (i64, &[u8])> {
        self.subject().into_iter().flat_map(|(_, process)| process.units.names())
    }

    /// The line of the statement that is next, if one is and its process has source.
    pub fn next_line(&self) -> Option<u32> {
        let (_, process) = self.runtime.current().filter(|_| self.at_statement())?;
        Some(process.program.place(process.next)?.line)
    }

    /// The data space of the present process.
    pub fn data(&self) -> &[u8] {
        self.subject().map_or(&[], |(_, process)| &process.memory)
    }

    /// Where a variable, element or array of a frame lies.
    pub fn locate(&self, frame: usize, target: &str) -> Result<Location, String> {
        let view = self.view(frame)?;
        let Evaluated { ty, first, count, .. } = view.run(target, None)?;
        let (process, _) = self.subject().ok_or("the program has ended")?;
        let notation = Notation::of(ty, &view.process.program.settings);
        let location = Location { process, span: first, count, notation };
        self.bytes_at(&location).ok_or("that is no variable")?;
        Ok(location)
    }

    /// What lies at a location, while its process runs.
    pub fn bytes_at(&self, location: &Location) -> Option<&[u8]> {
        let (_, process) = self.runtime.processes().find(|(pid, _)| *pid == location.process)?;
        let Span { address, length } = location.span;
        process.memory.get(address..)?.get(..length.checked_mul(location.count)?)
    }

    /// Sets a variable, element or substring to the value of an expression.
    pub fn assign(&mut self, frame: usize, target: &str, value: &str) -> Result<(), String> {
        let Evaluated { memory, first, .. } = self.view(frame)?.run(target, Some(value))?;
        let subject = self.subject().map(|(pid, _)| pid);
        let process = self.runtime.processes_mut().find(|(pid, _)| Some(*pid) == subject);
        let room = process.and_then(|(_, process)| process.memory.get_mut(first.range()));
        room.ok_or("that is outside the data space")?.copy_from_slice(&memory[first.range()]);
        Ok(())
    }
}

fn position(process: &Process, op: usize) -> Option<Position> {
    let place = process.program.place(op)?;
    let file = process.program.sources.file(place).name.clone();
    Some(Position { process: process.name.to_string(), file, line: place.line })
}

impl View<'_> {
    fn word(&self, word: Word) -> i64 {
        match word {
            Word::Constant(value) => value,
            Word::In(register) => self.process.registers[self.call.base + usize::from(register)],
        }
    }

    fn variable(&self, symbol: &Symbol) -> Option<Variable> {
        let passed = |register| Span::unpack(self.word(Word::In(register)));
        let mut first = match symbol.class {
            Class::Static(address) => Span::new(address.into(), 0),
            Class::Dummy(register) => passed(register),
            Class::Result => passed(super::program::RESULT),
            _ => return None,
        };
        let ty = self.unit.scope.type_of(symbol).ok().filter(|_| first.length != Span::ROUTINE)?;
        if ty != Type::Character(None) {
            first.length = ty.size() as usize;
        }
        let (mut bounds, mut count) = (Vec::new(), 1usize);
        for dimension in &symbol.dimensions {
            let lower = self.word(dimension.lower);
            let extent = dimension.extent.map_or(1, |extent| self.word(extent).max(0));
            bounds.push((lower, lower.saturating_add(extent - 1)));
            count = count.saturating_mul(extent as usize);
        }
        let value = self.show(&self.process.memory, ty, first, count).unwrap_or_else(|why| why);
        Some(Variable { name: symbol.name.to_string(), ty: ty.to_string(), bounds, value })
    }

    fn run(&self, expression: &str, new_value: Option<&str>) -> Result<Evaluated, String> {
        let Process { program, memory, registers, .. } = self.process;
        let snippet = Snippet::compile(program, self.unit, memory.len(), expression, new_value)?;
        let mut memory = [&memory[..], &snippet.image].concat();
        let floor = memory.len();
        memory.resize(floor + SCRATCH, 0);
        let mut registers = registers[self.call.base..][..self.unit.registers].to_vec();
        registers.resize(snippet.registers, 0);
        let mut core =
            Core { memory: &mut memory, registers: &mut registers, top: &mut { floor }, floor };
        if let Err(Halt::Fault(why)) = core.execute(&snippet.ops, &mut 0, &mut 0) {
            return Err(why);
        }
        let [first, count] = snippet.result.map(|register| registers[usize::from(register)]);
        Ok(Evaluated {
            memory,
            ty: snippet.ty,
            first: Span::unpack(first),
            count: count.max(0) as usize,
        })
    }

    fn show(&self, memory: &[u8], ty: Type, first: Span, count: usize) -> Result<String, String> {
        let notation = Notation::of(ty, &self.process.program.settings);
        let element = |index| {
            let bytes = memory.get(first.step(index).range()).ok_or("outside the data space")?;
            Ok(notation.show(bytes))
        };
        let shown =
            (0..count.min(ELEMENTS_SHOWN)).map(element).collect::<Result<Vec<_>, String>>()?;
        Ok(shown.join(", ") + if count > ELEMENTS_SHOWN { ", ..." } else { "" })
    }
}
