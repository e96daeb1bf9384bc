//! How an adventure's story begins, from the strings that its introduction prints. Nothing is run, so a whole library is quick to read.

use trapdoor_interp::applesoft::listing::Program;

use super::printed::printed;
use crate::game_files::GameFiles;
use crate::prose::Prose;

const SHORTEST_PARAGRAPH: usize = 50;
const FULL_ROW: usize = 29;
const ENOUGH: usize = 260;
const MOST: usize = 440;
/// A paragraph with one of these is about the program, and not about its story.
const SHOP_TALK: [&str; 32] = [
    "COLUMN",
    "DISKETTE",
    " DISK",
    "ANY KEY",
    "<RETURN>",
    "SPACE BAR",
    "COMMAND",
    "PROGRAM",
    "VERSION",
    "COPYRIGHT",
    "PUBLIC DOMAIN",
    "DISTRIB",
    "WRITTEN BY",
    "DEVELOPED BY",
    "AUTHOR",
    "BUGS",
    "COMMENTS",
    "ABBREVIAT",
    "(Y/N",
    "LOWER CASE",
    "LOWER-CASE",
    "LOWERCASE",
    "SAVED GAME",
    "THIS GAME",
    "THE GAME",
    "EAMON ADVENTURE",
    "INSTRUCTIONS",
    "PLAYER",
    "APPLE ",
    "KEYBOARD",
    "THIS ADVENTURE IS",
    "DURING PLAY",
];

/// `start` is the program that the Hall runs. With no introduction, the blurb is the `opening` room's description.
pub(super) fn of(files: &GameFiles, start: Option<&str>, opening: &str) -> Option<String> {
    let is_whole_game =
        |program: &Program| program.bytes().windows(11).any(|it| it == b"EAMON.ROOMS");
    let introductions = files.introductions(start);
    let told = introductions.iter().filter(|it| !is_whole_game(it)).find_map(story);
    told.or_else(|| Some(opening.to_owned()).filter(|text| !text.is_empty()))
}

fn story(program: &Program) -> Option<String> {
    let printed = printed(program);
    let prose = Prose::like(printed.lines());
    let mut story = String::new();
    for paragraph in paragraphs(&printed).iter().map(|paragraph| prose.flow(paragraph)) {
        let capitals = paragraph.to_ascii_uppercase();
        let letters =
            capitals.bytes().filter(|byte| byte.is_ascii_alphabetic() || *byte == b' ').count();
        let is_story = (paragraph.len() >= SHORTEST_PARAGRAPH || !story.is_empty())
            && 10 * letters > 9 * paragraph.len()
            && paragraph.ends_with(['.', '!', '?', '\'', ':', ')', ','])
            && !paragraph.starts_with(|c: char| c.is_ascii_digit() || c == '(')
            && !SHOP_TALK.iter().any(|word| capitals.contains(word));
        if is_story {
            story = if story.is_empty() { paragraph } else { format!("{story} {paragraph}") };
        }
        if story.len() >= ENOUGH
            || !is_story && story.len() >= ENOUGH / 2 && capitals.len() > SHORTEST_PARAGRAPH
        {
            break;
        }
    }
    (!story.is_empty())
        .then(|| cut(&story.replace(" . ", ". ").replace(" , ", ", ").replace(" ! ", "! ")))
}

/// Some authors leave a blank row after every row, so one ends a paragraph only after a full stop or a heading.
fn paragraphs(printed: &str) -> Vec<String> {
    let mut paragraphs = Vec::<String>::new();
    let is_open = |paragraph: &&mut String| {
        let row = paragraph.rsplit('\n').next().unwrap_or("").trim();
        row.len() >= FULL_ROW
            && row.ends_with(|c: char| c.is_ascii_alphanumeric() || ",-;".contains(c))
    };
    for part in
        printed.split("\n\n").map(|it| it.trim_matches('\n')).filter(|it| !it.trim().is_empty())
    {
        match paragraphs.last_mut().filter(is_open).filter(|_| !part.starts_with("  ")) {
            Some(paragraph) => *paragraph += &format!("\n{part}"),
            None => paragraphs.push(part.to_owned()),
        }
    }
    paragraphs
}

/// As many whole sentences as fit, or else as many words.
fn cut(story: &str) -> String {
    let start = &story[..story.floor_char_boundary(MOST)];
    if start.len() == story.len() && story.trim_end_matches('\'').ends_with(['.', '!', '?']) {
        return story.to_owned();
    }
    let ends = [". ", "! ", "? ", ".' ", "!' "]
        .into_iter()
        .filter_map(|it| Some(start.rfind(it)? + it.len()));
    match ends.max().filter(|&end| end > SHORTEST_PARAGRAPH) {
        Some(end) => start[..end].trim_end().to_owned(),
        None => format!("{}...", start.rsplit_once(' ').map_or(start, |(words, _)| words)),
    }
}
