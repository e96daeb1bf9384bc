//! Changes to a BASIC program, by the numbers of its lines.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use trapdoor_interp::basic::{Basic, Line, Parts, Program};

use super::model::{Action, Row, Sign};

/// Where Applesoft has a program, and what ends one. A file that has just been added has neither.
const ORIGIN: u16 = 0x0801;
const END_MARKER: [u8; 2] = [0, 0];

/// The tokens of a line before and after. Empty ones stand for no line.
#[derive(Default)]
pub(super) struct Edit {
    old: Vec<u8>,
    pub new: Vec<u8>,
}

fn read_rows(basic: Basic, rows: &[Row]) -> Result<BTreeMap<u16, Edit>, String> {
    let mut edits = BTreeMap::<_, Edit>::new();
    for Row { sign, text } in rows {
        let (number, tokens) =
            basic.read_line(text).map_err(|cause| format!("`{text:.30}`: {cause}"))?;
        if tokens.is_empty() {
            return Err(format!("line {number} needs its text in the patch"));
        }
        let Edit { old, new } = edits.entry(number).or_default();
        for (side, other) in [(old, Sign::New), (new, Sign::Old)] {
            if *sign != other && !std::mem::replace(side, tokens.clone()).is_empty() {
                return Err(format!("line {number} is in the patch twice"));
            }
        }
    }
    Ok(edits)
}

/// The edits that a program has yet to have, if it is the one that the rows are for.
pub(super) fn due(program: &Program, rows: &[Row]) -> Result<BTreeMap<u16, Edit>, String> {
    let lines: HashSet<_> = program.lines().map(|line| (line.number, line.tokens)).collect();
    let numbers: HashSet<_> = lines.iter().map(|line| line.0).collect();
    let has = |number, tokens: &[u8]| match tokens {
        [] => !numbers.contains(&number),
        _ => lines.contains(&(number, tokens)),
    };
    let mut edits = read_rows(program.basic(), rows)?;
    edits.retain(|&number, edit| !has(number, &edit.new));
    match edits.iter().find(|&(&number, edit)| !has(number, &edit.old)) {
        None => Ok(edits),
        Some((number, _)) if !numbers.contains(number) => Err(format!("it has no line {number}")),
        Some((number, edit)) if edit.old.is_empty() => {
            Err(format!("it has a line {number} already, and the patch has no `-` row for that"))
        }
        Some((number, _)) => Err(format!("its line {number} is not as the patch expects")),
    }
}

/// The program with the changes made. A line keeps its place, even among lines that are out of order.
pub(super) fn apply(
    program: &Program,
    rows: &[Row],
    origin: Option<u16>,
    tail: Option<&[u8]>,
) -> Result<Program, String> {
    let (mut added, mut changed): (BTreeMap<_, _>, BTreeMap<_, _>) =
        due(program, rows)?.into_iter().partition(|(_, edit)| edit.old.is_empty());
    let (old, mut lines) = (program.parts(), Vec::new());
    for (number, tokens) in old.lines.iter().cloned() {
        while let Some(first) = added.first_entry().filter(|first| *first.key() < number) {
            lines.push((*first.key(), first.remove().new));
        }
        match changed.extract_if(number..=number, |_, edit| edit.old == tokens).next() {
            Some((_, Edit { new, .. })) => lines.extend((!new.is_empty()).then_some((number, new))),
            None => lines.push((number, tokens)),
        }
    }
    lines.extend(added.into_iter().map(|(number, edit)| (number, edit.new)));
    let usual = usual_parts(program);
    let tail = tail.map_or(usual.tail, Vec::from);
    let new = Parts { lines, origin: origin.unwrap_or(usual.origin), tail };
    if new == old {
        return Ok(program.clone());
    }
    Program::from_parts(program.basic(), &new).ok_or_else(|| "it would be too long".into())
}

fn usual_parts(program: &Program) -> Parts {
    match program {
        Program::Applesoft(_) if program.bytes().is_empty() => {
            Parts { origin: ORIGIN, lines: Vec::new(), tail: END_MARKER.into() }
        }
        _ => program.parts(),
    }
}

impl Action {
    /// What makes one program of another, as far as lines can say it. A new line comes with a neighbour, to know it by.
    pub fn between(old: &Program, new: &Program) -> Self {
        let [before, after] = [old, new].map(|side| {
            let mut lines = BTreeMap::new();
            side.lines().for_each(|line| _ = lines.entry(line.number).or_insert(line));
            lines
        });
        let differs = |number: &u16| {
            let [one, other] = [&before, &after].map(|side| side.get(number).map(|it| it.tokens));
            one != other
        };
        let mut shown: BTreeSet<_> =
            before.keys().chain(after.keys()).copied().filter(differs).collect();
        for number in after.keys().filter(|number| !before.contains_key(number)) {
            let neighbour = before.range(..number).next_back().or(before.first_key_value());
            shown.extend(neighbour.map(|line| line.0));
        }
        let rows = shown.iter().flat_map(|number| {
            let sides = match differs(number) {
                true => vec![(Sign::Old, &before), (Sign::New, &after)],
                false => vec![(Sign::Same, &before)],
            };
            let row = |(sign, side): (_, &BTreeMap<_, Line>)| {
                Some(Row { sign, text: side.get(number)?.text() })
            };
            sides.into_iter().filter_map(row)
        });
        let (old, new) = (usual_parts(old), new.parts());
        Self::Program {
            rows: rows.collect(),
            origin: (old.origin != new.origin).then_some(new.origin),
            tail: (old.tail != new.tail).then_some(new.tail),
        }
    }
}
