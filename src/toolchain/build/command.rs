//! Turns a command line into a [`Program`] that runs in the sandbox as it would in the user's shell.

use std::ffi::OsString;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use tracing::debug;

use super::content::{self, Shebang, name_of};
use super::dependencies::CommandDependencies;
use super::{Builder, Error, Identity, Program};
use crate::base::key;
use crate::model::Files;
use crate::toolchain::language::{self, Installation, Language, Toolchain};

/// Flags without a value that often come between a runtime and its script.
const FLAGS_WITHOUT_VALUE: [&str; 7] = ["-O", "-OO", "-B", "-S", "-u", "-x", "-jar"];

/// If the command's first word is a source, or an executable without its x bit, returns it as files to build.
pub fn as_files(words: &[OsString]) -> Option<Files> {
    let (first, args) = words.split_first().filter(|(first, _)| is_path(first))?;
    let (file, start) = (Path::new(first).metadata().ok()?, content::first_bytes(first.as_ref()));
    let runs = Shebang::of(&start).is_some()
        || (content::is_native(&start) && file.permissions().mode() & 0o111 != 0);
    (!runs).then(|| Files { args: args.to_vec(), ..Files::at(first) })
}

pub fn resolve(builder: &Builder, words: &[OsString]) -> Result<Program, Error> {
    let here = std::env::current_dir().map_err(Error::unreadable(Path::new(".")))?;
    let words = with_interpreter(builder, words);
    let (first, args) =
        words.split_first().ok_or_else(|| Error::Unsupported("the command is empty".to_owned()))?;
    let mut toolchains = find_toolchains(builder, first.as_ref(), &here)?;
    let own_language = builder.languages.of_command(name_of(first.as_ref()));

    if let Some(script) = own_language.and_then(|language| script_among(args, language)) {
        script.metadata().map_err(Error::unreadable(script))?;
    }
    let mut dependencies = CommandDependencies::new(builder, &here, own_language);
    // A shell or a wrapper such as `env` starts what its arguments name.
    if own_language.is_none_or(|language| language.shell) {
        args.iter().for_each(|arg| dependencies.add_tools(&arg.to_string_lossy()));
    }
    let absolute_args: Vec<_> = args.iter().map(|arg| dependencies.add_argument(arg)).collect();
    for tool in &dependencies.tools {
        toolchains.extend(find_toolchains(builder, tool.as_ref(), &here).unwrap_or_default());
    }
    let program = toolchains[0].program().to_owned();
    if toolchains[0].version.is_empty() {
        dependencies.add_file(program.clone(), "the command starts it");
    }
    for Installation { program, readable, .. } in toolchains.iter().map(|toolchain| &toolchain.installation) {
        debug!("the tool {program:?} and its files {readable:?} are visible: the command uses it");
    }
    debug!("nothing else is visible but the system's folders, unless --expose adds it");
    let language = dependencies.languages.iter().copied().min_by_key(|language| language.shell);
    debug!("the command's language is {}", language.map_or("unknown", |language| &language.name));
    let versions = Vec::from_iter(toolchains.iter().map(|toolchain| &toolchain.version));
    let settings = language.map(|own| (&own.command_args, &own.env, own.reserve_mib, own.overhead_mib));
    let files = dependencies.files.iter().map(|path| key::of_file(path).map_err(Error::unreadable(path)));
    let files = files.collect::<Result<Vec<_>, _>>()?;
    let content = key::of("command", (builder.exposed_key(), versions, settings, files));

    let mut built =
        Program::new(builder, Identity::new(language, &toolchains, content, &words), &toolchains, language);
    built.values = built.values.with("main", program).with_all("flags", &toolchains[0].flags);
    built.words = vec!["{main}".to_owned()];
    built.words.extend(own_language.into_iter().flat_map(|language| language.command_args.clone()));
    built.view.readable.extend(dependencies.files);
    built.view.listable.extend(dependencies.searched);
    // Run in the current folder if it has exposed files too, so that their relative paths work.
    if dependencies.needs_folder || builder.exposed.iter().any(|path| path.starts_with(&here)) {
        debug!("the command starts in {here:?} and may list it: it may use relative paths");
        built.args = args.to_vec();
        built.view.listable.push(here.clone());
        built.folder = Some(here);
    } else {
        built.args = absolute_args;
    }
    Ok(built)
}

/// The script that a runtime is asked to run. A missing one is reported as a usage error, not as RTE.
///
/// After a flag such as `-c` or `-m`, a word need not be a file.
fn script_among<'a>(args: &'a [OsString], language: &Language) -> Option<&'a Path> {
    let takes_no_value = |arg: &&OsString| FLAGS_WITHOUT_VALUE.iter().any(|flag| arg == flag);
    let script = Path::new(args.iter().find(|arg| !takes_no_value(arg))?);
    let extension = script.extension()?.to_str()?.to_owned();
    let is_flag = script.as_os_str().as_encoded_bytes().starts_with(b"-");
    (!is_flag && (language.extensions.contains(&extension) || language.loads.contains(&extension)))
        .then_some(script)
}

fn is_path(word: &OsString) -> bool {
    word.as_encoded_bytes().contains(&b'/')
}

/// If the command is a script, prepends the interpreter from its `#!` line, so that its toolchain is found.
fn with_interpreter(builder: &Builder, words: &[OsString]) -> Vec<OsString> {
    let script = words.first().and_then(|first| match first.to_str() {
        _ if is_known_tool(builder, first.as_ref()) => None,
        Some(name) if !is_path(first) => language::which(name),
        _ => Some(first.into()),
    });
    let shebang = script.as_deref().and_then(|script| Shebang::of(&content::first_bytes(script)));
    let Some((shebang, script)) = shebang.zip(script) else { return words.to_vec() };
    let interpreter = if shebang.program.is_file() { shebang.program.clone() } else { shebang.name().into() };
    let start = [interpreter.into()].into_iter().chain(shebang.args.into_iter().map(OsString::from));
    start.chain([script.into()]).chain(words[1..].iter().cloned()).collect()
}

/// Whether it is in the table and on the user's `PATH`. Only such tools are probed, as a probe is unconfined.
fn is_known_tool(builder: &Builder, program: &Path) -> bool {
    let is_on_path =
        |folder: &Path| folder.as_os_str().is_empty() || language::user_path().contains(&folder.into());
    builder.languages.tool_of(name_of(program)).is_some() && program.parent().is_some_and(is_on_path)
}

fn find_toolchains(builder: &Builder, program: &Path, here: &Path) -> Result<Vec<Toolchain>, Error> {
    let (typed, tool) = (program.to_string_lossy().into_owned(), builder.languages.tool_of(name_of(program)));
    if let Some(tool) = tool.filter(|_| is_known_tool(builder, program)) {
        return Ok(builder.toolchains.find(&builder.languages, tool, Some(&typed))?);
    }
    let path: PathBuf = if typed.contains('/') {
        program.metadata().map_err(Error::unreadable(program))?;
        here.join(program)
    } else {
        language::which(&typed).ok_or_else(|| {
            let remedy = program.is_file().then(|| format!("for the file here, write ./{typed}"));
            let remedy = remedy.unwrap_or("install it".into());
            language::Error::Missing { program: typed.clone(), remedy }
        })?
    };
    let mut installation =
        if tool.is_some() { Installation::of_tool(&path) } else { Installation::of_program(&path) };
    tool.inspect(|tool| installation.add_matching(&builder.languages.tool(tool).reads));
    Ok(vec![Toolchain::unprobed(installation)])
}
