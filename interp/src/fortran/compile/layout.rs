//! Where variables lie: COMMON, EQUIVALENCE, and the data space as a whole.

use std::collections::HashMap;

use super::scope::{Class, Word};
use super::{Checked, Compiler, Placed};
use crate::fortran::program::Common;
use crate::fortran::source::Place;
use crate::fortran::syntax::Reference;
use crate::fortran::types::Type;

/// Kept free at the bottom, so that element 0 of the first array is in memory as on a real machine.
const GUARD: u64 = 64;

/// Kept free at the top for the stack.
const LEAST_STACK: u64 = 256;

/// A unit's COMMON and EQUIVALENCE statements, which wait until every type and shape is known.
#[derive(Default)]
pub(super) struct Associations<'a> {
    /// Each with its block and its symbol.
    pub members: Vec<(Place, u32, usize)>,
    pub equivalences: Vec<(Place, Vec<Reference<'a>>)>,
}

/// Variables that lie at fixed distances from one another.
pub(super) struct Area {
    place: Place,
    common: Option<u32>,
    /// Each symbol with its offset.
    members: Vec<(usize, i64)>,
    size: u64,
}

/// The area of each symbol that has one, and its offset there.
type Homes = HashMap<usize, (usize, i64)>;

impl<'a> Compiler<'a> {
    pub(super) fn common_block(&mut self, name: &str) -> u32 {
        let name = self.settings().significant(name);
        if let Some(&known) = self.commons.get(name) {
            return known as u32;
        }
        self.commons.insert(name.to_owned(), self.program.commons.len());
        self.program.commons.push(Common { name: name.to_owned(), address: 0, size: 0 });
        self.program.commons.len() as u32 - 1
    }

    /// The bytes that a static variable takes.
    pub(super) fn size_of(&self, index: usize) -> Checked<u64> {
        let (symbol, ty) = (self.symbol(index), self.type_of(index)?);
        let name = &symbol.name;
        if !matches!(symbol.class, Class::Undecided) {
            return Err(format!("{name} cannot be in COMMON or EQUIVALENCE"));
        }
        match symbol.elements().filter(|_| ty.size() > 0) {
            Some(count) => Ok(count.saturating_mul(ty.size().into()).min(u32::MAX.into())),
            None => Err(format!("{name} needs a constant size, since it is no argument")),
        }
    }

    /// Groups the unit's variables into areas, and makes each COMMON block long enough.
    pub(super) fn associate(&mut self, associations: Associations<'a>) -> Placed<()> {
        let mut homes = Homes::new();
        let mut blocks = HashMap::new();
        for (place, block, symbol) in associations.members {
            let area = *blocks.entry(block).or_insert_with(|| self.new_area(place, Some(block)));
            self.append(area, symbol, &mut homes).map_err(|why| (place, why))?;
        }
        for (place, set) in associations.equivalences {
            self.equivalence(&set, place, &mut homes).map_err(|why| (place, why))?;
        }
        let mut areas = std::mem::take(&mut self.unit.areas);
        areas.retain(|area| !area.members.is_empty());
        for area in &mut areas {
            self.measure(area).map_err(|why| (area.place, why))?;
        }
        self.unit.areas = areas;
        Ok(())
    }

    fn new_area(&mut self, place: Place, common: Option<u32>) -> usize {
        self.unit.areas.push(Area { place, common, members: Vec::new(), size: 0 });
        self.unit.areas.len() - 1
    }

    fn append(&mut self, area: usize, symbol: usize, homes: &mut Homes) -> Checked<()> {
        let (size, ty) = (self.size_of(symbol)?, self.type_of(symbol)?);
        let alignment = if ty.is_text() || !self.settings().rules().pads_common {
            1
        } else {
            ty.size().min(self.settings().integer().size())
        };
        let offset = self.unit.areas[area].size.next_multiple_of(alignment.into());
        if homes.insert(symbol, (area, offset as i64)).is_some() {
            return Err(format!("{} is in COMMON twice", self.symbol(symbol).name));
        }
        self.unit.areas[area].members.push((symbol, offset as i64));
        self.unit.areas[area].size = offset + size;
        Ok(())
    }

