//! The names of a program unit, and the values that expressions yield while compiling.

use std::collections::HashMap;
use std::sync::Arc;

use super::{Checked, Compiler};
use crate::fortran::program::Register;
use crate::fortran::types::Type;

/// A register's worth, known now or at run time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::fortran) enum Word {
    Constant(i64),
    In(Register),
}

#[derive(Clone, Debug)]
pub(in crate::fortran) enum Value {
    /// A number, a logical, or the span of a string.
    Word(Type, Word),
    Complex(u8, [Word; 2]),
    /// A string that is known now. Where a number is wanted, it is a Hollerith constant.
    Literal(Arc<[u8]>),
}

impl Value {
    pub(super) fn ty(&self) -> Type {
        match self {
            Self::Word(ty, _) => *ty,
            Self::Complex(bytes, _) => Type::Complex(*bytes),
            Self::Literal(text) => Type::Character(Some(text.len() as u32)),
        }
    }

    pub(super) fn is_constant(&self) -> bool {
        match self {
            Self::Word(ty, word) => !ty.is_text() && matches!(word, Word::Constant(_)),
            Self::Complex(_, parts) => matches!(parts, [Word::Constant(_), Word::Constant(_)]),
            Self::Literal(_) => true,
        }
    }
}

/// What a name stands for.
#[derive(Clone, Debug)]
pub(in crate::fortran) enum Class {
    /// A function, or a variable that gets its place when first used.
    Undecided,
    Static(u32),
    Dummy(Register),
    /// The value of the function.
    Result,
    Constant(Box<Value>),
    StatementFunction(usize),
    External,
    Intrinsic,
}

#[derive(Clone, Copy, Debug)]
pub(in crate::fortran) struct Dimension {
    pub lower: Word,
    /// `None` for `*`.
    pub extent: Option<Word>,
}

#[derive(Clone, Debug)]
pub(in crate::fortran) struct Symbol {
    pub name: Arc<str>,
    pub(super) declared: Option<Type>,
    pub dimensions: Box<[Dimension]>,
    pub class: Class,
    /// The number of its COMMON block.
    pub common: Option<u32>,
}

impl Symbol {
    /// How many elements it has, if that is fixed.
    pub fn elements(&self) -> Option<u64> {
        self.dimensions.iter().try_fold(1u64, |count, dimension| match dimension.extent {
            Some(Word::Constant(extent)) => Some(count.saturating_mul(extent.max(0) as u64)),
            _ => None,
        })
    }
}

#[derive(Clone, Debug, Default)]
pub(in crate::fortran) struct Scope {
    pub symbols: Vec<Symbol>,
    by_name: HashMap<Arc<str>, u32>,
    /// The type that each first letter gives.
    pub(super) implicit: Vec<Option<Type>>,
}

impl Scope {
    pub(super) fn new(integer: Type, real: Type) -> Self {
        let rule = |letter| Some(if (b'I'..=b'N').contains(&letter) { integer } else { real });
        Self { implicit: (b'A'..=b'Z').map(rule).collect(), ..Self::default() }
    }

    pub fn type_of(&self, symbol: &Symbol) -> Result<Type, String> {
        let implied = || self.implicit[usize::from(symbol.name.as_bytes()[0] - b'A')];
        symbol.declared.or_else(implied).ok_or_else(|| format!("{} has no type", symbol.name))
    }
}

impl Compiler<'_> {
    pub(super) fn find(&self, name: &str) -> Option<usize> {
        self.unit.scope.by_name.get(self.settings().significant(name)).map(|&index| index as usize)
    }

    /// The number of a symbol, which is made if it is new.
    pub(super) fn intern(&mut self, name: &str) -> usize {
        self.find(name).unwrap_or_else(|| {
            let name: Arc<str> = self.settings().significant(name).into();
            let scope = &mut self.unit.scope;
            scope.by_name.insert(name.clone(), scope.symbols.len() as u32);
            scope.symbols.push(Symbol {
                name,
                declared: None,
                dimensions: Box::default(),
                class: Class::Undecided,
                common: None,
            });
            scope.symbols.len() - 1
        })
    }

    pub(super) fn symbol(&self, index: usize) -> &Symbol {
        &self.unit.scope.symbols[index]
    }

    pub(super) fn symbol_mut(&mut self, index: usize) -> &mut Symbol {
        &mut self.unit.scope.symbols[index]
    }

    pub(super) fn type_of(&self, index: usize) -> Checked<Type> {
        self.unit.scope.type_of(self.symbol(index))
    }

    pub(super) fn binding(&self, name: &str) -> Option<Value> {
        self.bindings.iter().rev().find(|bound| bound.0 == name).map(|bound| bound.1.clone())
    }
}
