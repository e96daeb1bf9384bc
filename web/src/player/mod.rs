//! A game or the debugger, with the requests that steer it.

mod advance;

use std::path::Path;
use std::time::Duration;

use serde_json::Value;
use trapdoor_core::drive::{Keys, Typist};
use trapdoor_core::files::{SharedFiles, file_name};
use trapdoor_core::recording::{Recording, Search};
use trapdoor_core::text::printable;
use trapdoor_core::{AboutFile, Content, Error, Options, Result, Source, refuse};
use trapdoor_debug::Debugger;
use trapdoor_machine::KeyWait;
use trapdoor_play::saves::DataFolder;
use trapdoor_play::{Key, Launch, Session, Settings, What};

use crate::debugging::Debugging;
use crate::display::Canvas;
use crate::exchange::{self, Download};
use crate::request::{Game, Request, Wanted, key_named};
use crate::speaker::Speaker;

/// All that runs behind a page.
pub struct Player {
    files: SharedFiles,
    data: DataFolder,
    clock: fn() -> Duration,
    game: Game,
    session: Option<Session>,
    /// While it is open, the session stands still.
    debugging: Option<Debugging>,
    title: String,
    farewell: String,
    /// What has been put out since the last frame.
    said: Vec<u8>,
    toggles: Vec<u64>,
    hushes: bool,
    printout: Vec<u8>,
    canvas: Canvas,
    speaker: Speaker,
}

impl Player {
    /// A player with no game yet. The clock may start anywhere.
    pub fn new(files: SharedFiles, data: DataFolder, clock: fn() -> Duration) -> Self {
        Self {
            files,
            data,
            clock,
            game: Game::default(),
            session: None,
            debugging: None,
            title: String::new(),
            farewell: String::new(),
            said: Vec::new(),
            toggles: Vec::new(),
            hushes: false,
            printout: Vec::new(),
            canvas: Canvas::default(),
            speaker: Speaker::new(),
        }
    }

    /// Carries out a request, and gives its answer.
    pub fn ask(&mut self, request: Request) -> Result<Value> {
        match request {
            Request::Open { game } => self.open(*game)?,
            Request::Sort { paths } => return Ok(exchange::sort(&self.files, &paths)),
            Request::Key { key } => key_named(&key).map_or(Ok(()), |key| self.key(key))?,
            Request::Paste { text } => return self.paste(&text).map(Value::from),
            Request::Filter { text } => self.session()?.filter(&text),
            Request::Highlight { place } => self.session()?.highlight(place),
            Request::Insert { path } => self.session()?.insert_file(&path),
            Request::Import { path } => {
                return self.data.import(&self.files.read(&path)?).about(&path).map(Value::from);
            }
            Request::Replay { keys } => {
                let Some(path) = &self.game.path else { return refuse("open a game first") };
                let source = Source::read(&self.files, path)?;
                return exchange::replay(&source, &self.game.options, &keys);
            }
            Request::Transcript => {
                return Ok(printable(&String::from_utf8_lossy(self.session()?.text())).into());
            }
            Request::Items => return Ok(exchange::items(&self.data)),
            Request::Remove { id } => self.data.remove(&exchange::item(&self.data, &id)?)?,
            Request::Debug => self.toggle_debugger()?,
            Request::Obey { command } => self.debugging()?.obey(&command),
            Request::Pause => self.debugging()?.pause(),
            Request::Mark { line } => self.debugging()?.mark(line),
            Request::List { name } => self.debugging()?.choose(name),
            Request::Turn { turn } => self.debugging()?.go_to_turn(turn)?,
        }
        Ok(Value::Null)
    }

    /// Makes a file for the visitor.
    pub fn download(&mut self, wanted: Wanted) -> Result<Download> {
        let title = self.title.clone();
        Ok(match wanted {
            Wanted::Recording => Download::new(&title, "json", self.recording()?),
            Wanted::Printout => Download::new(&title, "txt", self.printout.clone()),
            Wanted::Patch => Download::new(&title, "patch", self.debugging()?.debugger.patch()?),
            Wanted::Save { id } => {
                let item = exchange::item(&self.data, &id)?;
                Download::new(&item.about.replace('.', " "), "save", self.data.export(&item)?)
            }
            Wanted::Disk { id } => {
                let floppy = self.data.floppy_of(&exchange::item(&self.data, &id)?)?;
                let extension = floppy.disk.image_extension();
                Download::new(&floppy.label.name, extension, floppy.disk.to_image())
            }
        })
    }

