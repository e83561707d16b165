//! Wraps a problem's own programs in a shell script that calls them as the target expects.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::names::new_file_name;
use super::package::{Tree, is_executable};
use super::program::Program;
use super::recipe::Recipe;
use super::{Error, Package, Target};
use crate::base::text::shell_word;
use crate::model::Source;

/// The programs, each in a folder named for its role. A script calls them by their roles.
#[derive(Default)]
pub struct Adapter {
    files: Tree,
    build: String,
    /// A shell function for each role.
    functions: String,
}

impl Adapter {
    pub fn add(&mut self, package: &Package, role: &str, source: &Source) -> Result<(), Error> {
        let cannot_adapt = || Error::CannotAdapt(format!("the {role} {}", source.name()));
        let Source::Files(files) = source else { return Err(cannot_adapt()) };
        let program = Program::gather(package, files)?;
        let args = files.args.iter().map(|arg| Some(format!(" {}", shlex::try_quote(arg.to_str()?).ok()?)));
        let args = args.collect::<Option<String>>().ok_or_else(cannot_adapt)?;
        // CMS builds nothing.
        let built = if package.target == Target::Cms { program.executable(package)? } else { None };
        let (recipe, tree) = match built {
            Some(executable) => (Recipe::running("program"), Tree::from([("program".into(), executable)])),
            None => {
                let tree = program.tree()?;
                (Recipe::of(package, &program, &tree).ok_or_else(cannot_adapt)?, tree)
            }
        };
        self.insert(role, tree, &recipe, &args);
        Ok(())
    }

    /// `args` are shell words, each after a space.
    pub fn insert(&mut self, role: &str, tree: Tree, recipe: &Recipe, args: &str) {
        let (Recipe { build, interpreter, file, word: last }, folder) = (recipe, Path::new(role));
        self.files.extend(tree.into_iter().map(|(name, content)| (folder.join(name), content)));
        if !build.is_empty() {
            self.build += &format!("(cd {role} && {build})\n");
        }
        let command = format!(r#"{interpreter} "$here"/{} {last}"#, word(&folder.join(file)));
        self.functions += &format!("{role}() {{ {}{args} \"$@\"; }}\n", command.trim());
    }

    /// Writes a folder with `build` and `run` scripts.
    pub fn write(self, package: &Package, folder: &str, script: &str) -> Result<(), Error> {
        let Self { files, build, functions } = self;
        package.write_tree(folder, &files)?;
        package.write(&format!("{folder}/build"), format!("#!/bin/sh\nset -e\n{build}"))?;
        package.write(
            &format!("{folder}/run"),
            format!("#!/bin/sh\nhere=$(dirname \"$0\")\n{functions}\n{script}"),
        )
    }

    /// DOMjudge keeps only each file's own name, and no mode. So there are no subfolders until `build` makes them.
    pub fn flattened(self) -> Self {
        let (mut files, mut layout, mut taken) = (Tree::new(), String::new(), HashSet::new());
        for (path, content) in self.files {
            let flat = new_file_name(&path.to_string_lossy(), &mut taken);
            layout += &placing(&path, &content, |to| format!("cat {flat} > {to}"));
            files.insert(PathBuf::from(flat), content);
        }
        Self { files, build: layout + &self.build, ..self }
    }

    /// One script, which unpacks the programs in a temporary folder, `$here`, each time that it runs.
    pub fn packed(self, script: &str) -> String {
        const LINE: usize = 57;
        let Self { files, build, functions } = self;
        let mut unpack = String::new();
        for (path, content) in files {
            let lines =
                String::from_iter(content.chunks(LINE).map(|line| BASE64_STANDARD.encode(line) + "\n"));
            unpack += &placing(&path, &content, |to| format!("base64 -d > {to} << '.'\n{lines}."));
        }
        format!(
            "#!/bin/sh\n{functions}\nmain() (\n{script})\n\n\
             here=$(mktemp -d 2> /dev/null || mktemp -d -p /tmp) || exit 1\ntrap 'rm -rf \"$here\"' EXIT\n\
             (\nset -e\ncd \"$here\"\n{unpack}{build}) > /dev/null\n[ $? = 0 ] && main \"$@\"\n"
        )
    }
}

/// The commands that make a file, given one that writes it to a path.
fn placing(path: &Path, content: &[u8], write: impl Fn(&str) -> String) -> String {
    let (folder, to) = (word(path.parent().unwrap_or(path)), word(path));
    let mode = if is_executable(content) { format!("chmod +x {to}\n") } else { String::new() };
    format!("mkdir -p {folder}\n{}\n{mode}", write(&to))
}

fn word(path: &Path) -> String {
    shell_word(&path.to_string_lossy()).into_owned()
}

/// A script without its first line, which is there for linters.
pub fn body(script: &str) -> &str {
    script.split_once('\n').map_or(script, |(_, body)| body)
}
