//! The fields of Eamon's text files, as INPUT reads them.

const LENGTHS: std::ops::RangeInclusive<usize> = 12..=256;

/// A name, if there is one, and the numbers that follow it.
#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Record {
    pub name: String,
    pub numbers: Vec<i32>,
}

/// The lines from `offset` to the first byte that was never written.
fn lines(file: &[u8], offset: usize) -> impl Iterator<Item = &str> {
    let rest = file.get(offset..).unwrap_or_default();
    let is_written = |line: &&[u8]| line.first() != Some(&0);
    let lines = rest.split_inclusive(|byte| b"\r\0".contains(byte)).take_while(is_written);
    lines.map(|line| str::from_utf8(line).unwrap_or("").trim_end_matches(['\r', '\0']))
}

fn number(line: &str) -> Option<i32> {
    let line = line.trim();
    let is_numeral = line.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c));
    line.parse::<f64>().ok().filter(|_| is_numeral).map(|value| value.clamp(-1e6, 1e6) as i32)
}

/// INPUT ends a string at its closing quote, or if it has none, at a comma.
fn string(line: &str) -> &str {
    let line = line.trim_start_matches(' ');
    let (text, ends): (_, &[char]) =
        line.strip_prefix('"').map_or((line, &[',', ':']), |quoted| (quoted, &['"']));
    text.split(ends).next().unwrap_or("")
}

/// The string that starts at `offset`.
pub(super) fn text(file: &[u8], offset: usize) -> &str {
    lines(file, offset).next().map_or("", string)
}

/// No more than `most` numbers from `offset`. What follows them may be left over from an older record.
pub(super) fn numbers(file: &[u8], offset: usize, most: usize) -> Vec<i32> {
    lines(file, offset).map_while(number).take(most).collect()
}

/// A name, and no more than `most` numbers.
pub(super) fn named(file: &[u8], offset: usize, most: usize) -> Record {
    let mut lines = lines(file, offset);
    let name = lines.next().map_or("", string).to_owned();
    Record { name, numbers: lines.map_while(number).take(most).collect() }
}

/// The records of a file that has them one after another. Only a name tells where one starts.
pub(super) fn in_sequence(file: &[u8]) -> Vec<Record> {
    let mut records = Vec::<Record>::new();
    for line in lines(file, 0).skip(1) {
        match (number(line), records.last_mut()) {
            (Some(number), Some(record)) => record.numbers.push(number),
            _ => records.push(Record { name: string(line).to_owned(), numbers: Vec::new() }),
        }
    }
    records
}

/// The length of a file's records, and whether it is one of those `stated`.
///
/// A length fits if most of the `count` records then start with a quote or after a line or a gap, and are sound.
pub(super) fn length(
    file: &[u8],
    count: usize,
    stated: &[usize],
    is_sound: impl Fn(usize) -> bool,
) -> Option<(usize, bool)> {
    let starts = |at: usize| {
        let is_start = |pair: &[u8]| pair[1] == b'"' || b"\r\0".contains(&pair[0]) && pair[1] != 0;
        file.get(at - 1..=at).is_some_and(is_start)
    };
    let score =
        |length: usize| (1..=count).filter(|n| starts(n * length) && is_sound(n * length)).count();
    let best = |lengths: &mut dyn Iterator<Item = usize>, least: usize| {
        let scored = lengths.filter(|it| LENGTHS.contains(it)).map(|it| (it, score(it)));
        let best = scored.min_by_key(|(_, score)| std::cmp::Reverse(*score));
        best.filter(|(_, score)| *score > least).map(|(length, _)| length)
    };
    let stated = best(&mut stated.iter().copied(), count / 2).map(|length| (length, true));
    stated.or_else(|| Some((best(&mut LENGTHS.clone(), count * 3 / 4)?, false)))
}
