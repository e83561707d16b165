//! One way to build and start a program: its files as the compiler will see them, and the commands.

use std::path::{Path, PathBuf};

use super::choose::{driver, main_file};
use super::content::{self, Shebang, name_of};
use super::gather::{Gathered, Tree};
use super::{Builder, Error, jvm};
use crate::base::{key, text};
use crate::toolchain::language::{self, Asked, Installation, Language, Toolchain};

#[derive(Default)]
pub struct Recipe<'a> {
    pub language: Option<&'a Language>,
    pub tree: Tree,
    pub sources: Vec<PathBuf>,
    pub main: PathBuf,
    /// The class that was asked for.
    pub class: Option<String>,
    /// A file's name in `tree`, and the name that its owner knows it by.
    pub renamed: Vec<(String, String)>,
    pub build: Vec<String>,
    pub run: Vec<String>,
    /// The compiler first.
    pub toolchains: Vec<Toolchain>,
    /// Whether `build` is the program's own script, and not the table's command.
    pub is_scripted: bool,
}

impl<'a> Recipe<'a> {
    /// `included` wins over the program's own files, and may hold its entry point.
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
            own.lone.as_ref() == Some(*name)
                || builder.languages.ending(name).is_some_and(|it| language.endings.contains(&it))
        };
        let included_sources: Vec<_> = included.keys().filter(is_source).cloned().collect();
        recipe.tree.extend(included);
        recipe.sources = recipe.tree.keys().filter(is_source).cloned().collect();
        // What a lone file imports neither starts the program nor has to compile unless it is loaded.
        let is_imported = |name: &PathBuf| {
            own.lone.as_ref().is_some_and(|it| it != name) && !included_sources.contains(name)
        };
        let all_sources = recipe.sources.clone();
        recipe.sources.retain(|name| !is_imported(name));
        let starts_a_class = language.run.iter().any(|word| word.contains("{class}"));
        recipe.main = match entry.map(|entry| (entry, recipe.source_named(entry))) {
            Some((_, Some(source))) if !starts_a_class || entry.is_some_and(|it| source.ends_with(it)) => {
                source
            }
            Some((entry, None)) if !starts_a_class => {
                return Err(Error::Compile(format!("there is no {} file `{entry}` to start", language.name)));
            }
            _ => {
                recipe.class = entry.map(str::to_owned);
                let missing = || Error::Compile(format!("there is no {} source to build", language.name));
                driver(language, &included_sources, &recipe.sources, &recipe.tree)
                    .or_else(|| {
                        // An included class starts only if it has a `main`, but any script would run.
                        let mut sources = recipe.sources.clone();
                        sources.sort_by_key(|name| included_sources.contains(name) != starts_a_class);
                        main_file(language, &sources, &recipe.tree)
                    })
                    .ok_or_else(missing)?
            }
        };
        if language.sources_beside_main {
            recipe.sources.retain(|name| name.parent() == recipe.main.parent());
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

    /// An executable, or a script for an interpreter that the table lacks.
    pub fn executable(builder: &Builder, name: &Path, content: Vec<u8>) -> Result<Self, Error> {
        let mut recipe = Self { main: "main".into(), ..Self::default() };
        recipe.renamed.push(("main".to_owned(), name.to_string_lossy().into_owned()));
        recipe.tree.insert(recipe.main.clone(), content);
        recipe.run = recipe.starting(builder, "main")?;
        Ok(recipe)
    }

    /// A folder with a `build` script, a `run` script or both.
    pub fn scripted(builder: &Builder, language: Option<&'a Language>, tree: Tree) -> Result<Self, Error> {
        let mut recipe = Self { language, tree, main: "run".into(), is_scripted: true, ..Self::default() };
        recipe.add_mentioned_tools(builder, &["build", "run", "Makefile"].map(PathBuf::from));
        if recipe.tree.contains_key(Path::new("build")) {
            recipe.build = recipe.starting(builder, "build")?;
        }
        recipe.run = recipe.starting(builder, "run")?;
        Ok(recipe)
    }

    /// A command from the table, with its tool's real path and flags.
    pub fn resolve(&mut self, builder: &Builder, command: &[String]) -> Result<Vec<String>, Error> {
        let Some(tool) = language::tool_in(command) else { return Ok(command.to_vec()) };
        let found = builder.toolchains.find(&builder.languages, &Asked::tool(tool))?;
        let expand =
            |word: &String| if word == "{flags}" { found[0].flags.clone() } else { vec![word.clone()] };
        let program = found[0].program().to_string_lossy().into_owned();
        let words = [program].into_iter().chain(command[1..].iter().flat_map(expand)).collect();
        self.toolchains.extend(found);
        Ok(words)
    }

    /// The command that starts one of the files by its `#!` line.
    fn starting(&mut self, builder: &Builder, name: &str) -> Result<Vec<String>, Error> {
        let script = format!("{{folder}}/{name}");
        let Some(content) = self.tree.get(Path::new(name)).filter(|it| !content::is_native(it)) else {
            return Ok(vec![script]);
        };
        let shebang = Shebang::of(content).unwrap_or(Shebang { program: "/bin/sh".into(), args: Vec::new() });
        let interpreter = match builder.languages.tool_of(shebang.name()) {
            Some(tool) if tool != "bash" => self.resolve(builder, &[tool.to_owned()])?,
            _ => vec![self.add_interpreter(&shebang)?],
        };
        Ok([interpreter, shebang.args, vec![script]].concat())
    }

    /// A path outside the system is not taken at its word, or a script could have any file shown to it.
    fn add_interpreter(&mut self, shebang: &Shebang) -> Result<String, Error> {
        let is_system = shebang.program.canonicalize().is_ok_and(|real| language::is_system(&real));
        let found = if is_system && language::is_system(&shebang.program) {
            vec![shebang.program.clone()]
        } else {
            language::on_path(&[shebang.name().to_owned()])
        };
        let program = found.first().ok_or_else(|| language::Error::Missing {
            program: shebang.program.display().to_string(),
            remedy: "install it, or change the script's `#!` line".to_owned(),
        })?;
        let toolchain = Toolchain::unasked(Installation::of_program(program));
        let program = toolchain.program().to_string_lossy().into_owned();
        self.toolchains.push(toolchain);
        Ok(program)
    }

    /// Keeps the flags on the `#!` line, such as Python's `-u`, and the choice of shell.
    fn follow_shebang(&mut self, builder: &Builder, language: &Language) {
        let is_own = |it: &Shebang| {
            builder.languages.of_command(it.name()).is_some_and(|it| it.shell == language.shell)
        };
        let Some(shebang) = Shebang::of(&self.tree[&self.main]).filter(is_own) else { return };
        if language.shell && !builder.languages.is_source(&self.main) {
            // Such a script may end in a payload that no shell parses.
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
        for script in
            scripts.iter().filter_map(|name| self.tree.get(name)).filter(|it| !content::is_binary(it))
        {
            let script = text::decode(script);
            let mut tools: Vec<_> = content::words(&script)
                .filter_map(|word| builder.languages.tool_of(name_of(word.as_ref())))
                .collect();
            tools.sort_unstable();
            tools.dedup();
            for tool in tools {
                self.toolchains.extend(
                    builder.toolchains.find(&builder.languages, &Asked::tool(tool)).unwrap_or_default(),
                );
            }
        }
    }

    fn source_named(&self, entry: &str) -> Option<PathBuf> {
        let is_named =
            |name: &&PathBuf| *name == Path::new(entry) || name.with_extension("") == Path::new(entry);
        self.sources.iter().find(is_named).cloned()
    }

    /// Gives each source a name that its compiler takes. A file on its own becomes `main`, so that it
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
            let ending = builder.languages.ending(source).filter(|ending| language.endings.contains(ending));
            let ending = ending.or_else(|| language.endings.first().cloned()).unwrap_or_default();
            let name = source.with_file_name(format!("{stem}.{ending}"));
            if !self.tree.contains_key(&name)
                && let Some(content) = self.tree.remove(source)
            {
                self.tree.insert(name.clone(), content);
                self.renamed.push((
                    name_of(&name).to_owned(),
                    source.file_name().unwrap_or_default().to_string_lossy().into(),
                ));
                if self.main == *source {
                    self.main.clone_from(&name);
                }
                *source = name;
            }
        }
    }

    /// Covers all that decides what the program does, and nothing that differs between hosts that agree on it.
    pub fn key(&self) -> blake3::Hash {
        let portable = |command: &[String]| -> Vec<String> {
            command
                .iter()
                .enumerate()
                .map(|(at, word)| if at == 0 { name_of(word.as_ref()) } else { word }.to_owned())
                .collect()
        };
        let settings =
            self.language.map(|it| (&it.key, &it.env, &it.build_env, it.reserve_mib, &it.out_of_memory));
        let versions: Vec<_> = self.toolchains.iter().map(|toolchain| &toolchain.version).collect();
        let commands = (portable(&self.build), portable(&self.run));
        key::of("recipe", (settings, commands, versions, &self.main, &self.class, &self.sources, &self.tree))
    }
}