    fn equivalence(
        &mut self,
        set: &[Reference<'a>],
        place: Place,
        homes: &mut Homes,
    ) -> Checked<()> {
        let mut anchor: Option<(usize, i64)> = None;
        for reference in set {
            let symbol = self.intern(reference.name);
            if !homes.contains_key(&symbol) {
                let area = self.new_area(place, None);
                self.append(area, symbol, homes)?;
            }
            if let Some((other, _)) = anchor {
                self.check_overlay([symbol, other], place)?;
            }
            let this = (symbol, self.offset_within(symbol, reference)?);
            let [this, that] = [this, *anchor.get_or_insert(this)]
                .map(|(symbol, within)| (homes[&symbol].0, homes[&symbol].1 + within));
            self.merge(this, that, homes)
                .map_err(|why| format!("EQUIVALENCE of {} {why}", reference.name))?;
        }
        Ok(())
    }

    /// The standard gives INTEGER, LOGICAL and REAL one size. A source that knows better fills one with two.
    fn check_overlay(&mut self, pair: [usize; 2], place: Place) -> Checked<()> {
        let types = [self.type_of(pair[0])?, self.type_of(pair[1])?];
        let wide = |ty: &Type| matches!(ty, Type::Logical(4) | Type::Real(4));
        if types.contains(&Type::Integer(2))
            && types.iter().any(wide)
            && self.size_of(pair[0])? != self.size_of(pair[1])?
        {
            let [one, other] = pair.map(|symbol| self.symbol(symbol).name.clone());
            self.place = place;
            self.doubt(false, format!("{one} is to overlay {other}"));
        }
        Ok(())
    }

    fn offset_within(&mut self, symbol: usize, reference: &Reference<'a>) -> Checked<i64> {
        let (element, bias) = self.element(symbol, reference.arguments.as_deref())?;
        let first = match reference.substring.as_deref() {
            Some([Some(first), _]) => self.constant_integer(first)?,
            _ => 1,
        };
        let size = self.type_of(symbol)?.size();
        let offset = i128::from(bias) * i128::from(size) + i128::from(first) - 1;
        match (element, i32::try_from(offset)) {
            (Word::Constant(0), Ok(offset)) => Ok(offset.into()),
            _ => Err(format!("the subscripts of {} are out of range", reference.name)),
        }
    }

    /// Makes two points, each an area and an offset, the same.
    fn merge(
        &mut self,
        one: (usize, i64),
        other: (usize, i64),
        homes: &mut Homes,
    ) -> Result<(), &'static str> {
        let areas = &mut self.unit.areas;
        if one.0 == other.0 {
            return if one == other { Ok(()) } else { Err("contradicts its place") };
        }
        let weight = |area: usize| (areas[area].common.is_some(), areas[area].members.len());
        let (from, to) = if weight(one.0) < weight(other.0) { (one, other) } else { (other, one) };
        if areas[from.0].common.is_some() {
            return Err("joins two COMMON blocks");
        }
        for (symbol, offset) in std::mem::take(&mut areas[from.0].members) {
            let offset = offset + to.1 - from.1;
            homes.insert(symbol, (to.0, offset));
            areas[to.0].members.push((symbol, offset));
        }
        Ok(())
    }

    /// Makes an area begin at offset 0, and finds its size.
    fn measure(&mut self, area: &mut Area) -> Checked<()> {
        let lowest = area.members.iter().map(|member| member.1).min().unwrap_or(0);
        if lowest < 0 && area.common.is_some() {
            return Err("EQUIVALENCE extends this COMMON block before its start".into());
        }
        area.size = 0;
        for (symbol, offset) in &mut area.members {
            *offset -= lowest;
            area.size = area.size.max(*offset as u64 + self.size_of(*symbol)?);
        }
        if let Some(block) = area.common {
            let common = &mut self.program.commons[block as usize];
            let (before, name) = (common.size, common.name.clone());
            common.size = before.max(area.size);
            if before != 0 && before != area.size {
                self.place = area.place;
                self.doubt(false, format!("COMMON /{name}/ has two sizes"));
            }
        }
        Ok(())
    }

    /// Gives addresses to the COMMON blocks among `areas` that have none yet.
    pub(super) fn place_commons(&mut self, areas: &[Area]) -> Placed<()> {
        for area in areas {
            let Some(block) = area.common.map(|block| block as usize) else { continue };
            if let Common { address: 0, size, .. } = self.program.commons[block] {
                let address = self.allocate(size).map_err(|why| (area.place, why))?;
                self.program.commons[block].address = address;
            }
        }
        Ok(())
    }

    /// Gives addresses to the members of the unit's areas.
    pub(super) fn place_areas(&mut self) -> Placed<()> {
        for area in std::mem::take(&mut self.unit.areas) {
            let start = match area.common {
                Some(block) => self.program.commons[block as usize].address,
                None => self.allocate(area.size).map_err(|why| (area.place, why))?,
            };
            for (symbol, offset) in area.members {
                self.symbol_mut(symbol).class = Class::Static(start + offset as u32);
                self.symbol_mut(symbol).common = area.common;
            }
        }
        Ok(())
    }

    /// Takes zeroed room in the data space.
    pub(super) fn allocate(&mut self, size: u64) -> Checked<u32> {
        let start =
            ((self.origin + self.program.image.len()) as u64).next_multiple_of(2).max(GUARD);
        let (end, memory) = (start.saturating_add(size), self.settings().memory);
        if end.saturating_add(LEAST_STACK) > memory.into() && !self.inspecting {
            return Err(format!(
                "the data does not fit in {}K; ask for more with --recipe large, or `memory` in trapdoor.toml",
                memory >> 10
            ));
        }
        self.program.image.resize(end as usize - self.origin, 0);
        Ok(start as u32)
    }

    /// The address of a constant string. Blanks or zeros follow it, for a routine that takes it as numbers.
    pub(super) fn string_address(&mut self, text: &[u8]) -> Checked<u32> {
        if let Some(&known) = self.strings.get(text) {
            return Ok(known);
        }
        let settings = self.settings();
        let (word, ends_in_zero) =
            (usize::from(settings.sized(1)), settings.rules().text_ends_in_zero);
        let blanks_end = text.len().next_multiple_of(if ends_in_zero { word } else { 4 });
        let address = self.allocate((blanks_end + if ends_in_zero { 8 } else { 0 }) as u64)?;
        let room = &mut self.program.image[address as usize - self.origin..];
        room[..blanks_end].fill(b' ');
        room[..text.len()].copy_from_slice(text);
        self.strings.insert(text.to_vec(), address);
        Ok(address)
    }
}
