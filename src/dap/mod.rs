//! The Debug Adapter Protocol, on standard input and output.

mod breakpoints;
mod editing;
mod looking;
mod sources;
mod wire;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, TryRecvError};
use std::{io, thread};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use trapdoor_core::text::printable;
use trapdoor_core::{Error, Result};
use trapdoor_debug::{Catching, Debugger, Halt, Reason, Stride, Subject};
use trapdoor_interp::basic::Program;

use crate::flags::StartFlags;
use crate::host;
use breakpoints::Set;

/// The editor sees one thread: the process whose turn it is.
const THREAD: u8 = 1;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Launch {
    program: PathBuf,
    keys: Option<PathBuf>,
    #[serde(default)]
    stop_on_entry: bool,
    #[serde(default)]
    no_debug: bool,
    master: Option<PathBuf>,
    #[serde(default)]
    as_replay: bool,
    #[serde(flatten)]
    starting: StartFlags,
}

#[derive(Default)]
struct Adapter {
    debugger: Option<Debugger>,
    sources: sources::Sources,
    points: Vec<breakpoints::Point>,
    last_point: usize,
    catching: Catching,
    containers: Vec<(usize, looking::Container)>,
    /// What the editor counts from.
    first_line: usize,
    first_column: usize,
    is_configured: bool,
    is_running: bool,
    /// Whether the next stop is passed over, if it is the entry.
    skips_entry: bool,
    never_stops: bool,
    is_over: bool,
    /// The edited program as the editor last heard of it.
    announced: Option<Arc<Program>>,
    /// To be sent after the response.
    events: Vec<(&'static str, Value)>,
}

/// Serves an editor until it disconnects.
pub(crate) fn serve() -> Result<()> {
    let (sender, messages) = mpsc::sync_channel(1);
    thread::spawn(move || {
        let mut input = io::stdin().lock();
        std::iter::from_fn(|| wire::read(&mut input)).try_for_each(|message| sender.send(message))
    });
    let mut adapter = Adapter { first_line: 1, first_column: 1, ..Adapter::default() };
    let mut out = wire::Sender::default();
    while !adapter.is_over {
        let message = match adapter.is_running && adapter.is_configured {
            true => {
                adapter.advance();
                messages.try_recv()
            }
            false => messages.recv().map_err(Into::into),
        };
        adapter.events.drain(..).try_for_each(|(name, body)| out.event(name, body))?;
        match message {
            Ok(Ok(request)) => out.respond(&request, adapter.answer(&request))?,
            Ok(Err(why)) => out.respond(&Value::Null, Err(Error::new(why)))?,
            Err(TryRecvError::Empty) => {}
            Err(TryRecvError::Disconnected) => break,
        }
        adapter.events.drain(..).try_for_each(|(name, body)| out.event(name, body))?;
    }
    Ok(())
}

fn parse<T: DeserializeOwned>(value: &Value) -> Result<T> {
    T::deserialize(value).map_err(|cause| Error::new(format_args!("bad arguments: {cause}")))
}

fn not_launched() -> Error {
    Error::new("no program has been launched")
}

impl Adapter {
    fn debugger(&mut self) -> Result<&mut Debugger> {
        self.debugger.as_mut().ok_or_else(not_launched)
    }

    fn answer(&mut self, request: &Value) -> Result<Value> {
        let Some(command) = request["command"].as_str().filter(|_| request["type"] == "request")
        else {
            return Err(Error::new("a message has to be a request with a command"));
        };
        let arguments = &request["arguments"];
        let stride = |by_statement, by_line| match arguments["granularity"].as_str() {
            Some("instruction") => Stride::Instruction,
            Some("line") => by_line,
            _ => by_statement,
        };
        if ["continue", "next", "stepIn", "stepOut"].contains(&command) {
            self.follow_file()?;
        }
        match command {
            "initialize" => return Ok(self.initialize(arguments)),
            "setBreakpoints" => return self.set_breakpoints(None, arguments),
            "setFunctionBreakpoints" => {
                return self.set_breakpoints(Some(Set::Functions), arguments);
            }
            "setDataBreakpoints" => return self.set_breakpoints(Some(Set::Data), arguments),
            "setExceptionBreakpoints" => return self.set_error_filters(arguments),
            "dataBreakpointInfo" => return self.data_breakpoint_info(arguments),
            "threads" => return Ok(self.threads()),
            "stackTrace" => return self.stack_trace(arguments),
            "scopes" => return self.scopes(arguments),
            "variables" => return self.variables(arguments),
            "setVariable" => return self.set_variable(arguments),
            "evaluate" => return self.evaluate(arguments),
            "source" => return self.source(arguments),
            "loadedSources" => return self.loaded_sources(),
            "continue" => {
                self.start(Debugger::go, Stride::Continue)?;
                return Ok(json!({ "allThreadsContinued": true }));
            }
            "launch" => self.launch(parse(arguments)?)?,
            "configurationDone" => self.is_configured = true,
            "next" => self.start(Debugger::go, stride(Stride::Over, Stride::OverLine))?,
            "stepIn" => self.start(Debugger::go, stride(Stride::Statement, Stride::Line))?,
            "stepOut" => self.start(Debugger::go, Stride::Out)?,
            "stepBack" => self.start(Debugger::go_back, stride(Stride::Statement, Stride::Line))?,
            "reverseContinue" => self.start(Debugger::go_back, Stride::Continue)?,
            "pause" => {
                self.debugger()?.pause();
                self.report(&Halt { reason: Reason::Pause, note: String::new() });
            }
            "terminate" => self.end(),
            "disconnect" => self.is_over = true,
            _ => return Err(Error::new(format_args!("there is no request `{command:.40}`"))),
        }
        Ok(json!({}))
    }

