//! What would spoil a game: its map, its listing and its bugs. The page keeps them folded, and loads none until it is opened.

use trapdoor_core::text::counted;

use super::explored::Filed;
use super::game::{Edition, Game};
use super::html::{self, Text, encoded};
use super::{Contents, Site};
use crate::explore::{Crash, Proof};

/// A longer way to a bug is left to its recording.
const MOST_COMMANDS: usize = 30;

impl Game<'_> {
    /// The folded part of the page. The files that it links to are added to `own`.
    pub fn spoilers(&self, site: &Site, own: &mut Contents) -> String {
        let (mut parts, mut html) = (Vec::new(), String::new());
        if let Some(map) = &self.map {
            parts.push("map");
            own.insert("map.svg".into(), map.svg().into());
            let text = format!("<pre>{}</pre>", Text(map.lines(true).join("\n")));
            own.insert(
                "world.html".into(),
                self.text_page(site, "Rooms, monsters and artifacts", &text),
            );
            let warnings = map
                .world
                .warnings
                .iter()
                .map(|it| format!("<p class=\"muted\">Note: {}.</p>\n", Text(it)));
            html += &format!(
                r#"<h2>Map</h2>
<a class="map" href="map.svg"><img src="map.svg" loading="lazy" alt="The map, which opens at full size"></a>
<p><a href="map.svg">The map at full size</a> · <a href="world.html">Every room, monster and artifact, as text</a></p>
{}"#,
                warnings.collect::<String>()
            );
        }
        let programs = self.programs();
        if !programs.is_empty() {
            parts.push("listing");
            own.insert("listing.html".into(), self.text_page(site, "Listing", &listing(&programs)));
            let links = programs.iter().map(|(name, _)| {
                format!(r#"<a href="listing.html#{}">{}</a>"#, anchor(name), Text(name))
            });
            html +=
                &format!("<h2>Listing</h2>\n<p>{}</p>\n", links.collect::<Vec<_>>().join(" · "));
        }
        if self.was_explored() {
            parts.push("known bugs");
            html += "<h2>Known bugs</h2>\n";
        }
        for (index, edition) in self.editions.iter().enumerate() {
            if let Some(filed) = edition.report {
                let mut findings = Findings { site, game: self, filed, own, is_listed: index == 0 };
                html += &findings.html(edition);
            }
        }
        let list = match &parts[..] {
            [] => return String::new(),
            [only] => (*only).to_owned(),
            [others @ .., last] => format!("{} and {last}", others.join(", ")),
        };
        format!(
            "<details class=\"card spoilers\">\n<summary><strong>Spoiler warning.</strong> Show the {list}</summary>\n{html}</details>"
        )
    }

    /// The name and the listed lines of each program of the best edition. Of two with one name, the first counts.
    fn programs(&self) -> Vec<(String, Vec<(u16, String)>)> {
        let Edition { first, disks, .. } = &self.editions[0];
        let folder = first.folder.as_ref().map(|folder| format!("{folder}/")).unwrap_or_default();
        let mut programs = Vec::<(String, Vec<_>)>::new();
        for (index, disk) in disks.iter().enumerate() {
            for (file, program) in disk.image.programs() {
                let Some(name) = file.name.strip_prefix(&folder) else { continue };
                let name = if index == 0 {
                    name.to_owned()
                } else {
                    format!("{name} (disk {})", index + 1)
                };
                let lines: Vec<_> =
                    program.lines().map(|line| (line.number, line.text())).collect();
                if !lines.is_empty() && programs.iter().all(|(other, _)| *other != name) {
                    programs.push((name, lines));
                }
            }
        }
        programs
    }

    fn text_page(&self, site: &Site, heading: &str, body: &str) -> Vec<u8> {
        let title = self.title();
        let main = format!(
            "<div class=\"text\">\n<p class=\"kicker\"><a href=\"index.html\">{}</a></p>\n<h1>{heading}</h1>\n{body}\n</div>",
            Text(&title)
        );
        html::page(site, 2, Some(&format!("{heading} · {title}")), &main).into()
    }
}

