use trapdoor_interp::basic::{Basic, Program};
use trapdoor_machine::disk::{Disk, dos33, prodos};

use super::*;

const OLD: &str = "10 PRINT \"A\"\n20 GOSUB 40\n30 END\n40 RETURN";
const NEW: &str = "10 PRINT \"B  - C\"\n30 END\n35 REM\n40 RETURN";

fn program(listing: &str) -> Program {
    Program::from_listing(Some(Basic::Applesoft), listing).unwrap()
}

fn between(old: &Program, new: &Program) -> Patch {
    let change = Change { file: "GAME".into(), action: Action::between(old, new) };
    Patch { game: None, changes: vec![change] }
}

fn typed(body: &str) -> Patch {
    Patch::parse(format!("trapdoor patch 1\n{body}\nend").as_bytes()).unwrap().remove(0)
}

/// A disk of each kind, with a locked program and a file of records.
fn disks() -> [Disk; 2] {
    let (code, text) = (program(OLD), b"ONE\r2\r\0\0\0\0\0\0\0\0\0\0THREE\r");
    let (mut dos, name) = (dos33::empty_disk(), dos33::Name::new);
    dos33::write_file(&mut dos, &name("GAME"), dos33::FileType::Applesoft, 0, code.bytes())
        .unwrap();
    dos33::set_locked(&mut dos, &name("GAME"), true).unwrap();
    let high = with_bit_7_turned(text);
    dos33::write_file(&mut dos, &name("DATA"), dos33::FileType::Text, 0, &high).unwrap();
    let path = |name| prodos::parse_path(name).unwrap();
    let mut pro = prodos::empty_disk(&path("VOL")[0]);
    prodos::write_file(&mut pro, &path("GAME"), prodos::file_type::BAS, 0x801, code.bytes())
        .unwrap();
    prodos::set_locked(&mut pro, &path("GAME"), true).unwrap();
    prodos::write_file(&mut pro, &path("DATA"), prodos::file_type::TXT, 8, text).unwrap();
    [dos, pro]
}

/// Whether a file is locked, and its contents.
fn file(disk: &Disk, index: usize) -> (bool, Vec<u8>) {
    let inventory = trapdoor_machine::disk::inventory::Inventory::of(disk);
    assert!(inventory.damage.is_empty());
    let file = inventory.files().nth(index).unwrap();
    (file.locked, if index == 0 { file.data.read(disk) } else { text_of(file, disk) })
}

#[test]
fn one_patch_changes_lines_and_records_under_either_dos_and_only_once() {
    let mut patch = between(&program(OLD), &program(NEW));
    let records =
        "records data, length 8\nrecord 0\n- ONE\n+ 1\nrecord 1\n+ X\nrecord 2\n= THREE\n+";
    patch.changes.extend(typed(records).changes);
    for disk in disks() {
        let patched = patch.applied_to(&disk).unwrap();
        assert_eq!(file(&patched, 0), (true, program(NEW).bytes().into()));
        assert_eq!(file(&patched, 1).1, b"1\r2\r\0\0\0\0X\r\0\0\0\0\0\0THREE\r\r");
        assert_eq!(patch.applied_to(&patched), Err(Misfit::Applied));
    }
}

#[test]
fn a_patch_that_does_not_fit_says_where() {
    for (body, cause) in [
        ("for OTHER\nprogram GAME\n+ 5 END", "it is for OTHER"),
        ("program LOST\n+ 5 END", "no file LOST"),
        ("program GAME\n- 20 GOSUB 50", "line 20 is not as"),
        ("program GAME\n= 25 END\n+ 26 END", "no line 25"),
        ("program GAME\n+ 30 STOP", "line 30 already"),
        ("program DATA\n+ 30 STOP", "not a BASIC program"),
        ("records DATA, length 8\nrecord 2\n- TWO\n+ 2", "record 2 is not as"),
        ("records DATA, length 8\nrecord 2\n- THREE\n+ SEVENTEEN", "take 10 bytes, and holds 8"),
        ("records DATA, length 8\nrecord 4000000000\n+ X", "no file reaches"),
        ("text DATA\nline 9\n+ X", "line 9 is not as"),
        ("remove DATA, sum 00000000", "not the file"),
    ] {
        for disk in disks() {
            let misfit = typed(body).applied_to(&disk).unwrap_err().to_string();
            assert!(misfit.contains(cause), "{body}: {misfit}");
        }
    }
}

#[test]
fn every_usual_way_of_saving_gives_the_same_patch() {
    let patch = between(&program(OLD), &program(NEW));
    let clean = patch.to_string();
    let each = |form: fn(&str) -> String| clean.lines().map(form).collect::<String>();
    let forms = [
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.trim_end().to_owned(),
        format!("\u{feff}{clean}"),
        format!("Fix for the game\n\n```diff\n{clean}```\nThanks!\n-- \nMe"),
        each(|row| format!("    {row}  \n\n")),
        each(|row| format!("> {row}\n# a note\n")),
        clean.replace("trapdoor patch", "Trapdoor Patch").replace("program", "PROGRAM"),
        clean.replace("\"B  - C\"", "“B\u{A0} – C”").replace("\n- ", "\n–\t"),
    ];
    let utf16 = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for form in forms.into_iter().map(String::into_bytes).chain([utf16]) {
        assert_eq!(Patch::parse(&form).unwrap(), std::slice::from_ref(&patch));
    }
    assert_eq!(Patch::parse(clean.repeat(2).as_bytes()).unwrap().len(), 2);
}

#[test]
fn no_cut_or_changed_character_gives_another_patch() {
    let patch = between(&program(OLD), &program(NEW));
    let clean = patch.to_string().into_bytes();
    for at in 0..clean.len() {
        let mut changed = clean.clone();
        changed[at] ^= 1;
        for damaged in [&clean[..at], &changed] {
            assert!(Patch::parse(damaged).is_err() || Patch::parse(damaged).unwrap()[0] == patch);
        }
    }
    let error = |text: &str| Patch::parse(text.as_bytes()).unwrap_err().to_string();
    assert!(error("trapdoor patch 2\nend").contains("newer Trapdoor"));
    assert!(error("trapdoor patch 1\nprogram A\n+ 1 PRINT\n\"X\"\nend").contains("row 4"));
}
