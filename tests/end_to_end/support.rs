//! A scratch folder in which to run the binary, with a data folder of its own.

use std::fs;
use std::path::PathBuf;
use std::process::Output;
use std::time::Duration;

use assert_cmd::Command;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_trapdoor");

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
        let mut command = Command::from_std(self.command(arguments));
        command.write_stdin(input).timeout(Duration::from_secs(120)).output().unwrap()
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
