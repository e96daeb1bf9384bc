//! What Trapdoor knows of Eamon's conventions.

pub(crate) mod synonyms;
pub(crate) mod title;
