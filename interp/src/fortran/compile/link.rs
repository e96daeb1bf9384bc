//! The second pass over each unit, and the table of routines that joins them.

use super::calls::routine_span;
use super::control::{Block, LOOP_REGISTERS};
use super::intrinsic::Intrinsic;
use super::scope::{Class, Dimension, Value, Word};
use super::variable::Location;
use super::{Checked, Compiler, Draft, Placed};
use crate::fortran::dialect::Unlisted;
use crate::fortran::library::Builtin;
use crate::fortran::program::{
    At, Entry, FIRST_DUMMY, Op, Program, RESULT, Register, Routine, Unit, ZERO,
};
use crate::fortran::source::{self, Place};
use crate::fortran::syntax::{Action, Header, Label, Repetition, Statement, UnitKind};
use crate::fortran::types::{Cell, Type};

impl<'a> Compiler<'a> {
    /// Compiles the units of all the files.
    pub(super) fn units(&mut self, decks: &'a [Vec<source::Statement>]) -> Placed<()> {
        let mut drafts = Vec::new();
        for mut deck in decks.iter().map(Vec::as_slice) {
            while !deck.is_empty() {
                drafts.push(self.declare_unit(&mut deck)?);
            }
        }
        drafts.iter().try_for_each(|draft| self.place_commons(&draft.areas))?;
        self.laid_out = true;
        drafts.into_iter().try_for_each(|draft| self.unit(draft))
    }

    pub(super) fn finish(mut self, main: Option<&str>) -> Checked<Program> {
        self.program.main = match main {
            Some(name) => self.routine(&name.to_ascii_uppercase())?,
            None => self.main.ok_or("there is no main program among the source files")?,
        };
        if let Routine::Builtin(_) = self.program.routines[self.program.main] {
            self.start_in_library()?;
        }
        for (name, routine) in std::mem::take(&mut self.wrappers) {
            self.wrap(name, routine)?;
        }
        Ok(self.program)
    }

    /// Makes a name known to every unit. Its entry is filled in by the second pass.
    pub(super) fn define_routine(&mut self, header: &Header<'a>) -> Checked<()> {
        let name = self.settings().significant(header.name);
        let number = self.add_routine(Routine::Compiled(Entry::default()));
        let taken = match header.kind {
            UnitKind::Program => self.main.replace(number).map(|first| (first, "the main program")),
            UnitKind::BlockData => {
                self.routines.entry(name.to_owned()).or_insert(number);
                None
            }
            _ => self.routines.insert(name.to_owned(), number).map(|first| (first, name)),
        };
        self.unit.entries.push_back(number);
        self.defined_at.insert(number, self.place);
        let Some((first, what)) = taken else { return Ok(()) };
        self.clash = self.defined_at.get(&first).copied();
        Err(format!("{what} is defined a second time"))
    }

    fn add_routine(&mut self, routine: Routine) -> usize {
        self.program.routines.push(routine);
        self.program.routines.len() - 1
    }

    /// The number of a routine, which is the program's own or else the library's.
    pub(super) fn routine(&mut self, name: &str) -> Checked<usize> {
        let name = self.settings().significant(name);
        if let Some(&known) = self.routines.get(name) {
            return Ok(known);
        }
        let builtin = Builtin::find(name, self.settings());
        let builtin = builtin.ok_or_else(|| format!("the routine {name} is not defined"))?;
        if builtin.needs_long_integers() && !self.settings().long_integers {
            self.doubt(false, format!("it calls {name}"));
        }
        let number = self.add_routine(Routine::Builtin(builtin));
        self.routines.insert(name.to_owned(), number);
        Ok(number)
    }

    /// The number of a routine that does what an intrinsic function does.
    pub(super) fn wrapper(&mut self, name: &str) -> Checked<usize> {
        Intrinsic::standard(name)
            .ok_or_else(|| format!("{name} cannot be passed as an argument"))?;
        let number = self.add_routine(Routine::Compiled(Entry::default()));
        self.wrappers.push((name.to_owned(), number));
        Ok(number)
    }

