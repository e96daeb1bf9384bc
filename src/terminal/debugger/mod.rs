//! The debugger on the whole screen.

mod panes;

use std::time::{Duration, Instant};

use ratatui::Terminal;
use ratatui::backend::Backend;
use trapdoor_core::{Error, Result};
use trapdoor_debug::{Debugger, Reason, Reply};
use trapdoor_play::{Key, Line, Next};

use super::draw::forget_screen;
use super::events::{DEBUG, Event, Events};
use super::look::Look;

const INTERRUPT: char = '\x03';
const QUIT: char = '\x11';
/// The longest that a run goes without a look at the keys.
const TIME_SLICE: Duration = Duration::from_millis(30);
const MOST_ROWS: usize = 30_000;
const SCROLL_ROWS: usize = 5;

/// Who has the keyboard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Mode {
    Command,
    Running,
    /// The game is running, and wants a key.
    Waiting,
}

struct Face<'a> {
    debugger: &'a mut Debugger,
    mode: Mode,
    /// Whether a wait for a key hands the keyboard to the game, which it does not on the way in.
    plays: bool,
    log: Vec<String>,
    /// How many rows the last answer has, so that the log can grow to show them.
    answer: usize,
    scrolled: usize,
    typed: Line,
    history: Vec<String>,
    /// How far back in the history the arrows have gone.
    recalled: usize,
    /// The move that RETURN alone repeats.
    last_move: Option<String>,
    is_leaving: bool,
}

/// Runs until the user leaves. False if a signal asks the whole program to end.
pub(super) fn run(
    debugger: &mut Debugger,
    terminal: &mut Terminal<impl Backend>,
    events: &Events,
) -> Result<bool> {
    debugger.writer = Some(crate::host::write_for_debugger);
    let (mut face, look) = (Face::new(debugger), Look::from_environment());
    while !face.is_leaving {
        face.advance();
        terminal.draw(|frame| panes::draw(frame, &face, look)).map_err(Error::new)?;
        match events.next(if face.mode == Mode::Running { Next::Busy } else { Next::Input }) {
            Some(Event::Key(key)) => face.key(key),
            Some(Event::Paste(text)) => face.paste(&text),
            Some(Event::Resumed) => forget_screen(terminal),
            Some(Event::Stop) => return Ok(false),
            _ => {}
        }
    }
    Ok(true)
}

impl<'a> Face<'a> {
    fn new(debugger: &'a mut Debugger) -> Self {
        Self {
            debugger,
            mode: Mode::Running,
            plays: false,
            log: Vec::new(),
            answer: 0,
            scrolled: 0,
            typed: Line::default(),
            history: Vec::new(),
            recalled: 0,
            last_move: None,
            is_leaving: false,
        }
    }

    fn advance(&mut self) {
        let started = Instant::now();
        while self.mode == Mode::Running && started.elapsed() < TIME_SLICE {
            let halt = self.debugger.advance();
            self.debugger.printed.clear();
            self.log
                .extend(self.debugger.notices.take().iter().map(|notice| format!("[{notice}]")));
            let Some(halt) = halt else { continue };
            let is_waiting = halt.reason == Reason::Blocked && !self.debugger.has_ended();
            if is_waiting && self.plays {
                self.mode = Mode::Waiting;
            } else {
                self.mode = Mode::Command;
                self.say(vec![self.debugger.halt_row(&halt)]);
            }
        }
    }

    fn say(&mut self, rows: Vec<String>) {
        self.answer = rows.len();
        self.log.extend(rows);
        self.log.drain(..self.log.len().saturating_sub(MOST_ROWS));
    }

    fn paste(&mut self, text: &str) {
        for letter in text.replace("\r\n", "\n").chars() {
            self.key(if matches!(letter, '\r' | '\n') { Key::Enter } else { Key::Char(letter) });
            if self.mode == Mode::Running {
                self.advance();
            }
        }
    }

