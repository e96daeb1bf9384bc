use trapdoor_interp::applesoft::listing::Program;
use trapdoor_machine::disk::Disk;
use trapdoor_machine::disk::dos33::{self, FileType, Name};

use super::*;

/// A text file with each text at its record. Slashes stand for returns.
fn records(length: usize, texts: &[(usize, &str)]) -> Vec<u8> {
    let mut file = Vec::new();
    for (number, text) in texts {
        file.resize(number * length, 0);
        file.extend(text.replace('/', "\r").bytes().chain([b'\r']).map(|byte| byte | 0x80));
    }
    file
}

fn disk(main: &str, files: &[(&str, Vec<u8>)]) -> Disk {
    let (mut disk, program) = (dos33::empty_disk(), Program::from_listing(main).unwrap());
    dos33::write_file(&mut disk, &Name::new("MAIN PGM"), FileType::Applesoft, 0, program.bytes())
        .unwrap();
    for (name, bytes) in files {
        dos33::write_file(&mut disk, &Name::new(name), FileType::Text, 0, bytes).unwrap();
    }
    disk
}

const VERSION_6: &str = r#"1060 PRINT D$;"OPEN EAMON.ROOMS,L64"
3260 IF R2 = -7 AND K THEN R2 = 2: GOTO 3500
3300 GT = R2 - 100
3540 IF V THEN RD%(X) = ABS(RD%(X))"#;

fn version_6(room_length: usize) -> Vec<(&'static str, Vec<u8>)> {
    let rooms = [
        (1, "2/-99/101/0/0/0/1"),
        (2, "0/1/-3/77/0/0/1"),
        (3, "-7/0/0/0/0/0/1"),
        (4, "1/0/0/0/0/0/1"),
    ];
    let texts = [
        (0, "4/2/1/1"),
        (1, "\"A YARD, PAVED.\""),
        (2, "B"),
        (3, "C"),
        (4, "D"),
        (101, "IRON"),
        (201, "BOOM"),
        (301, "UGLY"),
    ];
    vec![
        ("EAMON.NAME", records(1, &[(0, "THE PIT/6/6.0")])),
        ("EAMON.DESC", records(256, &texts)),
        ("EAMON.ROOMS", records(room_length, &rooms)),
        (
            "EAMON.ROOM NAMES",
            records(64, &[(1, "IN A YARD"), (2, "HALL"), (3, "CELL"), (4, "ATTIC")]),
        ),
        (
            "EAMON.ARTIFACTS",
            records(128, &[(1, "GATE/0/8/999/1/3/2/5/0"), (2, "KEY/1/9/1/202/0/0/0/0")]),
        ),
        ("EAMON.MONSTERS", records(128, &[(1, "ORC/12/9/0/50/2/100/0/1/2/30/1/6")])),
    ]
}

#[test]
fn each_kind_of_exit_is_told_by_the_data_and_the_program() {
    use ExitKind::*;
    let world = World::read(&disk(VERSION_6, &version_6(64))).unwrap();
    let exits: Vec<_> = world.exits().map(|(_, exit)| (exit.kind, exit.to)).collect();
    let room_1 = [(Room, Some(2)), (Home, None), (Door, Some(3))];
    let others =
        [(Room, Some(1)), (Secret, Some(3)), (Nowhere, None), (Special, Some(2)), (Room, Some(1))];
    assert_eq!(exits, [&room_1[..], &others].concat());
    let reach: Vec<_> = world.rooms.iter().map(|room| room.reach).collect();
    assert_eq!(reach, [Reach::Plain, Reach::Plain, Reach::Indirect, Reach::None]);
    assert_eq!(world.warnings, [""; 0]);
}

#[test]
fn things_have_their_places_and_descriptions() {
    let world = World::read(&disk(VERSION_6, &version_6(64))).unwrap();
    let (gate, key, orc) = (&world.artifacts[0], &world.artifacts[1], &world.monsters[0]);
    assert_eq!((gate.kind, gate.key, gate.description.as_str()), ("door", Some(2), "IRON"));
    assert_eq!((key.room, key.hidden), (Some(2), true));
    assert_eq!((orc.room, orc.weapon, orc.description.as_str()), (Some(2), Some(2), "UGLY"));
    assert_eq!((world.effects[0].text.as_str(), world.version.as_str()), ("BOOM", "6.0"));
    assert_eq!(world.rooms[0].description, "A YARD, PAVED.");
}

#[test]
fn a_length_of_record_that_the_program_does_not_state_is_inferred_and_said() {
    let world = World::read(&disk(VERSION_6, &version_6(50))).unwrap();
    assert_eq!(world.warnings, ["EAMON.ROOMS: records of 50 bytes are inferred from the data"]);
    assert_eq!(world.rooms[3].exits[0].to, Some(1));
}

