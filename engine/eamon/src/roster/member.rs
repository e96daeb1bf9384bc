//! A character as a record holds them.

use serde::{Deserialize, Serialize};

/// The name, 3 attributes, 4 spells, 5 weapon skills, armour skill, sex, gold, bank, armour and 4 weapons of 5.
const FIELDS: usize = 38;
const SEX: usize = 14;

/// A character and the record that is theirs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Member {
    /// Its number, from 1.
    pub record: u16,
    /// Each ended by a carriage return.
    pub fields: String,
}

impl Member {
    pub(super) fn new(record: u16, text: &str) -> Option<Self> {
        let fields = text.split_inclusive('\r').take(FIELDS).collect();
        Some(Self { record, fields }).filter(|member| !member.name().is_empty())
    }

    /// The first field.
    pub fn name(&self) -> &str {
        self.field(0)
    }

    /// A field by its place, from the name at 0.
    pub fn field(&self, place: usize) -> &str {
        self.fields.split('\r').nth(place).unwrap_or_default()
    }

    /// The name, with hardiness, agility and charisma.
    pub fn summary(&self) -> String {
        let attributes: Vec<_> = self.fields.split('\r').skip(1).take(3).collect();
        format!("{} ({})", self.name(), attributes.join("/"))
    }

    /// Whether it has every field, and a word where a record has one. The end of another's record has not.
    pub(super) fn is_whole(&self) -> bool {
        self.fields.matches('\r').count() == FIELDS && self.field(SEX).parse::<f64>().is_err()
    }
}
