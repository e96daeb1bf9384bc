//! The command line that all three front ends share.

use std::path::Path;

use trapdoor_core::{Guest, Result, refuse};

use super::{Debugger, help};
use crate::halt::Stride;
use crate::points::{Catching, Request};

/// What became of a command.
#[derive(Debug, PartialEq, Eq)]
pub enum Reply {
    /// Its answer.
    Rows(Vec<String>),
    /// A move has begun, for [`Debugger::advance`] to carry out.
    Moving,
    /// There is input for the game.
    Queued,
    /// The user wants to leave.
    Quit,
}

impl Debugger {
    /// Whether a line starts with the full name of a command. A short one may be a variable's.
    pub fn is_command(line: &str) -> bool {
        let (word, _) = split_command(line);
        help::find(word).is_some_and(|(name, _)| name.eq_ignore_ascii_case(word) || word == "?")
    }

    /// Carries out a command. One that fails has changed nothing.
    pub fn obey(&mut self, line: &str) -> Result<Reply> {
        let (word, rest) = split_command(line);
        if word.is_empty() || word.starts_with('#') {
            return Ok(Reply::Rows(Vec::new()));
        }
        if word.starts_with(|first: char| first.is_ascii_digit()) {
            // As at BASIC's prompt, though a bare number only shows its line.
            return self.edit_rows(line.trim()).map(Reply::Rows);
        }
        let Some((name, form)) = help::find(word) else {
            return refuse(format_args!("there is no command `{word:.40}`; `help` lists them"));
        };
        let misuse = || refuse(format_args!("write `{form}`"));
        let arguments = form.split(' ').nth(1);
        if arguments.is_none_or(|it| !it.starts_with('[')) && arguments.is_none() != rest.is_empty()
        {
            return misuse();
        }
        if let Some((strides, is_forward)) = strides(name) {
            let Some((stride, times)) = parse_move(rest, strides) else { return misuse() };
            let go = if is_forward { Self::go } else { Self::go_back };
            return go(self, stride, times).map(|()| Reply::Moving);
        }
        Ok(Reply::Rows(match (name, &*rest.to_ascii_lowercase()) {
            ("who", _) => return self.who(rest).map(|()| Reply::Moving),
            ("type", _) => return self.type_keys(&format!("{rest}\n")).map(|()| Reply::Queued),
            ("press", _) => return self.type_keys(rest.trim_matches('"')).map(|()| Reply::Queued),
            ("insert", _) => return self.insert(Path::new(rest)).map(|()| Reply::Queued),
            ("quit", _) => return Ok(Reply::Quit),
            ("break", _) => self.set_breakpoint(rest)?,
            ("watch", _) => self.add_watch(self.frame, rest).map(|id| self.rows_of_point(id))?,
            ("catch", "all") => self.catch(Catching::All, "every error"),
            ("catch", "untrapped") => self.catch(Catching::Untrapped, "errors that ONERR misses"),
            ("catch", "off") => self.catch(Catching::Nothing, "no errors"),
            ("breaks", _) => self.point_rows().into_iter().map(|(_, row)| row).collect(),
            ("delete", "") => {
                self.points.clear();
                Vec::new()
            }
            ("delete", id) if id.parse().is_ok_and(|id| self.points.delete(id)) => Vec::new(),
            ("delete", _) => return refuse("there is none of that number; `breaks` lists them"),
            ("print", _) => vec![format!("= {}", self.target().evaluate(self.frame, rest)?)],
            ("set", _) => self.assign(self.frame, rest).map(|()| Vec::new())?,
            ("edit", _) => self.edit_rows(rest)?,
            ("erase", _) => self.erase_rows(rest)?,
            ("patch", "") => self.patch()?.lines().map(Into::into).collect(),
            ("patch", _) => self.write_rows(rest, &self.patch()?)?,
            ("record", _) => self.write_rows(rest, &self.recording()?)?,
            ("vars", _) => self.variable_rows(rest)?,
            ("stack", _) => self.target().frames().into_iter().map(|frame| frame.row).collect(),
            ("frame", _) => self.select_frame(rest)?,
            ("where", _) => vec![self.where_row()],
            ("list", _) if rest.is_empty() => self.list_rows(None, None)?,
            ("list", _) => {
                let (line, source) = split_place(rest);
                match (line.parse(), source) {
                    (Ok(line), _) => self.list_rows(source, Some(line))?,
                    (Err(_), _) => self.list_rows(source.or(Some(line)), None)?,
                }
            }
            ("sources", _) => self.sources().iter().map(|name| format!("source {name}")).collect(),
            ("files", _) => self.file_rows()?,
            ("memory", _) => self.memory_rows(rest)?,
            ("disassemble", _) => self.code_rows(rest)?,
            ("registers", _) => self.register_rows()?,
            ("screen", _) => self.screen().text().lines().map(|row| format!("| {row}")).collect(),
            ("output", state @ ("on" | "off")) => {
                self.shows_output = state == "on";
                Vec::new()
            }
            ("forget", _) => {
                self.history.drop_pending();
                self.history.now.inputs.typist.forget_rest();
                Vec::new()
            }
            ("help", _) => help::rows(rest),
            _ => return misuse(),
        }))
    }

