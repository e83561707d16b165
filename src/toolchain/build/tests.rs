//! What the builder guesses, and that the flag in each guess overrides it. `sh` stands in for the toolchains.

use super::*;

const TABLE: &str = r#"
[languages]
python3 = { tool = "sh", build = ["sh", "-c", "! grep -q 'print [0-9]' $0", "{main}"] }
python2 = { tool = "sh", build = [] }
java = { build = ["sh", "-c", "cp *.class $0", "{out}"], run = ["sh", "{class}"] }
"#;

/// Builds a folder, and returns the language and the file or class that starts, followed by the guesses.
fn build(files: &[(&str, &[u8])], language: Option<&str>, entry: Option<&str>) -> String {
    let [folder, cache] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    files.iter().for_each(|(name, content)| std::fs::write(folder.path().join(name), content).unwrap());
    let cache = Cache::at(cache.path().into());
    let builder = Builder::with(Languages::with_overrides(TABLE), cache, vec![], vec![]).at(Level::Off);
    let (language, entry) = (language.map(String::from), entry.map(String::from));
    let prefer = vec!["python3".into(), "python2".into()];
    let source = Source::from(Files { language, entry, prefer, ..Files::at(folder.path()) });
    let [program, cached] = [(); 2].map(|()| builder.build(&source, None).unwrap());
    assert_eq!(program.guesses, cached.guesses);
    let start = program.tidy(&program.command(Limits::GENEROUS).args.pop().unwrap().to_string_lossy());
    [vec![format!("{} {start}", program.identity.language.unwrap())], program.guesses].concat().join(": ")
}

#[test]
fn an_entry_file_or_a_language_is_a_guess_only_among_several() {
    let files: [(_, &[u8]); _] = [("a.py", b""), ("b.py", b"input()"), ("c.sh", b"")];
    let guess = "python3 b.py: guessed that the entry file is b.py, not a.py; choose with --entry";
    assert_eq!(build(&files[..2], None, None), guess);
    let guess =
        "python3 b.py: guessed that the language is Python 3, not Bash; choose with --language or --entry";
    assert_eq!(build(&files[1..], None, None), guess);
    assert_eq!(build(&files, None, Some("a.py")), "python3 a.py");
    assert_eq!(build(&files, None, Some("c.sh")), "bash c.sh");
    assert_eq!(build(&files, Some("bash"), None), "bash c.sh");
    assert_eq!(build(&[files[0], ("b.py", b"import a"), ("test.sh", b"")], None, None), "python3 b.py");
}

#[test]
fn python_2_is_a_guess_unless_it_is_declared() {
    for (source, reason) in [("raw_input()", "it calls raw_input()"), ("print 1", "it is not valid Python 3")]
    {
        let files = [("a.py", source.as_bytes())];
        let guess = format!("python2 a.py: run as Python 2, since {reason}; choose with --language");
        assert_eq!(build(&files, None, None), guess);
        assert_eq!(build(&files, Some("python2"), None), "python2 a.py");
    }
    assert_eq!(build(&[("a.py", b"raw_input()")], Some("python3"), None), "python3 a.py");
}

#[test]
fn a_main_class_is_a_guess_among_several_and_an_unreadable_one_can_start() {
    // A class file of Java 25 with one static method, laid out as in the JVM specification, section 4.1.
    let class = |descriptor: &[u8]| {
        let start = b"\xca\xfe\xba\xbe\0\0\0\x45\0\x05\x01\0\x01A\x07\0\x01\x01\0\x04main\x01\0";
        let end = [0x21_u16, 2, 0, 0, 0, 1, 9, 3, 4, 0, 0].map(u16::to_be_bytes);
        [&start[..], &[descriptor.len() as u8], descriptor, end.as_flattened()].concat()
    };
    let (main, other) = (class(b"([Ljava/lang/String;)V"), class(b"(I)V"));
    let files = [("A.class", &main[..]), ("B.java", b""), ("B.class", &main[..50]), ("C.class", &other)];
    let guess = "java B: guessed that the main class is B, not A; choose with --entry";
    assert_eq!(build(&files, None, None), guess);
    assert_eq!(build(&files, None, Some("A")), "java A");
    assert_eq!(build(&files, None, Some("B.java")), "java B");
    assert_eq!(build(&files[1..], None, None), "java B");
}

#[test]
fn a_hidden_folder_may_be_made_after_the_builder() {
    let folder = tempfile::tempdir().unwrap();
    let later = folder.path().join("out");
    let builder = Builder::new(vec![later.clone()], vec![folder.path().into()]).unwrap();
    assert!(builder.view(&[]).hidden.contains(&later));
}
