//! Keys, piped input and signals as one queue, on which a front end sleeps.

use std::io::{self, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;

use crossterm::event::{self, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};
use trapdoor_core::Result;
use trapdoor_core::text::MarkedStream;
use trapdoor_play::{Key, Next};

use super::pictures::inquiry::{self, Abilities};

/// Ctrl-G opens the debugger.
pub(super) const DEBUG: char = '\x07';

pub(super) enum Event {
    Key(Key),
    Paste(String),
    Resize,
    /// The terminal has said what pictures it takes.
    Answers(Abilities),
    /// The program goes on after a stop, in which others have had the screen.
    #[cfg_attr(not(unix), expect(dead_code, reason = "only Unix stops a program"))]
    Resumed,
    /// Bytes from a pipe or a file.
    Piped(Vec<u8>),
    EndOfInput,
    /// A signal asks the program to end, or the terminal has gone.
    Stop,
}

pub(super) struct Events {
    queue: Receiver<Event>,
    /// A signal must not wait behind piped input that the program does not read.
    is_stopped: Arc<AtomicBool>,
}

impl Events {
    pub(super) fn from_keyboard() -> Result<Self> {
        Self::from(Self::read_keyboard)
    }

    /// The same, and also the terminal's answers to [`inquiry::ask`].
    pub(super) fn from_keyboard_with_answers() -> Result<Self> {
        Self::from(|queue| {
            let pass_on = |key| _ = translate(key).map(|key| queue.send(Event::Key(key)));
            queue.send(Event::Answers(inquiry::listen(pass_on))).ok()?;
            Self::read_keyboard(queue)
        })
    }

    fn read_keyboard(queue: SyncSender<Event>) -> Option<()> {
        while let Ok(event) = event::read() {
            let event = match event {
                event::Event::Key(key) => translate(key).map(Event::Key),
                event::Event::Paste(text) => Some(Event::Paste(text)),
                _ => Some(Event::Resize),
            };
            event.map_or(Ok(()), |event| queue.send(event)).ok()?;
        }
        queue.send(Event::Stop).ok()
    }

    pub(super) fn from_pipe() -> Result<Self> {
        Self::from(|queue| {
            let (mut buffer, mut text) = ([0; 8192], MarkedStream::default());
            while let Ok(length @ 1..) = io::stdin().read(&mut buffer) {
                queue.send(Event::Piped(text.decode(&buffer[..length]))).ok()?;
            }
            queue.send(Event::EndOfInput).ok()
        })
    }

    fn from(read: fn(SyncSender<Event>) -> Option<()>) -> Result<Self> {
        let (sender, queue) = mpsc::sync_channel(1);
        let is_stopped = Arc::default();
        #[cfg(unix)]
        forward_signals(sender.clone(), Arc::clone(&is_stopped))?;
        thread::spawn(move || read(sender));
        Ok(Self { queue, is_stopped })
    }

    pub(super) fn is_stopped(&self) -> bool {
        self.is_stopped.load(Ordering::Relaxed)
    }

    /// The next event, waited for as long as the session allows.
    pub(super) fn next(&self, patience: Next) -> Option<Event> {
        match patience {
            _ if self.is_stopped() => Some(Event::Stop),
            Next::Busy | Next::Quit => self.queue.try_recv().ok(),
            Next::Sleep(time) => self.queue.recv_timeout(time).ok(),
            Next::Input => Some(self.queue.recv().unwrap_or(Event::Stop)),
        }
    }
}

#[cfg(unix)]
fn forward_signals(queue: SyncSender<Event>, is_stopped: Arc<AtomicBool>) -> Result<()> {
    use signal_hook::consts::{
        SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGWINCH, SIGXFSZ,
    };
    use signal_hook::iterator::Signals;
    use signal_hook::low_level::emulate_default_handler;

    // Catching SIGXFSZ turns a limit on file size into an error that a save can report.
    let signals =
        Signals::new([SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGWINCH, SIGXFSZ]);
    let mut signals = signals.map_err(trapdoor_core::Error::new)?;
    thread::spawn(move || {
        for signal in signals.forever() {
            match signal {
                SIGXFSZ => {}
                // Crossterm tells of it too, but not before it has the keyboard.
                SIGWINCH => _ = queue.try_send(Event::Resize),
                SIGTSTP => {
                    super::raw::give_back();
                    let _ = emulate_default_handler(signal);
                }
                SIGCONT => {
                    if super::raw::take_again() {
                        let _ = queue.send(Event::Resumed);
                    }
                }
                _ => {
                    is_stopped.store(true, Ordering::Relaxed);
                    let _ = queue.try_send(Event::Stop);
                    // The program may be stuck in a write to a pipe that nobody reads.
                    thread::sleep(std::time::Duration::from_secs(3));
                    let _ = crossterm::terminal::disable_raw_mode();
                    let _ = emulate_default_handler(signal);
                }
            }
        }
    });
    Ok(())
}

fn translate(event: KeyEvent) -> Option<Key> {
    // AltGr arrives as Ctrl with Alt.
    let held = event.modifiers & (KeyModifiers::CONTROL | KeyModifiers::ALT);
    let (is_control, is_alt) = (held == KeyModifiers::CONTROL, held == KeyModifiers::ALT);
    Some(match event.code {
        _ if event.kind == KeyEventKind::Release => return None,
        KeyCode::Char('h') if is_control => Key::Backspace,
        // Keys typed before raw mode began have had their RETURN turned into a line feed.
        KeyCode::Char('j' | 'm') if is_control => Key::Enter,
        KeyCode::Char(letter) if is_control => {
            Key::Char(char::from(u8::try_from(letter).ok()? & 0x1F))
        }
        KeyCode::Char('b') if is_alt => Key::WordLeft,
        KeyCode::Char('f') if is_alt => Key::WordRight,
        KeyCode::Left if is_control || is_alt => Key::WordLeft,
        KeyCode::Right if is_control || is_alt => Key::WordRight,
        KeyCode::Backspace if is_control || is_alt => Key::Char('\x17'),
        KeyCode::Char(letter) => Key::Char(letter),
        KeyCode::Tab => Key::Char('\t'),
        KeyCode::Enter => Key::Enter,
        KeyCode::Backspace => Key::Backspace,
        KeyCode::Delete => Key::Delete,
        KeyCode::Home => Key::Home,
        KeyCode::End => Key::End,
        KeyCode::Esc => Key::Escape,
        KeyCode::Left => Key::Left,
        KeyCode::Right => Key::Right,
        KeyCode::Up => Key::Up,
        KeyCode::Down => Key::Down,
        KeyCode::PageUp => Key::PageUp,
        KeyCode::PageDown => Key::PageDown,
        KeyCode::F(1 | 10) => Key::Menu,
        _ => return None,
    })
}
