//! Compares two disks by file, and two programs by BASIC line, whatever their sectors and addresses.

use std::collections::BTreeMap;
use std::hash::Hash;
use std::ops::Range;

use similar::{Algorithm, DiffOp, capture_diff_slices};
use trapdoor_core::on_disk;
use trapdoor_core::text::counted;
use trapdoor_interp::basic::{Line, Program};
use trapdoor_machine::disk::Disk;
use trapdoor_machine::disk::inventory::File;

use super::extract::export;
use super::file_type::{Reading, Type, aux_type, type_name};
use super::opened::{Opened, digest};

/// The work that one comparison may take: lines times lines searched, and bytes read. Past it, texts are
/// compared line against line, and large files are only said to differ.
pub(crate) const ALLOWANCE: u64 = 1 << 29;

/// A file and its disk.
pub type Side<'a> = (&'a File, &'a Disk);

/// The items of both sides by key. The nth with a key on one side meets the nth on the other.
fn paired<K: Ord + Clone, T>(sides: [Vec<(K, T)>; 2]) -> impl Iterator<Item = [Option<T>; 2]> {
    let mut pairs = BTreeMap::new();
    for (side, items) in sides.into_iter().enumerate() {
        let mut counts = BTreeMap::new();
        for (key, item) in items {
            let count: &mut usize = counts.entry(key.clone()).or_default();
            *count += 1;
            pairs.entry((key, *count)).or_insert([None, None])[side] = Some(item);
        }
    }
    pairs.into_values()
}

/// The lines of the report, which has none if the disks have the same files.
pub fn disks(old: &Opened, new: &Opened) -> Vec<String> {
    let mut allowance = ALLOWANCE;
    let by_name =
        [old, new].map(|side| side.inventory.files().map(|file| (&file.name, file)).collect());
    let mut report = Vec::new();
    for pair in paired(by_name) {
        match pair {
            [Some(before), Some(after)] => {
                report.extend(files_by(&mut allowance, (before, old.disk()), (after, new.disk())));
            }
            [Some(file), None] => {
                report.push(format!("Only in {}: {}", old.path.display(), file.name))
            }
            [None, Some(file)] => {
                report.push(format!("Only in {}: {}", new.path.display(), file.name))
            }
            [None, None] => {}
        }
    }
    report
}

/// The lines of the report on two files, under a heading, or none.
pub fn files(old: Side, new: Side) -> Vec<String> {
    files_by(&mut ALLOWANCE.clone(), old, new)
}

fn files_by(allowance: &mut u64, old: Side, new: Side) -> Vec<String> {
    if digest(old.0, old.1) == digest(new.0, new.1) {
        return Vec::new();
    }
    let mut changes = attributes(old.0, new.0);
    changes.extend(contents(allowance, old, new));
    if !changes.is_empty() {
        changes.insert(0, format!("Changed: {}", new.0.name));
    }
    changes
}

fn attributes(old: &File, new: &File) -> Vec<String> {
    let mut changes = Vec::new();
    let is_same_type = match (Type::of(old), Type::of(new)) {
        (Some(Type::Prodos(byte)), Some(dos)) | (Some(dos), Some(Type::Prodos(byte))) => {
            dos.in_prodos() == byte
        }
        (one, other) => one == other,
    };
    if !is_same_type {
        changes.push(format!("  type {} became {}", type_name(old), type_name(new)));
    }
    if let Some((one, other)) = aux_type(old).zip(aux_type(new)).filter(|(one, other)| one != other)
    {
        changes.push(format!("  address or auxiliary type ${one:04X} became ${other:04X}"));
    }
    changes
}

fn contents(allowance: &mut u64, old: Side, new: Side) -> Vec<String> {
    if let [Some(one), Some(other)] = [old, new].map(|(file, disk)| on_disk::program(file, disk)) {
        return programs(&one, &other);
    }
    if let [Some(one), Some(other)] = [old, new].map(|(file, disk)| export(file, disk))
        && one.text != other.text
    {
        return lines(allowance, &one.text, &other.text);
    }
    let streams =
        [old.0, new.0].into_iter().flat_map(|file| file.resource.iter().chain([&file.data]));
    let length = streams.map(|stream| u64::from(stream.length())).sum();
    if !spend(allowance, length) && length > 2 * u64::from(u16::MAX) {
        return vec!["  the contents differ".into()];
    }
    // DOS sets bit 7 of text and ProDOS does not, which is no difference in the text.
    let is_converted_text =
        Type::of(old.0) != Type::of(new.0) && [old.0, new.0].map(Reading::of) == [Reading::Text; 2];
    let mask = if is_converted_text { 0x7F } else { 0xFF };
    let [one, other] = [old, new].map(|(file, disk)| file.data.read(disk));
    let [one_fork, other_fork] =
        [old, new].map(|(file, disk)| Some(file.resource.as_ref()?.read(disk)));
    let mut changes = bytes(&one, &other, mask);
    changes.extend((one_fork != other_fork).then(|| "  the resource fork differs".into()));
    changes
}

