//! Faulty zips, leftovers and layouts that were not asked for.

use super::*;
use crate::support::has;

const IMPORTING: &str = "from operator import neg as negate\nimport aid\nprint(aid.twice(int(input())))\n";
const DAMAGED: &[u8] = b"# to be damaged";

/// A zip in which `DAMAGED` fails its checksum, `again` is named `twice`, and `-> TARGET` makes a link.
fn faulty_zip(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options = zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, content) in entries {
        if let Some((name, target)) = name.split_once(" -> ") {
            zip.add_symlink(name, target, options).unwrap();
        } else {
            zip.start_file(*name, options).unwrap();
            zip.write_all(content).unwrap();
        }
    }
    let mut bytes = zip.finish().unwrap().into_inner();
    for (from, to) in [(DAMAGED, &b"!"[..]), (b"again", b"twice")] {
        for at in Vec::from_iter(memchr::memmem::find_iter(&bytes, from)) {
            bytes[at..][..to.len()].copy_from_slice(to);
        }
    }
    bytes
}

#[test]
fn a_faulty_entry_outside_a_submission_is_a_warning() {
    let long = format!("owls/{}.txt", "x".repeat(300));
    let entries: [(&str, &[u8]); 7] = [
        ("owls/double.sh", DOUBLE.as_bytes()),
        ("owls/venv/bin/python -> /usr/bin/python3", b""),
        ("owls/double.pdf", DAMAGED),
        ("owls/twice.txt", b"1"),
        ("owls/again.txt", b"2"),
        (&long, b""),
        ("larks/double.sh", TWO.as_bytes()),
    ];
    let dir = contest(&[("larks/double.sh", TWO)]);
    dir.write("class.zip", faulty_zip(&entries));
    dir.write("in/owls.zip", faulty_zip(&entries[..6]));
    for submissions in ["class.zip", "in"] {
        judge(&dir, &format!("grade double --submissions {submissions} --out out"))
            .exits(0)
            .stderr_has("/usr/bin/python3` leads outside")
            .stderr_has("double.pdf cannot be read")
            .stderr_has("two entries are named `owls/twice.txt`")
            .stderr_has("no file can have");
        assert_eq!(rows(&dir, "out"), ["1,owls,100,100", "2,larks,0,0"]);
    }
}

#[test]
fn a_faulty_entry_in_a_submission_leaves_only_that_incomplete() {
    let dir = contest(&[]);
    let class = faulty_zip(&[
        ("file/double.sh", DAMAGED),
        ("file/negate.sh", NEGATE.as_bytes()),
        ("folder/double/main.sh", DOUBLE.as_bytes()),
        ("folder/double/lib/table.txt", DAMAGED),
        ("module/double.py", IMPORTING.as_bytes()),
        ("module/aid.py", DAMAGED),
        ("nested/work.zip", DAMAGED),
        ("sound/double.sh", DOUBLE.as_bytes()),
        ("twice/double.sh", DOUBLE.as_bytes()),
        ("again/double.sh", TWO.as_bytes()),
    ]);
    dir.write("in", class);
    grade(&dir, "").exits(2);
    let expected = [
        "1,file,incomplete,100,incomplete",
        "1,sound,100,0,100",
        "3,folder,incomplete,0,incomplete",
        "3,module,incomplete,0,incomplete",
        "3,nested,incomplete,incomplete,incomplete",
        "3,twice,incomplete,0,incomplete",
    ];
    assert_eq!(rows(&dir, "out"), expected);
}

#[test]
fn versions_in_a_folder_are_rivals_and_tools_beneath_a_source_are_not() {
    let dir = contest(&[
        ("mains/double/main.sh", DOUBLE),
        ("mains/double/main.py", ""),
        ("versions/double/v1/double.sh", TWO),
        ("versions/double/v2/double.sh", DOUBLE),
        ("tools/double/double.sh", DOUBLE),
        ("tools/double/gen/main.py", ""),
        ("tools/double/check/main.sh", TWO),
        ("beside/double/double.sh", DOUBLE),
        ("beside/double/gen.py", ""),
        ("helper/double/test.sh", TWO),
        ("helper/double/src/main.sh", DOUBLE),
    ]);
    judge(&dir, ONE_PROBLEM)
        .exits(2)
        .stderr_has("mains/double/main.py and mains/double/main.sh each match")
        .stderr_has("versions/double/v1/double.sh and versions/double/v2/double.sh each match");
    assert_eq!(rows(&dir, "out")[..3], ["1,beside,100,100", "1,helper,100,100", "1,tools,100,100"]);
}

