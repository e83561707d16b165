//! Wraps a problem's own programs in `build` and `run` scripts that speak Kattis's convention.

use std::fs;
use std::path::{Path, PathBuf};

use super::program::Program;
use super::{Error, Package, ends_in};
use crate::source::{Files, Source};

/// How Kattis's host builds and runs a source. `build` runs in its folder, and `MAIN` is its main file's stem.
struct Recipe {
    endings: &'static [&'static str],
    build: &'static str,
    run: &'static str,
}

const RECIPES: [Recipe; 6] = [
    Recipe {
        endings: &["cpp", "cc", "cxx"],
        build: "g++ -O2 -std=gnu++20 -o program ./*.ENDING",
        run: "FOLDER/program",
    },
    Recipe { endings: &["c"], build: "gcc -O2 -o program ./*.c -lm", run: "FOLDER/program" },
    Recipe { endings: &["py"], build: "", run: "python3 FOLDER/MAIN.py" },
    Recipe {
        endings: &["rs"],
        build: "rustc -O --edition 2021 --crate-name program MAIN.rs",
        run: "FOLDER/program",
    },
    Recipe { endings: &["java"], build: "javac -encoding UTF-8 ./*.java", run: "java -cp FOLDER MAIN" },
    Recipe { endings: &["sh"], build: "", run: "bash FOLDER/MAIN.sh" },
];

pub fn endings() -> String {
    Vec::from_iter(RECIPES.iter().flat_map(|recipe| recipe.endings).map(|ending| format!(".{ending}")))
        .join(" ")
}

/// One program of a package, with each program that it wraps in a folder named for its role.
pub struct Adapter<'a> {
    package: &'a Package<'a>,
    folder: String,
    build: String,
    /// A shell function for each role.
    functions: String,
}

impl<'a> Adapter<'a> {
    pub fn new(package: &'a Package<'a>, folder: String) -> Self {
        Self { package, folder, build: String::new(), functions: String::new() }
    }

    /// For a program that Kattis can build and call as it is.
    pub fn copy_unadapted(&self, files: &Files) -> Result<(), Error> {
        Program::gather(self.package, files)?.copy(self.package, &self.folder).map(drop)
    }

    pub fn add(&mut self, role: &str, source: &Source) -> Result<(), Error> {
        let unadaptable = || Error::Unadaptable(format!("the {role} {}", source.name()));
        let Source::Files(files) = source else { return Err(unadaptable()) };
        let folder = format!("{}/{role}", self.folder);
        let below = Program::gather(self.package, files)?.copy(self.package, &folder)?;
        let (build, run) = commands(&self.package.root.join(folder + &below)).ok_or_else(unadaptable)?;
        let home = shlex::try_quote(&format!("{role}{below}")).map_err(|_| unadaptable())?.into_owned();
        if !build.is_empty() {
            self.build += &format!("(cd {home} && {build})\n");
        }
        let args = files.args.iter().map(|arg| Some(format!(" {}", shlex::try_quote(arg.to_str()?).ok()?)));
        let args = args.collect::<Option<String>>().ok_or_else(unadaptable)?;
        let run = run.replace("FOLDER", &format!(r#""$here"/{home}"#));
        self.functions += &format!("{role}() {{ {run}{args} \"$@\"; }}\n");
        Ok(())
    }

    /// `script` calls the programs by their roles.
    pub fn finish(self, script: &str) -> Result<(), Error> {
        let Self { package, folder, build, functions } = self;
        package.write_script(&format!("{folder}/build"), &format!("#!/bin/sh\nset -e\n{build}"))?;
        let run = format!("#!/bin/sh\nhere=$(dirname \"$0\")\n{functions}\n{script}");
        package.write_script(&format!("{folder}/run"), &run)
    }
}

/// What builds the program in this folder, and what runs it.
fn commands(folder: &Path) -> Option<(String, String)> {
    let has_build = folder.join("build").is_file();
    if has_build || folder.join("run").is_file() {
        return Some((if has_build { "./build" } else { "" }.to_owned(), "FOLDER/run".to_owned()));
    }
    let mut files = entries(folder);
    let stem = |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    files.sort_by_key(|path| !stem(path).trim_matches('_').eq_ignore_ascii_case("main"));
    files.iter().find_map(|main| {
        let recipe = RECIPES.iter().find(|recipe| ends_in(main, recipe.endings))?;
        let (ending, main) = (main.extension()?.to_str()?, stem(main));
        let main = shlex::try_quote(&main).ok()?;
        let fill = |command: &str| command.replace("ENDING", ending).replace("MAIN", &main);
        Some((fill(recipe.build), fill(recipe.run)))
    })
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths =
        Vec::from_iter(fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()));
    paths.sort();
    paths
}
