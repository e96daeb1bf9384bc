//! A game in play: keys go in, and time passes.

mod advance;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::time::{Duration, Instant};

use trapdoor_machine::console::{Output, Screen, Style};
use trapdoor_machine::{KeyWait, Machine, Stop};

use super::game::Game;
use super::menu::{self, Action};
use super::pace::Pacer;
use super::scrollback::put_row;
use super::streams::{RecordFile, TextFile};
use super::typing::{Stroke, Typing};
use super::{Dialog, Key, Launch, Settings, Speed, What};
use crate::error::{Error, Result};
use crate::printable::printable;
use crate::replay::{Input, Trimmer};
use crate::saves::{Home, Left};
use crate::sound::Speaker;
use crate::wire::WireFile;

const BREAK: char = '\x03';
const MENU: char = '\x0f';
const QUIT: char = '\x11';
const UNDO: char = '\x1a';

/// A space or RETURN that ends a pause this long was meant for nothing else.
const NOTICEABLE_PAUSE: Duration = Duration::from_millis(400);
const RECAP_LINES: usize = 12;
const SCROLL_ROWS: usize = Screen::ROWS - 4;

pub(crate) struct Session {
    pub(super) game: Game,
    pub(super) settings: Settings,
    pub(super) dialog: Option<Dialog>,
    pub(super) typing: Typing,
    pub(super) is_leaving: bool,
    pacer: Pacer,
    speaker: Speaker,
    /// Whether the key in the queue was only pressed to end a pause.
    is_skipping: bool,
    /// The machine's count of looks at the keyboard, when it was last given a key.
    polls: u64,
    /// The game's progress at the last turn. A program that polls stops many times in one.
    last_turn: Option<(usize, usize)>,
    /// How many rows back the view is.
    scrolled: usize,
    status: String,
    /// For a front end that shows a stream, what it has not collected; `None` for others.
    stream: Option<Stream>,
    transcript: Option<(TextFile, Trimmer)>,
    printer: TextFile,
    record: Option<RecordFile>,
    wire: Option<WireFile>,
    saved_at: Instant,
    has_unsaved_turn: bool,
    input_has_ended: bool,
    /// What keeps the game from beginning.
    error: Option<Error>,
}

/// What has come out, for a front end with no screen.
#[derive(Default)]
pub(crate) struct Stream {
    pub text: Vec<u8>,
    pub notices: Vec<String>,
    /// If the game has gone to another moment, the last lines that had been printed then.
    pub recap: Option<Vec<u8>>,
}

impl Session {
    pub(crate) fn open(launch: &Launch, settings: Settings) -> Result<Self> {
        Self::open_in(Home::find()?, launch, settings)
    }

    pub(super) fn open_in(home: Home, launch: &Launch, settings: Settings) -> Result<Self> {
        let game = menu::prepare(launch, home.clone())?;
        let played = match &launch.what {
            What::Path(path) => Some(path.as_path()),
            What::Bundled | What::Basic => None,
        };
        let text_file = |path: &Option<_>| {
            path.as_deref().map(|path: &Path| TextFile::open(path, played)).transpose()
        };
        let usual_speed = if settings.piped { Speed::Instant } else { Speed::Paced };
        let mut session = Self {
            game,
            dialog: None,
            typing: Typing::default(),
            is_leaving: false,
            pacer: Pacer::new(settings.speed.unwrap_or(usual_speed)),
            speaker: Speaker::default(),
            is_skipping: false,
            polls: 0,
            last_turn: None,
            scrolled: 0,
            status: String::new(),
            stream: settings.streams.then(Stream::default),
            transcript: text_file(&settings.transcript)?.map(|file| (file, Trimmer::default())),
            printer: text_file(&settings.printer)?
                .unwrap_or_else(|| TextFile::later(home.path().join("printer.txt"))),
            record: settings.record.as_deref().map(RecordFile::open).transpose()?,
            wire: settings
                .wire
                .as_deref()
                .map(|path| WireFile::create(path, played.as_slice()))
                .transpose()?,
            saved_at: Instant::now(),
            has_unsaved_turn: false,
            input_has_ended: false,
            error: None,
            settings,
        };
        session.typing.keeps_case = session.settings.keep_case;
        session.welcome()?;
        Ok(session)
    }

    pub(crate) fn title(&self) -> String {
        printable(&self.game.subject.title)
    }

