//! The protocol's framing: a `Content-Length` header, an empty line, and JSON.

use std::io::{self, BufRead, Read, Write};

use serde_json::{Value, json};
use trapdoor_core::{Error, Result};

const LONGEST_MESSAGE: u64 = 1 << 24;
const LONGEST_HEADER: u64 = 1 << 12;
const LENGTH: &str = "content-length:";

/// The next message, or what is wrong with it. `None` at the end of the input.
pub(super) fn read(input: &mut impl BufRead) -> Option<Result<Value, String>> {
    let (mut length, mut has_header) = (None, false);
    loop {
        let mut header = Vec::new();
        input.take(LONGEST_HEADER).read_until(b'\n', &mut header).ok().filter(|&read| read > 0)?;
        let header = String::from_utf8_lossy(&header).trim().to_ascii_lowercase();
        if header.is_empty() && has_header {
            break;
        }
        has_header |= !header.is_empty();
        // The body of a message whose header was bad may stand before it.
        if let Some((_, number)) = header.rsplit_once(LENGTH) {
            length = number.trim().parse::<u64>().ok();
        }
    }
    let Some(length) = length.filter(|&length| length <= LONGEST_MESSAGE) else {
        return Some(Err(format!("a message needs a Content-Length of {LONGEST_MESSAGE} at most")));
    };
    let mut body = Vec::new();
    input.take(length).read_to_end(&mut body).ok()?;
    Some(serde_json::from_slice(&body).map_err(|cause| format!("the message is not JSON: {cause}")))
}

/// Numbers and writes messages.
#[derive(Default)]
pub(super) struct Sender {
    count: u64,
}

impl Sender {
    pub(super) fn event(&mut self, name: &str, body: Value) -> Result<()> {
        self.send(json!({ "type": "event", "event": name }), body)
    }

    pub(super) fn respond(&mut self, request: &Value, outcome: Result<Value>) -> Result<()> {
        let mut response = json!({
            "type": "response",
            "request_seq": request["seq"].as_u64().unwrap_or(0),
            "command": request["command"].as_str().unwrap_or(""),
            "success": outcome.is_ok(),
        });
        let body = outcome.unwrap_or_else(|error| {
            response["message"] = error.to_string().into();
            // The format would take a brace in the message for a variable's name.
            let variables = json!({ "_cause": error.to_string() });
            let format =
                if error.to_string().contains('{') { "{_cause}".into() } else { error.to_string() };
            json!({ "error": { "id": 1, "format": format, "variables": variables } })
        });
        self.send(response, body)
    }

    fn send(&mut self, mut message: Value, body: Value) -> Result<()> {
        // Helix takes an empty body, where it expects none, for a malformed message.
        if body != json!({}) {
            message["body"] = body;
        }
        self.count += 1;
        message["seq"] = self.count.into();
        let (text, mut out) = (message.to_string(), io::stdout().lock());
        let written = write!(out, "Content-Length: {}\r\n\r\n{text}", text.len());
        written.and_then(|()| out.flush()).map_err(Error::output)
    }
}
