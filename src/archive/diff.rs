//! Compares two disks by file, and two programs by BASIC line, whatever their sectors and addresses.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use similar::{ChangeTag, TextDiff};
use trapdoor_interp::applesoft::listing::{Line, Program};
use trapdoor_machine::disk::Disk;
use trapdoor_machine::disk::inventory::File;

use super::file_type::Type;
use super::opened::digest;
use super::{Kind, Opened, aux_type, counted, export, program, type_name};

/// After this, texts are no longer searched for the fewest changes, nor large files for the bytes that differ.
const PATIENCE: Duration = Duration::from_secs(2);

/// A file and its disk.
pub(crate) type Side<'a> = (&'a File, &'a Disk);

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
pub(crate) fn disks(old: &Opened, new: &Opened) -> Vec<String> {
    let deadline = Instant::now() + PATIENCE;
    let by_name =
        [old, new].map(|side| side.inventory.files().map(|file| (&file.name, file)).collect());
    let mut report = Vec::new();
    for pair in paired(by_name) {
        match pair {
            [Some(before), Some(after)] => {
                report.extend(files_by(deadline, (before, old.disk()), (after, new.disk())));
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
pub(crate) fn files(old: Side, new: Side) -> Vec<String> {
    files_by(Instant::now() + PATIENCE, old, new)
}

fn files_by(deadline: Instant, old: Side, new: Side) -> Vec<String> {
    if digest(old.0, old.1) == digest(new.0, new.1) {
        return Vec::new();
    }
    let mut changes = attributes(old.0, new.0);
    changes.extend(contents(deadline, old, new));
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

fn contents(deadline: Instant, old: Side, new: Side) -> Vec<String> {
    if let [Some(one), Some(other)] = [old, new].map(|(file, disk)| program::on_disk(file, disk)) {
        return programs(&one, &other);
    }
    if let [Some(one), Some(other)] = [old, new].map(|(file, disk)| export(file, disk))
        && one.text != other.text
    {
        let diff = TextDiff::configure().deadline(deadline).diff_lines(&one.text, &other.text);
        let describe = |change: similar::Change<&str>| {
            let number = change.old_index().or(change.new_index()).unwrap_or(0) + 1;
            format!("{} line {number}: {}", change.tag(), change.value().trim_end_matches('\n'))
        };
        return diff
            .iter_all_changes()
            .filter(|change| change.tag() != ChangeTag::Equal)
            .map(describe)
            .collect();
    }
    let mut streams =
        [old.0, new.0].into_iter().flat_map(|file| file.resource.iter().chain([&file.data]));
    if Instant::now() > deadline && streams.any(|stream| stream.length() > u16::MAX.into()) {
        return vec!["  the contents differ".into()];
    }
    // DOS sets bit 7 of text and ProDOS does not, which is no difference in the text.
    let is_converted_text =
        Type::of(old.0) != Type::of(new.0) && [old.0, new.0].map(Kind::of) == [Kind::Text; 2];
    let mask = if is_converted_text { 0x7F } else { 0xFF };
    let [one, other] = [old, new].map(|(file, disk)| file.data.read(disk));
    let [one_fork, other_fork] =
        [old, new].map(|(file, disk)| Some(file.resource.as_ref()?.read(disk)));
    let mut changes = bytes(&one, &other, mask);
    changes.extend((one_fork != other_fork).then(|| "  the resource fork differs".into()));
    changes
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
pub(crate) fn programs(old: &Program, new: &Program) -> Vec<String> {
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
    fn lines_are_matched_by_number() {
        let [old, new] = ["10 END\n20 STOP\n30 END", "5 HOME\n10 END\n30 TEXT"]
            .map(|text| Program::from_listing(text).unwrap());
        assert_eq!(programs(&old, &new), ["+ 5 HOME", "- 20 STOP", "- 30 END", "+ 30 TEXT"]);
        assert_eq!(programs(&old, &old), [""; 0]);
    }
}