/// A program's name as an element's id.
fn anchor(program: &str) -> String {
    encoded(program).replace("%20", "_").replace('%', "~")
}

fn listing(programs: &[(String, Vec<(u16, String)>)]) -> String {
    let (mut contents, mut listings) = (String::new(), String::new());
    for (name, lines) in programs {
        let (id, name) = (anchor(name), Text(name));
        contents += &format!("<li><a href=\"#{id}\">{name}</a></li>");
        listings += &format!("<h2 id=\"{id}\">{name}</h2>\n<pre class=\"listing\">");
        listings.extend(
            lines.iter().map(|(number, text)| {
                format!("<span id=\"{id}:{number}\">{}\n</span>", Text(text))
            }),
        );
        listings += "</pre>\n";
    }
    format!("<nav aria-label=\"Programs\"><ul>{contents}</ul></nav>\n{listings}")
}

/// What `explore` found in one edition.
struct Findings<'a> {
    site: &'a Site<'a>,
    game: &'a Game<'a>,
    filed: &'a Filed,
    own: &'a mut Contents,
    /// Whether the listing is of this edition.
    is_listed: bool,
}

impl Findings<'_> {
    fn html(&mut self, edition: &Edition) -> String {
        let report = &self.filed.report;
        let heading = match self.game.editions.len() {
            1 => String::new(),
            _ => format!("<h3>{}</h3>\n", Text(edition.name())),
        };
        let rooms =
            report.rooms.map(|all| format!(" reached {} of {all} rooms and", report.rooms_reached));
        let found = if report.crashes.is_empty() {
            "no bug".into()
        } else {
            counted(report.crashes.len(), "bug")
        };
        let home = match &report.home {
            Some(run) => format!("It came home alive. {}", self.links(run, "the way home")),
            None => "It did not find a way home.".into(),
        };
        let bugs: String = report.crashes.iter().map(|crash| self.bug(crash)).collect();
        format!(
            "{heading}<p>Playing by itself for {} turns, Trapdoor{} found {found}. {home}</p>\n<ul class=\"bugs\">\n{bugs}</ul>\n",
            report.turns,
            rooms.unwrap_or_default()
        )
    }

    fn bug(&mut self, crash: &Crash) -> String {
        let program = crash.program.rsplit('/').next().unwrap_or("");
        let place = match crash.line {
            Some(line) if self.is_listed => {
                format!(
                    r#"<a href="listing.html#{}:{line}">{}, line {line}</a>"#,
                    anchor(program),
                    Text(program)
                )
            }
            Some(line) => format!("{}, line {line}", Text(program)),
            None => Text(program).to_string(),
        };
        let statement = crash.statement.as_deref().map(|text| format!("<pre>{}</pre>", Text(text)));
        let typed = crash.proof.commands.iter();
        let commands: Vec<_> =
            typed.map(|it| if it.trim().is_empty() { "(nothing)" } else { it }).collect();
        let way = match commands.len() {
            0 => String::new(),
            1..=MOST_COMMANDS => format!("After <code>{}</code>. ", Text(commands.join(", "))),
            count => format!("After {count} commands. "),
        };
        format!(
            "<li><p><strong>{}</strong> in {place}</p>{}<p>{way}{}</p></li>\n",
            Text(&crash.message),
            statement.unwrap_or_default(),
            self.links(&crash.proof, "it happen")
        )
    }

    fn links(&mut self, run: &Proof, what: &str) -> String {
        let Some(recording) = self.filed.recording(self.site.files, run) else {
            return String::new();
        };
        let name = format!(
            "bugs/{}.json",
            1 + self.own.keys().filter(|it| it.starts_with("bugs/")).count()
        );
        self.own.insert(name.clone(), recording);
        format!(
            r#"<a href="../../play.html#recording={}/{name}">See {what}</a>, or <a href="{name}" download>download the recording</a>."#,
            self.game.folder
        )
    }
}
