//! The C preprocessor as f77 ran it, and the INCLUDE line.
//!
//! It works on text, not tokens: a macro may hold half of a string, and words after `#endif` are ignored.

use std::collections::HashMap;

use super::cards::{Deck, is_comment};
use super::include::{include_line, quoted, spellings, system_module};
use super::{File, Place, ReadSource, SourceError, Sources, Visit, condition, normalize};
use crate::fortran::Settings;

const MAX_INCLUDE_DEPTH: usize = 32;
const MAX_SOURCE_MEGABYTES: usize = 16;
/// A statement takes far more memory than its text does.
const MAX_CODE_LINES: usize = 200_000;
/// Bounds both the depth of macros in macros and the work on one line.
const MAX_EXPANSIONS: usize = 200;

pub(super) type Macros = HashMap<Vec<u8>, Vec<u8>>;

/// An open `#if`.
struct Branch {
    opened: Place,
    active: bool,
    /// Whether no later branch can be taken.
    settled: bool,
}

struct Preprocessor<'a, 's> {
    sources: &'a mut Sources,
    read: ReadSource<'a>,
    macros: Macros,
    deck: &'a mut Deck<'s>,
}

/// Feeds `deck` the lines of a file.
pub(super) fn read_file(
    sources: &mut Sources,
    name: &str,
    read: ReadSource<'_>,
    settings: &Settings,
    deck: &mut Deck<'_>,
) -> Result<(), SourceError> {
    let symbols = settings.symbols.iter();
    let macros = symbols.map(|(name, text)| (name.clone().into(), text.clone().into())).collect();
    let mut preprocessor = Preprocessor { sources, read, macros, deck };
    let file = preprocessor.load(name).map_err(|why| SourceError(format!("{name}: {why}")))?;
    preprocessor.visit(file, None, 0)
}

impl Preprocessor<'_, '_> {
    fn load(&mut self, name: &str) -> Result<usize, String> {
        let files = &mut self.sources.files;
        if let Some(known) = files.iter().position(|file| file.name == name) {
            return Ok(known);
        }
        let text = system_module(name).map_or_else(|| (self.read)(name), Ok)?;
        files.push(File { name: name.to_owned(), text: normalize(&text).into() });
        Ok(files.len() - 1)
    }

    fn visit(
        &mut self,
        file: usize,
        included_at: Option<Place>,
        depth: usize,
    ) -> Result<(), SourceError> {
        let visit = self.sources.visits.len() as u32;
        self.sources.visits.push(Visit { file, included_at });
        let text = self.sources.files[file].text.clone();
        let mut branches = Vec::new();
        for (line, number) in text.split(|&byte| byte == b'\n').zip(1..) {
            let place = Place { visit, line: number };
            let included = self.line(line, place, &mut branches, depth);
            match included.map_err(|(place, message)| self.sources.error(place, &message))? {
                Some(file) => self.visit(file, Some(place), depth + 1)?,
                None => continue,
            }
        }
        match branches.pop() {
            Some(Branch { opened, .. }) => Err(self.sources.error(opened, "this has no #endif")),
            None => Ok(()),
        }
    }

    /// Deals with one line, and gives the file that it includes.
    fn line(
        &mut self,
        line: &[u8],
        place: Place,
        branches: &mut Vec<Branch>,
        depth: usize,
    ) -> Result<Option<usize>, (Place, String)> {
        let here = |message| (place, message);
        self.charge(line.len() + 1).map_err(here)?;
        let included = if let Some(directive) = line.strip_prefix(b"#") {
            self.directive(directive, place, branches).map_err(here)?
        } else if !is_active(branches) || is_comment(line) {
            None
        } else if let Some(name) = include_line(line) {
            Some(name)
        } else if self.sources.code_lines >= MAX_CODE_LINES {
            return Err(here(format!("the program has more than {MAX_CODE_LINES} lines of code")));
        } else if self.macros.is_empty() {
            self.sources.code_lines += 1;
            self.deck.add(line, place)?;
            None
        } else {
            self.sources.code_lines += 1;
            let mut expanded = Vec::with_capacity(line.len());
            self.expand(line, &mut Vec::new(), &mut 0, &mut expanded).map_err(here)?;
            self.deck.add(&expanded, place)?;
            None
        };
        included.map(|name| self.include(&name, place, depth).map_err(here)).transpose()
    }

