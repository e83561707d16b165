//! One way to build and start a program: its files as the compiler will see them, and the commands.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::choose::{driver, guess, main_file};
use super::content::{self, Shebang, name_of};
use super::gather::{Gathered, Tree};
use super::{Builder, Error, Profile, jvm};
use crate::base::{key, text};
use crate::toolchain::language::{self, Installation, Language, Toolchain};

#[derive(Default)]
pub struct Recipe<'a> {
    pub language: Option<&'a Language>,
    pub tree: Tree,
    pub sources: Vec<PathBuf>,
    pub main: PathBuf,
    /// Whether the user or the problem chose `main`.
    pub is_main_declared: bool,
    /// The main class, if the user or the problem named one.
    pub class: Option<String>,
    /// Each renamed file's name in `tree`, and its original name.
    pub renamed: Vec<(String, String)>,
    /// The same for a submission that a grader knows by another name. Only a debug build's messages undo that.
    pub renamed_for_grader: Option<(String, String)>,
    pub build: Vec<String>,
    pub run: Vec<String>,
    /// The compiler first.
    pub toolchains: Vec<Toolchain>,
    /// Whether `build` is the program's own script, and not the table's command.
    pub is_scripted: bool,
    /// What was guessed about its language and entry file.
    pub guesses: Vec<String>,
    pub profile: Profile,
}

impl<'a> Recipe<'a> {
    /// `included` files replace the program's own of the same name, and may hold its entry point.
    pub fn in_language(
        builder: &Builder,
        language: &'a Language,
        own: &Gathered,
        included: Tree,
        entry: Option<&str>,
    ) -> Result<Self, Error> {
        let mut recipe = Self { language: Some(language), tree: own.tree.clone(), ..Self::default() };
        recipe.build = recipe.resolve(builder, &language.build)?;
        recipe.run = recipe.resolve(builder, &language.run)?;

        let is_source = |name: &&PathBuf| {
            own.single_file.as_ref() == Some(*name)
                || builder.languages.extension_among(name, &language.extensions).is_some()
        };
        let included_sources: Vec<_> = included.keys().filter(is_source).cloned().collect();
        recipe.tree.extend(included);
        recipe.sources = recipe.tree.keys().filter(is_source).cloned().collect();
        // A single file's imported modules are not in `sources`: they cannot start it, and may never be loaded.
        let is_imported = |name: &PathBuf| {
            own.single_file.as_ref().is_some_and(|lone| lone != name) && !included_sources.contains(name)
        };
        let all_sources = recipe.sources.clone();
        recipe.sources.retain(|name| !is_imported(name));
        recipe.main = recipe.choose_main(language, &included_sources, entry)?;
        recipe.is_main_declared = entry.is_some() || included_sources.contains(&recipe.main);
        if language.sources_beside_main {
            recipe.sources.retain(|name| name.parent() == recipe.main.parent());
        }
        if !language.takes_any_bytes {
            let is_text = |name: &PathBuf| all_sources.contains(name) || builder.languages.is_text(name);
            recipe
                .tree
                .iter_mut()
                .filter(|(name, _)| is_text(name))
                .for_each(|(_, text)| content::recode(text));
        }
        if language.needs_bom {
            let sources = recipe.tree.iter_mut().filter(|(name, _)| all_sources.contains(name));
            sources.for_each(|(_, source)| content::mark_as_utf8(source));
        }
        recipe.follow_shebang(builder, language);
        recipe.rename_sources(builder, language);
        if language.shell {
            recipe.add_mentioned_tools(builder, &recipe.sources.clone());
        }
        Ok(recipe)
    }

    /// Returns the entry file. Sets `class` if `entry` names a class, and adds a guess if there was a choice.
    fn choose_main(
        &mut self,
        language: &Language,
        included: &[PathBuf],
        entry: Option<&str>,
    ) -> Result<PathBuf, Error> {
        let starts_a_class = self.starts_a_class();
        let missing = |what: &str| Error::Compile(format!("there is no {} {what}", language.name));
        if let Some(entry) = entry {
            let is_named = |name: &&PathBuf| [name, &name.with_extension("")].contains(&&entry.into());
            match self.sources.iter().find(is_named) {
                Some(source) if !starts_a_class || source.ends_with(entry) => return Ok(source.clone()),
                _ if starts_a_class => self.class = Some(entry.to_owned()),
                _ => return Err(missing(&format!("file `{entry}` to start"))),
            }
        }
        if let Some(driver) = driver(language, included, &self.sources, &self.tree) {
            return Ok(driver);
        }
        // In a tie, prefer an included class, which starts only if it has `main`, but a submitted script.
        let mut sources = self.sources.clone();
        sources.sort_by_key(|name| included.contains(name) != starts_a_class);
        let (main, others) =
            main_file(language, &sources, &self.tree).ok_or_else(|| missing("source to build"))?;
        let others = others.iter().filter(|name| !included.contains(name));
        let others = others.map(|name| name.display().to_string()).collect();
        self.guesses.extend(guess("entry file", &main.to_string_lossy(), others, "--entry"));
        Ok(main)
    }

