//! Within the host and each crate of the engine, imports go one way.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

type Module = Vec<String>;

/// The modules that a file names after `crate::` or `super::`, outside its tests.
fn named(module: &Module, text: &str) -> Vec<Module> {
    let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let above = &module[..module.len().saturating_sub(1)];
    let from = |start: &'static str, base: Module| {
        code.split(start).skip(1).flat_map(move |rest| {
            let list =
                rest.strip_prefix('{').map(|list| list.split('}').next().unwrap().split(','));
            let paths = list.map_or(vec![rest], Iterator::collect);
            let is_in_path = |it: char| it.is_alphanumeric() || "_:".contains(it);
            let parts = |path: &str| {
                path.trim()
                    .split(|it| !is_in_path(it))
                    .next()
                    .unwrap()
                    .split("::")
                    .map(String::from)
                    .collect()
            };
            paths.into_iter().map(|path| [base.clone(), parts(path)].concat()).collect::<Vec<_>>()
        })
    };
    from("crate::", Vec::new()).chain(from("super::", above.to_vec())).collect()
}

/// The siblings that take part in a circle of imports, or import one.
fn circular(files: &BTreeMap<Module, String>) -> BTreeSet<Module> {
    let mut edges = BTreeSet::new();
    for (module, text) in files {
        for other in named(module, text) {
            let shared = module.iter().zip(&other).take_while(|(one, other)| one == other).count();
            let ends = module.get(..=shared).zip(other.get(..=shared));
            edges.extend(ends.map(|(from, to)| (from.to_vec(), to.to_vec())));
        }
    }
    loop {
        let importers: BTreeSet<_> = edges.iter().map(|(from, _)| from.clone()).collect();
        if edges.extract_if(.., |(_, to)| !importers.contains(to)).count() == 0 {
            return importers;
        }
    }
}

fn modules(source: &Path) -> BTreeMap<Module, String> {
    let paths = WalkDir::new(source).into_iter().map(|entry| entry.unwrap().into_path());
    let files = paths.filter(|path| path.extension().is_some_and(|end| end == "rs"));
    let module = |path: PathBuf| {
        let name = path.strip_prefix(source).unwrap().with_extension("");
        let parts = name.iter().map(|part| part.to_str().unwrap().to_owned());
        let parts = parts.filter(|part| !["mod", "lib"].contains(&part.as_str()));
        (parts.collect(), fs::read_to_string(&path).unwrap())
    };
    files.map(module).collect()
}

#[test]
fn no_two_modules_import_each_other() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let crates = fs::read_dir(root.join("engine")).unwrap().map(|entry| entry.unwrap().path());
    for folder in crates.filter(|path| path.is_dir()).chain([root.to_owned()]) {
        assert_eq!(circular(&modules(&folder.join("src"))), BTreeSet::new(), "in {folder:?}");
    }
}

#[test]
fn a_circle_is_found() {
    let file = |name: &str, text: &str| (name.split('/').map(String::from).collect(), text.into());
    let files = [file("a/x", "use crate::b::B;"), file("b", "use super::{a, c};"), file("c", "")];
    assert_eq!(circular(&files.into()).len(), 2);
}
