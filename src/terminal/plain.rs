//! Play as a stream of text, for pipes and screen readers. Trapdoor's own words go to standard error.

use std::collections::VecDeque;
use std::io::{self, IsTerminal, Write};
use std::thread;
use std::time::Duration;

use trapdoor_core::{Error, PromptFilter, Result};
use trapdoor_machine::KeyWait;
use trapdoor_play::{KEY_HINTS, Key, Next, Progress, Session};

use super::events::{Event, Events};
use super::raw::RawMode;
use crate::guarded::Guarded;
use crate::player::Player;

/// How long a pipe has to show that it is at its end, before BASIC's prompt is printed.
const PROMPT_PATIENCE: Duration = Duration::from_millis(100);

/// Plays until the player quits, the program ends, or it wants more than was piped in.
pub(crate) fn run(session: &mut Player) -> Result<()> {
    let is_typed = io::stdin().is_terminal();
    let _raw = is_typed.then(RawMode::for_keys).transpose()?;
    let events = if is_typed { Events::from_keyboard() } else { Events::from_pipe() }?;
    let mut plain = Plain { is_typed, ..Plain::default() };
    if is_typed {
        plain.say(KEY_HINTS);
    }
    let played = plain.play(session, &events);
    let rest = plain.filter.finish(session.wait() == Some(KeyWait::Prompt));
    played.and_then(|()| plain.print(&rest))?;
    if io::stdout().is_terminal() && plain.is_mid_line { plain.print(b"\n") } else { Ok(()) }
}

#[derive(Default)]
struct Plain {
    /// Whether the keys come from a terminal, which is then in raw mode.
    is_typed: bool,
    filter: PromptFilter,
    is_mid_line: bool,
    /// The line that is being typed. It goes to the game as a whole, so that its edits leave no trace.
    line: String,
    /// What is on the terminal already, and that the game is about to echo.
    echo: VecDeque<u8>,
    /// The dialog as it was last read out.
    asked: Option<String>,
    /// The last byte that was piped in.
    last_piped: Option<u8>,
}

impl Plain {
    fn play(&mut self, session: &mut Player, events: &Events) -> Result<()> {
        let mut has_input_ended = false;
        loop {
            let progress = session.advance();
            self.show(&progress)?;
            let next = progress.next;
            let is_over = session.has_ended() && !session.is_asking();
            if next == Next::Quit || is_over || events.is_stopped() {
                return Ok(());
            }
            let event = match next {
                Next::Input if has_input_ended => Some(Event::EndOfInput),
                Next::Input => self.await_input(session, events)?,
                _ if self.is_typed => events.next(next),
                Next::Sleep(time) => {
                    thread::sleep(time.min(PROMPT_PATIENCE));
                    None
                }
                _ => None,
            };
            match event {
                Some(Event::Key(key)) => self.key(session, key),
                Some(Event::Paste(text)) => session.paste(&text),
                Some(Event::Piped(bytes)) => session.pipe(&self.piped_keys(&bytes)),
                // A last line need not be ended.
                Some(Event::EndOfInput) if session.is_asking() && self.is_mid_answer() => {
                    session.pipe(&self.piped_keys(b"\n"));
                    has_input_ended = true;
                }
                Some(Event::EndOfInput) if session.end_input() => has_input_ended = true,
                Some(Event::EndOfInput | Event::Stop) => return Ok(()),
                Some(Event::Resize | Event::Resumed | Event::Answers(_)) | None => {}
            }
        }
    }

    fn is_mid_answer(&self) -> bool {
        self.last_piped.is_some_and(|byte| !b"\r\n".contains(&byte))
    }

    fn await_input(&mut self, session: &Session, events: &Events) -> Result<Option<Event>> {
        let may_be_last = !self.is_typed && session.wait() == Some(KeyWait::Prompt);
        if may_be_last && let Some(event) = events.next(Next::Sleep(PROMPT_PATIENCE)) {
            return Ok(Some(event));
        }
        let held = self.filter.finish(false);
        self.print(&held)?;
        self.ask(session);
        Ok(events.next(Next::Input))
    }

