//! All that the page shows at one moment.

use serde::Serialize;
use serde_json::Value;
use trapdoor_machine::KeyWait;
use trapdoor_play::{Question, Side};

use crate::display::Display;

/// What to show, and when to ask again.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Frame {
    /// In milliseconds. With none, after the next request.
    pub(crate) pause: Option<u64>,
    /// Why there is no game, if there is none.
    pub(crate) farewell: Option<String>,
    pub(crate) place: String,
    pub(crate) status: String,
    pub(crate) display: Option<Display>,
    /// `line`, `key` or nothing.
    pub(crate) wants: &'static str,
    pub(crate) is_busy: bool,
    /// Whether something has been typed that Tab could complete.
    pub(crate) has_typed: bool,
    pub(crate) has_printout: bool,
    pub(crate) question: Option<Question>,
    pub(crate) side: Option<Side>,
    /// The end of what has been printed since the last frame, to be read out.
    pub(crate) said: String,
    /// Whether sound that has not been heard yet is to be dropped.
    pub(crate) hushes: bool,
    pub(crate) debugger: Option<Value>,
    /// New graphics, in RGBA.
    #[serde(skip)]
    pub picture: Option<Vec<u8>>,
    /// New samples.
    #[serde(skip)]
    pub sound: Vec<f32>,
}

pub(crate) fn wants(wait: Option<KeyWait>) -> &'static str {
    match wait {
        Some(KeyWait::Line | KeyWait::RestOfLine | KeyWait::Prompt) => "line",
        Some(KeyWait::Key | KeyWait::Polling) => "key",
        None => "",
    }
}
