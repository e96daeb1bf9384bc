use trapdoor_core::files::MemoryFiles;
use trapdoor_core::{disk_id, sha256};
use trapdoor_interp::applesoft::listing::Program;
use trapdoor_machine::disk::Disk;
use trapdoor_machine::disk::dos33::{self, FileType, Name};

use super::*;
use crate::explore::{Crash, Kind, Proof, Report};

const HOSTILE: &str = "<script>&";

fn adventure(greeting: &str, title: &str) -> Disk {
    let mut disk = dos33::empty_disk();
    let mut put = |name: &str, kind, bytes: &[u8]| {
        dos33::write_file(&mut disk, &Name::new(name), kind, 0, bytes).unwrap();
    };
    let banner = format!("0 A2$=\"{HOSTILE}\": PRINT A2$");
    for (name, listing) in [(greeting, banner.as_str()), (title, "10 INPUT \"<b>\";A$")] {
        put(name, FileType::Applesoft, Program::from_listing(listing).unwrap().bytes());
    }
    let record = |first: &str, length: usize, second: &str| format!("{first:\0<length$}{second}\r");
    put("EAMON.NAME", FileType::Text, format!("{title}\r").as_bytes());
    put("EAMON.DESC", FileType::Text, record("1\r0\r0\r0\r", 256, HOSTILE).as_bytes());
    put("EAMON.ROOMS", FileType::Text, record("", 64, "-99\r0\r0\r0\r0\r0").as_bytes());
    put("EAMON.ROOM NAMES", FileType::Text, record("", 64, HOSTILE).as_bytes());
    disk
}

fn published(
    files: Vec<(&str, Vec<u8>)>,
    explored: Option<&str>,
) -> Result<BTreeMap<String, String>> {
    let settings =
        Settings { title: HOSTILE.into(), explored: explored.map(PathBuf::from), has_hall: false };
    let contents = pages(&MemoryFiles::of(files), Path::new("/private/disks"), &settings)?;
    Ok(contents
        .into_iter()
        .map(|(path, bytes)| (path, String::from_utf8_lossy(&bytes).into()))
        .collect())
}

#[test]
fn editions_share_a_page_whose_links_all_lead_somewhere() {
    let (guild, clc) =
        (adventure("EAMON ADVENTURE #9", "THE PIT"), adventure("CLC ADVENTURE 50", "PIT"));
    let files = vec![
        ("/private/disks/a b/#1.dsk", guild.to_image()),
        ("/private/disks/c.do", clc.to_image()),
    ];
    let site = published(files, None).unwrap();
    let page = &site["games/9-the-pit/index.html"];
    assert!(page.contains("CLC no. 50") && page.contains(&sha256(guild.to_image())));
    assert!(site["index.html"].contains("play.html#disk=a%20b/%231.dsk\""));
    let links =
        page.split(['=', '"']).filter(|it| it.contains('.') && !it.contains([' ', '<', '%']));
    let links: Vec<_> = links
        .filter(|it| it.starts_with("../") || it.ends_with(".svg") || it.ends_with(".png"))
        .collect();
    assert!(links.len() > 6);
    for link in links.iter().filter(|it| !it.contains("play.html") && !it.contains("theme.css")) {
        let path =
            link.strip_prefix("../../").map_or(format!("games/9-the-pit/{link}"), String::from);
        assert!(site.contains_key(&path), "{path}");
    }
}

#[test]
fn guests_text_stays_text_and_no_local_path_appears() {
    let image = adventure("EAMON ADVENTURE #9", HOSTILE).to_image();
    let site = published(vec![("/private/disks/\"><script>.html", image)], None).unwrap();
    let (disks, pages): (Vec<_>, Vec<_>) =
        site.iter().partition(|(path, _)| path.starts_with("disks/"));
    assert!(disks[0].0.ends_with("/script-html.dsk"), "{}", disks[0].0);
    for (path, text) in pages {
        assert!(
            !["<script>", "<Script>", "<b>", "private"].iter().any(|it| text.contains(it)),
            "{path}"
        );
        assert!(!path.ends_with(".html") || text.contains("default-src 'none'"), "{path}");
    }
}

#[test]
fn a_report_adds_its_bugs_but_no_file_that_is_not_a_recording() {
    let disk = adventure("EAMON ADVENTURE #9", "THE PIT");
    let with_report = |id: &str| {
        let proof =
            Proof { character: None, commands: Vec::new(), recording: Some("../notes".into()) };
        let (program, message) = ("THE PIT".into(), HOSTILE.into());
        let crash =
            Crash { kind: Kind::Error, program, line: Some(10), message, statement: None, proof };
        let report = Report { sha256: id.into(), crashes: vec![crash], ..Report::default() };
        let report = serde_json::to_string(&report).unwrap();
        let files = vec![
            ("/private/disks/a.dsk", disk.to_image()),
            ("/private/out/report.json", report.into()),
            ("/private/notes", b"a secret".to_vec()),
        ];
        published(files, Some("/private/out"))
    };
    let site = with_report(&disk_id(&disk)).unwrap();
    let spoilers = site["games/9-the-pit/index.html"].split_once("<details").unwrap().1;
    assert!(spoilers.contains("&lt;script&gt;") && spoilers.contains("listing.html#THE_PIT:10"));
    assert!(site["games/9-the-pit/listing.html"].contains("id=\"THE_PIT:10\""));
    assert!(site.values().all(|text| !text.contains("a secret")));
    assert!(with_report("another").unwrap_err().to_string().contains("none of these reports"));
}
