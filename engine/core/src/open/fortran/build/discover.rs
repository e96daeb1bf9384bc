//! Finds the game in a folder that has no list of sources: its main program and the files that it links.

use std::cmp::Reverse;
use std::path::Path;

use trapdoor_interp::fortran::{Launch, Outline, programs};

use super::{Build, Built};
use crate::error::{Error, Result};
use crate::open::fortran::recipe::Process;
use crate::source::fortran::{FREE_FORM_EXTENSIONS, has_end};

/// How many of a folder's programs are tried.
const MOST_PROGRAMS: usize = 8;

const FREE_FORM: &str =
    "this is free-form Fortran 90, and Trapdoor compiles only fixed-form FORTRAN 66 and 77";

/// The extensions of what a program may need, and Trapdoor cannot compile.
const OTHER_LANGUAGES: [(&str, &[&str]); 4] = [
    ("Fortran 90", FREE_FORM_EXTENSIONS),
    ("C", &["c"]),
    ("assembly language", &["mar", "mac", "asm", "s"]),
    ("Pascal", &["pas"]),
];

fn names(program: &[&Outline]) -> Vec<String> {
    program.iter().map(|file| file.name.clone()).collect()
}

pub(super) fn lacks_routine(error: &Error) -> bool {
    ["is not defined", "no function has that name"]
        .iter()
        .any(|part| error.to_string().contains(part))
}

