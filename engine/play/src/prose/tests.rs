use trapdoor_core::drive::Driver;
use trapdoor_interp::applesoft::Applesoft;
use trapdoor_interp::applesoft::listing::Program;
use trapdoor_machine::disk::dos33;

use super::Prose;

/// What a program's text becomes, taken a statement at a time.
fn heard(listing: &str) -> String {
    let program = Program::from_listing(listing).unwrap();
    let mut apple = Applesoft::run_program(&program, dos33::empty_disk()).unwrap();
    apple.note_scrolling();
    let (mut driver, mut prose) = (Driver::new(apple.into(), Default::default()), Prose::default());
    let mut text = Vec::new();
    while driver.block.is_none() {
        let mut all = trapdoor_machine::console::Output::default();
        driver
            .run_to(driver.steps() + 1, &mut (), &mut |output| {
                all.append(output);
                Ok(())
            })
            .unwrap();
        text.extend(prose.pass(&all.text, &all.seams, &driver));
    }
    String::from_utf8(text).unwrap().trim_end_matches([']', '\n']).trim_start().into()
}

/// The same for a text with a bar where the margin is to fall, printed a character at a time.
fn across_margin(text: &str) -> String {
    let (column, text) = (41 - text.find('|').unwrap(), text.replace('|', ""));
    heard(&format!(
        "1 HTAB {column}: A$ = \"{text}\": FOR I = 1 TO LEN(A$): PRINT MID$(A$,I,1);: NEXT"
    ))
}

#[test]
fn words_that_meet_at_the_margin_are_parted() {
    for text in [
        "GUZZLING BEER AND|THERE IS",
        "SOMETHING WAS|BURIED HERE",
        "A GRINNING|HOBGOBLIN",
        "IT IS DARK.|YOU WAIT",
        "YOU HAVE|200 COINS",
        "HE SAYS|'GO AWAY'",
        "it belongs to|Zorag",
    ] {
        let listing = format!(
            "1 PRINT \"{:>40}{}\"",
            &text[..text.find('|').unwrap()],
            &text[text.find('|').unwrap() + 1..]
        );
        assert_eq!(heard(&listing), text.replace('|', " "));
    }
}

#[test]
fn a_word_that_the_margin_cuts_stays_whole() {
    for text in [
        "AN EXTRAORDI|NARY THING",
        "A RED CAR|PET",
        "IT WAS WAS|TED",
        "TWO SWORD|S HERE",
        "A HOBGOB|LIN",
        "YOU CAN|'T GO",
        "WORTH 12|50 GOLD",
        "THE END|.",
        "A HALF-|ELF",
    ] {
        let (left, right) = text.split_once('|').unwrap();
        assert_eq!(heard(&format!("1 PRINT \"{left:>40}{right}\"")), text.replace('|', ""));
    }
}

#[test]
fn a_word_is_judged_whole_however_slowly_it_comes() {
    assert_eq!(across_margin("THE PASS|AGEWAY ENDS"), "THE PASSAGEWAY ENDS");
}

#[test]
fn a_jump_of_the_cursor_parts_words_too() {
    let listing = r#"1 PRINT "NAME";: HTAB 30: PRINT "GOLD";: VTAB 9: PRINT "SAM""#;
    assert_eq!(heard(listing), "NAME GOLD\nSAM");
}
