//! Reads the command that generates a test which a Polygon package does not hold.

use std::path::Path;

use super::assets;
use super::element::Element;
use crate::formats::Error;
use crate::formats::package::Contents;
use crate::model::{InputRecipe, Invocation, NamedFiles};

const REMEDY: &str = "download the full Linux package from Polygon, or run the package's doall.sh";

/// How to make the test at `index`, which is missing from `path`.
pub fn recipe(
    contents: &Contents,
    root: Element,
    tests: &[Element],
    index: usize,
    path: &Path,
) -> Result<InputRecipe, Error> {
    let Some((test, command)) = tests.get(index).and_then(|test| Some((test, test.attribute("cmd")?))) else {
        return Err(Error::invalid(path, "problem.xml lists this test, but it is missing"));
    };
    let refusal = |why| {
        Error::unsupported(path, format!("generating this missing test with `{command}`, {why},"), REMEDY)
    };
    let words = words(command).ok_or_else(|| refusal("which Windows and a shell would split differently"))?;
    let (name, args) = words.split_first().ok_or_else(|| test.invalid("has an empty `cmd`"))?;
    let is_named = |executable: &Element| {
        let source = executable.first("source").and_then(|source| source.attribute("path"));
        source.and_then(|path| Path::new(path).file_stem()).is_some_and(|stem| stem == &**name)
    };
    let generator = root.all("files/executables/executable").into_iter().find(is_named);
    let generator = generator.ok_or_else(|| refusal("whose generator is not among the executables"))?;

    // A command that stands for several tests writes a file for each, named by the test's number.
    let is_shared = tests.iter().filter(|other| other.attribute("cmd") == Some(command)).nth(1).is_some();
    let named = test.attribute("from-file");
    if named.is_some_and(|name| !NamedFiles::is_plain(name)) {
        return Err(test.invalid("must have a plain file name in `from-file`"));
    }
    let number = named.map_or((index + 1).to_string(), str::to_owned);
    Ok(InputRecipe::Invoked(Invocation {
        files: ["", "0", "00"].map(|zeros| format!("{zeros}{number}")).into(),
        may_print: !is_shared && named.is_none(),
        ..Invocation::printing(assets::tool(contents, root, generator)?, args.to_vec())
    }))
}

/// Double quotes join words. Polygon's scripts for Windows and for a shell agree on that, and on no other quoting.
fn words(command: &str) -> Option<Vec<String>> {
    if !command.contains(['"', '\'']) {
        return Some(command.split_whitespace().map(str::to_owned).collect());
    }
    let has_single_quotes = command.split('"').step_by(2).any(|unquoted| unquoted.contains('\''));
    let is_plain =
        !has_single_quotes && !command.contains(['\\', '$', '`', '%', '#']) && !command.contains("\"\"");
    shlex::split(command).filter(|_| is_plain)
}