#[test]
fn version_7_keeps_names_with_exits_and_may_have_ten_directions() {
    let files = [
        ("EAMON.NAME", records(1, &[(0, "THE PIT/10/7.0")])),
        ("EAMON.DESC", records(242, &[(0, "2/1/0/0/70/92/72"), (1, "A"), (2, "B"), (201, "OAK")])),
        (
            "EAMON.ROOMS",
            records(
                70,
                &[(1, "\"TOP\"/0/0/0/0/0/0/0/0/0/501/1"), (2, "FOOT/0/0/0/0/0/0/1/0/0/0/1")],
            ),
        ),
        ("EAMON.ARTIFACTS", records(72, &[(1, "DOOR/0/8/999/1/2/0/0/0")])),
    ];
    let world =
        World::read(&disk("3410 A = R2 - 500\n31040 PRINT D$\"READ FRESH MEAT\":RO = 2", &files))
            .unwrap();
    let exit = &world.rooms[0].exits[0];
    assert_eq!((exit.direction.short(), exit.to, exit.door), ("SW", Some(2), Some(1)));
    assert_eq!((world.start, world.rooms[0].name.as_str()), (2, "TOP"));
    assert_eq!(world.artifacts[0].description, "OAK");
    assert_eq!(world.warnings, ["there is no EAMON.MONSTERS"]);
}

#[test]
fn the_first_versions_keep_things_in_sequence() {
    let files = [
        ("EAMON.ROOMS", records(64, &[(0, "1"), (1, "0/0/0/0/0/0")])),
        ("EAMON.ARTIFACTS", records(1, &[(0, "2/LAMP/2/1/4/1/AXE/5/2/3/0/10/1/1/6")])),
    ];
    let world = World::read(&disk("1 PRINT \"EAMON.ROOMS\"", &files)).unwrap();
    let found: Vec<_> =
        world.artifacts.iter().map(|it| (it.name.as_str(), it.kind, it.room)).collect();
    assert_eq!(found, [("LAMP", "treasure", Some(1)), ("AXE", "weapon", None)]);
}

#[test]
fn data_that_is_absent_or_strange_is_refused() {
    assert_eq!(World::read(&dos33::empty_disk()).unwrap_err(), NoWorld::NoData);
    for (header, rooms) in
        [("3/0/0/0", "ONCE UPON A TIME"), ("9999/0/0/0", "1/2/3/4/5/6"), ("TEXT", "X")]
    {
        let files = [
            ("EAMON.DESC", records(1, &[(0, header)])),
            ("EAMON.ROOMS", records(64, &[(1, rooms)])),
        ];
        assert!(
            matches!(World::read(&disk("1 END", &files)), Err(NoWorld::UnknownLayout(_))),
            "{header}"
        );
    }
}

#[test]
fn the_room_is_read_from_a_running_program() {
    use trapdoor_machine::Machine;
    for (statement, room) in
        [("R1=9:ROOM=137", Some(137)), ("RM%=300", Some(300)), ("RO=-2:R1=4", None), ("X=1", None)]
    {
        let disk = disk(&format!("10 {statement}: GET A$"), &[]);
        let mut machine =
            trapdoor_core::open::apple::run_named("MAIN PGM", disk, &Default::default()).unwrap();
        machine.run(10_000);
        assert_eq!(current_room(&machine), room, "{statement}");
    }
}

#[test]
fn a_special_exit_leads_to_the_room_that_has_the_way_back() {
    let mut files = version_6(64);
    let rooms = [(1, "-2/-3/0/0/0/0"), (2, "0/1/0/0/0/0"), (3, "0/0/0/0/0/0"), (4, "0/0/0/0/0/0")];
    files[2].1 = records(64, &rooms);
    let world = World::read(&disk("10 IF R2 < 0 THEN END", &files)).unwrap();
    assert_eq!(
        world.rooms[0].exits.iter().map(|exit| exit.to).collect::<Vec<_>>(),
        [Some(2), None]
    );
}

#[test]
fn whatever_a_byte_of_the_data_becomes_every_exit_leads_to_a_room_that_exists() {
    let mut read = 0;
    for (file, (_, bytes)) in version_6(64).iter().enumerate() {
        let written = (0..bytes.len()).filter(|&at| bytes[at] != 0);
        for (at, byte) in written.step_by(2).zip(b"9-\r\0\"E".iter().cycle()) {
            let mut files = version_6(64);
            files[file].1[at] = *byte;
            let Ok(world) = World::read(&disk(VERSION_6, &files)) else { continue };
            assert!(
                world.exits().filter_map(|(_, exit)| exit.to).all(|to| world.room(to).is_some())
            );
            read += 1;
        }
    }
    assert!(read > 50);
}
