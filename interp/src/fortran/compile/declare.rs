//! The first pass over a unit: its names, their types and shapes, and its labels.

use std::sync::Arc;

use super::layout::Associations;
use super::scope::{Class, Dimension, Scope, Word};
use super::{Checked, Compiler, Draft, Labelled, Placed};
use crate::fortran::io::Format;
use crate::fortran::program::{FIRST_DUMMY, Register};
use crate::fortran::source::{self, Place};
use crate::fortran::syntax::{
    self, Action, BaseType, Bounds, DataSet, Declaration, Declarator, Expression, Header, Item,
    Label, Reference, Statement, TypeName, UnitKind,
};
use crate::fortran::types::Type;

const MAX_DIMENSIONS: usize = 15;

impl<'a> Compiler<'a> {
    /// Reads the unit that begins `deck`, and leaves `deck` after its END.
    pub(super) fn declare_unit(&mut self, deck: &mut &'a [source::Statement]) -> Placed<Draft<'a>> {
        let scope = Scope::new(self.settings().integer(), self.settings().real());
        self.unit = Draft { scope, dummies_end: FIRST_DUMMY, ..Draft::default() };
        let mut associations = Associations::default();
        let start = deck[0].place();
        while let Some(written) = deck.split_off_first() {
            let place = written.place();
            let first = self.unit.kind.is_none();
            self.place = place;
            let statement = syntax::parse(&written.text, first)
                .map_err(|(offset, why)| (written.place_of(offset), written.explain(&why)))?;
            let last = matches!(statement, Statement::End);
            if first && !matches!(statement, Statement::Header(_)) {
                let main =
                    Header { kind: UnitKind::Program, name: "MAIN", ty: None, dummies: vec![] };
                self.declare(Statement::Header(main), None, place, &mut associations)
                    .map_err(|why| (place, why))?;
            }
            self.declare(statement, written.label, place, &mut associations)
                .map_err(|why| (place, why))?;
            if last {
                self.associate(associations)?;
                return Ok(std::mem::take(&mut self.unit));
            }
        }
        Err((start, "the program unit that begins here has no END".into()))
    }

    fn declare(
        &mut self,
        statement: Statement<'a>,
        label: Option<Label>,
        place: Place,
        associations: &mut Associations<'a>,
    ) -> Checked<()> {
        match &statement {
            Statement::Header(_) if self.unit.kind.is_some() => {
                return Err("the program unit before this has no END".into());
            }
            Statement::Header(header) => {
                self.unit.kind = Some(header.kind);
                self.declare_entry(header)?;
            }
            Statement::Entry(header) => self.declare_entry(header)?,
            Statement::Format(text) => return self.define_format(label, Format::parse(text)?),
            Statement::VariableFormat(pieces, values) => {
                self.unit.format_values.insert(self.program.formats.len() as u32, values.clone());
                return self.define_format(label, Format::variable(pieces.clone())?);
            }
            Statement::Action(action) => self.note_assigned_label(action),
            Statement::Declaration(_) | Statement::Data(_) | Statement::End => {}
        }
        if let Statement::Declaration(declaration) = statement {
            return self.declaration(declaration, place, associations);
        }
        if let Some(label) = label {
            let mark = self.mark();
            self.define_label(label, Labelled::Code(mark))?;
        }
        self.unit.body.push((place, label, statement));
        Ok(())
    }

    fn define_format(&mut self, label: Option<Label>, format: Format) -> Checked<()> {
        let number = self.program.formats.len() as u32;
        self.program.formats.push(Arc::new(format));
        self.define_label(label.ok_or("a FORMAT needs a label")?, Labelled::Format(number))
    }

    fn note_assigned_label(&mut self, action: &Action<'_>) {
        match action {
            Action::LogicalIf(_, action) => self.note_assigned_label(action),
            Action::AssignLabel(label, _) if !self.unit.assigned.contains(label) => {
                self.unit.assigned.push(*label);
            }
            _ => {}
        }
    }

    fn define_label(&mut self, label: Label, what: Labelled) -> Checked<()> {
        match self.unit.labels.insert(label, what) {
            Some(_) => Err(format!("the label {label} is used twice")),
            None => Ok(()),
        }
    }

    fn declare_entry(&mut self, header: &Header<'a>) -> Checked<()> {
        self.define_routine(header)?;
        if self.unit.kind == Some(UnitKind::Function) {
            let result = self.intern(header.name);
            self.symbol_mut(result).class = Class::Result;
            if let Some(ty) = &header.ty {
                self.symbol_mut(result).declared = Some(self.resolve_type(ty, None)?);
            }
        }
        for name in &header.dummies {
            let dummy = self.intern(name);
            if !matches!(self.symbol(dummy).class, Class::Dummy(_)) {
                let register: Register = self.unit.dummies_end;
                self.unit.dummies_end = register.checked_add(1).ok_or("too many arguments")?;
                self.symbol_mut(dummy).class = Class::Dummy(register);
            }
        }
        Ok(())
    }

    fn declaration(
        &mut self,
        declaration: Declaration<'a>,
        place: Place,
        associations: &mut Associations<'a>,
    ) -> Checked<()> {
        match declaration {
            Declaration::Names(ty, names) => {
                for declarator in names {
                    self.declare_name(ty.as_ref(), declarator, place)?;
                }
            }
            Declaration::Common(blocks) => {
                for (name, members) in blocks {
                    let block = self.common_block(name);
                    for member in members {
                        let symbol = self.declare_name(None, member, place)?;
                        associations.members.push((place, block, symbol));
                    }
                }
            }
            Declaration::Equivalence(sets) => {
                associations.equivalences.extend(sets.into_iter().map(|set| (place, set)));
            }
            Declaration::Implicit(rules) if rules.is_empty() => self.unit.scope.implicit.fill(None),
            Declaration::Implicit(rules) => {
                for (ty, ranges) in rules {
                    let ty = self.resolve_type(&ty, None)?;
                    for letter in ranges.into_iter().flat_map(|(first, last)| first..=last) {
                        self.unit.scope.implicit[letter as usize - usize::from(b'A')] = Some(ty);
                    }
                }
            }
            Declaration::Parameter(definitions) => {
                definitions
                    .iter()
                    .try_for_each(|(name, value)| self.define_constant(name, value, true))?;
            }
            Declaration::Untyped(definitions) => {
                definitions
                    .iter()
                    .try_for_each(|(name, value)| self.define_constant(name, value, false))?;
            }
            Declaration::Constants(ty, names) => {
                for mut declarator in names {
                    // An array of constants is kept as a variable.
                    let value = declarator.initial.pop_if(|_| declarator.bounds.is_empty());
                    let name = declarator.name;
                    self.declare_name(Some(&ty), declarator, place)?;
                    value.iter().try_for_each(|value| self.define_constant(name, value, true))?;
                }
            }
            Declaration::Namelist(groups) => {
                for (name, members) in groups {
                    self.unit.namelists.entry(name).or_default().extend(members);
                }
            }
            Declaration::External(names) => self.classify(&names, &Class::External),
            Declaration::Intrinsic(names) => self.classify(&names, &Class::Intrinsic),
            Declaration::Save => {}
        }
        Ok(())
    }

    fn define_constant(
        &mut self,
        name: &str,
        definition: &Expression<'a>,
        by_name: bool,
    ) -> Checked<()> {
        let (symbol, mut value) = (self.intern(name), self.constant(definition)?);
        if by_name || self.symbol(symbol).declared.is_some() {
            value = self.convert(value, self.type_of(symbol)?)?;
        }
        self.symbol_mut(symbol).class = Class::Constant(Box::new(value));
        Ok(())
    }

    fn classify(&mut self, names: &[&str], class: &Class) {
        for name in names {
            let index = self.intern(name);
            if let Class::Undecided = self.symbol(index).class {
                self.symbol_mut(index).class = class.clone();
            }
        }
    }

    /// A name may be given the same type twice, as happens when an include repeats a declaration.
    fn declare_name(
        &mut self,
        ty: Option<&TypeName<'a>>,
        declarator: Declarator<'a>,
        place: Place,
    ) -> Checked<usize> {
        let Declarator { name, bounds, size, mut data, initial } = declarator;
        let index = self.intern(name);
        if let Some(ty) = ty {
            let ty = self.resolve_type(ty, size.as_ref())?;
            if let Some(old) = self.symbol_mut(index).declared.replace(ty).filter(|&old| old != ty)
            {
                return Err(format!("{name} is {old} already"));
            }
        }
        if bounds.len() > MAX_DIMENSIONS {
            return Err(format!("{name} has more than {MAX_DIMENSIONS} dimensions"));
        }
        if !bounds.is_empty() {
            let dimensions = self.dimensions(&bounds).unwrap_or_else(|_| {
                let unknown =
                    vec![Dimension { lower: Word::Constant(1), extent: None }; bounds.len()];
                self.unit.adjustable.push((place, index, bounds));
                unknown.into()
            });
            self.symbol_mut(index).dimensions = dimensions;
        }
        if !initial.is_empty() {
            let each =
                if initial.len() == 1 { self.symbol(index).elements().unwrap_or(1) } else { 1 };
            let values =
                initial.into_iter().map(|value| (Some(Expression::Integer(each as i64)), value));
            let targets = vec![Item::One(Expression::Reference(Reference::plain(name)))];
            data = Some(DataSet { targets, values: values.collect() });
        }
        self.unit.body.extend(data.map(|set| (place, None, Statement::Data(vec![set]))));
        Ok(index)
    }

    pub(super) fn dimensions(&mut self, bounds: &[Bounds<'a>]) -> Checked<Box<[Dimension]>> {
        let dimension = |(lower, upper): &Bounds<'a>| {
            let lower =
                lower.as_ref().map_or(Ok(Word::Constant(1)), |lower| self.integer(lower))?;
            if let Expression::Star = upper {
                return Ok(Dimension { lower, extent: None });
            }
            let upper = self.integer(upper)?;
            Ok(Dimension { lower, extent: Some(self.distance(lower, upper)?) })
        };
        bounds.iter().map(dimension).collect()
    }

    fn resolve_type(&mut self, ty: &TypeName<'a>, size: Option<&Expression<'a>>) -> Checked<Type> {
        let size = match size.or(ty.size.as_ref()) {
            Some(Expression::Star) if ty.base == BaseType::Character => {
                return Ok(Type::Character(None));
            }
            size => size.map(|size| self.constant_integer(size)).transpose()?,
        };
        let settings = self.settings();
        // No integer is longer than a word machine's word.
        let whole =
            |bytes: i64| if settings.sized(1) > 1 { settings.sized(1) } else { bytes as u8 };
        Ok(match (ty.base, size) {
            (BaseType::Byte, None) => Type::Integer(whole(1)),
            (BaseType::Integer, None) => settings.integer(),
            (BaseType::Integer, Some(bytes @ (1 | 2 | 4 | 8))) => Type::Integer(whole(bytes)),
            (BaseType::Logical, None) => settings.logical(),
            (BaseType::Logical, Some(bytes @ (1 | 2 | 4 | 8))) => Type::Logical(whole(bytes)),
            (BaseType::Real, None | Some(4)) => settings.real(),
            (BaseType::Real, Some(8)) | (BaseType::Double, None) => settings.double(),
            (BaseType::Complex, None | Some(8)) => Type::Complex(settings.sized(4)),
            (BaseType::Complex, Some(16)) | (BaseType::DoubleComplex, None) => {
                Type::Complex(settings.sized(8))
            }
            (BaseType::Character, None) => Type::Character(Some(1)),
            (BaseType::Character, Some(length @ 1..=0xFF_FFFF)) => {
                Type::Character(Some(length as u32))
            }
            (_, Some(size)) => return Err(format!("this type cannot have the size {size}")),
        })
    }
}
