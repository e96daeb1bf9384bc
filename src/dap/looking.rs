//! The requests that look at a stopped machine.

use serde_json::{Value, json};
use trapdoor_core::{Error, Result};
use trapdoor_debug::targets::{Caller, Group, Variable};
use trapdoor_debug::{Debugger, Reply};

use super::{Adapter, not_launched, parse};

/// What a `variablesReference` stands for, in a frame.
#[derive(Clone, PartialEq)]
pub(super) enum Container {
    Group(String),
    Array(String),
}

/// The variables, and other things that an editor can show in their place.
fn groups(debugger: &Debugger, frame: usize) -> Vec<Group> {
    let target = debugger.target();
    let rows = |name: &str, rows: Vec<String>| {
        let row = |(index, value)| Variable::simple(format!("{index:02}"), value);
        Group { name: name.into(), variables: (1..).zip(rows).map(row).collect() }
    };
    let mut groups = target.groups(frame);
    if debugger.guest().apple().is_some() {
        groups.push(rows("Stack", target.frames().into_iter().map(|frame| frame.row).collect()));
        groups.push(rows(
            "Files",
            debugger.file_rows().unwrap_or_else(|error| vec![error.to_string()]),
        ));
        groups.push(Group { name: "Registers".into(), variables: target.registers() });
    }
    groups.push(rows("Screen", debugger.screen().text().lines().map(Into::into).collect()));
    groups
}

/// A frame's number is its id less one.
fn frame_of(arguments: &Value) -> usize {
    arguments["frameId"].as_u64().map_or(0, |id| id.saturating_sub(1) as usize)
}

fn count(value: &Value) -> Option<usize> {
    value.as_u64().map(|count| count as usize).filter(|&count| count > 0)
}

impl Adapter {
    pub(super) fn stack_trace(&mut self, arguments: &Value) -> Result<Value> {
        let debugger = self.debugger.as_ref().ok_or_else(not_launched)?;
        let target = debugger.target();
        let name = target.routine().unwrap_or_else(|| debugger.place());
        let top = Caller { name, source: None, line: target.line().unwrap_or(u32::MAX) };
        let callers = target.frames().into_iter().filter_map(|frame| frame.caller);
        let mut frames = Vec::new();
        for (id, Caller { name, source, line }) in (1..).zip([top].into_iter().chain(callers)) {
            let mut frame = json!({ "id": id, "name": name, "line": 0, "column": 0 });
            let listing = debugger.listing(source.as_deref());
            let shown = listing.map(|listing| self.sources.show(debugger, &listing));
            if let Some((row, shown)) = shown.and_then(|it| Some((it.row_of(line)?, it))) {
                let statement = target.statement().filter(|_| id == 1 && shown.is_served);
                frame["column"] = (statement.map_or(0, |it| it.1.start) + self.first_column).into();
                frame["line"] = (row + self.first_line).into();
                frame["source"] = shown.source;
            }
            frames.push(frame);
        }
        let (start, levels) = (count(&arguments["startFrame"]), count(&arguments["levels"]));
        let page: Vec<_> =
            frames.iter().skip(start.unwrap_or(0)).take(levels.unwrap_or(usize::MAX)).collect();
        Ok(json!({ "stackFrames": page, "totalFrames": frames.len() }))
    }

    fn reference(&mut self, frame: usize, container: Container) -> usize {
        let entry = (frame, container);
        1 + self.containers.iter().position(|known| *known == entry).unwrap_or_else(|| {
            self.containers.push(entry);
            self.containers.len() - 1
        })
    }

    fn container(&self, arguments: &Value) -> Result<(usize, Container)> {
        let reference: usize = parse(&arguments["variablesReference"])?;
        let found = self.containers.get(reference.wrapping_sub(1)).cloned();
        found.ok_or_else(|| Error::new("there is no such variablesReference"))
    }

    pub(super) fn scopes(&mut self, arguments: &Value) -> Result<Value> {
        let frame = frame_of(arguments);
        let groups = groups(self.debugger()?, frame);
        let scope = |Group { name, .. }| {
            let reference = self.reference(frame, Container::Group(name.clone()));
            json!({ "name": name, "variablesReference": reference, "expensive": false })
        };
        Ok(json!({ "scopes": groups.into_iter().map(scope).collect::<Vec<_>>() }))
    }

