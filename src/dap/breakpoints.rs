//! The editor's breakpoints. It sends each set whole, and may do so before the launch.

use serde::Deserialize;
use serde_json::{Value, json};
use trapdoor_core::{Error, Result};
use trapdoor_debug::{Catching, Request};

use super::sources::{Named, Origin};
use super::{Adapter, parse};

/// A breakpoint of any kind, as a request has it.
#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Asked {
    line: usize,
    /// Of a function breakpoint, what would follow `break`.
    name: String,
    data_id: String,
    condition: Option<String>,
    hit_condition: Option<String>,
}

#[derive(Deserialize)]
struct Arguments {
    #[serde(default)]
    source: Named,
    #[serde(default)]
    breakpoints: Vec<Asked>,
}

/// Which set a breakpoint belongs to.
#[derive(Clone, PartialEq)]
pub(super) enum Set {
    Source(Origin),
    Functions,
    Data,
}

pub(super) struct Point {
    set: Set,
    asked: Asked,
    /// The editor's number for it.
    pub id: usize,
    /// The debugger's, once it is set.
    pub inner: Option<usize>,
}

impl Adapter {
    pub(super) fn set_breakpoints(&mut self, set: Option<Set>, arguments: &Value) -> Result<Value> {
        let Arguments { source, breakpoints } = parse(arguments)?;
        let set = set.unwrap_or_else(|| Set::Source(self.sources.origin_of(&source)));
        for old in self.points.extract_if(.., |point| point.set == set) {
            if let Some((debugger, inner)) = self.debugger.as_mut().zip(old.inner) {
                debugger.points.delete(inner);
            }
        }
        let mut answers = Vec::new();
        for asked in breakpoints {
            self.last_point += 1;
            let (id, line) = (self.last_point, asked.line);
            self.points.push(Point { set: set.clone(), asked, id, inner: None });
            let is_in_a_file = source.path.as_ref().is_some_and(|path| path.is_file());
            answers.push(match self.debugger {
                Some(_) => self.apply(self.points.len() - 1),
                None => json!({ "id": id, "line": line, "verified": is_in_a_file }),
            });
        }
        Ok(json!({ "breakpoints": answers }))
    }

    /// Sets the breakpoints that came before the launch.
    pub(super) fn apply_early_breakpoints(&mut self) {
        for index in 0..self.points.len() {
            let body = json!({ "reason": "changed", "breakpoint": self.apply(index) });
            self.events.push(("breakpoint", body));
        }
    }

    fn apply(&mut self, index: usize) -> Value {
        let (id, line) = (self.points[index].id, self.points[index].asked.line);
        match self.try_to_apply(index) {
            Ok(Some(row)) => json!({ "id": id, "verified": true, "line": row + self.first_line }),
            Ok(None) => json!({ "id": id, "verified": true }),
            Err(error) => {
                let mut answer =
                    json!({ "id": id, "verified": false, "message": error.to_string() });
                // Without its line, Helix moves a breakpoint to the top of the file.
                if matches!(self.points[index].set, Set::Source(_)) {
                    answer["line"] = line.into();
                }
                answer
            }
        }
    }

    /// Gives the row that a source's breakpoint has come to lie on.
    fn try_to_apply(&mut self, index: usize) -> Result<Option<usize>> {
        let Point { set, asked, inner, .. } = &mut self.points[index];
        let debugger = self.debugger.as_mut().ok_or_else(super::not_launched)?;
        let (mut request, shown) = match set {
            Set::Data => {
                *inner = Some(debugger.add_watch(0, &asked.data_id)?);
                return Ok(None);
            }
            Set::Functions => (debugger.parse_breakpoint(&asked.name)?, None),
            Set::Source(origin) => {
                let listing = self.sources.listing_of(debugger, origin);
                let listing =
                    listing.ok_or_else(|| Error::new("this file is no part of the program"))?;
                let shown = self.sources.show(debugger, &listing);
                let line = shown.line_at(asked.line.saturating_sub(self.first_line));
                let place = line.ok_or_else(|| Error::new("no line follows"))?;
                (
                    Request { source: Some(listing.name.clone()), place, ..Request::default() },
                    Some(shown),
                )
            }
        };
        let given = |text: &Option<String>| text.clone().filter(|text| !text.trim().is_empty());
        request.condition = given(&asked.condition).or(request.condition);
        if let Some(count) = given(&asked.hit_condition) {
            let count = count.trim().trim_start_matches(">=").trim().parse();
            request.count = count.map_err(|_| Error::new("a hit count is a number"))?;
        }
        let (id, request) = debugger.add_breakpoint(request)?;
        *inner = Some(id);
        Ok(shown.and_then(|shown| shown.row_of(request.place)))
    }

    pub(super) fn set_error_filters(&mut self, arguments: &Value) -> Result<Value> {
        let filters: Vec<String> = parse(&arguments["filters"])?;
        let known = [("all", Catching::All), ("uncaught", Catching::Untrapped)];
        let chosen =
            known.into_iter().find(|(name, _)| filters.iter().any(|filter| filter == name));
        self.catching = chosen.map_or(Catching::Nothing, |(_, catching)| catching);
        self.debugger.iter_mut().for_each(|debugger| debugger.points.catching = self.catching);
        Ok(json!({}))
    }
}
