//! The lists of adventures, editions and characters, as any front end gets them.

use std::rc::Rc;
use std::time::Duration;

use trapdoor_core::Options;
use trapdoor_core::files::MemoryFiles;
use trapdoor_play::saves::DataFolder;
use trapdoor_play::store::{Change, MemoryStore, Store};
use trapdoor_play::{Key, Launch, Next, Session, Settings, Speed, What};

use crate::eamon_disks::{adventure, hard_disk, image, master};

/// In a folder with two editions of THE CRYPT, and the hard disk's Hall as the Master.
fn open(store: &Rc<MemoryStore>, master_path: &str) -> Session {
    let programs =
        [("EAMON ADVENTURE #900", "1 END"), ("THE CRYPT", "1 INPUT \"SECOND EDITION\";A$")];
    let files = MemoryFiles::of([
        ("/disks/hard.hdv", hard_disk()),
        ("/disks/hall.dsk", master()),
        ("/disks/crypt.dsk", adventure("THE CRYPT")),
        ("/disks/crypt-again.dsk", image(&programs, &[("EAMON.NAME", "THE CRYPT,")])),
    ]);
    let (what, master) = (What::Path("/disks".into()), Some(master_path.into()));
    let launch = Launch { what, options: Options::default(), master };
    let settings = Settings { new: true, speed: Some(Speed::Instant), ..Settings::default() };
    let data = DataFolder::new(store.clone());
    let mut session = Session::open(&launch, settings, &files, data).unwrap();
    session.begin().unwrap();
    typed(&mut session, "");
    session
}

fn typed(session: &mut Session, keys: &str) -> String {
    for key in [None].into_iter().chain(keys.chars().map(Some)) {
        key.into_iter()
            .for_each(|it| session.key(if it == '\n' { Key::Enter } else { Key::Char(it) }));
        while session.advance(Duration::ZERO).next == Next::Busy {}
    }
    session.screen().text()
}

/// The first cell of text in each row, with the last.
fn rows(session: &Session) -> Vec<String> {
    let question = session.question().unwrap();
    let name = question.columns.iter().position(|column| !column.is_number).unwrap();
    let row = |cells: &Vec<String>| format!("{} {}", cells[name], cells[cells.len() - 1]);
    question.cells.iter().map(|cells| row(cells).trim().to_owned()).collect()
}

#[test]
fn the_desk_lists_the_roster_and_takes_any_other_name_as_typed() {
    let mut session = open(&Rc::default(), "/disks/hard.hdv");
    assert_eq!(rows(&session), ["CY", "DOT"]);
    assert!(session.question().unwrap().detail[0].contains("400 gold"));
    assert!(typed(&mut session, "do\n").contains("NO DO\n"));
    session.highlight(1);
    assert!(typed(&mut session, "\nlook\n").contains("DOT,11,12"));
}

#[test]
fn the_list_tells_how_this_character_fared_and_a_death_can_be_undone() {
    let store = Rc::default();
    let mut session = open(&store, "/disks/hard.hdv");
    typed(&mut session, "cy\ngo\nmine\nhome\n go\nmarsh\njump\n \x1a\x1a");
    session.close().unwrap();
    drop(session);

    let mut session = open(&store, "/disks/hard.hdv");
    typed(&mut session, "cy\ngo\n");
    assert_eq!(rows(&session), ["THE MINE survived", "THE MARSH played", "THE CRYPT"]);
    typed(&mut session, "crypt\njump\n dot\ngo\n");
    assert_eq!(rows(&session), ["THE MINE", "THE MARSH", "THE CRYPT"]);
    session.filter("crypt");
    assert!(session.question().unwrap().detail[0].contains("CY died here"));
}

#[test]
fn a_journal_of_version_1_is_read() {
    let store = Rc::<MemoryStore>::default();
    store.apply(&[Change::Put("journal", include_bytes!("../fixtures/3/home/journal"))]).unwrap();
    let mut session = open(&store, "/disks/hard.hdv");
    typed(&mut session, "cy\ngo\n");
    assert_eq!(rows(&session), ["THE MINE survived", "THE MARSH", "THE CRYPT played"]);
}

#[test]
fn an_edition_is_chosen_unasked_and_another_is_kept_to_once_it_is_chosen() {
    let store = Rc::default();
    let play = |keys: &str, then: &str| {
        let mut session = open(&store, "/disks/hall.dsk");
        typed(&mut session, keys);
        session.highlight(usize::MAX);
        let screen = typed(&mut session, then);
        session.close().unwrap();
        screen
    };
    assert!(play("go\ncrypt", "\nc").contains("ANN ENTERS"));
    assert!(play("go\ncrypt\t", "\nc").contains("SECOND EDITION"));
    assert!(play("go\ncrypt", "\nc").contains("SECOND EDITION"));
}
