//! The front page. It is whole without its script, which only searches and sorts.

use trapdoor_core::text::counted;
use trapdoor_eamon::library::{Listed, Series};

use super::Site;
use super::html::{self, Text, titled};

/// The class, which is also the key to sort by, and the heading of each column.
const COLUMNS: [(&str, &str); 4] =
    [("number", "No."), ("title", "Title"), ("author", "Author"), ("size", "Rooms")];

pub(super) fn page(site: &Site, games: &[(String, Listed)], has_picture: bool) -> String {
    let adventures =
        games.iter().filter(|(_, game)| !game.editions[0].disks[0].title.is_empty()).count();
    let counts = match (adventures, games.len() - adventures) {
        (0, others) => counted(others, "disk"),
        (adventures, 0) => counted(adventures, "adventure"),
        (adventures, others) => {
            format!("{} and {}", counted(adventures, "adventure"), counted(others, "other disk"))
        }
    };
    let invitation = match site.settings.has_hall {
        true => {
            r#"<p>Make a character in the Main Hall and take them from one adventure to the next, or go straight into any of them.</p>
<p><a class="button primary" href="play.html#hall">Enter the Main Hall</a></p>"#
        }
        false => "",
    };
    let picture = match has_picture {
        true => {
            r#"<img class="screen" src="hall.png" width="560" height="384" alt="The title screen of the Main Hall">"#
        }
        false => "",
    };
    let heading = |(key, label): (&str, &str)| {
        let sorted = if key == "number" { r#" aria-sort="ascending""# } else { "" };
        format!(
            r#"<th scope="col" class="{key}"{sorted}><button type="button" data-key="{key}">{label}</button></th>"#
        )
    };
    let rows: String = games.iter().map(|(slug, game)| row(site, slug, game)).collect();
    let main = format!(
        r#"<section class="hero">
<div>
<h1>{title}</h1>
<p class="lead">{counts}, to play here as they ran on the Apple II.</p>
{invitation}
</div>
{picture}
</section>
<div class="finder" role="search" hidden>
<label class="unseen" for="search">Search by title, author, number or story</label>
<input id="search" type="search" placeholder="Title, author, number or story" autocomplete="off">
<output id="count" class="muted" for="search"></output>
</div>
<table class="catalogue">
<caption class="unseen">The catalogue. Each heading sorts it.</caption>
<thead><tr>{headings}<th scope="col" class="play"><span class="unseen">Play</span></th></tr></thead>
<tbody>
{rows}</tbody>
</table>
<p id="nothing" class="muted" hidden>Nothing fits. Try fewer words.</p>"#,
        title = Text(&site.settings.title),
        headings = COLUMNS.map(heading).concat(),
    );
    html::page(site, 0, None, &main)
}

fn row(site: &Site, slug: &str, game: &Listed) -> String {
    let figure = |number: Option<u16>| number.map(|it| it.to_string()).unwrap_or_default();
    let (title, first) = (Text(titled(&game.title)), &game.editions[0].disks[0]);
    format!(
        r#"<tr><td class="number">{number}</td><td class="title"><a href="games/{slug}/index.html">{title}</a> <span class="blurb">{blurb}</span></td><td class="author">{author}</td><td class="size">{size}</td><td class="play"><a class="button" href="{play}" aria-label="Play {title}">Play</a></td></tr>
"#,
        number = figure(game.number.filter(|_| game.series == Series::Guild)),
        author = Text(titled(game.author.as_deref().unwrap_or(""))),
        size = figure(game.rooms),
        play = site.play_link(first),
        blurb = Text(game.blurb.as_deref().unwrap_or("")),
    )
}
