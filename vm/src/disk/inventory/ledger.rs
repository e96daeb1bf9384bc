//! The account of who uses each sector, kept during a scan and shared by the file systems of a hybrid disk.

use std::collections::{BTreeMap, BTreeSet};

use super::{Damage, DamageKind, File, Unit};
use crate::disk::{Disk, TrackSector};

/// How many of the places with the same damage a message names.
const PLACES_NAMED: usize = 3;

/// A file or a part of a file system, to which sectors and damage are charged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::disk) struct Owner(u32);

/// Stands for the disk as a whole.
const NOBODY: Owner = Owner(0);

enum Account {
    Structure(&'static str),
    File(String),
    /// A deleted file, which has no claim on its sectors and whose damage is not the disk's.
    Remains,
}

#[derive(Clone, Copy, Default)]
struct Cell {
    owner: Option<Owner>,
    /// Set if a map marks the sector as used, to the unit by which that map knows it.
    allocated: Option<Unit>,
    free: bool,
    reserved: bool,
}

#[derive(Default)]
struct Places {
    named: Vec<Unit>,
    count: usize,
}

pub(in crate::disk) struct Ledger<'a> {
    disk: &'a Disk,
    cells: Vec<Cell>,
    /// Those of files are in the order of the volumes' files.
    accounts: Vec<Account>,
    problems: BTreeMap<(Owner, DamageKind, String), Places>,
    /// The claims that may still be made. Only on a tangled disk do they run out.
    allowance: usize,
}

impl<'a> Ledger<'a> {
    pub(super) fn new(disk: &'a Disk) -> Self {
        let sectors = disk.sector_count() as usize;
        Self {
            disk,
            cells: vec![Cell::default(); sectors],
            accounts: vec![Account::Structure("")],
            problems: BTreeMap::new(),
            allowance: 2 * sectors + 20_000,
        }
    }

    /// Opens the account of a catalog, a map or the like.
    pub fn structure(&mut self, name: &'static str) -> Owner {
        self.open(Account::Structure(name))
    }

    /// Opens the account of a file, which must then be the next that its volume lists.
    pub fn file(&mut self, file: &File) -> Owner {
        self.open(if file.deleted { Account::Remains } else { Account::File(file.name.clone()) })
    }

    fn open(&mut self, account: Account) -> Owner {
        self.accounts.push(account);
        Owner(self.accounts.len() as u32 - 1)
    }

    fn indices(&self, unit: Unit) -> impl Iterator<Item = u32> + use<> {
        unit.indices(self.disk).into_iter().flatten()
    }

    fn update(&mut self, unit: Unit, change: impl Fn(&mut Cell)) {
        for index in self.indices(unit) {
            change(&mut self.cells[index as usize]);
        }
    }

    /// Records what a map of free space says. It comes before the claims.
    pub fn map(&mut self, unit: Unit, free: bool) {
        self.update(unit, |cell| if free { cell.free = true } else { cell.allocated = Some(unit) });
    }

    /// Excuses a unit from being lost: it is set aside for boot code or the like.
    pub fn reserve(&mut self, unit: Unit) {
        self.update(unit, |cell| cell.reserved = true);
    }

    /// Whether anything has claimed a part of the unit.
    pub fn is_claimed(&self, unit: Unit) -> bool {
        self.indices(unit).any(|index| self.cells[index as usize].owner.is_some())
    }

    /// Whether every map that has a sector marks it as free, and nothing has claimed it.
    pub(super) fn is_unused(&self, index: u32) -> bool {
        matches!(self.cells[index as usize], Cell { free: true, allocated: None, owner: None, .. })
    }

    /// Whether the disk is so tangled that the scan must stop.
    pub fn is_spent(&self) -> bool {
        self.allowance == 0
    }

    /// Counts a step of the scan. False if none was left.
    pub fn spend(&mut self) -> bool {
        self.allowance = self.allowance.saturating_sub(1);
        !self.is_spent()
    }

    /// Records that `owner` uses a unit, and whatever is wrong with that. False if it cannot be read.
    pub fn claim(&mut self, owner: Owner, unit: Unit) -> bool {
        self.spend();
        let Ok(indices) = unit.indices(self.disk) else {
            self.report_at(owner, DamageKind::BadChain, "points off the disk", unit);
            return false;
        };
        let (mut readable, mut free, mut rival) = (true, false, None);
        for index in indices {
            let cell = &mut self.cells[index as usize];
            readable &= self.disk.read(index).is_ok();
            free |= cell.free;
            rival = rival.or(cell.owner);
            if !matches!(self.accounts[owner.0 as usize], Account::Remains) {
                cell.owner.get_or_insert(owner);
            }
        }
        if !readable {
            self.report_at(owner, DamageKind::Unreadable, "unreadable", unit);
        }
        match (&self.accounts[owner.0 as usize], rival) {
            (Account::Remains, Some(_)) => self.report(owner, DamageKind::CrossLinked, ""),
            (Account::Remains, None) => {}
            (_, Some(rival)) => self.cross_link(owner, rival, unit),
            (_, None) if free => {
                self.report_at(owner, DamageKind::MarkedFree, "in use but marked as free", unit);
            }
            (_, None) => {}
        }
        readable
    }

