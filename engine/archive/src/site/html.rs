//! The frame of every page, and the ways in which a guest's text gets into one.

use std::fmt;

use trapdoor_core::text::printable;

use super::Site;

const POLICY: &str = "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'";
const SMALL_WORDS: [&str; 13] =
    ["a", "an", "and", "at", "for", "from", "in", "of", "on", "the", "to", "with", "by"];
const LONGEST_NAME: usize = 80;

/// Displays as text that is safe in an element or in a quoted attribute.
pub struct Text<T>(pub T);

impl<T: AsRef<str>> fmt::Display for Text<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = printable(self.0.as_ref()).replace('&', "&amp;");
        f.write_str(&text.replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;"))
    }
}

/// A path as a part of a link.
pub fn encoded(path: &str) -> String {
    let encode = |byte: u8| match byte.is_ascii_alphanumeric() || b"-._/".contains(&byte) {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    path.bytes().map(encode).collect()
}

/// A file's name that needs no escaping, and that every system allows.
pub fn portable(name: &str) -> String {
    let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let name: String = words.collect::<Vec<_>>().join("-").chars().take(LONGEST_NAME).collect();
    // Windows keeps some names of three and four characters for devices.
    if name.len() <= 4 { format!("disk-{name}").trim_end_matches('-').into() } else { name }
}

/// A title or name that an Apple II had in capitals, as a book would print it.
pub fn titled(text: &str) -> String {
    if text.contains(char::is_lowercase) {
        return text.to_owned();
    }
    let word = |(index, word): (usize, &str)| {
        let lower = word.to_lowercase();
        let is_numeral = word.len() > 1 && word.chars().all(|c| "IVX".contains(c));
        if index > 0 && word.len() > 1 && SMALL_WORDS.contains(&lower.as_str()) {
            return lower;
        } else if is_numeral {
            return word.to_owned();
        }
        let capital = |(at, letter): (usize, char)| {
            let is_first =
                !lower[..at].ends_with(|c: char| c.is_alphabetic() || c == '\'' && at > 2);
            if is_first { letter.to_ascii_uppercase() } else { letter }
        };
        lower.char_indices().map(capital).collect()
    };
    text.split(' ').enumerate().map(word).collect::<Vec<_>>().join(" ")
}

/// A page that lies `depth` folders down. With no `title` it has the site's.
pub fn page(site: &Site, depth: usize, title: Option<&str>, main: &str) -> String {
    let (top, name) = ("../".repeat(depth), Text(&site.settings.title));
    let title = title.map_or(name.to_string(), |title| format!("{} · {name}", Text(title)));
    let hall = match site.settings.has_hall {
        true => format!(r#"<a class="button" href="{top}play.html#hall">Main Hall</a>"#),
        false => String::new(),
    };
    let script = if depth == 0 { "\n<script src=\"catalogue.js\" defer></script>" } else { "" };
    format!(
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="{top}theme.css">
<link rel="stylesheet" href="{top}catalogue.css">{script}
</head>
<body>
<header class="bar"><a class="brand" href="{top}index.html">{name}</a>{hall}</header>
<main>
{main}
</main>
<footer class="muted">Published with Trapdoor. The games run in your browser, and your saves stay in it.</footer>
</body>
</html>
"#
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn capitals_become_a_title() {
        assert_eq!(titled("THE DEVIL'S TOMB OF O'NEIL II"), "The Devil's Tomb of O'Neil II");
        assert_eq!(titled("P.E. SMITH-JONES"), "P.E. Smith-Jones");
        assert_eq!(titled("notes.dsk"), "notes.dsk");
    }
}
