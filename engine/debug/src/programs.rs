//! Listings, and the name of the program in memory.
//!
//! A program can arrive by a boot, by RUN, by the CHAIN routine or in a saved game, so it is known
//! by its lines: it is the file on the disks that has most of them.

use std::cell::RefCell;
use std::collections::HashSet;
use std::rc::Rc;

use trapdoor_core::drive::Driver;
use trapdoor_core::text::printable;
use trapdoor_core::{Guest, on_disk};
use trapdoor_interp::applesoft::Applesoft;
use trapdoor_interp::basic::Program;
use trapdoor_machine::disk::Disk;
use trapdoor_machine::disk::inventory::Inventory;

use super::state::{State, disks_of};
use super::targets::Target;

const MOST_REMEMBERED: usize = 32;

/// A BASIC program or a FORTRAN file.
pub struct Listing {
    /// What the debugger calls it.
    pub name: String,
    /// The number and the text of each line. BASIC's text starts with the number.
    pub rows: Vec<(u32, String)>,
}

impl Listing {
    fn of_program(name: String, program: &Program) -> Self {
        Self { name, rows: program.lines().map(|line| (line.number.into(), line.text())).collect() }
    }

    /// The index of the first row with at least this number.
    pub fn index_of(&self, line: u32) -> usize {
        self.rows.iter().position(|row| row.0 >= line).unwrap_or(self.rows.len())
    }
}

pub struct Programs {
    title: String,
    /// The listing that was opened, if one was.
    opened: Option<Program>,
    basic: RefCell<Vec<(Program, String, Rc<Listing>)>>,
    fortran: RefCell<Vec<Rc<Listing>>>,
}

impl Programs {
    pub fn new(guest: &Guest, title: &str) -> Self {
        let program = guest
            .apple()
            .filter(|&apple| Target::line(apple).is_none())
            .map(Applesoft::basic_program);
        let opened = program.filter(|program| program.lines().next().is_some());
        let (basic, fortran) = Default::default();
        Self { title: printable(title), opened, basic, fortran }
    }

    pub fn running(&self, state: &State) -> Option<Rc<Listing>> {
        let program = match &state.guest {
            Guest::Apple(apple) => apple.basic_program(),
            Guest::Fortran(fortran) => return self.named(state, &fortran.position()?.file),
            Guest::Pdp11(_) => return None,
        };
        let (mut known, asked) = (self.basic.borrow_mut(), &state.inputs.origin.name);
        if let Some((.., listing)) = known.iter().find(|it| it.0 == program && it.1 == *asked) {
            return Some(listing.clone());
        }
        let listing = Rc::new(Listing::of_program(self.identify(state, &program), &program));
        known.truncate(MOST_REMEMBERED);
        known.insert(0, (program, asked.clone(), listing.clone()));
        Some(listing)
    }

    pub fn named(&self, state: &State, name: &str) -> Option<Rc<Listing>> {
        let Guest::Fortran(fortran) = &state.guest else {
            let running = self.running(state)?;
            if is_same_name(name, &running.name) {
                return Some(running);
            }
            let found = self.candidates(state).into_iter().find(|it| is_same_name(name, &it.0));
            return found.map(|(name, program)| Rc::new(Listing::of_program(name, &program)));
        };
        let mut known = self.fortran.borrow_mut();
        if let Some(listing) = known.iter().find(|listing| listing.name == name) {
            return Some(listing.clone());
        }
        let files = fortran.source_files();
        let file =
            files.get(name).or_else(|| files.iter().find(|file| is_same_name(name, file)))?;
        let text = fortran.source(file)?;
        let rows = (1..).zip(text.lines().map(|row| printable(row).replace('\t', "      ")));
        let listing = Rc::new(Listing { name: (*file).into(), rows: rows.collect() });
        if !known.iter().any(|other| other.name == listing.name) {
            known.push(listing.clone());
        }
        Some(listing)
    }

    pub fn names(&self, state: &State) -> Vec<String> {
        if let Guest::Fortran(fortran) = &state.guest {
            return fortran.source_files().into_iter().map(Into::into).collect();
        }
        let running = self.running(state).map(|listing| listing.name.clone());
        let others = self.candidates(state).into_iter().map(|(name, _)| name);
        let mut seen = HashSet::new();
        running.into_iter().chain(others).filter(|name| seen.insert(name.clone())).collect()
    }

    fn candidates(&self, state: &State) -> Vec<(String, Program)> {
        let disks = [state.inputs.origin.disks.clone(), disks_of(&state.guest)].concat();
        let opened = self.opened.iter().map(|program| (self.title.clone(), program.clone()));
        opened.chain(disks.iter().flat_map(programs_on)).collect()
    }

    fn identify(&self, state: &State, program: &Program) -> String {
        let edited = state.edited.iter().rfind(|edited| *edited.after == *program);
        let loaded = edited.map_or(program, |edited| &edited.before);
        let candidates =
            self.candidates(state).into_iter().map(|(name, stored)| ((), name, stored));
        likest(state, loaded, candidates).map_or_else(|| "(memory)".into(), |(_, name, _)| name)
    }

    /// Whether a listing's name is that of the one that was opened.
    pub fn is_opened(&self, name: &str) -> bool {
        self.opened.is_some() && name == self.title
    }

    /// Which of the game's disks a program came from, its name there, and what that file holds. A listing has no name.
    pub fn file_of(&self, state: &State, program: &Program) -> ((Option<usize>, String), Program) {
        let opened = self.opened.iter().map(|opened| (None, String::new(), opened.clone()));
        let mut driver = Driver::clone(state);
        driver.read_drives();
        let stored = driver.drives.disks.iter().enumerate().flat_map(|(index, floppy)| {
            programs_on(&floppy.disk).into_iter().map(move |(name, it)| (Some(index), name, it))
        });
        let found = likest(state, program, opened.chain(stored));
        let (disk, name, stored) = found.unwrap_or((None, String::new(), program.clone()));
        ((disk, name), stored)
    }
}

/// The file that has most of a program's lines, if any has more than half.
fn likest<T>(
    state: &State,
    program: &Program,
    files: impl DoubleEndedIterator<Item = (T, String, Program)>,
) -> Option<(T, String, Program)> {
    let lines: HashSet<_> = program.lines().map(|line| (line.number, line.tokens)).collect();
    let score = |(_, name, other): &(T, String, Program)| {
        let shared = other.lines().filter(|it| lines.contains(&(it.number, it.tokens))).count();
        let is_asked = is_same_name(&state.inputs.origin.name, name);
        (shared, std::cmp::Reverse(other.lines().count() - shared), is_asked)
    };
    files.rev().max_by_key(score).filter(|best| 2 * score(best).0 > lines.len())
}

fn programs_on(disk: &Disk) -> Vec<(String, Program)> {
    let inventory = Inventory::of(disk);
    inventory
        .files()
        .filter_map(|file| Some((file.name.clone(), on_disk::program(file, disk)?)))
        .collect()
}

/// Whether what the user typed names a program or file. Case and folders do not count.
pub(crate) fn is_same_name(typed: &str, name: &str) -> bool {
    let [typed, name] = [typed, name].map(|path| path.rsplit('/').next().unwrap_or(path));
    typed.eq_ignore_ascii_case(name)
}
