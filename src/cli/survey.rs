//! `trapdoor survey`.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use trapdoor_archive::survey::{Eamon, Outcome, Report, Survey, write_csv, write_page};
use trapdoor_core::files::find;
use trapdoor_core::text::counted;
use trapdoor_core::{AboutFile, Result};

use trapdoor_eamon::library::{Library, Series};

use super::report::{in_parallel, print_json, print_lines};
use crate::host::{self, Expected, Originals};

/// Describe every image in a folder: what it holds, its damage, its duplicates, and whether it starts
#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A folder or .zip file; subfolders and .zip and .gz files in it are searched too
    folder: PathBuf,
    /// Print an object with `adventures`, and `images`, each with `path`, `sha256`, `damage` and more
    #[arg(long)]
    json: bool,
    /// Write a table
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write a page that sorts and searches, with each title screen
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

type Writer = fn(&Survey, &mut dyn Write) -> io::Result<()>;

impl Arguments {
    pub(super) fn run(self) -> Result<ExitCode> {
        let tables: [(_, Writer, _); 2] =
            [(&self.csv, write_csv, "path,"), (&self.html, write_page, "<!doctype")];
        let tables = tables.map(|(path, write, start)| Some((path.as_deref()?, write, start)));
        for &(path, _, start) in tables.iter().flatten() {
            Originals::default().check(path, Expected::Signature(start.as_bytes()))?;
        }
        let files = host::files();
        let library = Library::under(&files, &self.folder)?;
        let reports = in_parallel(&find(&files, &self.folder)?, |file| {
            Report::of(&files, &library, file, self.html.is_some())
        });
        let survey = Survey::new(reports, &library);
        for &(path, write, _) in tables.iter().flatten() {
            let mut file = BufWriter::new(File::create(path).about(path)?);
            write(&survey, &mut file).and_then(|()| file.flush()).about(path)?;
        }
        if self.json {
            print_json(&survey)?;
        } else {
            if self.csv.is_none() && self.html.is_none() {
                print_lines(survey.images.iter().flat_map(|image| lines(image, &survey)))?;
            }
            print_lines([summary(&survey)])?;
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn lines(image: &Report, survey: &Survey) -> Vec<String> {
    let title = image.eamon.iter().flat_map(|Eamon { title, guild_number }| {
        let number = title.number.map(|number| match (title.series, guild_number) {
            (Series::Guild, _) => format!("#{}", title.label()),
            (series, Some(guild)) if *guild != number => {
                format!("#{guild} ({} series {})", series.name(), title.label())
            }
            (series, _) => format!("{} series {}", series.name(), title.label()),
        });
        let author = title.author.as_ref().map(|author| format!("by {author}"));
        let version = title.version.as_ref().map(|version| format!("Eamon {version}"));
        [number, title.name.clone(), author, title.date.clone(), version]
    });
    let synonyms = (!image.synonyms.is_empty()).then(|| counted(image.synonyms.len(), "synonym"));
    let smoke = image.smoke.as_ref().map(|smoke| smoke.message.clone());
    let facts = title.chain([
        image.file_system.clone(),
        Some(counted(image.files, "file")),
        synonyms,
        smoke,
    ]);
    let mut lines =
        vec![format!("{}: {}", image.path, facts.flatten().collect::<Vec<_>>().join(", "))];
    lines.extend(image.damage.iter().map(|damage| format!("    damage: {damage}")));
    let first_alike =
        image.group.map(|group| &survey.groups[group][0]).filter(|&first| *first != image.path);
    lines.extend(first_alike.map(|first| format!("    the same files as {first}")));
    lines
}

fn summary(survey: &Survey) -> String {
    let damaged = survey.images.iter().filter(|image| !image.damage.is_empty()).count();
    let (images, groups) =
        (counted(survey.images.len(), "image"), counted(survey.groups.len(), "group"));
    let runs = survey.images.iter().filter_map(|image| image.smoke.as_ref());
    let failing =
        runs.filter(|smoke| matches!(smoke.outcome, Outcome::Error | Outcome::Fault)).count();
    let adventures = match survey.adventures.len() {
        0 => String::new(),
        count => format!(", {}", counted(count, "Eamon adventure")),
    };
    format!(
        "{images}, {damaged} damaged, {failing} stopped by an error, {groups} with the same files{adventures}"
    )
}