#[test]
fn a_folder_with_two_main_functions_is_judged_by_the_one_named_so() {
    if !has(&["cc"]) {
        return;
    }
    let right = "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\", n * 2); }\n";
    let wrong = "int main(void) { return 0; }\n";
    let dir = contest(&[
        ("owls/double/main.c", right),
        ("owls/double/old.c", wrong),
        ("larks/double/main.c", wrong),
        ("larks/double/new.c", right),
    ]);
    for _run_and_recalled in 0..2 {
        judge(&dir, ONE_PROBLEM)
            .exits(2)
            .stderr_has("larks/double/new.c scores more than larks/double/main.c");
        assert_eq!(rows(&dir, "out"), ["1,owls,100,100", "2,larks,incomplete,incomplete"]);
    }
}

#[test]
fn a_template_that_is_run_in_place_of_the_work_is_incomplete_also_after_a_merge() {
    let mut files = Vec::new();
    for (main, work) in [("a/double/main.sh", "a/double/double.sh"), ("b/double/main.sh", "b/double/lab.sh")]
    {
        files.extend([(main, "echo Hello\n"), (work, DOUBLE)]);
    }
    files.extend([("module/double/main.sh", "source aid.sh\n"), ("module/double/aid.sh", "echo 0\n")]);
    files.extend([("some/double/main.sh", TWO), ("some/double/old.sh", ""), ("lone/double.sh", "(")]);
    let dir = contest(&files);
    judge(&dir, ONE_PROBLEM)
        .exits(2)
        .stderr_has("a/double/double.sh scores more than a/double;")
        .stderr_has("b/double/lab.sh scores more than b/double;");
    let expected = [
        "1,a,incomplete,incomplete",
        "1,b,incomplete,incomplete",
        "1,lone,0,0",
        "1,module,0,0",
        "1,some,0,0",
    ];
    assert_eq!(rows(&dir, "out"), expected);
    for shard in 1..=2 {
        judge(&dir, &format!("grade double --submissions in --shard {shard}/2 --out {shard}"));
    }
    judge(&dir, "merge 2 1 --out merged").exits(2).stderr_has("b/double/lab.sh scores more");
    assert_eq!(rows(&dir, "merged"), expected);
}

#[test]
fn a_source_brings_the_modules_that_it_imports() {
    if !has(&["python3"]) {
        return;
    }
    let dir = contest(&[
        ("owls/double.py", IMPORTING),
        ("owls/aid.py", "from parts.main import twice\n"),
        ("owls/parts/main.py", "def twice(n): return 2 * n\n"),
        ("larks_7_901_double.py", IMPORTING),
        ("larks_7_902_aid.py", "def twice(n): return n + n\n"),
    ]);
    judge(&dir, "run double in/owls/double.py").exits(0);
    assert_eq!(judge(&dir, ONE_PROBLEM).exits(0).stderr, "");
    assert_eq!(rows(&dir, "out"), ["1,larks,100,100", "1,owls,100,100"]);
    dir.write("in/owls/parts/main.py", "def twice(n): return 0\n");
    judge(&dir, ONE_PROBLEM).exits(0);
    assert_eq!(rows(&dir, "out"), ["1,larks,100,100", "2,owls,0,0"]);

    dir.write("double/peek.py", "import answer\n");
    std::os::unix::fs::symlink("1.ans", dir.path("double/answer.py")).unwrap();
    judge(&dir, "run double double/peek.py").exits(1).stdout_has("ModuleNotFoundError");
}

#[test]
fn what_a_build_left_is_no_rival() {
    let dir = contest(&[
        ("built/double.sh", DOUBLE),
        ("built/double", "\x7fELF"),
        ("built/double.o", "\x7fELF"),
        ("cases/double.sh", DOUBLE),
        ("cases/double/1.in", "1"),
        ("cases/venv/lib/double.py", ""),
        ("cases/node_modules/double/index.js", ""),
        ("cases/lib/site-packages/double.py", ""),
        ("cmake/double/lab.sh", DOUBLE),
        ("cmake/double/cmake-build-debug/main.sh", TWO),
        ("cmake/double/out/CMakeFiles/main.sh", TWO),
    ]);
    judge(&dir, ONE_PROBLEM).exits(0);
    assert_eq!(rows(&dir, "out"), ["1,built,100,100", "1,cases,100,100", "1,cmake,100,100"]);
    dir.write("in/cmake/double/CMakeFiles/id.c", "");
    judge(&dir, "run double in/cmake/double").exits(0);
}

