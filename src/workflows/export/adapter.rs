//! Wraps a problem's own programs in `build` and `run` scripts that speak Kattis's convention.

use std::path::{Path, PathBuf};

use super::program::Program;
use super::{Error, Package};
use crate::base::text::shell_word;
use crate::model::Source;

/// How Kattis's host builds and runs a source. `build` runs in its folder, and `MAIN` is its main file's stem.
struct Recipe {
    extensions: &'static [&'static str],
    build: &'static str,
    run: &'static str,
}

const RECIPES: [Recipe; 6] = [
    Recipe {
        extensions: &["cpp", "cc", "cxx"],
        build: "g++ -O2 -std=gnu++20 -o program ./*.EXTENSION",
        run: "FOLDER/program",
    },
    Recipe { extensions: &["c"], build: "gcc -O2 -o program ./*.c -lm", run: "FOLDER/program" },
    Recipe { extensions: &["py"], build: "", run: "python3 FOLDER/MAIN.py" },
    Recipe {
        extensions: &["rs"],
        build: "rustc -O --edition 2021 --crate-name program MAIN.rs",
        run: "FOLDER/program",
    },
    Recipe { extensions: &["java"], build: "javac -encoding UTF-8 ./*.java", run: "java -cp FOLDER MAIN" },
    Recipe { extensions: &["sh"], build: "", run: "bash FOLDER/MAIN.sh" },
];

pub fn extensions() -> String {
    Vec::from_iter(
        RECIPES.iter().flat_map(|recipe| recipe.extensions).map(|extension| format!(".{extension}")),
    )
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

    /// Copies a program that follows Kattis's convention. It gets scripts only if Kattis could not start it.
    pub fn pass_through(mut self, role: &str, source: &Source) -> Result<(), Error> {
        if let Source::Files(files) = source {
            let program = Program::gather(self.package, files)?;
            if files.args.is_empty() && program.check_entry_point().is_ok() {
                return program.copy(self.package, &self.folder);
            }
        }
        self.add(role, source)?;
        self.finish(&format!("{role} \"$@\"\n"))
    }

    pub fn add(&mut self, role: &str, source: &Source) -> Result<(), Error> {
        let cannot_adapt = || Error::CannotAdapt(format!("the {role} {}", source.name()));
        let Source::Files(files) = source else { return Err(cannot_adapt()) };
        let folder = format!("{}/{role}", self.folder);
        let program = Program::gather(self.package, files)?;
        program.copy(self.package, &folder)?;
        let commands = program.main().map_or_else(|| scripts(&self.package.root.join(folder)), by_recipe);
        let (build, run) = commands.ok_or_else(cannot_adapt)?;
        let home = Path::new(role).iter().chain(program.main().and_then(Path::parent).into_iter().flatten());
        let home = shell_word(&PathBuf::from_iter(home).to_string_lossy()).into_owned();
        if !build.is_empty() {
            self.build += &format!("(cd {home} && {build})\n");
        }
        let args = files.args.iter().map(|arg| Some(format!(" {}", shlex::try_quote(arg.to_str()?).ok()?)));
        let args = args.collect::<Option<String>>().ok_or_else(cannot_adapt)?;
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

/// The build and run commands for a folder that has scripts of its own.
fn scripts(folder: &Path) -> Option<(String, String)> {
    let has_build = folder.join("build").is_file();
    let build = if has_build { "./build" } else { "" };
    (has_build || folder.join("run").is_file()).then(|| (build.to_owned(), "FOLDER/run".to_owned()))
}

/// The build and run commands for the program whose entry point is `main`.
fn by_recipe(main: &Path) -> Option<(String, String)> {
    let (extension, stem) = (main.extension()?.to_str()?, shell_word(main.file_stem()?.to_str()?));
    let recipe = RECIPES.iter().find(|recipe| recipe.extensions.contains(&extension))?;
    let fill = |command: &str| command.replace("EXTENSION", extension).replace("MAIN", &stem);
    Some((fill(recipe.build), fill(recipe.run)))
}
