//! Reads directions from commands, and the names of rooms from what a game prints.

use trapdoor_media::compass::Direction;

const LONGEST_NAME: usize = 100;
/// How a description begins to say where the player is.
const OPENINGS: [&str; 6] =
    ["YOU ARE ", "YOU'RE ", "THIS IS ", "YOU HAVE ENTERED ", "YOU STAND ", "YOU FIND YOURSELF "];
/// What comes before the words that tell one room from another.
const LEADING: &str = "you you're are this is have entered stand find yourself standing walking now in inside within at on a an the";
/// What may come after them.
const TRAILING: &str = "with which that where whose there here leading running";
const MOVING: &str = "go walk run climb crawl swim flee move travel to the";

fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|known| known.eq_ignore_ascii_case(word))
}

/// Where a command goes, if that is all that it does.
pub(crate) fn direction_of(command: &str) -> Option<Direction> {
    let words = command.split(|letter: char| !letter.is_ascii_alphabetic());
    let mut words = words.filter(|word| !word.is_empty() && !is_among(word, MOVING));
    let word = words.next()?.to_ascii_lowercase();
    let is_start = |direction: &Direction| word.len() > 2 && direction.name().starts_with(&word);
    let direction = Direction::parse(&word).or_else(|| Direction::ALL.into_iter().find(is_start));
    direction.filter(|_| words.all(|word| Direction::parse(word).is_none()))
}

/// Whether a turn's text says that nothing can be seen.
pub(crate) fn is_dark(text: &str) -> bool {
    let text = text.to_ascii_uppercase();
    ["TOO DARK TO SEE", "IS PITCH BLACK", "IS NOW PITCH", "IS PITCH DARK"]
        .iter()
        .any(|it| text.contains(it))
}

/// With single spaces, no full stop, and not too long.
pub(crate) fn tidy(name: &str) -> String {
    let words: Vec<_> = name.split_whitespace().collect();
    let mut name: String = words.join(" ").chars().filter(|it| matches!(it, ' '..='~')).collect();
    name.truncate(LONGEST_NAME);
    name.trim_end_matches(['.', '!', ' ']).to_owned()
}

/// The name in what a game printed on arrival: a heading, or the sentence that says where the player is, or the first.
pub(crate) fn name_in(text: &str) -> String {
    let lines: Vec<_> = text.lines().map(str::trim).filter(|line| line.len() > 2).collect();
    let is_heading =
        |line: &&&str| line.len() < 30 && line.ends_with(|it: char| it.is_ascii_alphabetic());
    if let Some(heading) = lines.first().filter(is_heading) {
        return tidy(heading);
    }
    let prose = lines.join(" ");
    let sentences = || prose.split(['.', '!', '?']).map(str::trim);
    let says_where = |sentence: &&str| {
        let sentence = sentence.to_ascii_uppercase();
        OPENINGS.iter().any(|opening| sentence.starts_with(opening))
    };
    tidy(sentences().find(says_where).or(sentences().next()).unwrap_or_default())
}

/// Whether a name is surely of a place, and no answer such as `You are empty-handed`.
pub(crate) fn says_where(name: &str) -> bool {
    let mut words =
        name.split(' ').skip_while(|word| is_among(word, "you you're are now standing"));
    name.to_ascii_uppercase().starts_with("YOU")
        && words.next().is_some_and(|word| is_among(word, "in at on inside"))
}

/// Eamon's names often end with their exits, as in `IN A HALL. (N/S)`.
pub(super) fn without_exits(name: &str) -> (&str, Vec<Direction>) {
    let listed = || {
        let (name, list) = name.strip_suffix([')', ']'])?.rsplit_once(['(', '['])?;
        let exits = list.split(['/', ',', ' ', '-']).filter(|exit| !exit.is_empty());
        Some((
            name.trim_end_matches(['.', ' ']),
            exits.map(Direction::parse).collect::<Option<_>>()?,
        ))
    };
    listed().unwrap_or((name, Vec::new()))
}

/// The key words of a name.
pub(super) fn label(name: &str) -> String {
    let clause = name.split([',', ';', '(', '[']).next().unwrap_or_default();
    // A full stop after a letter or two marks an abbreviation.
    let is_end = |&(at, _): &(usize, &str)| {
        clause[..at].rsplit(' ').next().is_some_and(|word| word.len() > 3)
    };
    let clause =
        &clause[..clause.match_indices(". ").find(is_end).map_or(clause.len(), |(at, _)| at)];
    let words = clause.split_whitespace().skip_while(|word| is_among(word, LEADING));
    // An early AND joins adjectives.
    let goes_on = |(number, word): &(usize, &str)| {
        !is_among(word, TRAILING) && (*number < 2 || !is_among(word, "and"))
    };
    let words = words.enumerate().take_while(goes_on).map(|(_, word)| word);
    let words: Vec<_> = words.filter(|word| !is_among(word, "a an the")).collect();
    let label = if words.is_empty() { name.to_owned() } else { words.join(" ") };
    let is_shouted = !label.contains(|letter: char| letter.is_ascii_lowercase());
    let is_bearing = |word: &str| {
        word.split(['/', '-', '.']).all(|part| {
            part != "UP" && part.len() < 3 && (part.is_empty() || Direction::parse(part).is_some())
        })
    };
    let quiet = |word: &str| {
        if is_shouted && !is_bearing(word) { word.to_ascii_lowercase() } else { word.into() }
    };
    let mut label = label.split(' ').map(quiet).collect::<Vec<_>>().join(" ");
    label.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
    label
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_has_a_direction_only_if_it_names_just_one() {
        let commands = ["n", "GO SOUTH", "climb up the tree", "NOR", "n, e", "no", "get up"];
        let (north, south, up) =
            (Some(Direction::North), Some(Direction::South), Some(Direction::Up));
        assert_eq!(commands.map(direction_of), [north, south, up, north, None, None, None]);
    }

    #[test]
    fn a_room_is_named_by_its_heading_or_by_the_sentence_that_says_where_it_is() {
        assert_eq!(name_in("\nKitchen\nYou are in a kitchen.\n>"), "Kitchen");
        let name =
            name_in("The door shuts.\nYou are in a narrow\npassage, which ends. It is damp.\n>");
        assert_eq!(
            (&*name, &*label(&name)),
            ("You are in a narrow passage, which ends", "Narrow passage")
        );
    }

    #[test]
    fn a_label_keeps_its_bearings_in_capitals_and_ends_with_its_sentence() {
        assert_eq!(label("AT THE N. END OF A LONG E/W HALL. LOOK OUT"), "N. end of long E/W hall");
    }

    #[test]
    fn only_a_list_of_directions_is_taken_for_exits() {
        assert_eq!(
            without_exits("A HALL. (N/U)"),
            ("A HALL", vec![Direction::North, Direction::Up])
        );
        assert_eq!(without_exits("A HALL (BURNT)"), ("A HALL (BURNT)", Vec::new()));
    }
}
