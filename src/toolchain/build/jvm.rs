//! Finds JVM class names: the one that a Java file must be named after, and those that have `main`.

use std::fs;
use std::ops::Range;
use std::path::Path;

use cafebabe::{MethodAccessFlags, MethodInfo, ParseOptions};
use walkdir::WalkDir;

use super::{Error, Recipe};

/// The class parser recurses into annotations, which a submission can nest deeply.
const PARSER_STACK_BYTES: usize = 256 << 20;
const COMMENTS: [(&str, &str); 2] = [("//", "\n"), ("/*", "*/")];

/// The public type at the top level of a Java source.
pub fn public_class(source: &str) -> Option<&str> {
    let mut words = top_level_words(source).into_iter().skip_while(|word| *word != "public");
    words.find(|word| is_type_keyword(word))?;
    words.next()
}

/// The type at the top level of a Java source in which `main` is written.
pub fn class_with_main(source: &str) -> Option<&str> {
    let words = top_level_words(&source[..source.find("void main")?]);
    words.windows(2).rfind(|pair| is_type_keyword(pair[0])).map(|pair| pair[1])
}

/// Where a Java source's `package` statement is. Only comments may come before it.
pub fn package_statement(source: &str) -> Option<Range<usize>> {
    let mut rest = source.trim_start();
    while let Some((_, end)) = COMMENTS.iter().find(|(start, _)| rest.starts_with(start)) {
        rest = skip_past(&rest[2..], end, false).trim_start();
    }
    let start = source.len() - rest.len();
    let end = rest
        .strip_prefix("package")
        .filter(|name| name.starts_with(char::is_whitespace))
        .and(rest.find(';'))?;
    Some(start..start + end + 1)
}

fn is_type_keyword(word: &str) -> bool {
    matches!(word, "class" | "interface" | "enum" | "record")
}

/// The names and keywords outside comments, literals and brackets.
fn top_level_words(mut rest: &str) -> Vec<&str> {
    let is_in_word = |c: char| c.is_alphanumeric() || matches!(c, '_' | '$');
    let (mut words, mut depth) = (Vec::new(), 0_isize);
    while let Some(first) = rest.chars().next() {
        let delimiters = [COMMENTS[0], COMMENTS[1], ("\"\"\"", "\"\"\""), ("\"", "\""), ("'", "'")];
        if let Some((start, end)) = delimiters.iter().find(|(start, _)| rest.starts_with(start)) {
            rest = skip_past(&rest[start.len()..], end, first != '/');
        } else if is_in_word(first) {
            let word;
            (word, rest) = rest.split_at(rest.find(|c| !is_in_word(c)).unwrap_or(rest.len()));
            words.extend((depth == 0).then_some(word));
        } else {
            depth += isize::from(matches!(first, '{' | '(')) - isize::from(matches!(first, '}' | ')'));
            rest = &rest[first.len_utf8()..];
        }
    }
    words
}

fn skip_past<'a>(text: &'a str, end: &str, has_escapes: bool) -> &'a str {
    let mut chars = text.chars();
    loop {
        if let Some(rest) = chars.as_str().strip_prefix(end) {
            return rest;
        }
        match chars.next() {
            Some('\\') if has_escapes => _ = chars.next(),
            Some(_) => {}
            None => return "",
        }
    }
}

/// The class in `out` to start, followed by the others whose `main` has the same form.
pub fn main_classes(out: &Path, recipe: &Recipe) -> Result<Vec<String>, Error> {
    let (entry, mut ranked) = (recipe.class.as_deref(), Vec::new());
    for file in WalkDir::new(out).into_iter().flatten().filter(|entry| entry.file_type().is_file()) {
        let name = file.path().strip_prefix(out).ok().and_then(|name| name.to_str()?.strip_suffix(".class"));
        let Some(class) = name.map(|name| name.replace('/', ".")) else { continue };
        let rank = match entry {
            Some(entry) => (class == entry || simple_name(&class) == entry).then_some(class.len()),
            None => main_rank(&fs::read(file.path())?),
        };
        let by_name = [&recipe.main, Path::new("main")].map(|file| !is_named_after(&class, file));
        ranked.extend(rank.map(|rank| (rank, by_name, class.contains('$'), class)));
    }
    ranked.sort();
    match (ranked.chunk_by(|one, other| one.0 == other.0).next(), entry) {
        (Some(best), _) => Ok(best.iter().map(|(.., class)| class.clone()).collect()),
        (None, Some(entry)) => Err(Error::Compile(format!("there is no class `{entry}` to start"))),
        (None, None) => Err(Error::Compile("no class has a `main` method to start".to_owned())),
    }
}

/// Ignores letter case, and the `Kt` that Kotlin appends.
pub fn is_named_after(class: &str, source: &Path) -> bool {
    let stem = source.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    matches!(simple_name(class).to_lowercase().strip_prefix(&stem), Some("" | "kt"))
}

fn simple_name(class: &str) -> &str {
    class.rsplit('.').next().unwrap_or(class)
}

/// 0 for `static void main(String[])`, more for the other forms of `main`, and `None` without one.
///
/// The parser rejects some classes that the JVM runs, so one that mentions `main` and does not parse gets 0.
fn main_rank(class: &[u8]) -> Option<usize> {
    memchr::memmem::find(class, b"\0\x04main")?;
    let rank = |method: &MethodInfo| match &*method.descriptor.to_string() {
        "([Ljava/lang/String;)V" => {
            Some(usize::from(!method.access_flags.contains(MethodAccessFlags::STATIC)))
        }
        "()V" => Some(2),
        _ => None,
    };
    let parse = || {
        let class =
            cafebabe::parse_class_with_options(class, ParseOptions::default().parse_bytecode(false)).ok()?;
        Some(class.methods.iter().filter(|method| method.name == "main").filter_map(rank).min())
    };
    let thread = std::thread::Builder::new().stack_size(PARSER_STACK_BYTES);
    std::thread::scope(|scope| thread.spawn_scoped(scope, parse).ok()?.join().ok()?).unwrap_or(Some(0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_public_class_is_found_past_everything_that_looks_like_one() {
        let source = r#"package a.b; // public class InComment
            /* public class InBlock */ class First { public static class Nested { char c = '}', d = '\''; }
                String s = "} public class InString \" {", t = """
                } public class InText """; }
            public @Marked(Other.class) final class Lösning<T> {}"#;
        assert_eq!(public_class(source), Some("Lösning"));
        assert_eq!(public_class("class A { public class B {} }"), None);
        assert_eq!(public_class("public class"), None);
        assert_eq!(public_class("/* \"\\"), None);
    }
}
