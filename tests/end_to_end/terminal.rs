//! The full-screen front end, driven through a pseudo-terminal.

use std::fs::File;
use std::io::{Read, Write};
use std::process::Child;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use rustix::fs::{Mode, OFlags};
use rustix::process::{Pid, Signal, kill_process};
use rustix::pty::{self, OpenptFlags};
use rustix::termios::{self, LocalModes, Winsize};

use crate::support::Sandbox;

const ROWS: u16 = 30;
const COLUMNS: u16 = 100;
const ADDER: &str = "10 INPUT \"ADD? \";N: T=T+N: PRINT \"TOTAL \";T\n20 A(N)=T: GOTO 10";

/// The binary in a terminal of its own. Dropping it kills it.
struct Terminal {
    child: Child,
    keyboard: File,
    /// The binary's end, whose modes it sets.
    line: File,
    output: Receiver<u8>,
    display: vt100::Parser,
    /// All that the binary has sent.
    sent: Vec<u8>,
}

impl Terminal {
    fn start(sandbox: &Sandbox, arguments: &[&str]) -> Self {
        let keyboard = File::from(pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap());
        pty::grantpt(&keyboard).and_then(|()| pty::unlockpt(&keyboard)).unwrap();
        let (name, flags) = (pty::ptsname(&keyboard, []).unwrap(), OFlags::RDWR | OFlags::NOCTTY);
        let line = File::from(rustix::fs::open(name, flags, Mode::empty()).unwrap());
        let size = Winsize { ws_row: ROWS, ws_col: COLUMNS, ws_xpixel: 0, ws_ypixel: 0 };
        termios::tcsetwinsize(&line, size).unwrap();

        let (mut command, end) = (sandbox.command(arguments), || line.try_clone().unwrap());
        for name in ["TMUX", "NO_COLOR", "TERM_PROGRAM", "LC_TERMINAL", "KITTY_WINDOW_ID"] {
            command.env_remove(name);
        }
        let child =
            command.env("TERM", "xterm").stdin(end()).stdout(end()).stderr(end()).spawn().unwrap();
        let (sender, output) = mpsc::channel();
        let mut bytes =
            std::io::BufReader::new(keyboard.try_clone().unwrap()).bytes().map_while(Result::ok);
        std::thread::spawn(move || bytes.try_for_each(|byte| sender.send(byte)));
        // The binary takes its size from the terminal that runs the tests, if there is one.
        let display = vt100::Parser::new(4 * ROWS, 4 * COLUMNS, 0);
        Self { child, keyboard, line, output, display, sent: Vec::new() }
    }

    #[track_caller]
    fn wait_until(&mut self, holds: impl Fn(&Self) -> bool) {
        let deadline = Instant::now() + Duration::from_secs(60);
        while !holds(self) {
            assert!(Instant::now() < deadline, "stuck at:\n{}", self.display.screen().contents());
            let first = self.output.recv_timeout(Duration::from_millis(10));
            let more: Vec<_> = first.into_iter().chain(self.output.try_iter()).collect();
            self.display.process(&more);
            self.sent.extend(more);
        }
    }

    fn shows(&self, text: &str) -> bool {
        self.display.screen().contents().contains(text)
    }

    /// Waits for a text to be on the screen, then types.
    #[track_caller]
    fn answer(&mut self, text: &str, keys: &str) {
        self.wait_until(|terminal| terminal.shows(text));
        self.keyboard.write_all(keys.as_bytes()).unwrap();
    }

    fn is_given_back(&self) -> bool {
        let modes = termios::tcgetattr(&self.line).unwrap().local_modes;
        modes.contains(LocalModes::ICANON | LocalModes::ECHO)
            && !self.display.screen().alternate_screen()
    }

    fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
    }

    #[track_caller]
    fn finish(mut self) {
        self.wait_until(Self::is_given_back);
        assert!(self.child.wait().unwrap().success());
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

fn adder() -> (Sandbox, Terminal) {
    let sandbox = Sandbox::new();
    sandbox.write("add.bas", ADDER);
    let terminal = Terminal::start(&sandbox, &["add.bas"]);
    (sandbox, terminal)
}

#[test]
fn a_game_is_played_undone_left_and_resumed() {
    let (sandbox, mut terminal) = adder();
    terminal.answer("ADD?", "5\r");
    terminal.answer("TOTAL 5", "4\r");
    terminal.answer("TOTAL 9", "\x1a");
    terminal.wait_until(|it| it.shows("One turn undone") && !it.shows("TOTAL 9"));
    terminal.answer("", "\x0f");
    terminal.answer("Save in a slot", "quit\r");
    terminal.finish();

    let mut terminal = Terminal::start(&sandbox, &["add.bas"]);
    terminal.answer("A game is in progress", "\r2\r");
    terminal.answer("TOTAL 7", "\x11");
    terminal.finish();
}

#[test]
fn a_stopped_game_gives_the_terminal_back_and_takes_it_again() {
    let (_sandbox, mut terminal) = adder();
    terminal.answer("ADD?", "5\r");
    terminal.answer("TOTAL 5", "");
    terminal.signal(Signal::TSTP);
    terminal.wait_until(Terminal::is_given_back);
    let stopped = rustix::process::WaitOptions::UNTRACED;
    rustix::process::waitpid(Some(Pid::from_child(&terminal.child)), stopped).unwrap();
    terminal.signal(Signal::CONT);
    terminal.wait_until(|it| it.shows("TOTAL 5") && it.display.screen().alternate_screen());
    // Only in raw mode does a key arrive with no RETURN after it.
    terminal.answer("", "3");
    terminal.answer("ADD? 3", "\x11");
    terminal.finish();
}

#[test]
fn the_debugger_names_the_error_that_ended_the_game() {
    let (_sandbox, mut terminal) = adder();
    terminal.answer("ADD?", "11\r");
    terminal.answer("?BAD SUBSCRIPT ERROR IN 20", "\x07");
    terminal.answer("stop 20 in add.bas (?BAD SUBSCRIPT", "\x11");
    terminal.answer("Ctrl-O menu", "\x11");
    terminal.finish();
}

#[test]
fn the_map_is_beside_the_game_until_a_key_hides_it_and_leaving_says_where_it_was_saved() {
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::start(&sandbox, &["--speed", "instant"]);
    terminal.answer("RETURN", "\r\r");
    terminal.answer("Your command?", "uth\x1b[Hso\r");
    terminal.wait_until(|it| it.shows("Sea wall") && it.shows("┌"));
    terminal.answer("", "\x14");
    terminal.wait_until(|it| !it.shows("┌"));
    terminal.answer("", "\x11");
    terminal.answer("Saved: The Hush - Sea wall.", "");
    terminal.finish();
}

#[test]
fn a_terminal_gets_the_kind_of_picture_that_it_answers_for_and_no_key_is_lost() {
    for (answers, picture) in [
        ("\x1b[?62;4c", "\x1bP0;1q"),
        ("\x1b_Gi=31;OK\x1b\\\x1b[?62c", "\x1b_Ga=T"),
        ("\x1bP>|iTerm2 3.5\x1b\\\x1b[?62;4c", "\x1b]1337;File="),
        ("", "48;5;231"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(
            "art.bas",
            "10 INPUT A$: HGR2: HCOLOR=3: HPLOT 0,0: CALL 62454: GET K$: TEXT: PRINT A$K$: GET K$",
        );
        let mut terminal = Terminal::start(&sandbox, &["art.bas"]);
        terminal.answer("?", &format!("ac\x1b[D{answers}b\r"));
        terminal.wait_until(|it| String::from_utf8_lossy(&it.sent).contains(picture));
        terminal.answer("", "d");
        terminal.answer("ABCD", "\x11");
        terminal.finish();
    }
}

#[test]
fn the_debugger_puts_a_line_on_its_command_line_to_alter() {
    let (_sandbox, mut terminal) = adder();
    terminal.answer("ADD?", "11\r");
    terminal.answer("?BAD SUBSCRIPT ERROR IN 20", "\x07");
    terminal.answer("stop 20", "edit\r");
    terminal.answer(
        "(debug) edit 20 A(N) = T: GOTO 10",
        &format!("{}/2\rcontinue\r", "\x1b[D".repeat(14)),
    );
    terminal.answer("The game has the keyboard", "1\r");
    terminal.answer("TOTAL 12", "\x11");
    terminal.answer("Ctrl-O menu", "\x11");
    terminal.finish();
}
