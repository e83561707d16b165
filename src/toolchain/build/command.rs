//! Makes a program of a command line, so that it runs confined as it would have run in the user's shell.

use std::ffi::OsString;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use super::content::{self, Shebang, name_of};
use super::named::Named;
use super::{Builder, Error, Identity, Program};
use crate::base::key;
use crate::model::Files;
use crate::toolchain::language::{self, Asked, Installation, Language, Toolchain};

/// The flags that commonly stand between a runtime and its script.
const PLAIN_FLAGS: [&str; 7] = ["-O", "-OO", "-B", "-S", "-u", "-x", "-jar"];

/// A command that starts with a source, or with an executable that has lost its x bit, is built as one.
pub fn as_files(words: &[OsString]) -> Option<Files> {
    let (first, args) = words.split_first().filter(|(first, _)| is_path(first))?;
    let (file, start) = (Path::new(first).metadata().ok()?, content::start_of(first.as_ref()));
    let runs = Shebang::of(&start).is_some()
        || (content::is_native(&start) && file.permissions().mode() & 0o111 != 0);
    (!runs).then(|| Files { args: args.to_vec(), ..Files::at(first) })
}

pub fn resolve(builder: &Builder, words: &[OsString]) -> Result<Program, Error> {
    let here = std::env::current_dir().map_err(Error::unreadable(Path::new(".")))?;
    let words = through_shebang(builder, words);
    let (first, args) =
        words.split_first().ok_or_else(|| Error::Unsupported("the command is empty".to_owned()))?;
    let mut toolchains = find(builder, first.as_ref(), &here)?;
    let own_language = builder.languages.of_command(name_of(first.as_ref()));

    // A shell or a wrapper such as `env` starts what its arguments name.
    let starts_others = own_language.is_none_or(|language| language.shell);
    if let Some(script) = own_language.and_then(|language| script_among(args, language)) {
        script.metadata().map_err(Error::unreadable(script))?;
    }
    let mut named = Named::new(builder, &here, own_language);
    if starts_others {
        args.iter().for_each(|arg| named.note_tools(&arg.to_string_lossy()));
    }
    let absolute_args: Vec<_> = args.iter().map(|arg| named.add_argument(arg)).collect();
    for tool in &named.tools {
        toolchains.extend(find(builder, tool.as_ref(), &here).unwrap_or_default());
    }
    let program = toolchains[0].program().to_owned();
    if toolchains[0].version.is_empty() {
        named.files.insert(program.clone());
    }
    let language = named.languages.iter().copied().min_by_key(|language| language.shell);
    let content = content_hash(&named, &toolchains, language)?;

    let mut built = Program::new(builder, Identity::new(language, content, &words), &toolchains);
    built.adopt(language);
    built.values = built.values.with("main", program);
    built.words = ["{main}".to_owned()]
        .into_iter()
        .chain(own_language.into_iter().flat_map(|it| it.command_args.clone()))
        .collect();
    built.view.readable.extend(named.files);
    built.view.listable.extend(named.searched);
    // Data that the user exposes is opened by the names that it has here.
    if named.needs_folder || builder.exposed.iter().any(|path| path.starts_with(&here)) {
        built.args = args.to_vec();
        built.view.listable.push(here.clone());
        built.folder = Some(here);
    } else {
        built.args = absolute_args;
    }
    Ok(built)
}

/// The source that a runtime is given first. If it is missing, that is a slip of the user's and no crash.
///
/// After a flag such as `-c` or `-m`, a word need not be a file.
fn script_among<'a>(args: &'a [OsString], language: &Language) -> Option<&'a Path> {
    let takes_no_value = |arg: &&OsString| PLAIN_FLAGS.iter().any(|flag| arg == flag);
    let script = Path::new(args.iter().find(|arg| !takes_no_value(arg))?);
    let ending = script.extension()?.to_str()?.to_owned();
    let is_flag = script.as_os_str().as_encoded_bytes().starts_with(b"-");
    (!is_flag && (language.endings.contains(&ending) || language.loads.contains(&ending))).then_some(script)
}

fn is_path(word: &OsString) -> bool {
    word.as_encoded_bytes().contains(&b'/')
}

/// Starts a script of the user's by its interpreter, which then needs finding like any other.
fn through_shebang(builder: &Builder, words: &[OsString]) -> Vec<OsString> {
    let script = words.first().and_then(|first| match first.to_str() {
        _ if is_known_tool(builder, first.as_ref()) => None,
        Some(name) if !is_path(first) => language::on_path(&[name.to_owned()]).into_iter().next(),
        _ => Some(first.into()),
    });
    let Some((shebang, script)) =
        script.and_then(|path| Some((Shebang::of(&content::start_of(&path))?, path)))
    else {
        return words.to_vec();
    };
    let interpreter = if shebang.program.is_file() { shebang.program.clone() } else { shebang.name().into() };
    let start = [interpreter.into()].into_iter().chain(shebang.args.into_iter().map(OsString::from));
    start.chain([script.into()]).chain(words[1..].iter().cloned()).collect()
}

/// Only what is on the user's `PATH` is trusted enough to be asked about itself, unconfined.
fn is_known_tool(builder: &Builder, program: &Path) -> bool {
    let is_on_path =
        |folder: &Path| folder.as_os_str().is_empty() || language::user_path().iter().any(|it| it == folder);
    builder.languages.tool_of(name_of(program)).is_some() && program.parent().is_some_and(is_on_path)
}

fn find(builder: &Builder, program: &Path, here: &Path) -> Result<Vec<Toolchain>, Error> {
    let (typed, tool) = (program.to_string_lossy().into_owned(), builder.languages.tool_of(name_of(program)));
    if let Some(tool) = tool.filter(|_| is_known_tool(builder, program)) {
        return Ok(builder
            .toolchains
            .find(&builder.languages, &Asked { tool: tool.to_owned(), typed: Some(typed) })?);
    }
    let path: PathBuf = if typed.contains('/') {
        program.metadata().map_err(Error::unreadable(program))?;
        here.join(program)
    } else {
        language::on_path(std::slice::from_ref(&typed)).into_iter().next().ok_or_else(|| {
            let remedy = if program.is_file() {
                format!("for the file here, write ./{typed}")
            } else {
                "install it".into()
            };
            language::Error::Missing { program: typed.clone(), remedy }
        })?
    };
    let mut installation =
        if tool.is_some() { Installation::of_tool(&path) } else { Installation::of_program(&path) };
    tool.inspect(|tool| builder.languages.add_reads(tool, &mut installation));
    Ok(vec![Toolchain::unasked(installation)])
}

fn content_hash(
    named: &Named,
    toolchains: &[Toolchain],
    language: Option<&Language>,
) -> Result<blake3::Hash, Error> {
    let versions: Vec<_> = toolchains.iter().map(|toolchain| &toolchain.version).collect();
    let settings = language.map(|language| (&language.command_args, &language.env, language.reserve_mib));
    let files = named.files.iter().map(|path| key::of_file(path).map_err(Error::unreadable(path)));
    let files = files.collect::<Result<Vec<_>, _>>()?;
    Ok(key::of("command", (named.builder.exposed_key(), versions, settings, files)))
}
