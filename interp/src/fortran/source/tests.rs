use super::*;

/// The statements of the first file, with their labels and strings.
fn read(files: &[(&str, &str)]) -> Result<Vec<String>, String> {
    let read = |name: &str| {
        let file = files.iter().find(|file| file.0 == name).ok_or("no such file")?;
        Ok(file.1.as_bytes().to_vec())
    };
    let statements = Sources::default().statements(files[0].0, &read, &Settings::default());
    let show = |statement: &Statement| {
        let label = statement.label.map(|label| format!("{label} ")).unwrap_or_default();
        label + String::from_utf8_lossy(&restore_literals(&statement.text)).trim_end()
    };
    Ok(statements.map_err(|error| error.0)?.iter().map(show).collect())
}

fn one(text: &str) -> Vec<String> {
    read(&[("a.f", text)]).unwrap()
}

#[test]
fn every_kind_of_continuation_joins() {
    assert_eq!(one("10\ti = 1 ! one\nC between\n\t1 + 2\n&\t+ 3\n     $ + 4"), ["10 I=1+2+3+4"]);
}

#[test]
fn only_fixed_lines_end_at_column_72() {
    let blanks = " ".repeat(63);
    assert_eq!(one(&format!("      I=1{blanks}2\n\tI=1{blanks}2")), ["I=1", "I=12"]);
}

#[test]
fn a_string_on_a_short_fixed_line_is_padded() {
    assert_eq!(one("      S='A\n     +B'"), [format!("S='A{}B'", " ".repeat(62))]);
}

#[test]
fn hollerith_keeps_its_blanks_and_quotes() {
    assert_eq!(one("\tCALL X(4Ha '!)\n\tREAL*8 H"), ["CALLX('a ''!' )", "REAL*8H"]);
}

#[test]
fn line_ends_change_nothing() {
    assert_eq!(one("\tI=1\r\n\tJ=2\r\tK=3\n\x1a junk"), ["I=1", "J=2", "K=3"]);
}

#[test]
fn a_macro_may_hold_half_a_string() {
    let text = "#define DIR '/lib\n#define NAME DIR/x'\n\tS=NAME//'NAME'";
    assert_eq!(one(text), ["S='/lib/x' //'NAME'"]);
}

#[test]
fn conditions_nest_and_ignore_trailing_words() {
    let text = "#define A 2\n#ifndef A\n#if 1\n\tI=1\n#else\n\tI=2\n#endif\n\
                #elif defined(A) && !(A < 2)\n\tI=3\n#else A\n\tI=4\n#endif A";
    assert_eq!(one(text), ["I=3"]);
}

#[test]
fn an_error_names_the_includes_that_led_to_it() {
    let files = [("a.f", "\n#include \"b.h\""), ("b.h", "\tINCLUDE 'c.h'")];
    let expected =
        "b.h:1: cannot include c.h: no such file\n    INCLUDE 'c.h'\n  included from a.f:2";
    assert_eq!(read(&files).unwrap_err(), expected);
}

#[test]
fn an_include_loop_is_an_error() {
    assert!(read(&[("a.f", "#include \"a.f\"")]).unwrap_err().contains("include loop"));
}

#[test]
fn too_many_lines_of_code_are_refused() {
    assert!(read(&[("a.f", &"\tI=1\n".repeat(200_001))]).unwrap_err().contains("lines of code"));
}

#[test]
fn macros_that_multiply_are_refused() {
    let doubling: String = (0..40).map(|n| format!("#define M{n} M{0} M{0}\n", n + 1)).collect();
    assert!(read(&[("a.f", &(doubling + "\tI=M0"))]).unwrap_err().contains("macros expand"));
}

#[test]
fn a_semicolon_parts_statements_but_not_strings() {
    assert_eq!(one("10\tI=1; S='a;b';"), ["10 I=1", "S='a;b'"]);
}

#[test]
fn an_unclosed_string_is_shown_where_it_begins() {
    assert!(read(&[("a.f", "\tS='A\n\t1B")]).unwrap_err().starts_with("a.f:1: a string has no"));
}

#[test]
fn an_include_may_be_named_as_on_vms() {
    let files = [("a.f", "\tINCLUDE 'DISK:[GAMES]B/NOLIST'"), ("B.FOR", "\tI=1")];
    assert_eq!(read(&files).unwrap(), ["I=1"]);
}