    /// The last notice, or what is the matter. It may be empty.
    pub(crate) fn status(&self) -> String {
        printable(&match (&self.game.end, &self.game.keeper.failure) {
            _ if self.scrolled > 0 => "Scroll-back: PgUp, PgDn; any other key returns.".into(),
            _ if !self.status.is_empty() => self.status.clone(),
            (Some(Stop::Fault(fault)), _) => fault.to_string(),
            (_, Some(failure)) => format!("NOT SAVED. {failure}"),
            (Some(_), _) => "The program has ended.".into(),
            _ => String::new(),
        })
    }

    pub(crate) fn notify(&mut self, notice: impl Into<String>) {
        self.game.keeper.tell(notice);
    }

    pub(crate) fn dialog(&self) -> Option<&Dialog> {
        self.dialog.as_ref()
    }

    /// How the machine is waiting, if it is.
    pub(crate) fn wait(&self) -> Option<KeyWait> {
        self.game.wait
    }

    pub(crate) fn has_ended(&self) -> bool {
        self.game.end.is_some()
    }

    /// The machine as it started, and all that has brought it to the present.
    pub(crate) fn past(&self) -> (crate::guest::Guest, Vec<crate::replay::Event>) {
        (self.game.timeline.start.clone(), self.game.events_to_now())
    }

    /// The machine's display, or a page of the scroll-back.
    pub(crate) fn screen(&self) -> Screen {
        let mut screen = self.game.guest.screen();
        if !self.game.keeper.has_begun && self.game.guest.steps() == 0 {
            // The machine only holds the place of the game that is being chosen.
            (0..Screen::ROWS).for_each(|row| put_row(&mut screen, row, b"", Style::Normal));
        } else if self.scrolled > 0 {
            let rows = self.scrollback_rows(screen.columns);
            let first = rows.len().saturating_sub(self.scrolled + Screen::ROWS);
            for row in 0..Screen::ROWS {
                put_row(&mut screen, row, rows.get(first + row).unwrap_or(&&[][..]), Style::Normal);
            }
            (screen.cursor, screen.graphics) = (None, None);
        }
        screen
    }

    #[cfg_attr(not(feature = "window"), allow(dead_code))]
    pub(crate) fn screen_with_dialog(&self) -> Screen {
        let mut screen = self.screen();
        self.dialog.iter().for_each(|dialog| dialog.draw_on(&mut screen));
        screen
    }

    fn scrollback_rows(&self, columns: usize) -> Vec<&[u8]> {
        self.game.scrollback.rows(columns, self.game.guest.apple().is_none())
    }

    /// What has come out since the last call.
    pub(crate) fn take_stream(&mut self) -> Stream {
        self.stream.as_mut().map(std::mem::take).unwrap_or_default()
    }

    pub(crate) fn key(&mut self, key: Key) {
        self.status.clear();
        let key = if key == Key::Char(MENU) { Key::Menu } else { key };
        let scrolled = std::mem::take(&mut self.scrolled);
        match key {
            Key::Char(QUIT) => self.is_leaving = true,
            _ if self.dialog.is_some() => self.typing.queue.push_back(Stroke::Key(key)),
            Key::PageUp => {
                let rows = self.scrollback_rows(self.game.guest.screen().columns).len();
                self.scrolled =
                    (scrolled + SCROLL_ROWS).min(rows.saturating_sub(Screen::ROWS).max(1));
            }
            Key::PageDown => self.scrolled = scrolled.saturating_sub(SCROLL_ROWS),
            Key::Escape if scrolled > 0 => {}
            Key::Menu => {
                self.typing.queue.clear();
                self.open_menu();
            }
            Key::Char(UNDO) => {
                self.typing.queue.clear();
                self.act(Action::Undo);
            }
            _ if self.game.end.is_some() => {}
            Key::Char(BREAK) if self.game.wait.is_none() => {
                self.typing.queue.clear();
                self.game.press(BREAK as u8);
            }
            _ => {
                self.is_skipping = matches!(key, Key::Char(' ') | Key::Enter)
                    && self.typing.queue.is_empty()
                    && self.game.wait.is_none()
                    && self.pacer.since_key > NOTICEABLE_PAUSE;
                self.speaker.hush();
                self.typing.queue.push_back(Stroke::Key(key));
            }
        }
    }

    pub(crate) fn paste(&mut self, text: &str) {
        let key = |letter: char| match letter {
            '\r' | '\n' => Some(Key::Enter),
            '\t' => Some(Key::Char(' ')),
            _ => (!letter.is_control()).then_some(Key::Char(letter)),
        };
        self.scrolled = 0;
        self.typing
            .queue
            .extend(text.replace("\r\n", "\n").chars().filter_map(key).map(Stroke::Key));
    }

