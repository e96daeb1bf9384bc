//! The tools for preservation archives.

mod collection;
mod disk;
mod map;
mod running;
mod samples;

use std::fs;

use serde_json::Value;

use crate::support::Sandbox;

/// The offset in a .dsk file of the first file's track/sector list, at track 18 sector 15.
const FIRST_LIST: usize = (18 * 16 + 15) * 256;

/// The standard output of a run that must end with this status.
#[track_caller]
fn bytes_of(sandbox: &Sandbox, status: i32, arguments: &[&str]) -> Vec<u8> {
    let output = sandbox.run(arguments, "");
    let errors = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(status), "{arguments:?}: {errors}");
    output.stdout
}

#[track_caller]
fn text_of(sandbox: &Sandbox, status: i32, arguments: &[&str]) -> String {
    String::from_utf8(bytes_of(sandbox, status, arguments)).unwrap()
}

#[track_caller]
fn json_of(sandbox: &Sandbox, arguments: &[&str]) -> Value {
    serde_json::from_slice(&bytes_of(sandbox, 0, arguments)).unwrap()
}

/// One field of each object in a list.
fn column<'a>(list: &'a Value, field: &str) -> Vec<&'a Value> {
    list.as_array().unwrap().iter().map(|item| &item[field]).collect()
}

/// Makes an image with these files, whose content tells their types.
#[track_caller]
fn make_disk(sandbox: &Sandbox, image: &str, files: &[(&str, &[u8])]) {
    bytes_of(sandbox, 0, &["disk", "new", image]);
    for (name, content) in files {
        sandbox.write("scratch", content);
        bytes_of(sandbox, 0, &["disk", "put", image, "scratch", "--name", name, "--in-place"]);
    }
}

fn read(sandbox: &Sandbox, name: &str) -> Vec<u8> {
    fs::read(sandbox.path(name)).unwrap()
}

fn overwrite(sandbox: &Sandbox, name: &str, offset: usize, bytes: &[u8]) {
    let mut image = read(sandbox, name);
    image[offset..][..bytes.len()].copy_from_slice(bytes);
    sandbox.write(name, image);
}