/// Takes `work` from the allowance, if it has that much.
fn spend(allowance: &mut u64, work: u64) -> bool {
    allowance.checked_sub(work).map(|left| *allowance = left).is_some()
}

/// The runs of lines that differ, as each side has them.
pub(crate) fn differing<T: Eq + Hash + Ord>(
    allowance: &mut u64,
    old: &[T],
    new: &[T],
) -> Vec<(Range<usize>, Range<usize>)> {
    let start = old.iter().zip(new).take_while(|(one, other)| one == other).count();
    let (old, new) = (&old[start..], &new[start..]);
    let end =
        old.iter().rev().zip(new.iter().rev()).take_while(|(one, other)| one == other).count();
    let (old, new) = (&old[..old.len() - end], &new[..new.len() - end]);
    let ranges: Vec<_> = if spend(allowance, old.len() as u64 * new.len() as u64) {
        let (mut gone, mut come) = (0..0, 0..0);
        let changes =
            capture_diff_slices(Algorithm::Myers, old, new).into_iter().filter_map(|it| {
                gone = gone.end..gone.end + it.old_range().len();
                come = come.end..come.end + it.new_range().len();
                (!matches!(it, DiffOp::Equal { .. })).then(|| (gone.clone(), come.clone()))
            });
        changes.collect()
    } else {
        let differing = (0..old.len().max(new.len())).filter(|&at| old.get(at) != new.get(at));
        let line = |side: &[T], at: usize| side.len().min(at)..side.len().min(at + 1);
        differing.map(|at| (line(old, at), line(new, at))).collect()
    };
    let moved = |range: Range<usize>| start + range.start..start + range.end;
    ranges.into_iter().map(|(gone, come)| (moved(gone), moved(come))).collect()
}

/// Each line that is only in one of two texts.
fn lines(allowance: &mut u64, old: &str, new: &str) -> Vec<String> {
    let [old, new] = &[old, new].map(|text| Vec::from_iter(text.split_inclusive('\n')));
    let row = |sign, lines: &[&str], at: usize| {
        format!("{sign} line {}: {}", at + 1, lines[at].trim_end_matches('\n'))
    };
    let rows = |(gone, come): (Range<usize>, Range<usize>)| {
        gone.map(|at| row('-', old, at)).chain(come.map(|at| row('+', new, at)))
    };
    differing(allowance, old, new).into_iter().flat_map(rows).collect()
}

fn bytes(old: &[u8], new: &[u8], mask: u8) -> Vec<String> {
    let mut changes = Vec::new();
    if old.len() != new.len() {
        changes.push(format!("  {} became {}", counted(old.len(), "byte"), new.len()));
    }
    let mut places = (0..old.len().min(new.len())).filter(|&at| (old[at] ^ new[at]) & mask != 0);
    if let Some(first) = places.next() {
        changes.push(format!(
            "  {} changed, from offset {first}",
            counted(1 + places.count(), "byte")
        ));
    }
    changes
}

/// Each line that differs, as `-` and the old one, then `+` and the new.
pub fn programs(old: &Program, new: &Program) -> Vec<String> {
    let by_number = [old, new].map(|side| side.lines().map(|line| (line.number, line)).collect());
    let mut changes = Vec::new();
    for pair in paired(by_number) {
        let [before, after] = pair.map(|line| line.map(|line: Line| line.tokens));
        if before != after {
            let signed = ['-', '+'].into_iter().zip(pair);
            changes
                .extend(signed.filter_map(|(sign, line)| Some(format!("{sign} {}", line?.text()))));
        }
    }
    if changes.is_empty() && old != new {
        changes.push(
            "  the lines are the same, but not their order, their links or the bytes after them"
                .into(),
        );
    }
    changes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn texts_past_the_allowance_are_compared_line_against_line() {
        let (old, new) = ("A\nB\nC\nZ\n", "A\nC\nD\nZ\n");
        assert_eq!(lines(&mut 4, old, new), ["- line 2: B", "+ line 3: D"]);
        assert_eq!(
            lines(&mut 3, old, new),
            ["- line 2: B", "+ line 2: C", "- line 3: C", "+ line 3: D"]
        );
    }

    #[test]
    fn lines_are_matched_by_number() {
        let [old, new] = ["10 END\n20 STOP\n30 END", "5 HOME\n10 END\n30 TEXT"]
            .map(|text| Program::from_listing(None, text).unwrap());
        assert_eq!(programs(&old, &new), ["+ 5 HOME", "- 20 STOP", "- 30 END", "+ 30 TEXT"]);
        assert_eq!(programs(&old, &old), [""; 0]);
    }
}
