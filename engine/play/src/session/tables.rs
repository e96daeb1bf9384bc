//! Eamon's adventures, editions and characters as rows to choose from.

use std::rc::Rc;

use trapdoor_eamon::library::{Edition, Listed, Series, key};
use trapdoor_eamon::roster::Member;
use trapdoor_eamon::{Fate, Outing};

use super::action::{Action, Eamon};
use crate::dialog::{Choice, Column, Dialog};

/// The places of some fields in a character's record.
const ATTRIBUTES: [usize; 3] = [1, 2, 3];
const GOLD: usize = 15;
const BANK: usize = 16;
const WEAPONS: [usize; 4] = [18, 23, 28, 33];

fn word(fate: Fate) -> &'static str {
    match fate {
        Fate::Played => "played",
        Fate::Survived => "survived",
        Fate::Died => "died",
    }
}

fn joined(parts: impl IntoIterator<Item = Option<String>>) -> String {
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

/// Who has been to the adventure whose editions have these keys, and how it went last.
pub(super) fn visitors(outings: &[Outing], titles: &[String]) -> Vec<(String, Fate)> {
    let mut found = Vec::<(String, Fate)>::new();
    for outing in outings.iter().filter(|outing| titles.contains(&key(&outing.title))) {
        if found.iter().all(|(name, _)| *name != outing.name) {
            found.push((outing.name.clone(), outing.fate));
        }
    }
    found
}

pub(super) fn adventure_columns(traveller: Option<&str>) -> Vec<Column> {
    vec![
        Column::number("#"),
        Column::text("Adventure"),
        Column::text("Author").optional(),
        Column::number("Rooms").optional(),
        Column::text(&format!("{:.8}", traveller.unwrap_or("You"))),
    ]
}

/// With no `traveller`, the fate is that of whoever was there last.
pub(super) fn adventure_row(
    adventure: Listed,
    edition: usize,
    outings: &[Outing],
    traveller: Option<&str>,
) -> Choice<Action> {
    let Listed { author, blurb, editions, title, .. } = &adventure;
    let titles: Vec<_> = editions.iter().map(|edition| key(&edition.disks[0].announced)).collect();
    let visitors = visitors(outings, &titles);
    let own = visitors.iter().find(|(name, _)| traveller.is_none_or(|own| own == name));
    let fate = own.map(|&(_, fate)| word(fate).to_owned());

    let used = &editions[edition];
    let rooms = used.disks.iter().find_map(|disk| disk.rooms).or(adventure.rooms);
    let (by, size) =
        (author.as_ref().map(|it| format!("by {it}")), rooms.map(|it| format!("{it} rooms")));
    let number = adventure.number.filter(|_| adventure.series == Series::Guild);
    let cells = [number.map(|it| it.to_string()), Some(title.clone()), author.clone()];
    let cells = cells.into_iter().chain([rooms.map(|it| it.to_string()), fate.clone()]);

    let facts = joined([Some(title.clone()), by.clone(), size.clone(), Some(about(used))]);
    let fates = visitors.iter().map(|(name, fate)| Some(format!("{name} {} here", word(*fate))));
    let facts = [facts, joined(fates)].map(|it| if it.is_empty() { it } else { it + "." });
    let choice = Choice {
        label: joined([Some(adventure.label()), by, size, fate.clone()]),
        words: joined([Some(adventure.label()), author.clone(), fate]),
        cells: cells.map(Option::unwrap_or_default).collect(),
        detail: [facts.join(" ").trim_end().to_owned()].into_iter().chain(blurb.clone()).collect(),
        action: Action::Eamon(Eamon::Enter(Box::new(used.disks[0].clone()))),
        more: None,
    };
    let count = editions.len();
    let ask = Action::Eamon(Eamon::AskForEdition(Rc::new(adventure)));
    Choice { more: (count > 1).then(|| (format!("{count} editions"), ask)), ..choice }
}

/// What tells an edition from the others.
fn about(Edition { disks }: &Edition) -> String {
    let first = &disks[0];
    let system = if first.is_prodos { "ProDOS" } else { "DOS 3.3" };
    let date = disks.iter().filter_map(|disk| disk.date.as_ref()).max();
    joined([
        Some(date.map_or(system.into(), |date| format!("{system} of {date}"))),
        (first.series == Series::Clc).then(|| "CLC library".into()),
        (disks.len() > 1).then(|| format!("{} disks", disks.len())),
        disks.iter().any(|disk| disk.is_damaged).then(|| "damaged".into()),
    ])
}

pub(super) fn editions(adventure: &Rc<Listed>, used: usize) -> Dialog<Action> {
    let row = |(place, edition): (usize, &Edition)| {
        let first = &edition.disks[0];
        let note =
            joined([(place == 0).then(|| "best".into()), (place == used).then(|| "in use".into())]);
        let folder = first.folder.as_ref().map(|folder| format!("folder {folder}"));
        let image = joined([Some(first.file_name()), folder]);
        let version = first.version.as_ref().map(|version| format!("Eamon {version}"));
        let rooms = first.rooms.map(|rooms| format!("{rooms} rooms"));
        let label = joined([Some(about(edition)), Some(image.clone())]);
        Choice {
            cells: vec![
                about(edition),
                note,
                first.rooms.map(|it| it.to_string()).unwrap_or_default(),
            ],
            detail: vec![joined([Some(first.title.clone()), version, rooms]), image],
            ..Choice::plain((label, Action::Eamon(Eamon::Prefer(adventure.clone(), place))))
        }
    };
    let columns =
        vec![Column::text("Edition"), Column::text(""), Column::number("Rooms").optional()];
    let rows = adventure.editions.iter().enumerate().map(row).collect();
    let mut dialog = Dialog::table(format!("Which {}?", adventure.title), columns, rows);
    dialog.highlight(used);
    dialog.or_else(Action::Eamon(Eamon::AskForAdventure))
}

pub(super) fn character_columns() -> Vec<Column> {
    let attributes = ["HD", "AG", "CH"].map(Column::number);
    let rest = [Column::number("Gold").optional(), Column::text("").optional(), Column::text("")];
    [Column::text("Name")].into_iter().chain(attributes).chain(rest).collect()
}

/// `origin` says where they would come from, and `fate` how they have fared where they would go.
pub(super) fn character_row(
    member: &Member,
    (origin, fate): (Option<&str>, Option<Fate>),
    outings: &[Outing],
    action: Action,
) -> Choice<Action> {
    let (origin, fate) = (origin.map(String::from), fate.map(|fate| word(fate).to_owned()));
    let fields = [0].into_iter().chain(ATTRIBUTES).chain([GOLD]).map(|at| member.field(at).into());
    let [hardiness, agility, charisma] = ATTRIBUTES.map(|at| member.field(at));
    let (who, gold, bank) = (
        joined([Some(member.name().into()), origin.clone()]),
        member.field(GOLD),
        member.field(BANK),
    );
    let mut detail = vec![format!(
        "{who}: hardiness {hardiness}, agility {agility}, charisma {charisma}; {gold} gold in hand, {bank} in the bank."
    )];
    let weapon = |at: usize| {
        let name = Some(member.field(at)).filter(|name| !["", "NONE"].contains(name))?;
        Some(format!("{name} {}d{}", member.field(at + 3), member.field(at + 4)))
    };
    let own = outings.iter().filter(|outing| outing.name == member.name());
    let past = own.map(|outing| Some(format!("{} ({})", outing.title, word(outing.fate))));
    for (heading, list) in [("Weapons", joined(WEAPONS.map(weapon))), ("Adventures", joined(past))]
    {
        detail.extend((!list.is_empty()).then(|| format!("{heading}: {list}.")));
    }
    Choice {
        label: joined([Some(member.summary()), origin.clone(), fate.clone()]),
        words: member.name().into(),
        cells: fields.chain([origin, fate].map(Option::unwrap_or_default)).collect(),
        detail,
        action,
        more: None,
    }
}