    fn initialize(&mut self, arguments: &Value) -> Value {
        self.first_line = usize::from(arguments["linesStartAt1"] != false);
        self.first_column = usize::from(arguments["columnsStartAt1"] != false);
        self.events.push(("initialized", json!({})));
        json!({
            "supportsConfigurationDoneRequest": true,
            "supportsConditionalBreakpoints": true,
            "supportsHitConditionalBreakpoints": true,
            "supportsFunctionBreakpoints": true,
            "supportsDataBreakpoints": true,
            "supportsEvaluateForHovers": true,
            "supportsLoadedSourcesRequest": true,
            "supportsSetVariable": true,
            "supportsStepBack": true,
            "supportsSteppingGranularity": true,
            "supportsTerminateRequest": true,
            "exceptionBreakpointFilters": [
                { "filter": "uncaught", "label": "Errors", "default": true },
                { "filter": "all", "label": "Errors that ONERR traps" },
            ],
        })
    }

    fn launch(&mut self, launch: Launch) -> Result<()> {
        let Launch { keys, master, as_replay, .. } = launch;
        let (path, options) = (Some(launch.program.clone()), launch.starting.into());
        let subject = Subject { path, options, keys, master, as_replay };
        let mut start = subject.open(&host::files())?;
        start.inputs.ends_input = false;
        let debugger = self.debugger.insert(Debugger::new(start, &subject.title()));
        debugger.points.catching = self.catching;
        debugger.writer = Some(host::write_for_debugger);
        self.sources.program = launch.program;
        (self.is_running, self.skips_entry) = (true, !launch.stop_on_entry);
        self.never_stops = launch.no_debug;
        self.apply_early_breakpoints();
        self.events.push(("thread", json!({ "reason": "started", "threadId": THREAD })));
        Ok(())
    }

    fn threads(&self) -> Value {
        let process = self.debugger.as_ref().and_then(|debugger| debugger.target().process());
        json!({ "threads": [{ "id": THREAD, "name": process.as_deref().unwrap_or("main") }] })
    }

    fn start(
        &mut self,
        go: fn(&mut Debugger, Stride, u64) -> Result<()>,
        by: Stride,
    ) -> Result<()> {
        go(self.debugger()?, by, 1)?;
        self.is_running = true;
        Ok(())
    }

    fn advance(&mut self) {
        let Some(debugger) = &mut self.debugger else { return };
        let halt = debugger.advance();
        let text = printable(&String::from_utf8_lossy(&std::mem::take(&mut debugger.printed)));
        let has_ended = debugger.has_ended();
        if !text.is_empty() {
            self.events.push(("output", json!({ "category": "stdout", "output": text })));
        }
        for notice in debugger.notices.take() {
            let output = format!("\n[{}]\n", printable(&notice));
            self.events.push(("output", json!({ "category": "console", "output": output })));
        }
        let Some(halt) = halt else { return };
        let skips = std::mem::take(&mut self.skips_entry) && halt.reason == Reason::Entry;
        match halt.reason {
            Reason::Blocked if has_ended => self.end(),
            Reason::Blocked | Reason::Failure => self.report(&halt),
            _ if skips || self.never_stops => drop(self.start(Debugger::go, Stride::Continue)),
            _ => self.report(&halt),
        }
    }

    fn end(&mut self) {
        self.is_running = false;
        self.events.extend([("exited", json!({ "exitCode": 0 })), ("terminated", json!({}))]);
    }

    fn report(&mut self, halt: &Halt) {
        self.is_running = false;
        self.announce_edits();
        let (reason, note) = match halt.reason {
            Reason::Entry => ("entry", &*halt.note),
            Reason::Step => ("step", &*halt.note),
            Reason::Breakpoint(_) => ("breakpoint", &*halt.note),
            Reason::Watch => ("data breakpoint", &*halt.note),
            Reason::Error | Reason::Failure => ("exception", &*halt.note),
            Reason::Pause => ("pause", ""),
            Reason::Blocked => ("pause", "The game wants keys: enter `type TEXT` in the console."),
        };
        let is_hit = |inner| Reason::Breakpoint(inner) == halt.reason;
        let hit = self.points.iter().filter(|point| point.inner.is_some_and(is_hit));
        let mut body = json!({
            "reason": reason,
            "threadId": THREAD,
            "allThreadsStopped": true,
            "hitBreakpointIds": hit.map(|point| point.id).collect::<Vec<_>>(),
        });
        if !note.is_empty() {
            (body["text"], body["description"]) = (note.into(), note.into());
            if reason != "breakpoint" {
                let output = json!({ "category": "console", "output": format!("\n{note}\n") });
                self.events.push(("output", output));
            }
        }
        self.events.push(("stopped", body));
    }
}
