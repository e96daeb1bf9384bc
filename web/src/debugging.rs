//! The debugger, as the page drives and shows it.

use std::rc::Rc;

use serde_json::{Value, json};
use trapdoor_core::Result;
use trapdoor_core::text::printable;
use trapdoor_debug::targets::Group;
use trapdoor_debug::{Debugger, Listing, Reason, Reply};
use trapdoor_play::Key;

const INSTRUCTIONS_SHOWN: usize = 24;

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Stopped,
    Running,
    /// The game is running, and wants a key.
    Waiting,
}

pub(crate) struct Debugging {
    pub debugger: Debugger,
    mode: Mode,
    /// Whether a wait for a key is the game's turn, which it is not on the way in.
    plays: bool,
    /// The rows that the page has not had yet.
    log: Vec<String>,
    /// The listing that was asked for in the place of the running one.
    chosen: Option<String>,
    /// The one that the page has.
    sent: Option<Rc<Listing>>,
    pub is_leaving: bool,
    /// Whether it has been given keys or a disk of its own.
    has_input: bool,
}

impl Debugging {
    pub(crate) fn new(debugger: Debugger) -> Self {
        let (log, chosen, sent, plays, is_leaving, has_input) = Default::default();
        Self { debugger, mode: Mode::Running, plays, log, chosen, sent, is_leaving, has_input }
    }

    pub(crate) fn is_running(&self) -> bool {
        self.mode == Mode::Running
    }

    /// Whether its run is no longer the one that it was opened on.
    pub(crate) fn has_diverged(&self) -> bool {
        self.has_input || self.debugger.patch().is_ok_and(|patch| !patch.is_empty())
    }

    /// Goes a little further.
    pub(crate) fn advance(&mut self) {
        let halt = self.debugger.advance();
        self.log.extend(self.debugger.notices.take().iter().map(|notice| format!("[{notice}]")));
        let Some(halt) = halt else { return };
        if halt.reason == Reason::Blocked && !self.debugger.has_ended() && self.plays {
            self.mode = Mode::Waiting;
        } else {
            (self.mode, self.chosen) = (Mode::Stopped, None);
            self.log.push(self.debugger.halt_row(&halt));
        }
    }

    pub(crate) fn pause(&mut self) {
        let halt = self.debugger.pause();
        self.mode = Mode::Stopped;
        self.log.push(self.debugger.halt_row(&halt));
    }

    pub(crate) fn obey(&mut self, command: &str) {
        if self.mode != Mode::Stopped {
            self.debugger.pause();
            self.mode = Mode::Stopped;
        }
        self.log.push(format!("> {command}"));
        match self.debugger.obey(command) {
            Ok(Reply::Rows(rows)) => self.log.extend(rows),
            Ok(Reply::Moving) => (self.mode, self.plays) = (Mode::Running, true),
            Ok(Reply::Queued) => self.has_input = true,
            Ok(Reply::Quit) => self.is_leaving = true,
            Err(error) => self.log.push(format!("error: {error}")),
        }
    }

    /// Typing at a game that stands at its prompt sets it going, with these keys in the place of any recorded ones.
    pub(crate) fn type_text(&mut self, text: &str) -> Result<()> {
        if self.mode == Mode::Stopped {
            if self.debugger.wait().is_none() {
                self.log.push("The game is stopped; continue to type at it.".into());
                return Ok(());
            }
            self.debugger.obey("forget")?;
            self.obey("continue");
        }
        (self.mode, self.has_input) = (Mode::Running, true);
        self.debugger.type_keys(text)
    }

    pub(crate) fn key(&mut self, key: Key) -> Result<()> {
        match key {
            Key::Escape if self.mode != Mode::Stopped => self.pause(),
            Key::Char(letter) => self.type_text(&letter.to_string())?,
            Key::Enter => self.type_text("\n")?,
            Key::Backspace | Key::Left => self.type_text("\x08")?,
            _ => {}
        }
        Ok(())
    }

    pub(crate) fn choose(&mut self, name: Option<String>) {
        self.chosen = name;
    }

    pub(crate) fn mark(&mut self, line: u32) {
        let Some(name) = self.sent.as_ref().map(|listing| listing.name.clone()) else { return };
        let here = self.debugger.points.breakpoints.iter().filter(|point| {
            let request = &point.request;
            (request.place, request.is_address) == (line, false)
                && request.source.as_ref().is_none_or(|source| *source == name)
        });
        let mut commands: Vec<_> = here.map(|point| format!("delete {}", point.id)).collect();
        if commands.is_empty() {
            commands.push(format!("break {line} in {name}"));
        }
        commands.iter().for_each(|command| self.obey(command));
    }

    /// Goes to another turn of the same events, and keeps the breakpoints.
    pub(crate) fn go_to_turn(&mut self, turn: usize) -> Result<()> {
        (self.mode, self.plays) = (Mode::Running, false);
        self.debugger.go_to_turn(turn)
    }

    /// The panes change only when the machine stands, so a run costs no more than its screen.
    pub(crate) fn view(&mut self) -> Value {
        let log: Vec<_> = self.log.drain(..).map(|row| printable(&row)).collect();
        let panes = (!self.is_running()).then(|| self.panes());
        json!({ "isStopped": self.mode == Mode::Stopped, "log": log, "panes": panes })
    }

    fn panes(&mut self) -> Value {
        let (debugger, target) = (&self.debugger, self.debugger.target());
        let running = debugger.listing(None);
        let listing = self.chosen.as_deref().and_then(|name| debugger.listing(Some(name)));
        let listing = listing.or(running.clone());
        let name = |listing: &Option<Rc<Listing>>| listing.as_ref().map(|it| it.name.clone());
        let is_new = listing.as_ref().map(|it| &it.rows) != self.sent.as_ref().map(|it| &it.rows);
        let rows = listing.iter().flat_map(|listing| &listing.rows);
        let marks = rows.clone().map(|row| row.0).filter(|&line| {
            listing.as_ref().is_some_and(|listing| debugger.points.marks(&listing.name, line))
        });
        let code = target.machine_code().map(|code| debugger.instructions(code.address));
        let groups = match debugger.is_in_machine_code() {
            true => vec![Group { name: "Registers".into(), variables: target.registers() }],
            false => target.groups(debugger.frame()),
        };
        let groups = groups.into_iter().map(|Group { name, variables }| {
            let variables = variables.into_iter().map(|it| (it.name, it.value, it.is_array));
            (name, variables.collect::<Vec<_>>())
        });
        let stack = target.frames().into_iter().map(|frame| frame.row);
        let panes = json!({
            "place": debugger.place(),
            "sources": debugger.sources(),
            "source": name(&listing),
            "rows": is_new.then(|| rows.collect::<Vec<_>>()),
            "marks": marks.collect::<Vec<_>>(),
            "line": target.line().filter(|_| name(&listing) == name(&running)),
            "statement": target.statement().map(|(_, span)| [span.start, span.end]),
            "code": code.map(|rows| rows.take(INSTRUCTIONS_SHOWN).collect::<Vec<_>>()),
            "groups": groups.collect::<Vec<_>>(),
            "stack": stack.chain(target.files().into_iter().flatten()).collect::<Vec<_>>(),
            "turns": debugger.turns(),
        });
        self.sent = listing;
        panes
    }
}