    /// Any kind of line end is one RETURN.
    fn piped_keys(&mut self, bytes: &[u8]) -> Vec<u8> {
        let key = |&byte: &u8| match (self.last_piped.replace(byte), byte) {
            (Some(b'\r'), b'\n') => None,
            (_, b'\n') => Some(b'\r'),
            _ => Some(byte),
        };
        bytes.iter().filter_map(key).collect()
    }

    fn key(&mut self, session: &mut Session, key: Key) {
        let is_asked = session.is_asking();
        let reads_line =
            is_asked || matches!(session.wait(), Some(KeyWait::Line | KeyWait::Prompt));
        match key {
            Key::Char(letter) if reads_line && !letter.is_control() => {
                self.line.push(letter);
                self.type_back(letter.encode_utf8(&mut [0; 4]));
            }
            Key::Backspace if reads_line => {
                self.line.pop().into_iter().for_each(|_| self.type_back("\x08 \x08"));
            }
            Key::Enter if is_asked => {
                self.type_back("\r\n");
                self.asked = None;
                session.answer(&std::mem::take(&mut self.line));
            }
            Key::Enter if reads_line => {
                let line = std::mem::take(&mut self.line);
                if io::stdout().is_terminal() {
                    self.echo = line.bytes().filter(u8::is_ascii).collect();
                } else {
                    self.type_back("\r\n");
                }
                session.paste(&(line + "\n"));
            }
            // The terminal has its own scroll-back, and these would edit a line behind its back.
            Key::PageUp | Key::PageDown => {}
            Key::Up | Key::Down | Key::Left | Key::Right if reads_line => {}
            _ => {
                self.type_back(&"\x08 \x08".repeat(self.line.chars().count()));
                self.line.clear();
                session.key(key);
            }
        }
    }

    fn show(&mut self, progress: &Progress) -> Result<()> {
        if let Some(recap) = &progress.recap {
            self.filter = PromptFilter::default();
            self.print(if self.is_mid_line { b"\n" } else { b"" })?;
            self.print(recap)?;
        }
        let mut text = &progress.output.text[..];
        while let Some((first, rest)) = text.split_first()
            && let Some(typed) = self.echo.pop_front()
        {
            if typed.eq_ignore_ascii_case(first) { text = rest } else { self.echo.clear() }
        }
        let mut text = self.filter.pass(text);
        if !progress.notices.is_empty() && self.is_typed {
            text.extend(self.filter.finish(false));
        }
        self.print(&text)?;
        progress.notices.iter().for_each(|notice| self.say(&format!("[{notice}]")));
        Ok(())
    }

    /// Reads out the dialog, if there is a new one.
    fn ask(&mut self, session: &Session) {
        let question = session.question().map(|dialog| {
            let labels = dialog.labels;
            let list = match labels.len() {
                count if !dialog.is_numbered => {
                    format!("\n({count} choices; type some words of one)")
                }
                _ => (1..)
                    .zip(labels)
                    .map(|(number, label)| format!("\n{number}. {label}"))
                    .collect(),
            };
            format!("{}{list}", dialog.title)
        });
        if let Some(question) = question.as_ref().filter(|_| question != self.asked) {
            self.say(question);
        }
        self.asked = question;
    }

    fn print(&mut self, text: &[u8]) -> Result<()> {
        let Some(&last) = text.last() else { return Ok(()) };
        self.is_mid_line = last != b'\n';
        let is_raw = self.is_typed && io::stdout().is_terminal();
        let mut lines = text.split_inclusive(|&byte| is_raw && byte == b'\n');
        let mut stdout = io::stdout().lock();
        let written = lines.try_for_each(|line| {
            Guarded::new(io::stdout()).write_all(line)?;
            stdout.write_all(if is_raw && line.ends_with(b"\n") { b"\r" } else { b"" })
        });
        written.and_then(|()| stdout.flush()).map_err(Error::output)
    }

    fn say(&mut self, words: &str) {
        let shares_screen = io::stdout().is_terminal() && io::stderr().is_terminal();
        let start = if shares_screen && std::mem::take(&mut self.is_mid_line) { "\n" } else { "" };
        let words = format!("{start}{}\n", trapdoor_core::text::printable(words));
        self.type_back(&if self.is_typed { words.replace('\n', "\r\n") } else { words });
    }

    fn type_back(&self, text: &str) {
        // The game can go on without standard error.
        let _ = io::stderr().write_all(text.as_bytes());
    }
}
