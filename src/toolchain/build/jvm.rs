//! Class names: the one that a Java file must be named after, and the one that holds `main`.

use std::fs;
use std::path::Path;

use walkdir::WalkDir;

use super::Error;

const STATIC: u16 = 0x8;
const WITH_ARGUMENTS: &[u8] = b"([Ljava/lang/String;)V";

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

fn is_type_keyword(word: &str) -> bool {
    matches!(word, "class" | "interface" | "enum" | "record")
}

/// The names and keywords outside comments, literals and brackets.
fn top_level_words(mut rest: &str) -> Vec<&str> {
    let is_in_word = |c: char| c.is_alphanumeric() || matches!(c, '_' | '$');
    let (mut words, mut depth) = (Vec::new(), 0_isize);
    while let Some(first) = rest.chars().next() {
        let enclosures = [("//", "\n"), ("/*", "*/"), ("\"\"\"", "\"\"\""), ("\"", "\""), ("'", "'")];
        if let Some((start, end)) = enclosures.iter().find(|(start, _)| rest.starts_with(start)) {
            rest = after(&rest[start.len()..], end, first != '/');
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

fn after<'a>(text: &'a str, end: &str, has_escapes: bool) -> &'a str {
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

/// The class to start among those compiled into `out`. `stem` is that of the main source file.
pub fn main_class(out: &Path, entry: Option<&str>, stem: &str) -> Result<String, Error> {
    let mut found = Vec::new();
    for file in WalkDir::new(out).into_iter().flatten().filter(|entry| entry.file_type().is_file()) {
        let name = file.path().strip_prefix(out).ok().and_then(|name| name.to_str()?.strip_suffix(".class"));
        if let Some(name) = name {
            found.push((main_rank(&fs::read(file.path())?), name.replace('/', ".")));
        }
    }
    let simple = |class: &str| class.rsplit('.').next().unwrap_or(class).to_owned();
    if let Some(entry) = entry {
        let named = found
            .into_iter()
            .map(|(_, class)| class)
            .filter(|class| class == entry || simple(class) == entry);
        return named
            .min_by_key(String::len)
            .ok_or_else(|| Error::Compile(format!("there is no class `{entry}` to start")));
    }
    let rank = |(rank, class): (Option<u8>, String)| {
        let simple = simple(&class).to_lowercase();
        let is = |name: &str| simple == name || simple.strip_suffix("kt") == Some(name);
        Some((rank?, !is(&stem.to_lowercase()), !is("main"), class.contains('$'), class))
    };
    let best = found.into_iter().filter_map(rank).min().map(|(.., class)| class);
    best.ok_or_else(|| Error::Compile("no class has a `main` method to start".to_owned()))
}

/// How usual a class's `main` is, if it has one. The layout is that of the JVM specification, section 4.1.
fn main_rank(class: &[u8]) -> Option<u8> {
    let mut bytes = Bytes(class.get(8..)?);
    let count = usize::from(bytes.short()?);
    let mut texts: Vec<&[u8]> = vec![&[]];
    while texts.len() < count {
        let tag = bytes.take(1)?[0];
        let length = match tag {
            1 => bytes.short()?.into(),
            7 | 8 | 16 | 19 | 20 => 2,
            15 => 3,
            5 | 6 => 8,
            _ => 4,
        };
        texts.push(bytes.take(length)?);
        texts.extend(matches!(tag, 5 | 6).then_some(&[][..]));
    }
    bytes.take(6)?;
    let interfaces = bytes.short()?;
    bytes.take(2 * usize::from(interfaces))?;
    bytes.members()?;
    let rank = |[flags, name, signature]: [u16; 3]| {
        let text = |index: u16| texts.get(usize::from(index)).copied();
        match (text(name)?, text(signature)?) {
            (b"main", WITH_ARGUMENTS) => Some(u8::from(flags & STATIC == 0)),
            (b"main", b"()V") => Some(2),
            _ => None,
        }
    };
    bytes.members()?.into_iter().filter_map(rank).min()
}

struct Bytes<'a>(&'a [u8]);

impl<'a> Bytes<'a> {
    fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        self.0.split_off(..length)
    }

    fn short(&mut self) -> Option<u16> {
        Some(u16::from_be_bytes(self.take(2)?.try_into().ok()?))
    }

    /// The flags, name and signature of each field or method.
    fn members(&mut self) -> Option<Vec<[u16; 3]>> {
        let count = self.short()?;
        let member = |_| {
            let member = [self.short()?, self.short()?, self.short()?];
            for _ in 0..self.short()? {
                let length = u32::from_be_bytes(self.take(6)?[2..].try_into().ok()?);
                self.take(length.try_into().ok()?)?;
            }
            Some(member)
        };
        (0..count).map(member).collect()
    }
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

    #[test]
    fn a_class_file_cut_anywhere_has_no_main() {
        let pool = [&[0, 5, 5][..], &[0; 8], &[1, 0, 4], b"main", &[1, 0, 22], WITH_ARGUMENTS].concat();
        let class = [&[0; 8][..], &pool, &[0; 10], &[0, 1, 0, 9, 0, 3, 0, 4, 0, 0]].concat();
        assert_eq!(main_rank(&class), Some(0));
        assert!((0..class.len()).all(|length| main_rank(&class[..length]).is_none()));
    }
}
