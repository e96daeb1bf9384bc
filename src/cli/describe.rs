//! `trapdoor completions` and `trapdoor man`, both made from the definitions of the command line.

use std::io::{self, Write};
use std::process::ExitCode;

use clap::CommandFactory;
use clap_mangen::Man;
use trapdoor_core::{Error, Result};

use super::CommandLine;

const COMPLETION_EXAMPLES: &str = "\
Examples:
  trapdoor completions bash > ~/.local/share/bash-completion/completions/trapdoor
  trapdoor completions fish > ~/.config/fish/completions/trapdoor.fish";

const MAN_EXAMPLES: &str = "\
Examples:
  trapdoor man > ~/.local/share/man/man1/trapdoor.1
  trapdoor man replay | man -l -";

/// Print a shell's completion script
#[derive(clap::Args)]
#[command(after_help = COMPLETION_EXAMPLES)]
pub(super) struct Completions {
    /// The shell
    shell: clap_complete::Shell,
}

/// Print the man page
#[derive(clap::Args)]
#[command(after_help = MAN_EXAMPLES)]
pub(super) struct Manual {
    /// Print the page of this command instead
    command: Vec<String>,
}

impl Completions {
    pub(super) fn run(self) -> Result<ExitCode> {
        // The generator panics at a closed pipe, so it writes to memory.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut CommandLine::command(), "trapdoor", &mut script);
        io::stdout().write_all(&script).map_err(Error::output).map(|()| ExitCode::SUCCESS)
    }
}

impl Manual {
    pub(super) fn run(self) -> Result<ExitCode> {
        let mut root = CommandLine::command().disable_help_subcommand(true);
        root.build();
        let page = self.command.iter().try_fold(&root, |command, name| {
            let unknown =
                || Error::new(format_args!("there is no command {name}; see `trapdoor --help`"));
            command.find_subcommand(name).ok_or_else(unknown)
        })?;
        Man::new(page.clone()).render(&mut io::stdout()).map_err(Error::output)?;
        Ok(ExitCode::SUCCESS)
    }
}
