//! An adventure's page.

use trapdoor_core::text::counted;
use trapdoor_eamon::library::Series;

use super::Site;
use super::game::{Download, Edition, Game};
use super::html::{self, Text, titled};

impl Game<'_> {
    pub fn title(&self) -> String {
        titled(&self.listed.title)
    }

    pub fn page(&self, site: &Site, spoilers: &str) -> String {
        let (listed, title) = (self.listed, self.title());
        let paragraph = |class: &str, text: Option<String>| {
            text.map(|text| format!("<p class=\"{class}\">{}</p>\n", Text(text)))
                .unwrap_or_default()
        };
        let number = listed.number.map(|number| match listed.series {
            Series::Guild => format!("Eamon adventure {number}"),
            series => format!("Number {number} of the {} series", series.name()),
        });
        let picture = self.screen.as_ref().map(|_| {
            format!(r#"<img class="screen" src="title.png" width="560" height="384" alt="The title screen of {}">"#, Text(&title))
        });
        let editions: String = (self.editions.iter().enumerate())
            .map(|(index, edition)| edition.card(site, index == 0 && self.editions.len() > 1))
            .collect();
        let main = format!(
            r#"<section class="hero">
<div>
{number}<h1>{heading}</h1>
{author}{story}{facts}
<p class="start"><a class="button primary" href="../../{play}">Play</a></p>
</div>
{picture}
</section>
<h2>Editions and downloads</h2>
<ul class="editions">
{editions}</ul>
{spoilers}"#,
            number = paragraph("kicker", number),
            heading = Text(&title),
            author =
                paragraph("lead", listed.author.as_deref().map(|it| format!("by {}", titled(it)))),
            story = paragraph("story", listed.blurb.clone()),
            facts = self.facts(),
            play = site.play_link(self.editions[0].first),
            picture = picture.unwrap_or_default(),
        );
        html::page(site, 2, Some(&title), &main)
    }

    fn facts(&self) -> String {
        let world = self.map.as_ref().map(|map| &map.world);
        let figure =
            |count: Option<usize>| count.filter(|&count| count > 0).map(|it| it.to_string());
        let facts = [
            ("Rooms", figure(self.listed.rooms.map(usize::from))),
            ("Monsters", figure(world.map(|world| world.monsters.len()))),
            ("Artifacts", figure(world.map(|world| world.artifacts.len()))),
            ("Eamon version", self.listed.version.clone()),
            ("Dated", self.listed.date.clone()),
        ];
        let item = |(name, value): (&str, Option<String>)| {
            Some(format!("<div><dt>{name}</dt><dd>{}</dd></div>", Text(value?)))
        };
        let items: String = facts.into_iter().filter_map(item).collect();
        if items.is_empty() { items } else { format!("<dl class=\"facts\">{items}</dl>") }
    }
}

impl Edition<'_> {
    /// Such as `Guild no. 45, 1992-09-13, DOS 3.3`.
    pub fn name(&self) -> String {
        let first = self.first;
        let parts = [
            first.number.map(|number| match first.series {
                Series::Other => format!("No. {number} of another series"),
                series => format!("{} no. {number}", series.name()),
            }),
            first.date.clone(),
            Some(self.disks[0].image.file_systems()).filter(|names| !names.is_empty()),
            first.folder.as_ref().map(|folder| format!("in the folder {folder}")),
            (self.disks.len() > 1).then(|| counted(self.disks.len(), "disk")),
            first.is_damaged.then(|| "damaged".into()),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }

    fn card(&self, site: &Site, is_preferred: bool) -> String {
        let name = Text(self.name());
        let note = if is_preferred { r#" <span class="muted">(recommended)</span>"# } else { "" };
        let play = match self.first.starts || self.first.title.is_empty() {
            true => format!(
                r#"<a class="button" href="../../{}" aria-label="Play {name}">Play</a>"#,
                site.play_link(self.first)
            ),
            false => r#"<span class="muted">cannot be started</span>"#.into(),
        };
        let disks: String = self.disks.iter().map(Download::item).collect();
        format!(
            "<li class=\"card\"><div class=\"edition\"><h3>{name}{note}</h3>{play}</div>\n<ul class=\"disks\">\n{disks}</ul></li>\n"
        )
    }
}

impl Download {
    fn item(&self) -> String {
        let (name, size) = (Text(&self.name), self.bytes.len().div_ceil(1024));
        format!(
            "<li><a href=\"../../{}\" download=\"{name}\">{name}</a> <span class=\"muted\">{size}&nbsp;KB</span> <span class=\"hash\">SHA-256 <code>{}</code></span></li>\n",
            self.path, self.sha256
        )
    }
}
