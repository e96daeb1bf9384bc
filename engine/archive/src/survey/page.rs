//! The survey as one HTML file that needs nothing else.

use std::io::{self, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use trapdoor_core::text::counted;
use trapdoor_core::text::printable;

use super::Survey;
use super::table::COLUMNS;

const HEAD: &str = include_str!("page.html");
const SCRIPT: &str = include_str!("page.js");
/// A cell with more items than this starts folded.
const MOST_SHOWN: usize = 4;

/// Writes the page.
pub fn write_page(survey: &Survey, output: &mut dyn Write) -> io::Result<()> {
    write!(output, "{HEAD}<table>\n<thead><tr><th>screen</th>")?;
    for (heading, _) in COLUMNS {
        write!(output, "<th><button>{}</button></th>", heading.replace('_', " "))?;
    }
    writeln!(output, "</tr></thead>\n<tbody>")?;
    for image in &survey.images {
        write!(output, "<tr><td>")?;
        if let Some(png) = image.picture.as_ref().map(|png| BASE64_STANDARD.encode(png)) {
            write!(
                output,
                r#"<img alt="title screen" loading="lazy" src="data:image/png;base64,{png}">"#
            )?;
        }
        write!(output, "</td>")?;
        for (heading, items) in COLUMNS {
            write!(output, r#"<td class="{heading}">{}</td>"#, cell(&items(image)))?;
        }
        writeln!(output, "</tr>")?;
    }
    writeln!(output, "</tbody>\n</table>\n<script>\n{SCRIPT}</script>")
}

fn cell(items: &[String]) -> String {
    let lines: String = items.iter().map(|item| format!("<div>{}</div>\n", escape(item))).collect();
    if items.len() <= MOST_SHOWN {
        return lines;
    }
    format!("<details><summary>{}</summary>\n{lines}</details>", counted(items.len(), "item"))
}

fn escape(text: &str) -> String {
    printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
