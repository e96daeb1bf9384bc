//! What a player's front end needs of a running game: its variables by name, and new dice.

use super::Fortran;
use super::compile::{Class, Symbol};
use super::program::{Program, Unit};
use super::run::Process;
use super::types::{Cell, Type};

/// A smaller number in a generator is an index or a count, and no seed.
const LEAST_SEED: u64 = 1 << 8;
/// The bits of a seed that are stirred. It stays in its range, and odd or even.
const STIRRED: i64 = 0xFE;

/// A simple integer variable with a fixed address.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Integer {
    address: usize,
    size: u8,
}

impl Integer {
    fn of(unit: &Unit, symbol: &Symbol) -> Option<Self> {
        match (&symbol.class, unit.scope.type_of(symbol)) {
            (&Class::Static(address), Ok(Type::Integer(size))) if symbol.dimensions.is_empty() => {
                Some(Self { address: address as usize, size })
            }
            _ => None,
        }
    }

    fn cell(self, program: &Program) -> Cell {
        program.settings.cell(Type::Integer(self.size))
    }

    fn read(self, program: &Program, memory: &[u8]) -> Option<i64> {
        self.cell(program).load(memory, self.address)
    }
}

impl Fortran {
    /// An integer of the routines under way, the outermost first, or else of any COMMON block.
    pub fn integer_named(&self, name: &str) -> Option<i64> {
        self.runtime.processes().find_map(|(_, process)| {
            let Process { program, calls, memory, .. } = process;
            let find = |unit: &Unit, must_be_common: bool| {
                let symbols = &unit.scope.symbols;
                let symbol = symbols.iter().find(|it| it.name.eq_ignore_ascii_case(name))?;
                Integer::of(unit, symbol).filter(|_| symbol.common.is_some() || !must_be_common)
            };
            let mut active = calls.iter().filter_map(|call| program.entry(call.routine));
            let found = active.find_map(|entry| find(&program.units[entry.unit], false));
            found
                .or_else(|| program.units.iter().find_map(|unit| find(unit, true)))?
                .read(program, memory)
        })
    }

    /// Whether any routine has a simple integer of this name.
    pub fn has_integer(&self, name: &str) -> bool {
        let mut units = self.started.iter().flat_map(|(_, program)| &program.units);
        units.any(|unit| {
            let mut named =
                unit.scope.symbols.iter().filter(|it| it.name.eq_ignore_ascii_case(name));
            named.any(|symbol| Integer::of(unit, symbol).is_some())
        })
    }

    /// Seeds the library's generators anew, and stirs those that the program keeps for itself.
    pub fn throw_dice(&mut self, dice: u32) {
        for (_, process) in self.runtime.processes_mut() {
            process.library.seed_all(dice);
            let Process { program, memory, .. } = process;
            for (seed, bits) in own_seeds(program).into_iter().zip(dice.to_le_bytes().repeat(16)) {
                // What has never changed may be the generator's multiplier.
                let is_seed = |&value: &i64| {
                    value.unsigned_abs() >= LEAST_SEED
                        && Some(value) != seed.read(program, &program.image)
                };
                if let Some(value) = seed.read(program, memory).filter(is_seed) {
                    let stirred = value ^ (i64::from(bits) & STIRRED).max(2);
                    seed.cell(program).store(memory, seed.address, stirred);
                }
            }
        }
    }
}

/// The integers that are called a seed, and those of a function such as RAN or RND, unless a large COMMON block has them.
fn own_seeds(program: &Program) -> Vec<Integer> {
    let entries = (0..program.routines.len()).filter_map(|routine| program.entry(routine));
    let is_generator = |name: &str| name.starts_with("RAN") || name.starts_with("RND");
    let generators = entries.filter(|entry| entry.result.is_some() && is_generator(&entry.name));
    let generators: Vec<_> = generators.map(|entry| entry.unit).collect();
    let mut seeds = Vec::new();
    for (number, unit) in program.units.iter().enumerate() {
        for symbol in &unit.scope.symbols {
            let Some(integer) = Integer::of(unit, symbol) else { continue };
            let is_small = |block: u32| {
                program.commons[block as usize].size <= 2 * integer.cell(program).size() as u64
            };
            let is_own = generators.contains(&number) && symbol.common.is_none_or(is_small);
            if (is_own || symbol.name.contains("SEED")) && !seeds.contains(&integer) {
                seeds.push(integer);
            }
        }
    }
    seeds
}
