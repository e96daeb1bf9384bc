//! `trapdoor editor`, which gives an editor what it needs to use `trapdoor dap`.

use std::io::{self, Cursor, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::ValueEnum;
use trapdoor_core::{AboutFile, Error, Result};
use zip::ZipWriter;
use zip::result::ZipResult;
use zip::write::SimpleFileOptions;

use super::report::remark;
use crate::host::write;

const EXAMPLES: &str = "\
Examples:
  trapdoor editor vscode && code --install-extension trapdoor.vsix
  trapdoor editor helix >> ~/.config/helix/languages.toml
  trapdoor editor neovim >> ~/.config/nvim/init.lua";

/// The files of a .vsix, which is a .zip file.
const EXTENSION: [(&str, &str); 4] = [
    ("[Content_Types].xml", include_str!("../../editors/vscode/content-types.xml")),
    ("extension.vsixmanifest", include_str!("../../editors/vscode/extension.vsixmanifest")),
    ("extension/package.json", include_str!("../../editors/vscode/package.json")),
    ("extension/extension.js", include_str!("../../editors/vscode/extension.js")),
];

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Editor {
    /// Write the extension
    #[value(alias = "code")]
    Vscode,
    /// Print settings for languages.toml
    #[value(alias = "hx")]
    Helix,
    /// Print settings for nvim-dap
    #[value(alias = "nvim")]
    Neovim,
}

/// Set up an editor for debugging: write the extension for VS Code, or print settings
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// The editor
    #[arg(ignore_case = true)]
    editor: Editor,
    /// The file to write [default: trapdoor.vsix for VS Code, else standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Arguments {
    pub(super) fn run(self) -> Result<ExitCode> {
        let settings = match self.editor {
            Editor::Helix => include_str!("../../editors/helix.toml"),
            Editor::Neovim => include_str!("../../editors/neovim.lua"),
            Editor::Vscode => {
                let path = self.output.unwrap_or("trapdoor.vsix".into());
                write::new(&path, &extension().about(&path)?)?;
                remark(format_args!(
                    "wrote {0}; now run `code --install-extension {0}`",
                    path.display()
                ));
                return Ok(ExitCode::SUCCESS);
            }
        };
        match self.output {
            Some(path) => write::new(&path, settings.as_bytes())?,
            None => io::stdout().write_all(settings.as_bytes()).map_err(Error::output)?,
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn extension() -> ZipResult<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in EXTENSION {
        zip.start_file(name, SimpleFileOptions::default())?;
        zip.write_all(text.as_bytes())?;
    }
    Ok(zip.finish()?.into_inner())
}