impl Build<'_> {
    /// The file that was opened, or every source that is not just there to be included.
    pub(super) fn all_sources(&self) -> Vec<String> {
        if let Some((name, _)) = &self.lone {
            return vec![name.clone()];
        }
        let whole = |name: &String| self.text(name).map_or(true, |text| has_end(&text));
        let (units, rest): (Vec<_>, _) = self.folder.sources().into_iter().partition(whole);
        if units.is_empty() { rest } else { units }
    }

    pub(super) fn discover(&self, process: &Process) -> Result<Built> {
        let (all, mut remarks) = (self.all_sources(), Vec::new());
        let outline = |name: &String| Some(Outline::of(name, &self.text(name).ok()?));
        let mut outlines: Vec<_> = all.iter().filter_map(outline).collect();
        let mut failure = None;
        if !all.is_empty()
            && (all.len() == 1 || outlines.iter().filter(|file| file.has_main).count() < 2)
        {
            match self.launch(process, &all, &mut remarks) {
                Ok(launch) => {
                    return self.provide(launch, &all[0], remarks, &|| self.beside(process, &all));
                }
                Err(_) if outlines.iter().any(|file| file.free_form) => {
                    let file =
                        outlines.iter().find(|file| file.free_form).map_or("", |file| &file.name);
                    return Err(Error::file(Path::new(file), FREE_FORM));
                }
                Err(error) if self.lone.is_some() && !lacks_routine(&error) => return Err(error),
                Err(error) => failure = Some(error),
            }
        }
        outlines.extend(self.other_sources(&all).iter().filter_map(outline));
        self.prefer_built(&mut outlines);
        let mut found = programs(&outlines);
        let is_known = |program: &[&Outline]| all.contains(&program[0].name);
        // The game is the largest program. Of those that are about as large, the last name is the latest version.
        let size = |program: &[&Outline]| program[0].size;
        let nearly = found.iter().map(|program| size(program)).max().unwrap_or(0) * 4 / 5;
        found.sort_by_key(|program| {
            let name = &program[0].name;
            Reverse((
                is_known(program),
                self.folder.is_named_for(name),
                size(program).min(nearly),
                name.len(),
                name,
            ))
        });
        let games = found.iter().filter(|program| all.is_empty() || is_known(program));
        let games: Vec<_> = games.map(|program| names(program)).take(MOST_PROGRAMS).collect();
        let is_retry = |game: &Vec<String>| {
            game.len() == all.len() && game.iter().all(|name| all.contains(name))
        };
        match failure {
            Some(error) if games.first().is_none_or(is_retry) => Err(self.explain(error)),
            _ => self.first_game(process, &games, &found),
        }
    }

    /// The first program that does not simply end, as a tool does.
    fn first_game(
        &self,
        process: &Process,
        games: &[Vec<String>],
        found: &[Vec<&Outline>],
    ) -> Result<Built> {
        let mut first = None;
        for sources in games {
            let mut remarks = Vec::new();
            let others: Vec<_> =
                games.iter().map(|game| &game[0][..]).filter(|main| *main != sources[0]).collect();
            let launch = match self.launch(process, sources, &mut remarks) {
                Ok(launch) => launch,
                Err(_) if first.is_some() => continue,
                Err(_)
                    if found
                        .iter()
                        .any(|program| program[0].name == sources[0] && program[0].free_form) =>
                {
                    return Err(Error::file(Path::new(&sources[0]), FREE_FORM));
                }
                Err(error) if others.is_empty() => return Err(self.explain(error)),
                Err(error) => {
                    let others = others.join(", ");
                    return Err(Error::new(format!(
                        "{}\n  To play another of the folder's programs, open its file: {others}",
                        self.explain(error)
                    )));
                }
            };
            if !others.is_empty() {
                remarks.push(format!(
                    "Playing {}. For another program, open its file: {}.",
                    sources[0],
                    others.join(", ")
                ));
            }
            let tools = || {
                self.launches(process, found.iter().filter(|program| program[0].name != sources[0]))
            };
            let built = self.provide(launch, &sources[0], remarks, &tools)?;
            if !built.ends {
                return Ok(built);
            }
            first = first.or(Some(built));
        }
        first.ok_or_else(|| match self.folder.with_extension(FREE_FORM_EXTENSIONS) {
            Some(file) => Error::file(Path::new(&file), FREE_FORM),
            None => Error::new("there is no main program among the source files"),
        })
    }

    /// The sources that are not among `known`, whatever their extensions.
    fn other_sources(&self, known: &[String]) -> Vec<String> {
        let others = self.folder.sources().into_iter().chain(self.folder.odd_sources());
        others.filter(|name| !known.contains(name)).collect()
    }

    /// The other programs in the folder of one that builds by itself.
    fn beside(&self, process: &Process, own: &[String]) -> Vec<(String, Launch)> {
        let names = own.iter().cloned().chain(self.other_sources(own));
        let outlines: Vec<_> =
            names.filter_map(|name| Some(Outline::of(&name, &self.text(&name).ok()?))).collect();
        self.launches(
            process,
            programs(&outlines).iter().filter(|program| !own.contains(&program[0].name)),
        )
    }

    fn launches<'o>(
        &self,
        process: &Process,
        programs: impl Iterator<Item = &'o Vec<&'o Outline>>,
    ) -> Vec<(String, Launch)> {
        let launch = |program: &Vec<&Outline>| {
            Some((
                program[0].name.clone(),
                self.launch(process, &names(program), &mut Vec::new()).ok()?,
            ))
        };
        programs.take(MOST_PROGRAMS).filter_map(launch).collect()
    }

    /// Of two copies of a file, the one that a makefile names is the one meant.
    fn prefer_built(&self, outlines: &mut [Outline]) {
        let scripts = self.folder.build_scripts();
        let words: Vec<_> =
            scripts.split(|c: char| c.is_whitespace() || "\\=,:".contains(c)).collect();
        outlines
            .sort_by_key(|file| !words.contains(&file.name.rsplit('/').next().unwrap_or_default()));
    }

    /// Adds to the error for a missing routine where that may be.
    fn explain(&self, error: Error) -> Error {
        let other = OTHER_LANGUAGES.iter().find_map(|(language, extensions)| {
            Some((language, self.folder.with_extension(extensions)?))
        });
        match other.filter(|_| lacks_routine(&error)) {
            Some((language, file)) => Error::new(format!(
                "{error}\n  It may be in {file} or its like, but Trapdoor compiles no {language}."
            )),
            None => error,
        }
    }
}