    fn charge(&mut self, bytes: usize) -> Result<(), String> {
        self.sources.bytes_read += bytes;
        if self.sources.bytes_read > MAX_SOURCE_MEGABYTES << 20 {
            return Err(format!("with its includes the source passes {MAX_SOURCE_MEGABYTES} MB"));
        }
        Ok(())
    }

    /// Finds a file beside the one that includes it, or else in the program's folder.
    fn include(&mut self, name: &str, place: Place, depth: usize) -> Result<usize, String> {
        if depth >= MAX_INCLUDE_DEPTH {
            return Err(format!("include loop: {name} is nested {MAX_INCLUDE_DEPTH} deep"));
        }
        let includer = self.sources.file(place).name.rsplit_once('/');
        let beside = includer.map(|(folder, _)| format!("{folder}/")).unwrap_or_default();
        let mut paths =
            spellings(name).into_iter().flat_map(|name| [format!("{beside}{name}"), name]);
        match paths.find_map(|path| self.load(&path).ok()) {
            Some(file) => Ok(file),
            None => self.load(name).map_err(|why| format!("cannot include {name}: {why}")),
        }
    }

    /// Obeys a `#` line, and gives the name that it includes.
    fn directive(
        &mut self,
        line: &[u8],
        place: Place,
        branches: &mut Vec<Branch>,
    ) -> Result<Option<String>, String> {
        let line = line.windows(2).position(|pair| pair == b"/*").map_or(line, |end| &line[..end]);
        let (keyword, operand) = split_word(line.trim_ascii());
        let (name, after_name) = split_word(operand.trim_ascii());
        let holds = || match keyword {
            b"ifdef" => Ok(self.macros.contains_key(name)),
            b"ifndef" => Ok(!self.macros.contains_key(name)),
            b"else" => Ok(true),
            _ => condition::holds(&String::from_utf8_lossy(operand), &self.macros),
        };
        match keyword {
            b"if" | b"ifdef" | b"ifndef" => {
                let reached = is_active(branches);
                let active = reached && holds()?;
                branches.push(Branch { opened: place, active, settled: active || !reached });
            }
            b"else" | b"elif" => {
                let branch = branches.last_mut().ok_or("this has no #if before it")?;
                branch.active = !branch.settled && holds()?;
                branch.settled |= branch.active;
            }
            b"endif" => _ = branches.pop().ok_or("this has no #if before it")?,
            _ if !is_active(branches) => {}
            b"define" if after_name.starts_with(b"(") => {
                return Err("a macro with parameters is not supported".into());
            }
            b"define" => drop(self.macros.insert(name.into(), after_name.trim_ascii().into())),
            b"undef" => drop(self.macros.remove(name)),
            b"include" => {
                return quoted(operand).ok_or("expected a name in quotes".into()).map(Some);
            }
            b"error" => return Err("the source stops here with #error".into()),
            b"" | b"line" | b"pragma" | [b'0'..=b'9', ..] => {}
            _ => return Err("unknown preprocessor directive".into()),
        }
        Ok(None)
    }

    /// Copies `text` with its macros replaced, but for those in `open`, which are being replaced already.
    fn expand(
        &mut self,
        mut text: &[u8],
        open: &mut Vec<Vec<u8>>,
        expansions: &mut usize,
        output: &mut Vec<u8>,
    ) -> Result<(), String> {
        while let Some(&first) = text.first() {
            let length = match first {
                b'\'' | b'"' => {
                    text[1..].iter().position(|&byte| byte == first).map_or(text.len(), |at| at + 2)
                }
                _ => split_word(text).0.len().max(1),
            };
            let piece;
            (piece, text) = text.split_at(length);
            let body = is_word(first).then(|| self.macros.get(piece)).flatten();
            let Some(body) = body.filter(|_| !open.iter().any(|name| name == piece)).cloned()
            else {
                output.extend_from_slice(piece);
                continue;
            };
            *expansions += 1;
            if *expansions > MAX_EXPANSIONS {
                return Err(format!("more than {MAX_EXPANSIONS} macros expand on this line"));
            }
            self.charge(body.len())?;
            open.push(piece.into());
            self.expand(&body, open, expansions, output)?;
            open.pop();
        }
        Ok(())
    }
}

fn is_active(branches: &[Branch]) -> bool {
    branches.last().is_none_or(|branch| branch.active)
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

pub(super) fn split_word(text: &[u8]) -> (&[u8], &[u8]) {
    text.split_at(text.iter().take_while(|&&byte| is_word(byte)).count())
}