    fn cross_link(&mut self, owner: Owner, rival: Owner, unit: Unit) {
        for (one, other) in BTreeSet::from([(owner, rival), (rival, owner)]) {
            let other = match &self.accounts[other.0 as usize] {
                _ if one == other => "itself",
                Account::File(name) => name.as_str(),
                Account::Structure(name) => name,
                Account::Remains => continue,
            };
            self.report_at(
                one,
                DamageKind::CrossLinked,
                &format!("cross-linked with {other}"),
                unit,
            );
        }
    }

    /// Records damage that has no one place.
    pub fn report(&mut self, owner: Owner, kind: DamageKind, what: &str) {
        self.problems.entry((owner, kind, what.into())).or_default();
    }

    /// Records damage. All that differs only in its place becomes one message.
    pub fn report_at(&mut self, owner: Owner, kind: DamageKind, what: &str, unit: Unit) {
        let places = self.problems.entry((owner, kind, what.into())).or_default();
        if places.count < PLACES_NAMED {
            places.named.push(unit);
        }
        places.count += 1;
    }

    /// Finds what nothing claimed, marks the files that are damaged, and lists the damage.
    pub(super) fn close<'f>(mut self, files: impl Iterator<Item = &'f mut File>) -> Vec<Damage> {
        if self.is_spent() {
            self.report(NOBODY, DamageKind::BadChain, "too tangled to follow to the end");
        } else {
            self.report_unclaimed();
        }
        let harmful = self.problems.keys().filter(|(_, kind, _)| *kind != DamageKind::MarkedFree);
        let harmed: BTreeSet<Owner> = harmful.map(|(owner, ..)| *owner).collect();
        let accounts = (0..).map(Owner).zip(&self.accounts);
        let of_files = accounts.filter(|(_, account)| !matches!(account, Account::Structure(_)));
        for ((owner, _), file) in of_files.zip(files) {
            // A live file may have been scanned after the deleted one whose place it took.
            let is_overwritten =
                file.deleted && file.data.units().any(|unit| self.is_claimed(unit));
            file.damaged = is_overwritten || harmed.contains(&owner);
        }
        let describe = |((owner, kind, what), places): ((Owner, _, String), Places)| {
            let (file, message) = match &self.accounts[owner.0 as usize] {
                Account::Remains => return None,
                Account::File(name) => (Some(name.clone()), what),
                Account::Structure(_) if owner == NOBODY => (None, what),
                Account::Structure(name) => (None, format!("{name}: {what}")),
            };
            Some(Damage { kind, file, message: message + &places.describe() })
        };
        self.problems.into_iter().filter_map(describe).collect()
    }

    fn report_unclaimed(&mut self) {
        let disk = self.disk;
        let blocks = (0..disk.blocks()).map(|number| Unit::Block(number as u16));
        for unit in disk.addresses().map(Unit::Sector).chain(blocks) {
            // A floppy's blocks are its sectors again.
            let is_new = matches!(unit, Unit::Sector(_)) || disk.tracks() == 0;
            if is_new
                && !self.is_claimed(unit)
                && self.indices(unit).any(|index| disk.read(index).is_err())
            {
                self.report_at(NOBODY, DamageKind::Unreadable, "unreadable, in no file", unit);
            }
            match unit {
                _ if !self.is_lost(unit) => {}
                Unit::Sector(address) if self.is_set_aside(address.track) => {
                    self.report_at(
                        NOBODY,
                        DamageKind::SetAside,
                        "lost, but whole blank tracks",
                        unit,
                    );
                }
                _ => self.report_at(
                    NOBODY,
                    DamageKind::Lost,
                    "lost: marked as used, but in no file",
                    unit,
                ),
            }
        }
    }

    fn is_lost(&self, unit: Unit) -> bool {
        self.indices(unit).map(|index| self.cells[index as usize]).all(|cell| {
            cell.allocated == Some(unit) && cell.owner.is_none() && !cell.free && !cell.reserved
        })
    }

    fn is_set_aside(&self, track: u8) -> bool {
        (0..self.disk.sectors_per_track()).map(|sector| TrackSector { track, sector }).all(
            |address| {
                let is_blank = self
                    .disk
                    .sector(address)
                    .is_ok_and(|data| data.iter().all(|&byte| byte == data[0]));
                is_blank && self.is_lost(Unit::Sector(address))
            },
        )
    }
}

impl Places {
    fn describe(&self) -> String {
        let named: Vec<String> = self.named.iter().map(Unit::to_string).collect();
        match self.count - named.len() {
            _ if named.is_empty() => String::new(),
            0 => format!(" ({})", named.join(", ")),
            more => format!(" ({} and {more} more)", named.join(", ")),
        }
    }
}
