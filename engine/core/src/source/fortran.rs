//! Tells FORTRAN from other text.

use std::path::Path;

const SOURCE_EXTENSIONS: [&str; 4] = ["f", "for", "ftn", "f77"];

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
pub(super) fn is_fortran(path: &Path, text: &[u8]) -> bool {
    let unnumbered = text.trim_ascii_start().first().is_some_and(|first| !first.is_ascii_digit());
    let binary = text.iter().any(|&byte| matches!(byte, 1..=8));
    !binary && (has_end(text) || unnumbered && has_source_extension(path))
}
