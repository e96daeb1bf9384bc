//! The event loop: it runs the session when that is due, passes input to it, and shows what it shows.

use std::path::Path;
use std::time::{Duration, Instant};

use arboard::Clipboard;
use winit::application::ApplicationHandler;
use winit::event::{MouseScrollDelta, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::keyboard::ModifiersState;
use winit::window::WindowId;
use trapdoor_core::{Error, Result};
use trapdoor_media::picture::{Blink, Monitor, Picture};
use trapdoor_play::{KEY_HINTS, Key, Next};

use super::blinker::blink;
use super::frame::{Frame, SIDE_ROWS};
use super::keys::{self, Action};
use super::surface::Surface;
use super::{Options, screenshot};
use crate::player::Player;

/// The shortest time between two frames of a running game.
const FRAME_TIME: Duration = Duration::from_millis(16);
/// How far a touchpad must scroll to count as a notch of a wheel.
const PIXELS_PER_NOTCH: f64 = 120.0;

/// A connection to the display. It is made before the game starts, so that a failure changes nothing.
pub(crate) struct Desktop(EventLoop<()>);

impl Desktop {
    pub(crate) fn connect() -> Result<Self> {
        // The cause that winit gives is mostly the path of its own source.
        EventLoop::new().map(Self).map_err(|_| {
            Error::new(
                "there is no display for a window (see DISPLAY or WAYLAND_DISPLAY); \
                 leave out --window to play in the terminal",
            )
        })
    }

    /// Plays until the player quits or closes the window.
    pub(crate) fn play(self, session: &mut Player, options: &Options) -> Result<()> {
        let now = Instant::now();
        let mut application = Application {
            session,
            monitor: options.monitor,
            scale: options.scale,
            surface: None,
            modifiers: ModifiersState::empty(),
            scrolled: 0.0,
            session_due: Some(now),
            frame_due: now,
            last_key: now,
            outcome: Ok(()),
        };
        let ended = self.0.run_app(&mut application);
        ended.map_err(|cause| Error::new(format_args!("the window was lost: {cause}")))?;
        application.outcome
    }
}

struct Application<'a> {
    session: &'a mut Player,
    monitor: Monitor,
    scale: Option<u32>,
    surface: Option<Surface>,
    modifiers: ModifiersState,
    /// Notches of the wheel that have not yet turned a page.
    scrolled: f64,
    /// When to run the session next. `None` while it waits for input.
    session_due: Option<Instant>,
    frame_due: Instant,
    last_key: Instant,
    outcome: Result<()>,
}

impl ApplicationHandler for Application<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.surface.is_none() {
            let opened = Surface::open(event_loop, self.scale);
            let outcome = opened.map(|surface| self.surface = Some(surface));
            self.exit_on_error(event_loop, outcome);
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(surface) = &mut self.surface else { return };
        match event {
            WindowEvent::RedrawRequested => {
                let outcome = surface.redraw();
                self.exit_on_error(event_loop, outcome);
            }
            WindowEvent::Resized(_) => surface.note_resize(),
            WindowEvent::CloseRequested | WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            // A synthetic press is a key that was already down when the window got the focus.
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. }
                if event.state.is_pressed() =>
            {
                if let Some(action) = keys::action(event.logical_key.as_ref(), self.modifiers) {
                    self.act(event_loop, action);
                }
            }
            WindowEvent::MouseWheel { delta, .. } => self.scroll(event_loop, delta),
            WindowEvent::DroppedFile(path) => {
                self.session.insert_file(&path);
                self.wake();
            }
            _ => {}
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if event_loop.exiting() {
            return;
        }
        if self.session_due.is_some_and(|due| due <= Instant::now()) {
            self.session_due = match self.session.advance_a_frame() {
                Next::Busy => Some(Instant::now()),
                Next::Sleep(time) => Some(Instant::now() + time),
                Next::Input => None,
                Next::Quit => return event_loop.exit(),
            };
        }
        let wake_at = [self.session_due, self.show()].into_iter().flatten().min();
        event_loop.set_control_flow(wake_at.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The canvas must let go of the window while the display is still connected.
        self.surface = None;
    }
}

impl Application<'_> {
    /// Brings the window up to date, and says when it will next need that though nothing happens.
    fn show(&mut self) -> Option<Instant> {
        let now = Instant::now();
        if now < self.frame_due {
            return Some(self.frame_due);
        }
        if self.session_due.is_some() {
            self.frame_due = now + FRAME_TIME;
        }
        let surface = self.surface.as_mut()?;
        let screen = self.session.screen_with_dialog();
        let (blink, next_blink) = blink(&screen, self.last_key, now);
        surface.set_title(format!("{} - Trapdoor", self.session.place()));
        let side = self.session.side().zip(surface.side_columns());
        let status = Some(self.session.status()).filter(|status| !status.is_empty());
        surface.show(Frame {
            screen,
            monitor: self.monitor,
            blink,
            status: status.unwrap_or_else(|| self.session.place()),
            side: side.map(|(side, columns)| (side.draw(columns, SIDE_ROWS), columns)),
            hints: format!("{KEY_HINTS}  {}  {}", keys::HINTS, self.session.more_hints().join("  ")),
        });
        next_blink
    }

    fn act(&mut self, event_loop: &ActiveEventLoop, action: Action) {
        match action {
            Action::Send(key) => self.session.key(key),
            Action::Paste => match Clipboard::new().and_then(|mut board| board.get_text()) {
                Ok(text) => self.session.paste(&text),
                Err(_) => self.session.notify("The clipboard holds no text."),
            },
            Action::NextMonitor => self.monitor = self.monitor.next(),
            Action::ToggleFullScreen => self.surface.iter().for_each(Surface::toggle_full_screen),
            Action::Screenshot => self.take_screenshot(),
            Action::Close => event_loop.exit(),
        }
        self.wake();
    }

    fn scroll(&mut self, event_loop: &ActiveEventLoop, delta: MouseScrollDelta) {
        self.scrolled += match delta {
            MouseScrollDelta::LineDelta(_, notches) => f64::from(notches),
            MouseScrollDelta::PixelDelta(distance) => distance.y / PIXELS_PER_NOTCH,
        };
        if self.scrolled.abs() >= 1.0 {
            let key = if self.scrolled > 0.0 { Key::PageUp } else { Key::PageDown };
            self.scrolled = 0.0;
            self.act(event_loop, Action::Send(key));
        }
    }

    fn take_screenshot(&mut self) {
        let picture = Picture::of(&self.session.screen(), self.monitor, Blink::On);
        self.session.notify(match screenshot::save(&picture, Path::new("")) {
            Ok(path) => format!("Saved {} in the current folder.", path.display()),
            Err(cause) => format!("Cannot save a screenshot in the current folder: {cause}"),
        });
    }

    /// Runs the session at once, because it has had input.
    fn wake(&mut self) {
        self.last_key = Instant::now();
        self.session_due = Some(self.last_key);
    }

    fn exit_on_error(&mut self, event_loop: &ActiveEventLoop, outcome: Result<()>) {
        if outcome.is_err() {
            self.outcome = outcome;
            event_loop.exit();
        }
    }
}
