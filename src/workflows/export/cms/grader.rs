//! Writes the graders or stubs in `sol/`. CMS imports one source for each language, and the headers that they share.

use std::path::Path;

use crate::model::Problem;
use crate::workflows::export::grader::{self, Part};
use crate::workflows::export::names::file_name;
use crate::workflows::export::package::Tree;
use crate::workflows::export::{Error, Package};

/// CMS's languages, by our keys.
const EXTENSIONS: [(&str, &str); 9] = [
    ("c", "c"),
    ("cpp", "cpp"),
    ("csharp", "cs"),
    ("haskell", "hs"),
    ("java", "java"),
    ("pascal", "pas"),
    ("php", "php"),
    ("python3", "py"),
    ("rust", "rs"),
];

/// Gives the keys of its languages. `stem` is what CMS calls the entry file.
pub fn write(package: &mut Package, problem: &Problem, stem: &str) -> Result<Vec<String>, Error> {
    let mut all = Tree::new();
    let languages = grader::write(package, problem, |_, part| {
        let own = files(part, stem, &all);
        Ok(own.map(|own| all.extend(own)))
    })?;
    // The loader lists the folder for a task with a manager.
    package.create("sol", |folder| std::fs::create_dir_all(folder))?;
    package.write_tree("sol", &all)?;
    Ok(languages)
}

/// The error says why CMS cannot have this language beside the `earlier` ones.
fn files(part: Part, stem: &str, earlier: &Tree) -> Result<Tree, String> {
    let known = EXTENSIONS.into_iter().find(|(key, _)| *key == part.language.key);
    let (key, extension) = known.ok_or("CMS does not have that language")?;
    let saved = format!("{}.{extension}", part.submission_name);
    // A C or C++ submission is compiled apart too, so the grader cannot include it.
    if let Some(wanted) = part.missing_file().filter(|wanted| key != "rust" || *wanted != saved) {
        return Err(format!("it includes the submission as {wanted}, where CMS builds it as {saved}"));
    }
    for (name, content) in &part.others {
        let text = name.to_string_lossy();
        if !(text.ends_with(".h") || text.ends_with("lib.pas")) || file_name(&text) != text {
            return Err(format!("CMS imports only `.h` files beside it; join {text} to it"));
        }
        if earlier.get(name).is_some_and(|other| other != content) {
            return Err(format!("CMS has one {text} for all languages, and they differ"));
        }
    }
    let entry = if key == "java" { part.java_started_as(stem)? } else { part.entry };
    let mut files = part.others;
    files.insert(Path::new(stem).with_extension(extension), entry.into_bytes());
    Ok(files)
}
