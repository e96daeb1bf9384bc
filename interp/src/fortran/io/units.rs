//! The table of units, and how they are connected to files.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use trapdoor_machine::pdp11::{Errno, Fd, Open, System};

use super::Failure;
use super::file::Unit;
use super::names::{is_terminal, resolve};
use crate::fortran::Dialect;
use crate::fortran::run::Process;

pub(super) const STANDARD_ERROR: i64 = 0;

const MOST_MISSING: usize = 16;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(in crate::fortran) struct Units {
    dialect: Dialect,
    open: BTreeMap<i64, Unit>,
    /// Whether `$` has left the terminal's line unfinished.
    pub(super) line_open: bool,
    /// Whether the last read of the keyboard met the end of the file.
    pub(super) keyboard_ended: bool,
    /// Whether the program has told the player, since the last input, to save its core image.
    pub asks_for_core: bool,
    /// The first files that the program tried to read, and that were not there.
    pub missing: Vec<String>,
}

/// What a routine of the library connects a file for.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::fortran) enum Purpose {
    Reading,
    Writing,
    Either,
}

fn not_in_folder(name: &[u8], errno: Errno) -> Failure {
    let name = String::from_utf8_lossy(name);
    let advice = format!(
        "; if it has another name there, put `files = {{ \"{name}\" = \"NAME\" }}` in trapdoor.toml"
    );
    let advice = if errno == Errno::NotFound { &advice } else { "" };
    Failure::Error(
        errno as i64,
        format!("cannot open {name} in the program's folder: {errno}{advice}"),
    )
}

impl Units {
    pub fn new(dialect: Dialect) -> Self {
        Self {
            dialect,
            open: dialect
                .rules()
                .terminals
                .iter()
                .map(|&number| (number, Unit::default()))
                .collect(),
            line_open: false,
            keyboard_ended: false,
            asks_for_core: false,
            missing: Vec::new(),
        }
    }

    pub(super) fn existing(&mut self, number: i64) -> Option<&mut Unit> {
        self.open.get_mut(&number)
    }

    /// The units that have a named file.
    pub fn names(&self) -> impl Iterator<Item = (i64, &[u8])> {
        self.open.iter().filter_map(|(&number, unit)| Some((number, unit.name.as_deref()?)))
    }

    pub(super) fn holder_of(&self, name: &[u8]) -> Option<i64> {
        self.open
            .iter()
            .find(|(_, unit)| unit.name.as_deref() == Some(name))
            .map(|(&number, _)| number)
    }

    pub(super) fn is_terminal(&self, number: i64) -> bool {
        self.open.get(&number).is_some_and(|unit| unit.fd.is_none())
    }

    pub(super) fn describe(&self, number: i64) -> String {
        match self.open.get(&number).and_then(|unit| unit.name.as_ref()) {
            Some(name) => format!("unit {number} ({})", String::from_utf8_lossy(name)),
            None => format!("unit {number}"),
        }
    }

    /// Why a unit has nothing to read, if that is because its file was never there.
    pub(super) fn absent(&self, number: i64) -> Option<Failure> {
        let unit = self.open.get(&number).filter(|unit| unit.absent)?;
        Some(not_in_folder(unit.name.as_ref()?, Errno::NotFound))
    }

    pub(super) fn note_missing(&mut self, name: &[u8]) {
        let name = String::from_utf8_lossy(name).into_owned();
        if self.missing.len() < MOST_MISSING && !self.missing.contains(&name) {
            self.missing.push(name);
        }
    }

    pub(super) fn default_name(&self, number: i64) -> Vec<u8> {
        let (prefix, digits, suffix) = self.dialect.rules().default_file;
        format!("{prefix}{number:0digits$}{suffix}").into()
    }

    /// Connects a unit to a file as it is, after closing any that it had.
    pub(super) fn connect(
        &mut self,
        number: i64,
        name: Vec<u8>,
        create: bool,
        system: &mut System<'_>,
    ) -> Result<&mut Unit, Failure> {
        if number < 0 {
            return Err(Failure::misuse("a unit number cannot be negative"));
        }
        self.close(number, false, system)?;
        let mut opened = system.open(&name, Open::Update);
        let absent = opened == Err(Errno::NotFound);
        if absent && create {
            opened = system.open(&name, Open::Create);
        } else if absent {
            self.note_missing(&name);
        }
        let fd = Some(opened.map_err(|errno| not_in_folder(&name, errno))?);
        let unit = Unit { fd, name: Some(name), next_record: 1, absent, ..Unit::default() };
        Ok(self.open.entry(number).insert_entry(unit).into_mut())
    }

    pub(super) fn connect_terminal(
        &mut self,
        number: i64,
        system: &mut System<'_>,
    ) -> Result<&mut Unit, Failure> {
        self.close(number, false, system)?;
        Ok(self.open.entry(number).insert_entry(Unit::default()).into_mut())
    }

    /// The terminal stays connected, and comes back to its units when their files are closed.
    pub fn close(
        &mut self,
        number: i64,
        delete: bool,
        system: &mut System<'_>,
    ) -> Result<(), Failure> {
        let closed = self.open.remove(&number);
        self.open.extend(Self::new(self.dialect).open.remove_entry(&number));
        let Some(Unit { fd: Some(fd), name, .. }) = closed else { return Ok(()) };
        system.close(fd)?;
        Ok(name.filter(|_| delete).map_or(Ok(()), |name| system.unlink(name))?)
    }
}

impl Process {
    /// A unit, which is connected to its default file if it has none.
    pub(super) fn connected(
        &mut self,
        number: i64,
        create: bool,
        system: &mut System<'_>,
    ) -> Result<&mut Unit, Failure> {
        if !self.units.open.contains_key(&number) {
            let name = resolve(&self.units.default_name(number), &self.program.settings, system);
            self.units.connect(number, name, create, system)?;
        }
        Ok(self.units.open.entry(number).or_default())
    }

    /// Connects a unit for the library: DEC's ASSIGN, IFILE and OFILE, and CMS's FILEDEF.
    pub fn assign(
        &mut self,
        number: i64,
        name: &[u8],
        purpose: Purpose,
        system: &mut System<'_>,
    ) -> Result<(), Failure> {
        if is_terminal(name) {
            return self.units.connect_terminal(number, system).map(drop);
        }
        let name = resolve(name, &self.program.settings, system);
        let unit = self.units.connect(number, name, purpose != Purpose::Reading, system)?;
        if purpose == Purpose::Writing { unit.append(b"", system) } else { Ok(()) }
    }

    /// The descriptor of a unit, for Unix's routines that work on bytes. `None` for the terminal.
    pub fn descriptor(
        &mut self,
        number: i64,
        system: &mut System<'_>,
    ) -> Result<Option<Fd>, Failure> {
        Ok(self.connected(number, true, system)?.fd)
    }
}
