//! NAMELIST: `$GROUP N=4, K(2)=1,2 $END`, or with `&` to begin and `/` to end.

use serde::{Deserialize, Serialize};
use trapdoor_machine::pdp11::System;

use super::list::List;
use super::records::Records;
use super::{Failure, ItemType, Kind, MAX_RECORD};
use crate::fortran::run::Process;
use crate::fortran::types::Span;

#[derive(Debug, Hash)]
pub(in crate::fortran) struct Group {
    pub name: String,
    /// Each variable, with the lower bound and the extent of its dimensions.
    pub members: Vec<(String, Vec<(i64, i64)>)>,
}

/// A statement under way.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Namelist {
    /// The type, the first element and the number of elements of each member.
    items: Vec<(ItemType, Span, usize)>,
    /// What has been read, from the group's name on.
    text: Option<Vec<u8>>,
}

/// The positions of the bytes that are outside strings and among `wanted`.
fn unquoted<'a>(text: &'a [u8], wanted: &'a [u8]) -> impl Iterator<Item = usize> + 'a {
    let mut quote = None;
    (0..text.len()).filter(move |&at| {
        match (quote, text[at]) {
            (None, byte @ (b'\'' | b'"')) => quote = Some(byte),
            (Some(open), byte) if open == byte => quote = None,
            _ => {}
        }
        quote.is_none() && wanted.contains(&text[at])
    })
}

/// Where the name begins, with its subscripts, that ends a text.
fn start_of_target(text: &[u8]) -> usize {
    let mut text = text.trim_ascii_end();
    if text.ends_with(b")") {
        text = text[..text.iter().rposition(|&byte| byte == b'(').unwrap_or(0)].trim_ascii_end();
    }
    text.iter()
        .rposition(|&byte| !byte.is_ascii_alphanumeric() && byte != b'_')
        .map_or(0, |at| at + 1)
}

impl Group {
    /// The number of the member that a target names, and of its element.
    fn find(&self, target: &[u8]) -> Option<(usize, usize)> {
        let target =
            String::from_utf8_lossy(target).to_ascii_uppercase().replace([' ', '\t', ')'], "");
        let (name, subscripts) = target.split_once('(').unwrap_or((&target, ""));
        let member = self.members.iter().position(|member| member.0 == name)?;
        let (mut element, mut stride) = (0i64, 1i64);
        for (subscript, (lower, extent)) in
            subscripts.split_terminator(',').zip(&self.members[member].1)
        {
            let offset = subscript
                .parse::<i64>()
                .ok()?
                .checked_sub(*lower)
                .filter(|offset| (0..*extent).contains(offset))?;
            (element, stride) = (element + offset * stride, stride * extent);
        }
        Some((member, element as usize))
    }
}

impl Namelist {
    pub fn add(&mut self, ty: ItemType, first: Span, count: usize) {
        self.items.push((ty, first, count));
    }

    /// Leaves the last record to be sent.
    pub fn write(
        &self,
        group: &Group,
        records: &mut Records,
        process: &mut Process,
        system: &mut System<'_>,
    ) -> Result<(), Failure> {
        records.put(format!(" &{}", group.name).as_bytes())?;
        for ((name, _), &(ty, first, count)) in group.members.iter().zip(&self.items) {
            records.send(true, process, system)?;
            records.put(format!(" {name}=").as_bytes())?;
            for element in (0..count).map(|index| first.step(index)) {
                if ty.kind == Kind::Text {
                    let pieces: Vec<_> =
                        process.bytes(element)?.split(|&byte| byte == b'\'').collect();
                    records.put(&[b"'", &pieces.join(&b"''"[..])[..], b"'"].concat())?;
                } else {
                    List::default().write(ty, element, records, process)?;
                }
                records.put(b",")?;
            }
        }
        records.send(true, process, system)?;
        records.put(b" /")
    }

    pub fn read(
        &mut self,
        group: &Group,
        records: &mut Records,
        process: &mut Process,
        system: &mut System<'_>,
    ) -> Result<(), Failure> {
        let body = self.gather(group, records, process, system)?;
        let signs: Vec<_> = unquoted(&body, b"=").collect();
        for (index, &sign) in signs.iter().enumerate() {
            let target = &body[start_of_target(&body[..sign])..sign];
            let unknown = || Failure::bad_data(&format!("a variable of {}", group.name), target);
            let (member, element) = group.find(target).ok_or_else(unknown)?;
            let &(ty, first, count) = self.items.get(member).ok_or_else(unknown)?;
            let end =
                signs.get(index + 1).map_or(body.len(), |&next| start_of_target(&body[..next]));
            let mut values =
                Records::of_text([body.get(sign + 1..end).unwrap_or_default(), b" /"].concat());
            let mut list = List::default();
            for element in element..count {
                list.read(ty, first.step(element), &mut values, process, system)?;
            }
        }
        Ok(())
    }

    /// Reads records up to the end of the group, and gives what lies inside it.
    fn gather(
        &mut self,
        group: &Group,
        records: &mut Records,
        process: &mut Process,
        system: &mut System<'_>,
    ) -> Result<Vec<u8>, Failure> {
        loop {
            records.fetch(process, system)?;
            let line = records.rest().trim_ascii_start();
            let named = |rest: &[u8]| {
                rest.get(..group.name.len())
                    .is_some_and(|name| name.eq_ignore_ascii_case(group.name.as_bytes()))
            };
            match (&mut self.text, line) {
                (Some(text), _) => text.extend([b" ", line].concat()),
                (None, [b'$' | b'&', rest @ ..]) if named(rest) => {
                    self.text = Some(rest[group.name.len()..].to_vec())
                }
                (None, _) => {}
            }
            let text = self.text.as_deref().unwrap_or_default();
            if let Some(end) = line
                .iter()
                .any(|byte| b"$&/".contains(byte))
                .then(|| unquoted(text, b"$&/").next())
                .flatten()
            {
                return Ok(text[..end].to_vec());
            } else if text.len() > MAX_RECORD {
                return Err(Failure::bad_data("the end of the group", text));
            }
            records.wanted = true;
        }
    }
}
