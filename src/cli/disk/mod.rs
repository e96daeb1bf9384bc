//! `trapdoor disk`, with a module for the commands that read an image and one for those that write one.

mod extract;
mod read;
mod write;

use std::process::ExitCode;

use trapdoor_core::Result;

const EXAMPLES: &str = "\
Examples:
  trapdoor disk ls game.dsk
  trapdoor disk get game.dsk 'MAIN PGM' > main.bas
  trapdoor disk put game.dsk main.bas --name 'MAIN PGM' -o edited.dsk
  trapdoor disk get game.dsk EAMON.DESC --record 12
  trapdoor disk get game.woz --all game-files
  trapdoor disk convert game.woz game.dsk";

/// List, extract, change, convert and check disk images
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Ls(read::List),
    Get(read::Get),
    Put(write::Put),
    Rm(write::Remove),
    New(write::New),
    Convert(write::Convert),
    Check(read::Check),
}

impl Arguments {
    pub(super) fn run(self) -> Result<ExitCode> {
        match self.command {
            Command::Ls(command) => command.run()?,
            Command::Get(command) => return command.run(),
            Command::Put(command) => command.run()?,
            Command::Rm(command) => command.run()?,
            Command::New(command) => command.run()?,
            Command::Convert(command) => command.run()?,
            Command::Check(command) => return command.run(),
        }
        Ok(ExitCode::SUCCESS)
    }
}
