//! Real images, which the project does not ship.

use super::*;
use crate::support::shared;

fn survey(sandbox: &Sandbox, folder: &str) -> Vec<Value> {
    let survey = json_of(sandbox, &["survey", shared(folder).to_str().unwrap(), "--json"]);
    survey["images"].as_array().unwrap().clone()
}

#[test]
#[ignore = "needs the sample images in $TRAPDOOR_SHARED"]
fn shared_samples_are_sound_in_every_container() {
    let images = survey(&Sandbox::new(), "images");
    assert!(images.len() >= 30);
    for image in images {
        assert_eq!(image["damage"], serde_json::json!([]), "{image}");
    }
}

#[test]
#[ignore = "needs the Eamon disks in $TRAPDOOR_SHARED"]
fn shared_eamon_disks_show_their_known_damage_and_numbers() {
    let images = survey(&Sandbox::new(), "eamon/disks");
    let damaged: Vec<_> =
        images.iter().flat_map(|image| column(&image["damage"], "file")).collect();
    for name in ["EAMON.DESC", "BASE2", "CHARACTER DISPLAY"] {
        assert_eq!(damaged.iter().filter(|&&file| file == name).count(), 1, "{name}");
    }
    let eamon = || images.iter().map(|image| &image["eamon"]);
    for (number, title) in
        [(45, "SWORD"), (53, "FEAST"), (62, "DOOM"), (81, "RESCUE"), (243, "ALDAAR")]
    {
        let titles: Vec<_> = eamon()
            .filter(|it| it["guild_number"] == number)
            .map(|it| it["title"].to_string())
            .collect();
        assert!(
            !titles.is_empty() && titles.iter().all(|it| it.contains(title)),
            "{number}: {titles:?}"
        );
    }
}

#[test]
#[ignore = "needs the Eamon disks in $TRAPDOOR_SHARED"]
fn shared_eamon_programs_all_extract_as_exact_listings() {
    let mut programs = 0;
    for image in fs::read_dir(shared("eamon/disks")).unwrap() {
        let (sandbox, image) = (Sandbox::new(), image.unwrap().path());
        bytes_of(&sandbox, 0, &["disk", "get", image.to_str().unwrap(), "--all", "files"]);
        let manifest: Value =
            serde_json::from_slice(&read(&sandbox, "files/trapdoor-disk.json")).unwrap();
        for file in manifest["files"].as_array().unwrap() {
            // A program whose listing would not give back its bytes is extracted raw.
            if file["type"] == "A" || file["type"] == "BAS" {
                assert_eq!(file["form"], "listing", "{image:?} {file}");
                programs += 1;
            }
        }
    }
    assert!(programs > 1300);
}

#[test]
#[ignore = "needs the odd images in $TRAPDOOR_SHARED"]
fn shared_images_as_they_come_all_open() {
    let sandbox = Sandbox::new();
    let images = survey(&sandbox, "apple/images");
    assert_eq!(images.len(), 11);
    for image in images {
        let path = image["path"].as_str().unwrap();
        assert_eq!(
            column(&image["damage"], "kind").len(),
            usize::from(path.ends_with("short-1.dsk")),
            "{image}"
        );
        let printed = sandbox.play(&["replay", path], "");
        assert!(
            path.contains("ciderpress2")
                || printed.contains(if path.ends_with(".as") { "\nA" } else { "HI" }),
            "{path}"
        );
    }
}

#[test]
#[ignore = "needs the sample images in $TRAPDOOR_SHARED"]
fn shared_masters_of_13_sectors_start_on_their_own_dos() {
    for name in ["3.2.1-master.d13", "dos321-master.nib", "dos32master_2.woz"] {
        let image = shared(&format!("images/ciderpress2-{name}"));
        let printed =
            Sandbox::new().play(&["replay", image.to_str().unwrap(), "--boot", "disk"], "");
        assert!(printed.contains("MASTER DISKETTE"), "{name}: {printed}");
    }
}
