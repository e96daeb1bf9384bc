//! Part of the root's build script: compiles the engine to WebAssembly, and makes one page of it and of web/page.

use std::error::Error;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use base64::prelude::{BASE64_STANDARD, Engine};
use lzma_rust2::{LzmaOptions, LzmaWriter};
use sha2::{Digest, Sha256};
use wasm_bindgen_cli_support::Bindgen;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const TARGET: &str = "wasm32-unknown-unknown";
const PROFILE: &str = "page";
/// As much as a native main thread has, for which the parsers' limits on nesting were set.
const STACK_BYTES: u32 = 8 << 20;
const INPUTS: [&str; 9] = [
    "Cargo.lock",
    "Cargo.toml",
    "engine",
    "interp",
    "programs",
    "roms",
    "vm",
    "web/page",
    "web/src",
];

/// Writes `play.html` to the build's folder. It lacks only its title and what is published.
pub fn write() -> Result<()> {
    INPUTS.iter().for_each(|input| println!("cargo::rerun-if-changed={input}"));
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let mut bound = Bindgen::new()
        .input_path(compile(&out)?)
        .no_modules(true)?
        .omit_default_module_path(true)
        .remove_producers_section(true)
        .generate_output()?;
    let engine = as_text(&packed(&bound.wasm_mut().emit_wasm())?);

    let style = source("theme.css")? + &source("player.css")?;
    let (check, script) = (source("check.js")?, bare(&linked("main.js", &mut Vec::new())?));
    let hash = |text: &str| format!("'sha256-{}'", BASE64_STANDARD.encode(Sha256::digest(text)));
    let parts = [
        ("{{script hashes}}", format!("{} {}", hash(&check), hash(&script))),
        ("{{style hash}}", hash(&style)),
        ("{{style}}", style),
        ("{{check}}", check),
        ("{{script}}", script),
        ("{{worker}}", bare(bound.js()) + &bare(&linked("worker/main.js", &mut Vec::new())?)),
        ("{{engine}}", engine),
    ];
    let fill = |page: String, (mark, text): &(&str, String)| page.replacen(mark, text, 1);
    Ok(fs::write(out.join("play.html"), parts.iter().fold(source("play.html")?, fill))?)
}

/// Runs Cargo again, in a folder of its own that all profiles share.
fn compile(out: &Path) -> Result<PathBuf> {
    let folder = out.ancestors().nth(4).unwrap_or(out).join("browser");
    // A panic's message names its source file, and a published page must name no folder of this computer.
    let remapped = ["CARGO_HOME", "RUSTUP_HOME"].into_iter().flat_map(env::var);
    let flags: Vec<_> = remapped.map(|home| format!("--remap-path-prefix={home}=rust")).collect();
    let status = Command::new(env::var("CARGO")?)
        .args(["rustc", "--package", "trapdoor-web", "--target", TARGET, "--profile", PROFILE])
        .arg("--target-dir")
        .arg(&folder)
        .args(["--", &format!("-Clink-arg=-zstack-size={STACK_BYTES}")])
        .env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"))
        .env_remove("RUSTC_WORKSPACE_WRAPPER")
        .env_remove("CARGO_BUILD_BUILD_DIR")
        .stdout(std::io::stderr())
        .output()?;
    if !status.status.success() {
        let said = String::from_utf8_lossy(&status.stderr);
        said.lines().for_each(|line| println!("cargo::warning={line}"));
        let cause = "the engine did not build for the browser";
        return Err(format!("{cause}; it needs `rustup target add {TARGET}`").into());
    }
    Ok(folder.join(TARGET).join(PROFILE).join("trapdoor_web.wasm"))
}

/// A .lzma file, with the properties that page/worker/lzma.js knows. In gzip, a page would be well over 2 MB.
fn packed(bytes: &[u8]) -> Result<Vec<u8>> {
    let options = LzmaOptions { lc: 3, lp: 0, pb: 0, nice_len: 273, ..LzmaOptions::with_preset(6) };
    let mut packer = LzmaWriter::new_use_header(Vec::new(), &options, Some(bytes.len() as u64))?;
    packer.write_all(bytes)?;
    Ok(packer.finish()?)
}

/// Each 13 bits, lowest first, as two of the 91 characters from `#` to `~` without `<`.
fn as_text(bytes: &[u8]) -> String {
    let digits: Vec<char> = ('#'..='~').filter(|&digit| digit != '<').collect();
    let byte = |index: usize| bytes.get(index).map_or(0, |&byte| usize::from(byte));
    let pair = |bit: usize| {
        let bits = (0..3).rfold(0, |bits, index| bits << 8 | byte(bit / 8 + index));
        let value = bits >> (bit % 8) & 0x1FFF;
        [digits[value % digits.len()], digits[value / digits.len()]]
    };
    (0..bytes.len() * 8).step_by(13).flat_map(pair).collect()
}

/// A browser hashes a script with its line ends made plain.
fn source(name: &str) -> Result<String> {
    Ok(fs::read_to_string(Path::new("web/page").join(name))?.replace("\r\n", "\n"))
}

/// A script without its indentation, and without the lines that are only comment.
fn bare(script: &str) -> String {
    let is_comment = |line: &str| {
        let ends_there = line.find("*/").is_none_or(|end| end + 2 == line.len());
        line.starts_with("//") || (line.starts_with("/*") || line.starts_with('*')) && ends_there
    };
    let code = script.lines().map(str::trim).filter(|line| !line.is_empty() && !is_comment(line));
    code.flat_map(|line| [line, "\n"]).collect()
}

/// A module after those that it imports, as one script, since a page at `file://` can import nothing.
/// Each import takes one line and names a sibling, and no two modules may define the same name.
fn linked(name: &str, seen: &mut Vec<String>) -> Result<String> {
    let mut script = String::new();
    for line in source(name)?.lines() {
        let import = line.strip_prefix("import ").and_then(|rest| rest.split_once("from \"./"));
        let Some((_, sibling)) = import else {
            script.extend([line.strip_prefix("export ").unwrap_or(line), "\n"]);
            continue;
        };
        let folder = &name[..name.rfind('/').map_or(0, |slash| slash + 1)];
        let sibling = format!("{folder}{}", sibling.trim_end_matches("\";"));
        if !seen.contains(&sibling) {
            seen.push(sibling.clone());
            script += &linked(&sibling, seen)?;
        }
    }
    Ok(script)
}
