//! From the name that a program gives a file to one in its folder.

use trapdoor_machine::pdp11::System;

use crate::fortran::Settings;

/// What systems called the terminal. The line printer is there too, so that the player sees what it gets.
const TERMINALS: [&str; 18] = [
    "TT:",
    "TT",
    "TI:",
    "TT0:",
    "KB:",
    "TTY",
    "TTY:",
    "CON",
    "CON:",
    "LP:",
    "LP0:",
    "LPT:",
    "SYS$INPUT",
    "SYS$OUTPUT",
    "SYS$COMMAND",
    "/DEV/TTY",
    "/DEV/STDIN",
    "/DEV/STDOUT",
];

/// The types that a data file has when the program leaves its type out.
const DATA_TYPES: [&[u8]; 3] = [b".DAT", b".TXT", b".DATA"];

/// A name or a word, which a zero byte or blanks may follow.
pub(in crate::fortran) fn until_zero(text: &[u8]) -> &[u8] {
    text.split(|&byte| byte == 0).next().unwrap_or_default().trim_ascii()
}

pub(super) fn is_terminal(name: &[u8]) -> bool {
    let name = until_zero(name).to_ascii_uppercase();
    let bare = name.strip_suffix(b":").filter(|bare| bare.starts_with(b"SYS$")).unwrap_or(&name);
    name.starts_with(b"TT:") || TERMINALS.iter().any(|known| known.as_bytes() == bare)
}

fn find(name: &[u8], system: &System<'_>) -> Option<Vec<u8>> {
    let files = system.files();
    let alike = || files.names("").find(|known| known.eq_ignore_ascii_case(name));
    files.get(name).map(|_| name).or_else(alike).map(<[u8]>::to_vec)
}

/// The name in the program's folder that a guest's name leads to.
///
/// An absolute path, or one with a DEC device, gives its last part. Letter case counts only where it has to.
pub(in crate::fortran) fn resolve(
    name: &[u8],
    settings: &Settings,
    system: &System<'_>,
) -> Vec<u8> {
    let (name, typed) = (until_zero(name), settings.rules().typed_files);
    let absolute =
        name.starts_with(b"/") || name.contains(&b':') || typed && name.starts_with(b"[");
    let last = name.rsplit(|byte| b"/:]".contains(byte)).next().unwrap_or_default();
    let mut name = if absolute { last } else { name }.to_vec();
    if typed {
        name.truncate(name.iter().position(|&byte| byte == b';').unwrap_or(name.len()));
        name.retain(|&byte| byte != b' ');
    }
    let stem = name.split(|&byte| byte == b'.').next().unwrap_or_default();
    // CMS's types were longer than other systems allowed, so copies lost them.
    let loose = typed && (stem.len() == name.len() || name.len() - stem.len() > ".DAT".len());
    let with_type =
        || DATA_TYPES.iter().filter(|_| loose).find_map(|ty| find(&[stem, ty].concat(), system));
    // A compiled program often lies beside its data, under the bare name.
    with_type().or_else(|| find(&name, system)).unwrap_or(name)
}
