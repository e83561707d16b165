//! The import order of docs/architecture.md.

use std::path::Path;

use regex_lite::Regex;

use crate::support::PROJECT;

const BELOW_ENGINE: [&str; 7] = ["base", "sandbox", "compare", "declaration", "model", "toolchain", "score"];

fn may_import(layer: &str) -> Vec<&'static str> {
    let above_engine = || [&BELOW_ENGINE[..], &["engine", "formats", "report", "statement"]].concat();
    match layer {
        "base" => vec![],
        "sandbox" | "compare" | "declaration" => vec!["base"],
        "model" => vec!["base", "compare", "declaration"],
        "toolchain" => vec!["base", "sandbox", "model"],
        "formats" | "score" | "report" | "statement" => vec!["base", "compare", "declaration", "model"],
        "engine" => BELOW_ENGINE.into(),
        "workflows" | "contest" | "api" | "fuzzing" => above_engine(),
        "server" => [above_engine(), vec!["contest"]].concat(),
        "cli" => [above_engine(), vec!["workflows", "contest", "server"]].concat(),
        _ => panic!("src/{layer} is in no layer; add it here and to docs/architecture.md"),
    }
}

/// The first two parts of every path from `crate::`, such as `("workflows", "verify")`.
fn imports(source: &str) -> Vec<(String, String)> {
    let paths = Regex::new(r"crate::(?:\{([^;]*)\};|(\w+(?:::\w+)?))").unwrap();
    let code = String::from_iter(source.lines().filter(|line| !line.trim_start().starts_with("//")));
    let lists = paths.captures_iter(&code).map(|found| found.get(1).or(found.get(2)).unwrap().as_str());
    let split = |path: &str| {
        let (first, second) = path.trim().split_once("::").unwrap_or((path.trim(), ""));
        (first.to_owned(), second.to_owned())
    };
    lists.flat_map(|list| list.split(',')).map(split).collect()
}

#[test]
fn a_module_imports_only_from_the_layers_below_it() {
    let (src, mut checked) = (Path::new(PROJECT).join("src"), 0);
    for file in walkdir::WalkDir::new(&src).into_iter().map(|entry| entry.unwrap().into_path()) {
        let module = file.strip_prefix(&src).unwrap().with_extension("");
        let parts = Vec::from_iter(module.iter().map(|part| part.to_str().unwrap()));
        if file.extension() != Some("rs".as_ref())
            || matches!(parts[0], "bin" | "lib")
            || parts.contains(&"tests")
        {
            continue;
        }
        let source = std::fs::read_to_string(&file).unwrap();
        for (layer, inner) in imports(source.split("#[cfg(test)]\nmod tests {").next().unwrap()) {
            let is_own = layer == parts[0] && (layer != "workflows" || inner == parts[1]);
            assert!(is_own || may_import(parts[0]).contains(&&*layer), "{module:?} imports {layer}::{inner}");
            checked += 1;
        }
    }
    assert!(checked > 500, "only {checked} imports were found");
}

#[test]
fn every_form_of_import_is_seen() {
    let source = "use crate::{a,\n b::c};\n// crate::x\nuse crate::d::{e, f};\nlet g = crate::h::i::j();";
    let found =
        Vec::from_iter(imports(source).into_iter().map(|(first, second)| format!("{first}:{second}")));
    assert_eq!(found, ["a:", "b:c", "d:", "h:i"]);
}