    /// Defines macros, in a language that has a preprocessor.
    pub fn defining(mut self, names: &[String]) -> Self {
        if self.has_preprocessor() {
            self.build.splice(1..1, names.iter().map(|name| format!("-D{name}")));
        }
        self
    }

    /// Puts the top of the tree, where the compiler starts, on the include path.
    pub fn include_from_top(&mut self) {
        if self.has_preprocessor() {
            self.build.insert(1, "-I.".to_owned());
        }
    }

    fn has_preprocessor(&self) -> bool {
        !self.build.is_empty()
            && self.language.is_some_and(|language| language.is_called("c") || language.is_called("cpp"))
    }

    pub fn starts_a_class(&self) -> bool {
        self.run.iter().any(|word| word.contains("{class}"))
    }

    /// Its language, if it is built and run with that language's commands from the table.
    pub fn table_language(&self) -> Option<&'a Language> {
        self.language.filter(|_| !self.is_scripted)
    }

    pub fn language_name(&self) -> &str {
        self.table_language().map_or("a script or an executable", |language| &language.name)
    }

    /// An executable, or a script for an interpreter that the table lacks.
    pub fn executable(builder: &Builder, name: &Path, content: Vec<u8>) -> Result<Self, Error> {
        let mut recipe = Self { main: "main".into(), ..Self::default() };
        recipe.renamed.push(("main".to_owned(), name.to_string_lossy().into_owned()));
        recipe.tree.insert(recipe.main.clone(), content);
        recipe.run = recipe.script_command(builder, "main")?;
        Ok(recipe)
    }

    /// A folder with a `build` script, a `run` script or both.
    pub fn scripted(builder: &Builder, language: Option<&'a Language>, tree: Tree) -> Result<Self, Error> {
        let mut recipe = Self { language, tree, main: "run".into(), is_scripted: true, ..Self::default() };
        recipe.add_mentioned_tools(builder, &["build", "run", "Makefile"].map(PathBuf::from));
        if recipe.tree.contains_key(Path::new("build")) {
            recipe.build = recipe.script_command(builder, "build")?;
        }
        recipe.run = recipe.script_command(builder, "run")?;
        Ok(recipe)
    }

    /// A command from the table, with its tool's real path and flags.
    pub fn resolve(&mut self, builder: &Builder, command: &[String]) -> Result<Vec<String>, Error> {
        let Some(tool) = language::tool_in(command) else { return Ok(command.to_vec()) };
        let found = builder.find_tool(tool)?;
        let expand =
            |word: &String| if word == "{flags}" { found[0].flags.clone() } else { vec![word.clone()] };
        let program = found[0].program().to_string_lossy().into_owned();
        let words = [program].into_iter().chain(command[1..].iter().flat_map(expand)).collect();
        self.toolchains.extend(found);
        Ok(words)
    }

    /// The command that starts one of the files by its `#!` line.
    fn script_command(&mut self, builder: &Builder, name: &str) -> Result<Vec<String>, Error> {
        let script = format!("{{folder}}/{name}");
        let Some(content) = self.tree.get(Path::new(name)).filter(|file| !content::is_native(file)) else {
            return Ok(vec![script]);
        };
        let shebang = Shebang::of(content).unwrap_or(Shebang { program: "/bin/sh".into(), args: Vec::new() });
        let interpreter = match builder.languages.tool_of(shebang.name()) {
            Some(tool) if tool != "bash" => self.resolve(builder, &[tool.to_owned()])?,
            _ => vec![self.add_interpreter(&shebang)?],
        };
        Ok([interpreter, shebang.args, vec![script]].concat())
    }

    /// Finds a `#!` interpreter. One outside the system's folders is looked up by name on `PATH`, since
    /// otherwise a script could make any file visible by naming it.
    fn add_interpreter(&mut self, shebang: &Shebang) -> Result<String, Error> {
        let is_system = shebang.program.canonicalize().is_ok_and(|real| language::is_system(&real));
        let found = (is_system && language::is_system(&shebang.program)).then(|| shebang.program.clone());
        let program =
            found.or_else(|| language::which(shebang.name())).ok_or_else(|| language::Error::Missing {
                program: shebang.program.display().to_string(),
                remedy: "install it, or change the script's `#!` line".to_owned(),
            })?;
        let toolchain = Toolchain::unprobed(Installation::of_program(&program));
        let program = toolchain.program().to_string_lossy().into_owned();
        self.toolchains.push(toolchain);
        Ok(program)
    }

    /// Keeps the flags on the `#!` line, such as Python's `-u`, and the choice of shell.
    fn follow_shebang(&mut self, builder: &Builder, language: &Language) {
        let language_of = |shebang: &Shebang| builder.languages.of_command(shebang.name());
        let is_own = |shebang: &Shebang| language_of(shebang).is_some_and(|own| own.shell == language.shell);
        let Some(shebang) = Shebang::of(&self.tree[&self.main]).filter(is_own) else { return };
        if language.shell && !builder.languages.is_source(&self.main) {
            // Skip the syntax check: a script without a source extension may end in a binary payload.
            self.build.clear();
        }
        if language.shell
            && shebang.name() != "bash"
            && let Ok(shell) = self.add_interpreter(&shebang)
        {
            self.run[0] = shell;
        }
        self.run.splice(1..1, shebang.args.into_iter().take_while(|arg| arg.starts_with('-')));
    }

    fn add_mentioned_tools(&mut self, builder: &Builder, scripts: &[PathBuf]) {
        let scripts = scripts.iter().filter_map(|name| self.tree.get(name));
        for script in scripts.filter(|script| !content::is_binary(script)).map(|script| text::decode(script))
        {
            let tools =
                content::words(&script).filter_map(|word| builder.languages.tool_of(name_of(word.as_ref())));
            for tool in BTreeSet::from_iter(tools) {
                self.toolchains.extend(builder.find_tool(tool).unwrap_or_default());
            }
        }
    }

    /// Gives each source a name that its compiler accepts. A single file becomes `main`, so that it
    /// shadows no standard module and is built once under any name.
    fn rename_sources(&mut self, builder: &Builder, language: &Language) {
        let is_alone = self.sources.len() == 1 && self.class.is_none() && {
            let is_header =
                |name: &PathBuf| builder.languages.is_text(name) && !builder.languages.is_source(name);
            self.tree.keys().all(|name| *name == self.main || is_header(name))
        };
        for source in &mut self.sources {
            let text = text::decode(&self.tree[source]);
            let stem = source.file_stem().unwrap_or_default().to_string_lossy();
            let stem = match language.named_after_class.then(|| jvm::public_class(&text)) {
                Some(Some(class)) => class,
                Some(None) if is_alone => "Main",
                _ if is_alone => "main",
                _ => &stem,
            };
            let extension = builder.languages.extension_among(source, &language.extensions);
            let extension = extension.or_else(|| language.extensions.first().cloned()).unwrap_or_default();
            let name = source.with_file_name(format!("{stem}.{extension}"));
            if !self.tree.contains_key(&name)
                && let Some(content) = self.tree.remove(source)
            {
                self.tree.insert(name.clone(), content);
                let original = source.file_name().unwrap_or_default().to_string_lossy();
                self.renamed.push((name_of(&name).to_owned(), original.into()));
                if self.main == *source {
                    self.main.clone_from(&name);
                }
                *source = name;
            }
        }
    }

    /// Hashes all that decides what the program does. Tool paths are left out, so that hosts agree on it.
    pub fn key(&self) -> blake3::Hash {
        let portable = |command: &[String]| -> Vec<String> {
            let tool = command.first().map(|path| name_of(path.as_ref()).to_owned());
            tool.into_iter().chain(command.iter().skip(1).cloned()).collect()
        };
        let settings = self.language.map(|lang| {
            let memory = (lang.reserve_mib, lang.overhead_mib, &lang.out_of_memory);
            (&lang.key, &lang.env, &lang.build_env, &lang.build_script, memory)
        });
        let versions: Vec<_> = self.toolchains.iter().map(|toolchain| &toolchain.version).collect();
        let commands = (portable(&self.build), portable(&self.run));
        let kind = if self.profile == Profile::Debug { "debug recipe" } else { "recipe" };
        key::of(kind, (settings, commands, versions, &self.main, &self.class, &self.sources, &self.tree))
    }
}