    fn key(&mut self, key: Key) {
        let scrolled = std::mem::take(&mut self.scrolled);
        match (self.mode, key) {
            (_, Key::Char(QUIT)) => self.is_leaving = true,
            (_, Key::PageUp) => self.scrolled = (scrolled + SCROLL_ROWS).min(self.log.len()),
            (_, Key::PageDown) => self.scrolled = scrolled.saturating_sub(SCROLL_ROWS),
            (Mode::Command, _) => self.edit(key),
            (_, Key::Escape | Key::Char(INTERRUPT | DEBUG)) => {
                let halt = self.debugger.pause();
                self.mode = Mode::Command;
                self.say(vec![self.debugger.halt_row(&halt)]);
            }
            (_, Key::Char(letter)) => self.play(letter),
            (_, Key::Enter) => self.play('\n'),
            (_, Key::Backspace | Key::Left) => self.play('\x08'),
            _ => {}
        }
    }

    fn play(&mut self, key: char) {
        if self.debugger.type_keys(&key.to_string()).is_ok() {
            self.mode = Mode::Running;
        }
    }

    fn edit(&mut self, key: Key) {
        match key {
            Key::Enter => self.enter(),
            Key::Menu => self.obey("help"),
            _ if self.typed.edit(key) => {}
            Key::Escape | Key::Char(INTERRUPT) => (self.typed, self.answer) = Default::default(),
            Key::Up | Key::Down => {
                let further = (self.recalled + 1).min(self.history.len());
                self.recalled =
                    if key == Key::Up { further } else { self.recalled.saturating_sub(1) };
                let recalled = self.history.get(self.history.len() - self.recalled);
                self.offer(recalled.cloned().unwrap_or_default());
            }
            Key::Char(letter) if !letter.is_control() => {
                self.typed.text.insert(self.typed.cursor, letter);
                self.typed.cursor += letter.len_utf8();
            }
            _ => {}
        }
    }

    /// Puts a command on the command line, to be altered.
    fn offer(&mut self, text: String) {
        self.typed = Line { cursor: text.len(), text };
    }

    fn enter(&mut self) {
        let typed = std::mem::take(&mut self.typed).text;
        self.recalled = 0;
        if !typed.trim().is_empty() {
            self.obey(&typed);
            self.history.push(typed);
        } else if let Some(command) = self.last_move.clone() {
            self.obey(&command);
        }
    }

    fn obey(&mut self, command: &str) {
        self.log.push(format!("{}{command}", panes::PROMPT));
        match self.debugger.obey(command) {
            Ok(Reply::Rows(mut rows)) if rows.len() == 1 && rows[0].starts_with("edit ") => {
                self.offer(rows.remove(0));
            }
            Ok(Reply::Rows(rows)) => self.say(rows),
            Ok(Reply::Moving) => {
                (self.mode, self.plays, self.answer) = (Mode::Running, true, 0);
                self.last_move = Some(command.into());
            }
            Ok(Reply::Queued) => self.say(Vec::new()),
            Ok(Reply::Quit) => self.is_leaving = true,
            Err(error) => self.say(vec![format!("error: {error}")]),
        }
    }
}

#[cfg(test)]
mod tests {
    use ratatui::backend::TestBackend;

    use super::*;
    use trapdoor_debug::Subject;

    fn shown(face: &Face, width: u16, height: u16) -> TestBackend {
        let mut terminal = Terminal::new(TestBackend::new(width, height)).unwrap();
        terminal.draw(|frame| panes::draw(frame, face, Look::default())).unwrap();
        terminal.backend().clone()
    }

    #[test]
    fn keys_go_to_the_game_while_it_runs_and_any_terminal_shows_the_stop() {
        let mut debugger =
            Debugger::new(Subject::default().open(&crate::host::files()).unwrap(), "");
        let mut face = Face::new(&mut debugger);
        for line in ["", "break 4600\n", "continue\n", "\n", "\n", "examine ash\n"] {
            face.paste(line);
            while face.mode == Mode::Running {
                face.advance();
            }
        }
        for (width, height) in [(80, 24), (132, 43)] {
            let screen = shown(&face, width, height).to_string();
            for part in ["EXAMINE ASH", "*> 4600 REM", "gosub ", "stop 4600 in HUSH"] {
                assert!(screen.contains(part), "no {part} in\n{screen}");
            }
        }
        for (width, height) in [(0, 0), (1, 1), (7, 3), (41, 9), (300, 5)] {
            shown(&face, width, height);
        }
    }
}