    /// Takes keys from a pipe: each byte is one, with 13 for RETURN.
    pub(crate) fn pipe(&mut self, codes: &[u8]) {
        self.typing.queue.extend(codes.iter().copied().map(Stroke::Piped));
    }

    /// Answers the dialog with a whole line.
    pub(crate) fn answer(&mut self, line: &str) {
        let Some(dialog) = &mut self.dialog else { return };
        match dialog.line(line, self.settings.piped) {
            Some(action) => self.act(action),
            None if self.settings.piped => {
                self.error =
                    Some(Error::new(format_args!("{} Nothing matches {line:?}", dialog.title())));
            }
            None => {}
        }
    }

    /// No more keys will come. False if the program has nothing more to do.
    pub(crate) fn end_input(&mut self) -> bool {
        let is_first = !std::mem::replace(&mut self.input_has_ended, true);
        if !is_first || self.dialog.is_some() || self.game.guest.apple().is_some() {
            return false;
        }
        self.save(Left::InputEnded);
        self.game.give(Input::EndOfFile)
    }

    /// Puts a disk image in drive 1.
    #[cfg_attr(not(feature = "window"), allow(dead_code))]
    pub(crate) fn insert_file(&mut self, path: &Path) {
        if self.game.guest.apple().is_some() && self.game.keeper.has_begun {
            self.act(Action::InsertImage(1, path.to_owned()));
        }
    }

    /// Does something that was asked for. A failure is only reported, once there is a game to go on with.
    fn act(&mut self, action: Action) {
        self.speaker.hush();
        match self.perform(action) {
            Err(error) if self.game.keeper.has_begun => self.notify(error.to_string()),
            Err(error) => self.error = Some(error),
            Ok(()) => {}
        }
    }

    /// The game has gone to another moment, for the reason that the transcript is given.
    pub(super) fn jumped(&mut self, reason: &str) {
        self.typing.start_line();
        (self.last_turn, self.polls) = (None, self.game.guest.keyboard().0);
        self.pacer.skip(Instant::now());
        let recap = || Some(self.game.scrollback.last_lines(RECAP_LINES).to_vec());
        self.stream.iter_mut().for_each(|stream| stream.recap = recap());
        if !reason.is_empty() {
            self.write_transcript(format!("\n[{reason}]\n").as_bytes());
        }
        if self.game.wait.is_some() {
            self.offer_adventures();
            self.save(Left::Cut);
        }
    }

    fn put_out(&mut self, output: &Output) {
        if !output.text.is_empty() {
            self.write_transcript(&output.text);
            self.stream.iter_mut().for_each(|stream| stream.text.extend(&output.text));
        }
        if let Some(Err(error)) = self.wire.as_mut().map(|wire| wire.add(&output.wire)) {
            self.wire = None;
            self.notify(error.to_string());
        }
        if !output.printer.is_empty() {
            let printed = self.printer.add(&output.printer);
            let place = format!("Printing to {}", self.printer.path().display());
            let notice = printed.map_or_else(|error| error.to_string(), |()| place);
            if self.status != notice && !self.game.keeper.notices.contains(&notice) {
                self.notify(notice);
            }
        }
    }

    fn write_transcript(&mut self, text: &[u8]) {
        let written = self.transcript.as_mut().map(|(file, trimmer)| file.add(&trimmer.pass(text)));
        if let Some(Err(error)) = written {
            self.transcript = None;
            self.notify(format!("The transcript stops here. {error}"));
        }
    }

    pub(super) fn save(&mut self, left: Left) {
        self.game.autosave(left);
        if let Err(error) = self.write_recording() {
            self.notify(error.to_string());
        }
        (self.saved_at, self.has_unsaved_turn) = (Instant::now(), false);
    }

    fn write_recording(&self) -> Result<()> {
        let record = self.record.as_ref().filter(|_| self.game.keeper.has_begun);
        record.map_or(Ok(()), |record| record.write(&self.game.recording()))
    }

    /// Saves for the last time. The error is a fault of the machine, or a save that failed.
    pub(crate) fn close(mut self) -> Result<()> {
        self.game.autosave(if self.input_has_ended { Left::InputEnded } else { Left::Quit });
        self.error.take().map_or(Ok(()), Err)?;
        self.write_recording()?;
        if let Some((file, trimmer)) = &mut self.transcript {
            file.add(&trimmer.finish(self.game.wait == Some(KeyWait::Prompt)))?;
        }
        match (self.game.end, self.game.keeper.failure) {
            (Some(Stop::Fault(fault)), _) => Err(fault.into()),
            (_, Some(cause)) => Err(Error::new(format_args!("the game was not saved: {cause}"))),
            _ => Ok(()),
        }
    }
}
