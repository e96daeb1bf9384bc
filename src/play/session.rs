//! A game in play: keys go in, and time passes.

use std::path::Path;
use std::time::{Duration, Instant};

use trapdoor_machine::console::{Output, Screen, Style};
use trapdoor_machine::{KeyWait, Machine, Stop};

use super::game::{Game, Timeline};
use super::menu::{self, Action};
use super::pace::Pacer;
use super::scrollback::put_row;
use super::streams::{RecordFile, TextFile};
use super::typing::{Context, Stroke, Typing};
use super::{Dialog, Key, Launch, Next, Settings, Speed, What};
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

/// The longest that a front end goes without seeing to its keys.
const TIME_SLICE: Duration = Duration::from_millis(20);
/// While keys are waiting, a prompt is passed without a save if there was one this recently.
const SAVE_INTERVAL: Duration = Duration::from_millis(250);
/// A program that has only polled the keyboard for this long is left to stand until a key comes.
const LONGEST_POLL: Duration = Duration::from_secs(120);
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
        let home = Home::find()?;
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

    pub(crate) fn timeline(&self) -> &Timeline {
        &self.game.timeline
    }

    /// The machine's display, or a page of the scroll-back.
    pub(crate) fn screen(&self) -> Screen {
        let mut screen = self.game.guest.screen();
        if self.scrolled > 0 {
            let rows = self.scrollback_rows(screen.columns);
            let first = rows.len().saturating_sub(self.scrolled + Screen::ROWS);
            for row in 0..Screen::ROWS {
                put_row(&mut screen, row, rows.get(first + row).unwrap_or(&&[][..]), Style::Normal);
            }
            (screen.cursor, screen.graphics) = (None, None);
        }
        screen
    }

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
        self.game.give(Input::EndOfInput)
    }

    /// Puts a disk image in drive 1.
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

    /// Lets the game go on for a moment.
    pub(crate) fn advance(&mut self) -> Next {
        let started = Instant::now();
        let next = loop {
            let now = Instant::now();
            if let Some(next) = self.step(now) {
                break next;
            }
            if now > started + TIME_SLICE {
                break Next::Busy;
            }
        };
        // The player sees no prompt that is not saved.
        if self.has_unsaved_turn && next != Next::Busy {
            self.save(Left::Cut);
        }
        let notices = std::mem::take(&mut self.game.keeper.notices);
        if !notices.is_empty() {
            self.status = notices.join(" ");
            self.stream.iter_mut().for_each(|stream| stream.notices.extend_from_slice(&notices));
        }
        next
    }

    fn step(&mut self, now: Instant) -> Option<Next> {
        let has_keys = !self.typing.queue.is_empty();
        if self.is_leaving || self.error.is_some() {
            return Some(Next::Quit);
        } else if self.dialog.is_some() {
            return self.step_dialog();
        } else if self.scrolled > 0 || self.game.end.is_some() {
            return Some(Next::Input);
        }
        match self.game.wait {
            Some(_) if has_keys => self.deliver(now),
            Some(KeyWait::Polling) if self.keeps_polling() => return self.run(now),
            Some(_) => return Some(Next::Input),
            None => return self.run(now),
        }
        None
    }

    /// A poll may be a delay that runs out.
    fn keeps_polling(&self) -> bool {
        self.pacer.speed != Speed::Instant && self.pacer.since_key < LONGEST_POLL
    }

    fn step_dialog(&mut self) -> Option<Next> {
        let queue = &mut self.typing.queue;
        if let Some(&Stroke::Key(key)) = queue.front() {
            queue.pop_front();
            let action = self.dialog.as_mut()?.key(key)?;
            self.act(action);
            return None;
        }
        let Some(end) = queue.iter().position(|&stroke| stroke == Stroke::Piped(b'\r')) else {
            return Some(Next::Input);
        };
        let code = |stroke| if let Stroke::Piped(code) = stroke { Some(code) } else { None };
        let line: Vec<u8> = queue.drain(..=end).filter_map(code).collect();
        self.answer(String::from_utf8_lossy(&line).trim());
        None
    }

    fn deliver(&mut self, now: Instant) {
        let game = &mut self.game;
        if std::mem::take(&mut self.is_skipping) && game.wait.is_some_and(|w| w != KeyWait::Polling)
        {
            self.typing.queue.pop_front();
            return;
        }
        let is_apple = game.guest.apple().is_some();
        let context = Context { wait: game.wait, is_apple, is_basic: game.is_at_basic_prompt };
        if let Some(code) = self.typing.take(context, &mut game.history) {
            game.press(code);
            self.polls = game.guest.keyboard().0;
            self.pacer.skip(now);
        }
    }

    fn run(&mut self, now: Instant) -> Option<Next> {
        let (polls, is_latched) = self.game.guest.keyboard();
        let next_key = self.typing.queue.front().filter(|key| !matches!(key, Stroke::Piped(_)));
        if next_key.is_some() && polls > self.polls && !is_latched {
            self.deliver(now);
            return None;
        }
        // A key that the program has not taken yet ends every pause.
        let is_hurried = next_key.is_some() || is_latched;
        if is_hurried {
            self.pacer.skip(now);
        } else if let Some(pause) = self.pacer.pause(now) {
            return Some(Next::Sleep(pause));
        }
        let clock = self.pacer.clock(&self.game.guest);
        let output = self.game.run(self.pacer.slice());
        self.pacer.charge(self.pacer.clock(&self.game.guest).saturating_sub(clock), now);
        if !is_hurried && self.pacer.speed != Speed::Instant && !output.speaker.is_empty() {
            self.speaker.play(&output.speaker);
        }
        self.put_out(&output);
        if self.game.end.is_some() {
            self.typing.queue.clear();
            self.has_unsaved_turn = true;
        } else if self.game.wait.is_some()
            && self.game.is_between_turns
            && self.last_turn != Some(self.game.progress())
        {
            self.at_turn(now);
            self.last_turn = Some(self.game.progress());
        }
        None
    }

    fn at_turn(&mut self, now: Instant) {
        self.typing.start_line();
        if self.game.on_wait() {
            self.notify("The game asks for a disk that Trapdoor cannot find.");
            if !self.settings.piped {
                self.act(Action::AskForDisk(1));
            }
        }
        self.offer_adventures();
        let has_saved =
            self.game.wait == Some(KeyWait::Prompt) && self.game.ledger.quest.saved_on.is_some();
        if has_saved && !self.settings.piped {
            self.notify("The game is saved. The menu resumes it, and so does the next start.");
        }
        self.has_unsaved_turn = true;
        if now > self.saved_at + SAVE_INTERVAL || self.game.has_unshared_writes() {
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
