use std::path::Path;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use trapdoor_core::patch::{Patch, with_bit_7_turned};
use trapdoor_interp::basic::{Basic, Program};
use trapdoor_machine::disk::dos33::{self, FileType};
use trapdoor_machine::disk::{Disk, prodos};

use super::{between, between_programs};
use crate::diff;
use crate::opened::Opened;

/// A name, whether it is text, and the contents.
type Sample = (String, bool, String);

const LISTING: &str = "([1-9] (END|REM [ a{$}]{0,3}|\\?\"[ A]{0,2})\n){1,8}";

fn reread(patch: &Patch) -> Patch {
    Patch::parse(patch.to_string().as_bytes()).unwrap().remove(0)
}

fn opened(disk: &Disk) -> Opened {
    Opened::read(Path::new("disk"), &disk.to_image()).unwrap()
}

fn disk(is_dos: bool, files: &[Sample]) -> Disk {
    let path = |name: &str| prodos::parse_path(name).unwrap();
    let mut disk = if is_dos { dos33::empty_disk() } else { prodos::empty_disk(&path("VOL")[0]) };
    for (name, is_text, contents) in files {
        let bytes = contents.as_bytes();
        if is_dos {
            let kind = if *is_text { FileType::Text } else { FileType::Binary };
            let name = dos33::Name::new(name);
            dos33::write_file(&mut disk, &name, kind, 768, &with_bit_7_turned(bytes)).unwrap();
        } else {
            let kind = if *is_text { prodos::file_type::TXT } else { prodos::file_type::BIN };
            let length = if name == "A" { 8 } else { 0 };
            prodos::write_file(&mut disk, &path(name), kind, length, bytes).unwrap();
        }
    }
    disk
}

fn files() -> impl Strategy<Value = Vec<Sample>> {
    let contents = "(([AB{ ]{0,2}\r){0,9}|([AB]{1,2}\r[A\r]\0{4,5}){0,4})[A\0é]{0,2}";
    prop::collection::vec(("[AB]", prop::bool::weighted(0.8), contents), 0..4)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 150,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_patch_between_two_disks_makes_one_of_the_other(is_dos: bool, old in files(), new in files()) {
        let (old, new) = (disk(is_dos, &old), opened(&disk(is_dos, &new)));
        let patched = match between(&opened(&old), &new, None).unwrap() {
            Some(patch) => reread(&patch).applied_to(&old).unwrap(),
            None => old,
        };
        prop_assert_eq!(diff::disks(&opened(&patched), &new), [""; 0]);
    }

    #[test]
    fn the_patch_between_two_programs_makes_one_of_the_other(old in LISTING, new in LISTING) {
        let [old, new] = [old, new].map(|text| Program::from_listing(Some(Basic::Applesoft), &text).unwrap());
        let patched = match between_programs(&old, &new).unwrap() {
            Some(patch) => reread(&patch).applied_to_program(&old).unwrap(),
            None => old,
        };
        prop_assert_eq!(patched, new);
    }
}