    fn wrap(&mut self, name: String, routine: usize) -> Checked<()> {
        let Some(function) = Intrinsic::standard(&name) else { return Ok(()) };
        let types = function.dummies(&name, self.settings());
        let start = self.begin_bare_unit(types.len())?;
        let (mut arguments, mut dummies) = (Vec::new(), Vec::new());
        for (ty, register) in types.into_iter().zip(FIRST_DUMMY..) {
            dummies.push(register);
            arguments.push(match ty {
                Type::Character(_) => Value::Word(ty, Word::In(register)),
                _ => self.read(Location::Number(ty, At::within(register)))?,
            });
        }
        let value = self.intrinsic(function, &name, &arguments)?;
        let result = value.ty();
        self.write(Location::Number(result, At::within(RESULT)), value)?;
        self.end_bare_unit(routine, Entry { name, start, dummies, result: Some(result), unit: 0 });
        Ok(())
    }

    /// Makes a main program that only calls the library's routine.
    fn start_in_library(&mut self) -> Checked<()> {
        let start = self.begin_bare_unit(0)?;
        self.call(routine_span(self.program.main), &[], Type::WIDE)?;
        self.program.main = self.add_routine(Routine::Compiled(Entry::default()));
        self.end_bare_unit(self.program.main, Entry { start, ..Entry::default() });
        Ok(())
    }

    fn begin_bare_unit(&mut self, dummies: usize) -> Checked<u32> {
        self.unit = Draft::default();
        self.registers(usize::from(FIRST_DUMMY) + dummies)?;
        self.unit.dummies_end = self.unit.next_register;
        Ok(self.here())
    }

    fn end_bare_unit(&mut self, routine: usize, entry: Entry) {
        self.emit(Op::Return { choice: ZERO });
        self.program.routines[routine] =
            Routine::Compiled(Entry { unit: self.program.units.len(), ..entry });
        self.end_unit();
    }

    fn end_unit(&mut self) {
        let Draft { mut scope, dummies_end, most_registers, .. } = std::mem::take(&mut self.unit);
        scope.symbols.shrink_to_fit();
        self.program.units.push(Unit { scope, dummies_end, registers: most_registers.into() });
    }

    fn unit(&mut self, draft: Draft<'a>) -> Placed<()> {
        self.unit = draft;
        let (start, body) = (self.here(), std::mem::take(&mut self.unit.body));
        self.place_areas()?;
        self.reserve_registers(&body).map_err(|why| (body[0].0, why))?;
        for (place, label, statement) in &body {
            (self.unit.next_register, self.place) = (self.unit.lasting, *place);
            if let Statement::Header(header) | Statement::Entry(header) = statement {
                self.enter(header, *place)?;
            }
            self.statement(statement, *label, *place).map_err(|why| (*place, why))?;
        }
        if let Some((place, block)) = self.unit.blocks.pop() {
            let missing = match block {
                Block::If { .. } => "END IF".into(),
                Block::Select(_) => "END SELECT".into(),
                Block::Do { label: None, .. } => "END DO".into(),
                Block::Do { label: Some(label), .. } => {
                    format!("statement {label} in the same block")
                }
            };
            return Err((place, format!("this has no {missing} after it")));
        }
        self.resolve_marks(start);
        self.end_unit();
        Ok(())
    }

