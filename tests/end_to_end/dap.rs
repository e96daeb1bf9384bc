//! `trapdoor dap`, as an editor talks to it.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};

use crate::support::Sandbox;

struct Editor {
    adapter: Child,
    replies: BufReader<ChildStdout>,
}

impl Editor {
    fn start(sandbox: &Sandbox) -> Self {
        let mut command = sandbox.command(&["dap"]);
        let mut adapter = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Self { replies: BufReader::new(adapter.stdout.take().unwrap()), adapter }
    }

    /// The next message with this value in a field.
    fn wait_for(&mut self, field: &str, value: &str) -> Value {
        loop {
            let mut header = String::new();
            (0..2).for_each(|_| drop(self.replies.read_line(&mut header)));
            let length = header.trim().trim_start_matches("Content-Length: ").parse().unwrap();
            let message: Value =
                serde_json::from_reader(self.replies.by_ref().take(length)).unwrap();
            if message[field] == value {
                return message;
            }
        }
    }

    fn send(&mut self, text: &str) -> Value {
        let input = self.adapter.stdin.as_mut().unwrap();
        write!(input, "Content-Length: {}\r\n\r\n{text}", text.len()).unwrap();
        self.wait_for("type", "response")
    }

    #[track_caller]
    fn ask(&mut self, command: &str, arguments: Value) -> Value {
        let request =
            json!({ "seq": 1, "type": "request", "command": command, "arguments": arguments });
        let response = self.send(&request.to_string());
        assert_eq!(response["success"], true, "{response}");
        response["body"].clone()
    }

    /// The top frame at the next stop.
    fn go(&mut self, command: &str) -> Value {
        self.ask(command, json!({}));
        self.wait_for("event", "stopped");
        self.ask("stackTrace", json!({}))["stackFrames"][0].clone()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        let _ = self.adapter.kill().and_then(|()| self.adapter.wait());
    }
}

#[test]
fn a_program_inside_an_image_is_served_and_stepped_both_ways() {
    let sandbox = Sandbox::new();
    sandbox.write("hello.bas", "10 A = 1\n20 A = 2\n30 PRINT A");
    sandbox.play(&["disk", "new", "game.dsk"], "");
    sandbox.play(&["disk", "put", "game.dsk", "hello.bas", "--in-place"], "");
    let mut editor = Editor::start(&sandbox);
    assert_eq!(editor.ask("initialize", json!({}))["supportsStepBack"], true);
    editor.ask("launch", json!({ "program": "game.dsk", "stopOnEntry": true }));
    let source = editor.go("configurationDone")["source"].clone();
    let served = editor.ask("source", json!({ "source": source }));
    assert_eq!(served["content"], "10 A = 1\n20 A = 2\n30 PRINT A\n");

    editor.ask("setBreakpoints", json!({ "source": source, "breakpoints": [{ "line": 3 }] }));
    for (command, row, value) in [("continue", 3, "2"), ("stepBack", 2, "1"), ("next", 3, "2")] {
        assert_eq!(editor.go(command)["line"], row);
        assert_eq!(editor.ask("evaluate", json!({ "expression": "A" }))["result"], value);
    }
    editor.ask("continue", json!({}));
    editor.wait_for("event", "terminated");
}

#[test]
fn a_malformed_message_gets_an_error_and_the_next_is_served() {
    let sandbox = Sandbox::new();
    let mut editor = Editor::start(&sandbox);
    let unknown = r#"{"type":"request","command":"fly"}"#;
    for message in ["{", "[]", unknown, r#"{"type":"request","command":"launch"}"#] {
        assert_eq!(editor.send(message)["success"], false, "{message}");
    }
    assert_eq!(editor.ask("threads", json!({}))["threads"][0]["id"], 1);
}

#[test]
fn a_file_of_the_same_name_elsewhere_takes_no_breakpoints() {
    let sandbox = Sandbox::new();
    for name in ["t.bas", "old/t.bas"] {
        sandbox.write(name, "10 A = 1\n20 A = 2\n30 PRINT A");
    }
    let set = |editor: &mut Editor, name, line: u8| {
        let arguments =
            json!({ "source": { "path": sandbox.path(name) }, "breakpoints": [{ "line": line }] });
        editor.ask("setBreakpoints", arguments)["breakpoints"][0].clone()
    };
    let mut editor = Editor::start(&sandbox);
    set(&mut editor, "old/t.bas", 1);
    editor.ask("launch", json!({ "program": "t.bas" }));
    assert_eq!(set(&mut editor, "old/../t.bas", 3)["verified"], true);
    let rejected = set(&mut editor, "old/t.bas", 2);
    assert_eq!((&rejected["verified"], &rejected["line"]), (&json!(false), &json!(2)));
    assert_eq!(editor.go("configurationDone")["line"], 3);
}

#[test]
fn helix_gets_a_thread_bodies_that_it_can_read_and_commands_with_no_context() {
    let sandbox = Sandbox::new();
    sandbox.write("ask.bas", "10 INPUT A\n20 PRINT 2 * A");
    let mut editor = Editor::start(&sandbox);
    assert_eq!(editor.ask("launch", json!({ "program": "ask.bas" })), Value::Null);
    assert_eq!(editor.wait_for("event", "thread")["body"]["threadId"], 1);
    editor.go("configurationDone");
    let refusal = editor.send(r#"{"type":"request","command":"fly"}"#);
    assert_eq!(refusal["body"]["error"]["format"], refusal["message"]);
    editor.ask("evaluate", json!({ "expression": "type 21" }));
    while !editor.wait_for("event", "output")["body"]["output"].to_string().contains("42") {}
}

#[test]
fn the_extension_for_vs_code_is_a_package_of_this_version() {
    let sandbox = Sandbox::new();
    sandbox.play(&["editor", "vscode"], "");
    let mut package =
        zip::ZipArchive::new(std::fs::File::open(sandbox.path("trapdoor.vsix")).unwrap()).unwrap();
    let mut text = |name: &str| std::io::read_to_string(package.by_name(name).unwrap()).unwrap();
    let manifest: Value = serde_json::from_str(&text("extension/package.json")).unwrap();
    let version = env!("CARGO_PKG_VERSION");
    assert_eq!(manifest["version"], version);
    assert!(text("extension.vsixmanifest").contains(&format!("Version=\"{version}\" Publisher")));
    assert!(
        text(&manifest["main"].as_str().unwrap().replace("./", "extension/")).contains("\"dap\"")
    );
}

#[test]
fn a_line_is_edited_in_the_console_or_by_saving_the_listing() {
    let sandbox = Sandbox::new();
    sandbox.write("t.bas", "10 A = 1\n20 B = A / Z\n30 C = B\n40 END");
    let mut editor = Editor::start(&sandbox);
    editor.ask("launch", json!({ "program": "t.bas" }));
    assert_eq!(editor.go("configurationDone")["line"], 2);
    sandbox.write("t.bas", "5 REM MENDED\n10 A = 1\n20 B = A / 4\n30 C = B\n40 END");
    assert_eq!(editor.go("next")["line"], 4);
    editor.ask("evaluate", json!({ "expression": "edit 30 C = 8 * B", "context": "repl" }));
    editor.wait_for("event", "invalidated");
    editor.go("next");
    assert_eq!(editor.ask("evaluate", json!({ "expression": "C" }))["result"], "2");
    let patch = editor.ask("evaluate", json!({ "expression": "patch", "context": "repl" }));
    assert!(patch["result"].as_str().unwrap().contains("+ 20 B = A / 4\n- 30 C = B\n"), "{patch}");
}