    fn catch(&mut self, catching: Catching, which: &str) -> Vec<String> {
        self.points.catching = catching;
        vec![format!("catching {which}")]
    }

    fn insert(&mut self, image: &Path) -> Result<()> {
        if self.guest().apple().is_none() {
            return refuse("this machine has no drive");
        }
        self.history.now.inputs.typist.add_swap(image)
    }

    fn rows_of_point(&self, id: usize) -> Vec<String> {
        self.point_rows().into_iter().filter(|row| row.0 == id).map(|row| row.1).collect()
    }

    /// Reads what follows `break`.
    pub fn parse_breakpoint(&self, text: &str) -> Result<Request> {
        let (text, condition) = split_at_word(text, "if");
        let (text, count) = split_at_word(text, "count");
        let routine = match self.guest() {
            Guest::Fortran(fortran) => {
                fortran.routine_start(text.trim()).map(|(file, line)| format!("{file}:{line}"))
            }
            _ => None,
        };
        let (place, source) = split_place(routine.as_deref().unwrap_or(text));
        let address = (place.strip_prefix('*'))
            .or((place.starts_with('$') || self.listing(None).is_none() && source.is_none())
                .then_some(place));
        let number =
            address.map(|it| self.target().address(it)).transpose()?.or(place.parse().ok());
        let (Some(number), Ok(count), false) =
            (number, count.map_or(Ok(0), str::parse), condition == Some(""))
        else {
            return refuse("write `break LINE [in NAME] [count N] [if EXPR]`");
        };
        let (source, condition) = (source.map(Into::into), condition.map(Into::into));
        Ok(Request { source, place: number, is_address: address.is_some(), condition, count })
    }

    fn set_breakpoint(&mut self, text: &str) -> Result<Vec<String>> {
        let (id, request) = self.add_breakpoint(self.parse_breakpoint(text)?)?;
        let has_line = |name: &str| {
            let listing = self.listing(Some(name));
            listing.is_some_and(|listing| listing.rows.iter().any(|row| row.0 == request.place))
        };
        let names = request.source.clone().map_or_else(|| self.sources(), |name| vec![name]);
        let mut rows = self.rows_of_point(id);
        if !request.is_address && !names.iter().any(|name| has_line(name)) {
            rows[0] += " (no program at hand has that line yet)";
        }
        Ok(rows)
    }

    fn select_frame(&mut self, number: &str) -> Result<Vec<String>> {
        let callers = self.target().frames().into_iter().filter_map(|frame| frame.caller);
        let names: Vec<_> =
            self.target().routine().into_iter().chain(callers.map(|it| it.name)).collect();
        match number.parse().ok().and_then(|frame: usize| Some((frame, names.get(frame)?))) {
            _ if self.target().routine().is_none() => {
                refuse("all subroutines share their variables")
            }
            Some((frame, name)) => {
                self.frame = frame;
                Ok(vec![format!("frame {frame}: {name}")])
            }
            None => refuse(format_args!("the frames are 0 to {}", names.len() - 1)),
        }
    }
}

fn split_command(line: &str) -> (&str, &str) {
    let line = line.trim();
    let end = if line.starts_with('?') { Some(1) } else { line.find(char::is_whitespace) };
    let (word, rest) = line.split_at(end.unwrap_or(line.len()));
    (word, rest.trim_start())
}

/// A move's stride, its stride after `line`, and whether it goes forward.
fn strides(name: &str) -> Option<((Stride, Option<Stride>), bool)> {
    let strides = match name.trim_start_matches("reverse-") {
        "continue" => (Stride::Continue, None),
        "step" | "back" => (Stride::Statement, Some(Stride::Line)),
        "next" => (Stride::Over, Some(Stride::OverLine)),
        "finish" => (Stride::Out, None),
        "stepi" | "backi" => (Stride::Instruction, None),
        _ => return None,
    };
    Some((strides, !name.starts_with("reverse-") && !name.starts_with("back")))
}

fn parse_move(text: &str, (plain, by_line): (Stride, Option<Stride>)) -> Option<(Stride, u64)> {
    let (word, rest) = split_command(text);
    let (stride, times) =
        if word.eq_ignore_ascii_case("line") { (by_line?, rest) } else { (plain, text) };
    Some((stride, if times.is_empty() { 1 } else { times.parse().ok().filter(|&it| it > 0)? }))
}

/// What stands before and after the first use of a word.
fn split_at_word<'a>(text: &'a str, word: &str) -> (&'a str, Option<&'a str>) {
    let padded = format!(" {} ", text.to_ascii_lowercase().replace('\t', " "));
    match padded.find(&format!(" {word} ")) {
        Some(start) => (text[..start].trim(), Some(text[start + word.len()..].trim())),
        None => (text, None),
    }
}

/// The line and the name in `LINE`, `LINE in NAME` or `NAME:LINE`.
fn split_place(text: &str) -> (&str, Option<&str>) {
    let (line, name) = match text.rsplit_once(':') {
        Some((name, line)) => (line.trim(), Some(name.trim())),
        None => split_at_word(text, "in"),
    };
    (line, name.map(|name| name.trim_matches('"')))
}