    /// The debugger's own recording holds whole disks, so it is taken only where it differs.
    fn recording(&self) -> Result<Vec<u8>> {
        let unbegun = || Error::new("the game has not begun");
        match (&self.debugging, &self.session, &self.game.path) {
            (Some(it), ..) if it.has_diverged() => it.debugger.recording().map(Vec::from),
            (_, Some(session), _) => {
                session.recording().ok_or_else(unbegun)?.to_json().map(Vec::from)
            }
            (Some(_), None, Some(path)) => Ok(Source::read(&self.files, path)?.bytes),
            _ => Err(unbegun()),
        }
    }

    fn session(&mut self) -> Result<&mut Session> {
        self.session.as_mut().ok_or_else(|| Error::new("no game is being played"))
    }

    fn debugging(&mut self) -> Result<&mut Debugging> {
        self.debugging.as_mut().ok_or_else(|| Error::new("the debugger is not open"))
    }

    fn open(&mut self, game: Game) -> Result<()> {
        let source = game.path.as_ref().and_then(|path| Source::read(&self.files, path).ok());
        match source.filter(|source| matches!(source.content, Content::Recording)) {
            Some(source) => self.open_recording(&source, &game)?,
            None => self.open_game(&game)?,
        }
        self.game = game;
        Ok(())
    }

    fn open_game(&mut self, game: &Game) -> Result<()> {
        let seed = game.options.seed.or(Some(game.dice));
        let launch = Launch {
            what: game.path.clone().map_or(What::Bundled, What::Path),
            options: Options { seed, ..game.options.clone() },
            master: game.master.clone(),
        };
        let settings = Settings {
            resume: !game.is_new,
            new: game.is_new,
            records: true,
            ..Settings::default()
        };
        let mut session = Session::open(&launch, settings, &self.files, self.data.clone())?;
        self.close();
        self.printout.clear();
        session.begin().inspect_err(|error| self.farewell = error.to_string())?;
        (self.title, self.session) = (session.title(), Some(session));
        Ok(())
    }

    /// Its files are looked for among all that the page has.
    fn open_recording(&mut self, source: &Source, game: &Game) -> Result<()> {
        let search = Search::beside(&self.files, Path::new("/recording"));
        let recording = Recording::parse(&source.bytes).about(&source.path)?;
        let start = recording.open(&search, &Options::default())?;
        let start = start.map(|()| Typist::new(&self.files, Keys::default()));
        let title = printable(&file_name(&source.path));
        let mut debugging = Debugging::new(Debugger::at_last_event(start, &title));
        game.turn.map_or(Ok(()), |turn| debugging.go_to_turn(turn))?;
        self.close();
        (self.title, self.debugging) = (title, Some(debugging));
        Ok(())
    }

    fn close(&mut self) {
        self.debugging = None;
        let farewell = self.session.take().map(|mut session| match session.close() {
            Ok(()) => "The game is saved.".into(),
            Err(error) => error.to_string(),
        });
        self.farewell = farewell.unwrap_or("The debugger is closed.".into());
    }

    fn toggle_debugger(&mut self) -> Result<()> {
        if self.debugging.is_none() {
            let session = self.session()?;
            let debugger = Debugger::at_last_event(session.past(), &session.title());
            self.debugging = Some(Debugging::new(debugger));
        } else if self.session.is_none() {
            self.close();
        } else {
            self.debugging = None;
        }
        Ok(())
    }

    fn key(&mut self, key: Key) -> Result<()> {
        match (&mut self.debugging, &mut self.session) {
            (Some(debugging), _) => debugging.key(key)?,
            (None, Some(session)) => {
                session.key(key);
                // What the page asks next may be about the question that follows this one.
                if session.is_asking() {
                    self.play();
                }
            }
            (None, None) => {}
        }
        Ok(())
    }

    fn paste(&mut self, text: &str) -> Result<bool> {
        let is_at_prompt = |session: &Session| session.wait() == Some(KeyWait::Prompt);
        if let Some(debugging) = &mut self.debugging {
            debugging.type_text(&text.replace("\r\n", "\n"))?;
        } else if !self.session.as_ref().is_some_and(is_at_prompt) && exchange::is_program(text) {
            return Ok(true);
        } else {
            self.session()?.paste(text);
        }
        Ok(false)
    }
}
