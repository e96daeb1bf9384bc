//! What the search knows to type in any game.

use crate::explore::play::Typed;

/// What no author expects, as a command or after a verb.
pub(super) const ODD: [&str; 20] = [
    "", " ", "0", "1", "-1", "2", "5", "100", "99999", "1E38", "1E99", ".5", "ALL", "A", "ME",
    "QZXJ", "X Y Z", "\"", "A,B", "#",
];
/// The keys that a question most often wants.
pub(super) const KEYS: &[u8] = b" \rYN123ACZ0";
pub(super) const ANSWERS: [&str; 9] = ["Y", "N", "YES", "NO", "3", "4", "10", "40", "1000"];
pub(super) const TAKING: [&str; 2] = ["GET", "TAKE"];
const LEAVING: [&str; 5] = ["DROP", "THROW", "GIVE", "PUT", "EAT"];

pub(super) fn join(verb: &[u8], noun: &[u8]) -> Typed {
    if noun.is_empty() { verb.into() } else { [verb, b" ", noun].concat().into() }
}

pub(super) fn starts_with_any(command: &[u8], verbs: &[&str]) -> bool {
    verbs
        .iter()
        .any(|verb| command.strip_prefix(verb.as_bytes()).is_some_and(|it| it.starts_with(b" ")))
}

/// Whether a command may part the player from something.
pub(super) fn is_leaving(command: &[u8]) -> bool {
    starts_with_any(command, &LEAVING)
}