    pub(super) fn variables(&mut self, arguments: &Value) -> Result<Value> {
        let (frame, container) = self.container(arguments)?;
        let debugger = self.debugger()?;
        let variables = match container {
            Container::Array(name) => debugger.target().elements(frame, &name).transpose()?,
            Container::Group(name) => groups(debugger, frame)
                .into_iter()
                .find(|it| it.name == name)
                .map(|it| it.variables),
        };
        let variable = |Variable { name, value, is_array }| {
            let inner = is_array.then(|| self.reference(frame, Container::Array(name.clone())));
            json!({
                "name": name,
                "evaluateName": name,
                "value": value,
                "variablesReference": inner.unwrap_or(0),
            })
        };
        Ok(
            json!({ "variables": variables.into_iter().flatten().map(variable).collect::<Vec<_>>() }),
        )
    }

    pub(super) fn set_variable(&mut self, arguments: &Value) -> Result<Value> {
        let (frame, container) = self.container(arguments)?;
        let (name, value): (String, String) =
            (parse(&arguments["name"])?, parse(&arguments["value"])?);
        let debugger = self.debugger()?;
        let is_in = |name| debugger.target().groups(frame).iter().any(|group| group.name == name);
        if matches!(&container, Container::Group(name) if !is_in(&**name)) {
            return Err(Error::new("this is no variable"));
        }
        debugger.assign(frame, &format!("{name} = {value}"))?;
        Ok(json!({ "value": debugger.target().evaluate(frame, &name)? }))
    }

    pub(super) fn data_breakpoint_info(&mut self, arguments: &Value) -> Result<Value> {
        let name: String = parse(&arguments["name"])?;
        Ok(match self.debugger()?.target().probe(0, &name) {
            Ok(probe) => json!({ "dataId": probe.name, "description": probe.name }),
            Err(error) => json!({ "dataId": null, "description": error.to_string() }),
        })
    }

    /// An expression or, in the console, a command.
    pub(super) fn evaluate(&mut self, arguments: &Value) -> Result<Value> {
        let (text, frame): (String, _) = (parse(&arguments["expression"])?, frame_of(arguments));
        let is_running = self.is_running;
        let debugger = self.debugger()?;
        // Helix has no console, and gives no context for what its user types.
        let is_typed = arguments["context"] == "repl" || arguments["context"].is_null();
        let result = if is_typed && Debugger::is_command(&text) {
            match debugger.obey(&text)? {
                Reply::Rows(rows) => rows.join("\n"),
                Reply::Queued if is_running || debugger.wait().is_none() => String::new(),
                Reply::Quit => {
                    self.events.push(("terminated", json!({})));
                    String::new()
                }
                Reply::Queued | Reply::Moving => {
                    self.is_running = true;
                    self.events.push(("continued", json!({ "threadId": super::THREAD })));
                    String::new()
                }
            }
        } else {
            debugger.target().evaluate(frame, &text)?
        };
        self.announce_edits();
        Ok(json!({ "result": result, "variablesReference": 0 }))
    }

    pub(super) fn source(&mut self, arguments: &Value) -> Result<Value> {
        let mut named: super::sources::Named =
            parse::<Option<_>>(&arguments["source"])?.unwrap_or_default();
        named.source_reference =
            count(&arguments["sourceReference"]).unwrap_or(named.source_reference);
        let name = self.sources.name_of(&named);
        let listing = self.debugger()?.listing(Some(&name));
        let listing = listing.ok_or_else(|| Error::new("there is no such source in the drives"))?;
        Ok(
            json!({ "content": listing.rows.iter().map(|row| row.1.clone() + "\n").collect::<String>() }),
        )
    }

    pub(super) fn loaded_sources(&mut self) -> Result<Value> {
        let debugger = self.debugger.as_ref().ok_or_else(not_launched)?;
        let listings =
            debugger.sources().into_iter().filter_map(|name| debugger.listing(Some(&name)));
        let sources: Vec<_> = listings.map(|it| self.sources.show(debugger, &it).source).collect();
        Ok(json!({ "sources": sources }))
    }
}