#[test]
fn a_class_that_is_taken_for_a_contestant_is_warned_of() {
    let dir = contest(&[
        ("9A/owls/double.sh", DOUBLE),
        ("9A/larks/negate.sh", NEGATE),
        ("9B/wrens/double.sh", DOUBLE),
    ]);
    grade(&dir, "")
        .exits(0)
        .stderr_has("9A is graded as one contestant, with work from both 9A/larks and 9A/owls")
        .stderr_has("if 9A is a class, grade it alone, with `--submissions in/9A` and an --out of its own");
    judge(&dir, "grade double negate --submissions in/9A --out 9A").exits(0);
    assert_eq!(rows(&dir, "9A"), ["1,larks,0,100,100", "1,owls,100,0,100"]);
}

#[test]
fn classes_of_every_layout_get_the_remedy() {
    let remedy = "is a class, grade it alone, with `--submissions 'in/year 9'`";
    let layouts = [
        (&["double.sh", "owls/double.sh", "larks/double.sh"][..], ""),
        (&["owls_7_901_double.sh", "larks_8_902_double.sh"], ""),
        (&["Owls_1_assignsubmission_file/lab.sh", "Larks_2_assignsubmission_file/lab.sh"], ""),
        (&["owls/lab.sh", "larks/mine.sh"], "--any-name"),
    ];
    for (files, flag) in layouts {
        let dir = contest(&[("wrens/double.sh", DOUBLE), ("rooks/double.sh", DOUBLE)]);
        files.iter().for_each(|file| _ = dir.write(&format!("in/year 9/{file}"), DOUBLE));
        let ended = judge(&dir, &format!("{ONE_PROBLEM} {flag}")).stderr_has(remedy);
        assert!(!ended.stderr.contains("double; keep only"), "{ended:?}");
    }

    let dir = contest(&[("9A/owls.sh", DOUBLE), ("9B/larks.sh", DOUBLE)]);
    judge(&dir, ONE_PROBLEM).exits(2).stderr_has("If its folders are classes");
    let files = ["9A/owls/double.sh", "9A/larks/double.sh", "9B/wrens/double.sh"];
    dir.write("all.zip", zip(&files.map(|file| (file, DOUBLE.as_bytes()))));
    judge(&dir, "grade double --submissions all.zip --out out")
        .exits(2)
        .stderr_has("once you have unpacked all.zip");
}

#[test]
fn finding_no_submission_is_an_error_unless_nothing_was_handed_in() {
    let dir = contest(&[("double/owls.sh", DOUBLE), ("negate/owls.sh", NEGATE)]);
    grade(&dir, "").exits(2).stderr_has("such as double/owls.sh").stderr_has("CONTESTANT/PROBLEM.EXT");
    let dir = contest(&[("owls/.keep", ""), ("larks/.keep", ""), ("list.xlsx", "")]);
    grade(&dir, "").exits(0);
    assert_eq!(rows(&dir, "out"), ["1,larks,0,0,0", "1,owls,0,0,0"]);
}

#[test]
fn work_in_a_form_that_cannot_be_judged_gets_an_incomplete_row() {
    let files = ["a.tar.gz", "b.rar", "c.7z", "d.pdf", "double.pdf", "owls.rar"].map(|name| (name, ""));
    let dir = contest(&[&files[..], &[("owls/double.sh", DOUBLE)]].concat());
    judge(&dir, ONE_PROBLEM).exits(2).stderr_has("a.tar.gz: only zips are unpacked");
    let expected = ["a", "b", "c", "d"].map(|name| format!("2,{name},incomplete,incomplete"));
    assert_eq!(rows(&dir, "out")[1..], expected);
}

#[test]
fn any_name_does_not_unwrap_a_sole_contestant() {
    for file in ["owls/lab 1.sh", "class/owls/lab 1.sh"] {
        let dir = contest(&[(file, DOUBLE)]);
        judge(&dir, &format!("{ONE_PROBLEM} --any-name")).exits(0);
        assert_eq!(rows(&dir, "out"), ["1,owls,100,100"]);
    }
}
