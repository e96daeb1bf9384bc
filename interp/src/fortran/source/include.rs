//! The name in an INCLUDE line, and the text that VMS kept in its own library.

use super::preprocess::split_word;

/// What games take from `($IODEF)` and `($SSDEF)`.
const VMS_SYMBOLS: &[(&str, &[(&str, u32)])] = &[
    (
        "($IODEF)",
        &[
            ("IO$_WRITELBLK", 32),
            ("IO$_READLBLK", 33),
            ("IO$_SETMODE", 35),
            ("IO$_SENSEMODE", 39),
            ("IO$_WRITEVBLK", 48),
            ("IO$_READVBLK", 49),
            ("IO$_READPROMPT", 55),
            ("IO$_TTYREADALL", 58),
            ("IO$M_NOECHO", 64),
            ("IO$M_TIMED", 128),
            ("IO$M_CVTLOW", 256),
            ("IO$M_NOFORMAT", 256),
            ("IO$M_NOFILTR", 512),
            ("IO$M_PURGE", 2048),
            ("IO$M_TRMNOECHO", 4096),
        ],
    ),
    ("($SSDEF)", &[("SS$_NORMAL", 1), ("SS$_TIMEOUT", 556), ("SS$_ENDOFFILE", 2160)]),
];

/// The name that a line includes, without DEC's `/LIST` or `/NOLIST`.
pub(super) fn include_line(line: &[u8]) -> Option<String> {
    let (keyword, operand) = split_word(line.trim_ascii_start());
    let mut name = keyword.eq_ignore_ascii_case(b"INCLUDE").then(|| quoted(operand))??;
    let capitals = name.to_ascii_uppercase();
    let bare =
        ["/LIST", "/NOLIST"].iter().find_map(|switch| capitals.trim_end().strip_suffix(switch));
    name.truncate(bare.map_or(name.len(), |bare| bare.trim_end().len()));
    Some(name)
}

pub(super) fn quoted(text: &[u8]) -> Option<String> {
    let (close, inside) = match text.trim_ascii_start() {
        [b'<', inside @ ..] => (b'>', inside),
        [quote @ (b'"' | b'\''), inside @ ..] => (*quote, inside),
        _ => return None,
    };
    let end = inside.iter().position(|&byte| byte == close)?;
    Some(String::from_utf8_lossy(&inside[..end]).into_owned())
}

/// What a name may be in the folder: itself, or as DEC read it, without device and directory and with `.FOR` implied,
/// or as it was before `configure` ran.
pub(super) fn spellings(name: &str) -> [String; 5] {
    let bare =
        name.rsplit([':', ']']).next().unwrap_or(name).split(';').next().unwrap_or(name).trim();
    [name.into(), bare.into(), format!("{bare}.FOR"), format!("{bare}.f"), format!("{bare}.in")]
}

/// The text of a module in VMS's library.
pub(super) fn system_module(name: &str) -> Option<Vec<u8>> {
    let (_, symbols) = VMS_SYMBOLS.iter().find(|module| module.0.eq_ignore_ascii_case(name))?;
    Some(
        symbols
            .iter()
            .flat_map(|(name, value)| format!("\tPARAMETER {name}={value}\n").into_bytes())
            .collect(),
    )
}
