//! Smoke runs, `trapdoor lint` and `trapdoor verify`.

use super::*;

#[test]
fn a_smoke_run_tells_how_each_disk_stops() {
    let sandbox = Sandbox::new();
    let cases = [
        ("10 INPUT A", "prompt", "reaches a prompt"),
        ("10 PRINT \"HI\"", "ended", "ends at ]"),
        ("10 A = 1 / 0", "error", "?DIVISION BY ZERO ERROR IN 10"),
        ("20 PRINT CHR$(4)\"RUN GONE\"", "error", "FILE NOT FOUND IN 20"),
        ("10 GOTO 10", "running", "runs on without asking for a key"),
    ];
    for (index, (program, ..)) in cases.iter().enumerate() {
        make_disk(&sandbox, &format!("{index}.dsk"), &[("HELLO", program.as_bytes())]);
    }
    let survey = json_of(&sandbox, &["survey", ".", "--json", "--html", "page.html"]);
    let expected = cases
        .map(|(_, outcome, message)| serde_json::json!({ "outcome": outcome, "message": message }));
    assert_eq!(column(&survey["images"], "smoke"), expected.each_ref());
    let page = String::from_utf8(read(&sandbox, "page.html")).unwrap();
    assert_eq!(page.matches("data:image/png;base64,iVBOR").count(), cases.len());
}

#[test]
fn an_adventure_is_started_with_a_character() {
    let sandbox = Sandbox::new();
    let game = br#"10 D$ = CHR$(4): PRINT D$"OPEN FRESH MEAT": PRINT D$"READ FRESH MEAT"
20 INPUT R,N$: PRINT D$"CLOSE": RO = 1
30 INPUT A$: GOTO 30"#;
    make_disk(&sandbox, "a.dsk", &[("HELLO", b"10 END"), ("EAMON.NAME", b"PIT\n"), ("PIT", game)]);
    let survey = json_of(&sandbox, &["survey", "a.dsk", "--json"]);
    assert_eq!(survey["images"][0]["smoke"]["message"], "takes 3 commands");
}

#[test]
fn lint_finds_each_kind_of_mistake() {
    let sandbox = Sandbox::new();
    let program = br#"10 SPEAR = 1: SPELL = 2: GOSUB 40
20 A = INT RND(1): GOTO 25
30 PRINT D$"BLOAD MAP": PRINT D$"BLOAD SAVED": PRINT D$"RUN OTHER"
40 RETURN"#;
    make_disk(
        &sandbox,
        "a.dsk",
        &[("P", program), ("OTHER", br#"10 PRINT D$"BSAVE SAVED,A0,L1""#)],
    );
    assert_eq!(
        text_of(&sandbox, 1, &["lint", "a.dsk"]),
        "a.dsk: P: line 10: SPELL and SPEAR (line 10) are both SP [warning, name-collision]
a.dsk: P: line 20: ?SYNTAX ERROR in 20 A = INT RND(1): GOTO 25 [error, bad-statement]
a.dsk: P: line 20: there is no line 25 [error, missing-line]
a.dsk: P: line 30: the disk has no file MAP [warning, missing-file]
4 findings in 2 programs\n"
    );
    sandbox.write("clean.bas", "10 n = n + 1\n20 if n < 3 then 10\n");
    let references = text_of(&sandbox, 0, &["lint", "clean.bas", "--xref"]);
    assert!(references.contains("  line 10     20\n  N           10 20\n"), "{references}");
}

#[test]
fn lint_shows_the_likely_bugs_unless_asked_for_more_or_fewer() {
    let sandbox = Sandbox::new();
    sandbox.write("short.bas", "10 ROOM = 1: RO = 2");
    assert!(text_of(&sandbox, 0, &["lint", "short.bas"]).contains("--all shows 1 more"));
    sandbox.write("slip.bas", "10 RO = 1: ROOM = 2: ROM = 3: GOTO 5");
    let severities = |flags: &[&str]| {
        let printed = bytes_of(&sandbox, 1, &[&["lint", "slip.bas", "--json"], flags].concat());
        let report: Value = serde_json::from_slice(&printed).unwrap();
        let found = column(&report["programs"][0]["findings"], "severity");
        found.iter().map(|it| it.as_str().unwrap()).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(severities(&[]), "error warning");
    assert_eq!(severities(&["--severity", "error"]), "error");
    assert_eq!(severities(&["--all", "--kind", "name-collision"]), "note warning");
}

#[test]
fn verify_replays_on_the_copy_in_the_archive() {
    let sandbox = Sandbox::new();
    make_disk(&sandbox, "game.dsk", &[("HELLO", b"10 INPUT N: PRINT N * RND(1)")]);
    fs::create_dir(sandbox.path("archive")).unwrap();
    assert!(sandbox.error(&["verify", "archive"]).contains("no recordings"));
    assert!(sandbox.run(&["game.dsk", "--record", "archive/proof"], "7\n").status.success());
    assert!(
        text_of(&sandbox, 1, &["verify", "archive"]).contains("game.dsk is missing or changed")
    );

    bytes_of(&sandbox, 0, &["disk", "convert", "game.dsk", "archive/renamed.woz"]);
    assert!(text_of(&sandbox, 0, &["verify", "archive"]).ends_with("1 of 1 recording passed\n"));

    let recording = String::from_utf8(read(&sandbox, "archive/proof")).unwrap();
    sandbox.write("archive/proof", recording.replace(r#"{"key":55}"#, r#"{"key":56}"#));
    assert!(text_of(&sandbox, 1, &["verify", "archive"]).contains("plays differently"));
}