    /// Sets aside the registers of dummies, adjustable bounds and loops.
    fn reserve_registers(&mut self, body: &[(Place, Option<Label>, Statement<'a>)]) -> Checked<()> {
        self.unit.next_register = 0;
        self.registers(self.unit.dummies_end.into())?;
        for (_, array, bounds) in self.unit.adjustable.clone() {
            let first = self.registers(2 * bounds.len())?;
            let pairs = (first..).step_by(2).take(bounds.len());
            let dimension =
                |low| Dimension { lower: Word::In(low), extent: Some(Word::In(low + 1)) };
            self.symbol_mut(array).dimensions = pairs.map(dimension).collect();
        }
        let counts = |statement: &Statement<'_>| {
            matches!(
                statement,
                Statement::Action(Action::Do { repetition: Repetition::Counted(_), .. })
            )
        };
        let loops = body.iter().filter(|(_, _, statement)| counts(statement)).count();
        self.unit.next_loop_register = self.registers(loops * LOOP_REGISTERS)?;
        self.unit.lasting = self.unit.next_register;
        Ok(())
    }

    fn statement(
        &mut self,
        statement: &Statement<'a>,
        label: Option<Label>,
        place: Place,
    ) -> Checked<()> {
        if let Some(label) = label {
            self.bind(self.code_label(label)?);
        }
        match statement {
            Statement::Data(sets) => sets.iter().try_for_each(|set| self.data(set)),
            Statement::Action(Action::Assign(head, body))
                if self.define_statement_function(head, body) =>
            {
                Ok(())
            }
            Statement::Action(action) => {
                self.unit.executable_seen = true;
                self.executable(action, label, place)
            }
            Statement::End => self.executable(&Action::Return(None), label, place),
            _ => Ok(()),
        }
    }

    /// Gives values to the dummies that other ways into the unit have, and this one does not.
    fn unlisted_dummies(&mut self, listed: &mut Vec<Register>) -> Checked<()> {
        let alone = self.unit.first_dummies.is_none() && self.unit.entries.len() == 1;
        let first = self.unit.first_dummies.get_or_insert_with(|| listed.clone()).clone();
        match self.settings().rules().unlisted {
            Unlisted::ByPosition if listed.is_empty() => *listed = first,
            Unlisted::Kept if !alone => {
                let dummies = FIRST_DUMMY..self.unit.dummies_end;
                let homes = self
                    .unit
                    .kept_dummies
                    .map_or_else(|| self.allocate(8 * dummies.len() as u64), Ok)?;
                self.unit.kept_dummies = Some(homes);
                for (dummy, home) in dummies.zip((homes..).step_by(8)) {
                    let (cell, at) = (Cell::Quad, At::fixed(home));
                    self.emit(match listed.contains(&dummy) {
                        true => Op::Store { cell, from: dummy, at },
                        false => Op::Load { cell, to: dummy, at },
                    });
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Emits the way in at a header or an ENTRY, which the code before it jumps around.
    fn enter(&mut self, header: &Header<'a>, place: Place) -> Placed<()> {
        let inside = self.mark();
        self.jump(inside);
        self.program.places.push((self.here(), place));
        let mut entry = Entry {
            name: header.name.to_owned(),
            unit: self.program.units.len(),
            start: self.here(),
            ..Entry::default()
        };
        for name in &header.dummies {
            let symbol = self.intern(name);
            if let Class::Dummy(register) = self.symbol(symbol).class {
                entry.dummies.push(register);
            }
        }
        self.unlisted_dummies(&mut entry.dummies).map_err(|why| (place, why))?;
        if self.unit.kind == Some(UnitKind::Function) {
            let symbol = self.intern(header.name);
            entry.result = Some(self.type_of(symbol).map_err(|why| (place, why))?);
        }
        if let Some(routine) = self.unit.entries.pop_front() {
            self.program.routines[routine] = Routine::Compiled(entry);
        }
        for (place, array, bounds) in self.unit.adjustable.clone() {
            let symbol = self.symbol(array);
            if !matches!(symbol.class, Class::Dummy(_)) {
                return Err((place, format!("{} needs constant bounds", symbol.name)));
            }
            let homes = symbol.dimensions.clone();
            let values = self.dimensions(&bounds).map_err(|why| (place, why))?;
            for (index, (home, value)) in homes.iter().zip(values).enumerate() {
                let Word::In(lower) = home.lower else { continue };
                self.set(lower, value.lower);
                match value.extent {
                    Some(extent) => self.set(lower + 1, extent),
                    None => self.symbol_mut(array).dimensions[index].extent = None,
                }
            }
        }
        self.bind(inside);
        Ok(())
    }
}
