//! How likely a run of letters is to be a word, by common English and by the game's own text.

use std::collections::{HashMap, HashSet};

use trapdoor_core::drive::Driver;
use trapdoor_core::on_disk;
use trapdoor_interp::basic::Program;
use trapdoor_machine::disk::Disk;
use trapdoor_machine::disk::inventory::Inventory;

/// The commonest first.
const COMMON: &str = include_str!("common.txt");
/// The nth of those counts as if it had been seen this often, divided by n.
const COMMON_WEIGHT: f32 = 1000.0;
const ENDINGS: [&str; 11] = ["S", "'S", "ES", "D", "ED", "ING", "LY", "ER", "R", "EST", "NESS"];
/// How often a word has one of those endings, and how often a word is new.
const INFLECTED: f32 = 0.1;
const NEW: f32 = 0.03;
/// What stands before and after a word's letters.
const EDGE: u8 = b' ';
/// Of a large volume, only so much is read.
const MOST_BYTES: u32 = 1 << 20;
const MOST_WORDS: usize = 50_000;

pub(super) fn is_letter(byte: u8) -> bool {
    byte.is_ascii_alphabetic() || byte == b'\''
}

#[derive(Default)]
pub(super) struct Lexicon {
    counts: HashMap<Vec<u8>, f32>,
    total: f32,
    /// How often each run of one to three letters occurs among the words.
    runs: HashMap<Vec<u8>, f32>,
    /// The ids of the disks that have been read.
    disks: HashSet<String>,
}

impl Lexicon {
    /// Takes in the text of any disk in a drive that is new to it.
    pub(super) fn read(&mut self, driver: &Driver, columns: usize) {
        if self.counts.is_empty() {
            for (rank, word) in (1..).zip(COMMON.split_whitespace()) {
                self.count(word.as_bytes(), 1.0 + COMMON_WEIGHT / rank as f32);
            }
            let program = driver.guest.apple().map(|apple| apple.basic_program());
            program.iter().for_each(|program| self.read_program(program, columns));
        }
        for (_, floppy) in driver.drives.loaded() {
            if self.disks.insert(floppy.label.id.clone()) {
                self.read_disk(&floppy.disk, columns);
            }
        }
    }

    fn read_disk(&mut self, disk: &Disk, columns: usize) {
        let mut room = MOST_BYTES;
        for file in Inventory::of(disk).files() {
            let Some(left) = room.checked_sub(file.data.length()) else { continue };
            room = left;
            if let Some(program) = on_disk::program(file, disk) {
                self.read_program(&program, columns);
                continue;
            }
            let text: Vec<_> = file.data.read(disk).iter().map(|byte| byte & 0x7F).collect();
            let lines = || text.split(|&byte| byte == b'\r' || byte == 0);
            let is_plain = |line: &&[u8]| line.iter().all(|&byte| byte >= b' ');
            if lines().filter(|line| !is_plain(line)).count() * 10 < lines().count() {
                lines()
                    .for_each(|line| self.learn(line.strip_prefix(b"\"").unwrap_or(line), columns));
            }
        }
    }

    fn read_program(&mut self, program: &Program, columns: usize) {
        for line in program.lines().filter(|_| program.applesoft().is_some()) {
            let literals = line.tokens.split(|&byte| byte == b'"').skip(1).step_by(2);
            literals.for_each(|literal| self.learn(literal, columns));
        }
    }

    /// Counts the words of a line, but none that lies across the margin and so may be two.
    fn learn(&mut self, line: &[u8], columns: usize) {
        let mut start = 0;
        for word in line.split(|&byte| !is_letter(byte)) {
            if word.len() > 1 && start / columns == (start + word.len() - 1) / columns {
                self.count(word, 1.0);
            }
            start += word.len() + 1;
        }
    }

    fn count(&mut self, word: &[u8], times: f32) {
        let word = word.to_ascii_uppercase();
        if let Some(count) = self.counts.get_mut(&word) {
            *count += times;
        } else if self.counts.len() < MOST_WORDS {
            for run in with_edges(&word).windows(3) {
                for part in [run, &run[1..], &run[2..]] {
                    *self.runs.entry(part.into()).or_default() += 1.0;
                }
            }
            self.counts.insert(word, times);
        }
        self.total += times;
    }

    /// The chance that the next word of the game is this one.
    pub(super) fn chance(&self, word: &[u8]) -> f64 {
        let word = word.to_ascii_uppercase();
        let count = |word: &[u8]| self.counts.get(word).copied().unwrap_or(0.0);
        // MAKING has lost the E of its stem, and RUNNING has doubled its N.
        let stems = ENDINGS.iter().filter_map(|ending| word.strip_suffix(ending.as_bytes()));
        let forms = |stem: &[u8]| match stem {
            [] | [_] | [_, _] => 0.0,
            [.., one, other] if one == other => count(stem) + count(&stem[..stem.len() - 1]),
            _ => count(stem) + count(&[stem, b"E"].concat()),
        };
        let seen = count(&word) + INFLECTED * stems.map(|stem| forms(stem).min(10.0)).sum::<f32>();
        f64::from(seen / self.total) + f64::from(NEW) * self.spelling(&word)
    }

    /// The chance of these letters for a new word: that of each after the two before it.
    fn spelling(&self, word: &[u8]) -> f64 {
        let seen = |run: &[u8]| f64::from(self.runs.get(run).copied().unwrap_or(0.0));
        let words = self.counts.len() as f64;
        let before = |run: &[u8]| if run.iter().all(|&it| it == EDGE) { words } else { seen(run) };
        let next = |run: &[u8]| {
            let alone = (seen(&run[2..]) + 1.0) / (7.0 * words);
            let after_one = (seen(&run[1..]) + 2.0 * alone) / (before(&run[1..2]) + 2.0);
            (seen(run) + 4.0 * after_one) / (before(&run[..2]) + 4.0)
        };
        // Nearly every short word is in the list, and every word has a vowel.
        let is_odd = word.len() < 3 || !word.iter().any(|letter| b"AEIOUY".contains(letter));
        with_edges(word).windows(3).map(next).product::<f64>() * if is_odd { 0.01 } else { 1.0 }
    }
}

fn with_edges(word: &[u8]) -> Vec<u8> {
    [&[EDGE; 2], word, &[EDGE]].concat()
}
