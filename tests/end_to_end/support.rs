//! A scratch folder in which to run the binary, with a data folder of its own.

use std::fs;
use std::io::{BufReader, Read, Seek, Write};
use std::path::PathBuf;
use std::process::{Child, Output, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use tempfile::TempDir;
use wait_timeout::ChildExt;

pub const BINARY: &str = env!("CARGO_BIN_EXE_trapdoor");

/// A path in the folder of files that are no part of the project.
pub fn shared(path: &str) -> PathBuf {
    let folder = std::env::var_os("TRAPDOOR_SHARED").expect("TRAPDOOR_SHARED names the folder");
    fs::canonicalize(PathBuf::from(folder).join(path)).unwrap()
}

pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Writes a file, and any folders on the way to it.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    /// The binary, set to run in this folder and to keep its saves there.
    pub fn command(&self, arguments: &[&str]) -> std::process::Command {
        let mut command = std::process::Command::new(BINARY);
        command.args(arguments).current_dir(self.0.path()).env("TRAPDOOR_HOME", self.path("home"));
        command
    }

    /// Runs the binary to its end, with `input` piped in.
    pub fn run(&self, arguments: &[&str], input: &str) -> Output {
        let mut streams = [input, "", ""].map(|text| {
            let mut file = tempfile::tempfile().unwrap();
            file.write_all(text.as_bytes()).and_then(|()| file.rewind()).unwrap();
            file
        });
        let [stdin, stdout, stderr] = streams.each_ref().map(|file| file.try_clone().unwrap());
        let mut child =
            self.command(arguments).stdin(stdin).stdout(stdout).stderr(stderr).spawn().unwrap();
        if child.wait_timeout(Duration::from_secs(600)).unwrap().is_none() {
            child.kill().unwrap();
        }
        let [_, stdout, stderr] = streams.each_mut().map(|file| {
            let mut bytes = Vec::new();
            file.rewind().and_then(|()| file.read_to_end(&mut bytes)).unwrap();
            bytes
        });
        Output { status: child.wait().unwrap(), stdout, stderr }
    }

    /// What a run that must succeed prints, with `input` piped in.
    #[track_caller]
    pub fn play(&self, arguments: &[&str], input: &str) -> String {
        let output = self.run(arguments, input);
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).into_owned()
    }

    /// The message of a run that must fail with status 1.
    #[track_caller]
    pub fn error(&self, arguments: &[&str]) -> String {
        let output = self.run(arguments, "");
        let message = String::from_utf8_lossy(&output.stderr).into_owned();
        assert_eq!(output.status.code(), Some(1), "{message}");
        message
    }
}

/// A run of the binary that is talked to. Dropping it kills it.
pub struct Running {
    child: Child,
    output: Receiver<u8>,
}

impl Running {
    pub fn start(sandbox: &Sandbox, arguments: &[&str]) -> Self {
        let mut command = sandbox.command(arguments);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.spawn().unwrap();
        let (stdout, (sender, output)) = (child.stdout.take().unwrap(), mpsc::channel());
        let mut bytes = BufReader::new(stdout).bytes().map_while(Result::ok);
        std::thread::spawn(move || bytes.try_for_each(|byte| sender.send(byte)));
        Self { child, output }
    }

    /// Waits for `prompt` to be printed, then types.
    #[track_caller]
    pub fn answer(&mut self, prompt: &str, keys: &str) {
        let mut printed = String::new();
        while !printed.ends_with(prompt) {
            let byte = self.output.recv_timeout(Duration::from_secs(60));
            printed.push(byte.unwrap_or_else(|_| panic!("no {prompt:?} in {printed:?}")).into());
        }
        self.child.stdin.as_ref().unwrap().write_all(keys.as_bytes()).unwrap();
    }

    /// Ends the input, and waits for the run to succeed.
    #[track_caller]
    pub fn finish(mut self) {
        assert!(self.child.wait().unwrap().success());
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

/// Asserts that the text has these parts, in order.
#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    let mut rest = text;
    for part in parts {
        let Some((_, after)) = rest.split_once(part) else { panic!("no {part:?} in:\n{text}") };
        rest = after;
    }
}
