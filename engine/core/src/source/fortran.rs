//! Tells FORTRAN from other text.

use std::path::Path;

const SOURCE_EXTENSIONS: [&str; 4] = ["f", "for", "ftn", "f77"];
pub(crate) const FREE_FORM_EXTENSIONS: &[&str] = &["f90", "f95", "f03", "f08"];

pub(crate) fn has_source_extension(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    SOURCE_EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
}

/// Whether a text has an END with no label, which no BASIC listing has.
pub(crate) fn has_end(text: &[u8]) -> bool {
    text.split(|byte| b"\r\n".contains(byte)).any(|line| {
        let statement = line.strip_prefix(b"      ").or_else(|| line.strip_prefix(b"\t"));
        let field = statement.unwrap_or_default().iter().take(66).take_while(|&&byte| byte != b'!');
        let word: Vec<_> =
            field.filter(|byte| byte.is_ascii_graphic()).map(u8::to_ascii_uppercase).collect();
        word == b"END"
            || [&b"ENDPROGRAM"[..], b"ENDSUBROUTINE", b"ENDFUNCTION"]
                .iter()
                .any(|end| word.starts_with(end))
    })
}

/// The extension counts only for a text that could be nothing else, so that its errors are reported.
pub(crate) fn is_fortran(path: &Path, text: &[u8]) -> bool {
    let unnumbered = text.trim_ascii_start().first().is_some_and(|first| !first.is_ascii_digit());
    let free_form = FREE_FORM_EXTENSIONS
        .iter()
        .any(|known| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(known)));
    // ITS fills a file's last word with ctrl-C.
    let binary = text[..text.len().saturating_sub(4)].iter().any(|&byte| matches!(byte, 1..=8));
    !binary && (has_end(text) || unnumbered && (free_form || has_source_extension(path)))
}
