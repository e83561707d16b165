//! Submissions as people and platforms hand them in.

use std::os::unix::fs::symlink;

use super::*;
use crate::support::has;

#[test]
fn any_case_nesting_and_accents_are_taken() {
    let dir = contest(&[
        ("Lag A\u{30a}sna/DOUBLE.SH", DOUBLE),
        ("Lag A\u{30a}sna/my work/week 1/Negate.sh", NEGATE),
        ("folders/Double/main.sh", DOUBLE),
        ("folders/Double/notes.txt", "hello"),
        ("folders/double.pdf", "%PDF"),
        ("folders/.DS_Store", ""),
        ("idle/essay.txt", "hello"),
        ("list.xlsx", ""),
    ]);
    let inner = zip(&[("negate.sh", NEGATE.as_bytes())]);
    dir.write("in/zipped.zip", zip(&[("zipped/double.sh", TWO.as_bytes()), ("zipped/more.zip", &inner)]));
    let ended = grade(&dir, "")
        .exits(0)
        .stderr_has("idle/essay.txt matches no problem")
        .stderr_has("list.xlsx is in no contestant's folder")
        .stderr_has("folders/double.pdf is not a program");
    assert_eq!(ended.stderr.lines().count(), 3, "{ended:?}");
    assert_eq!(
        rows(&dir, "out"),
        ["1,Lag Åsna,100,100,200", "2,folders,100,0,100", "2,zipped,0,100,100", "4,idle,0,0,0"]
    );
    assert_eq!(results(&dir, "out")["warnings"].as_array().unwrap().len(), 3);
    assert!(!dir.path("out/.unpacked").exists());
}

#[test]
fn zips_from_windows_and_a_mac_are_read_through_what_encloses_them() {
    let dir = contest(&[]);
    let mut windows = zip(&[
        ("Class\\Lag XYZ\\double.sh", DOUBLE.replace('\n', "\r\n").as_bytes()),
        ("Class\\owls\\negate.sh", NEGATE.as_bytes()),
        ("Class\\owls\\Thumbs.db", b""),
        ("Class\\double.pdf", b"the statement"),
        ("Class\\negate.sh", b"the teacher's own"),
    ]);
    for at in Vec::from_iter(memchr::memmem::find_iter(&windows, b"Lag XYZ")) {
        windows[at + 4..at + 7].copy_from_slice(b"\x86\x84\x94");
    }
    let mac = zip(&[
        ("Class/Lag a\u{30a}a\u{308}o\u{308}/double.sh", DOUBLE.as_bytes()),
        ("__MACOSX/Class/owls/._negate.sh", b"\0"),
        ("Class/owls/negate.sh", NEGATE.as_bytes()),
    ]);
    for download in [windows, zip(&[("Archive.zip", &mac)])] {
        dir.write("all.zip", download);
        judge(&dir, "grade double negate --submissions all.zip --out out").exits(0);
        assert_eq!(rows(&dir, "out"), ["1,Lag åäö,100,0,100", "1,owls,0,100,100"]);
    }
}

#[test]
fn a_sole_contestant_is_not_taken_for_an_enclosing_folder() {
    let dir = contest(&[("owls/double.sh", DOUBLE), ("owls/drafts/first.sh", TWO)]);
    grade(&dir, "").exits(0);
    assert_eq!(rows(&dir, "out"), ["1,owls,100,0,100"]);
}

#[test]
fn moodle_downloads_keep_namesakes_apart() {
    let dir = contest(&[
        ("Night Owls_11_assignsubmission_file_/double.sh", DOUBLE),
        ("Night Owls_11_assignsubmission_onlinetext_/onlinetext.html", "<p>"),
        ("Night Owls_12_assignsubmission_file/double.sh", TWO),
        ("Larks_13_assignsubmission_file_double.sh", DOUBLE),
        ("Larks_13_assignsubmission_file_negate.sh", NEGATE),
    ]);
    assert_eq!(grade(&dir, "").exits(0).stderr, "");
    assert_eq!(
        rows(&dir, "out"),
        ["1,Larks,100,100,200", "2,Night Owls (11),100,0,100", "3,Night Owls (12),0,0,0"]
    );
}

#[test]
fn canvas_downloads_lose_their_labels() {
    let dir = contest(&[
        ("owls_7_901_double-2.sh", DOUBLE),
        ("owls_7_902_Negate.sh", NEGATE),
        ("wrens_9_text.html", "<p>"),
    ]);
    dir.write("in/larks_LATE_8_903_handin.zip", zip(&[("negate.sh", NEGATE.as_bytes())]));
    grade(&dir, "").exits(0);
    assert_eq!(rows(&dir, "out"), ["1,owls,100,100,200", "2,larks,0,100,100", "3,wrens,0,0,0"]);
}

#[test]
fn canvas_names_may_have_hyphens_and_numbers_of_their_own() {
    let dir = contest(&[
        ("night-owls_7_901_double-1.sh", DOUBLE),
        ("larks--sky_late_8_902_double-2-1.sh", DOUBLE),
        ("parts_9_903_main-1.sh", "read n; echo $((n + n))\n"),
        ("parts_9_904_part-1.sh", ""),
        ("parts_9_905_part-2.sh", ""),
        ("wrens_10_906_main.sh", "source \"$(dirname \"$0\")/step-1.sh\"\n"),
        ("wrens_10_907_step-1-1.sh", DOUBLE),
    ]);
    judge(&dir, ONE_PROBLEM).exits(0);
    let expected = ["larks--sky", "night-owls", "parts", "wrens"].map(|name| format!("1,{name},100,100"));
    assert_eq!(rows(&dir, "out"), expected);
}

#[test]
fn an_upload_finds_its_own_header_and_nobody_elses() {
    if !has(&["cc"]) {
        return;
    }
    let program = "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\", n * 2); }\n";
    let dir = contest(&[
        ("owls_7_901_double.c", "#include \"all.h\"\n"),
        ("owls_7_902_all.h", program),
        ("cuckoo.c", "#include \"owls_7_902_all.h\"\n"),
    ]);
    judge(&dir, ONE_PROBLEM).exits(0).stdout_has("CE");
    assert_eq!(rows(&dir, "out"), ["1,owls,100,100", "2,cuckoo,0,0"]);
}

#[test]
fn with_one_problem_a_file_may_be_named_after_its_contestant() {
    let dir = contest(&[("team.one.sh", DOUBLE), ("larks/double.sh", DOUBLE), ("wrens/lab 3.sh", DOUBLE)]);
    for flag in ["", "--any-name"] {
        assert_eq!(judge(&dir, &format!("{ONE_PROBLEM} {flag}")).exits(0).stderr, "");
        assert_eq!(rows(&dir, "out"), ["1,larks,100,100", "1,team.one,100,100", "1,wrens,100,100"]);
    }
}

#[test]
fn what_cannot_be_told_is_incomplete_and_stops_nobody_else() {
    let dir = contest(&[
        ("twice/double.sh", DOUBLE),
        ("twice/old/Double.sh", TWO),
        ("twice/negate.sh", NEGATE),
        ("broken.zip", "PK\x03\x04 and no more"),
        ("packed/double.rar", "Rar!"),
        ("sound/double.sh", DOUBLE),
        ("linked/negate.sh", TWO),
    ]);
    symlink("../sound/double.sh", dir.path("in/linked/double.sh")).unwrap();
    grade(&dir, "")
        .exits(2)
        .stderr_has("twice/double.sh and twice/old/Double.sh each match double")
        .stderr_has("cannot read broken.zip")
        .stderr_has("double.rar is not a program")
        .stderr_has("linked/double.sh: it is a link");
    let expected = [
        "1,sound,100,0,100",
        "1,twice,incomplete,100,incomplete",
        "3,broken,incomplete,incomplete,incomplete",
        "3,linked,incomplete,0,incomplete",
        "3,packed,incomplete,0,incomplete",
    ];
    assert_eq!(rows(&dir, "out"), expected);
}

#[test]
fn a_folder_that_leaves_its_program_open_is_not_guessed_at_in_silence() {
    let dir = contest(&[
        ("rivals/double/double.sh", DOUBLE),
        ("rivals/double/Double.py", ""),
        ("unnamed/double/a.sh", DOUBLE),
        ("unnamed/double/b.sh", DOUBLE),
        ("essays/double/a.txt", ""),
        ("essays/double/b.pdf", ""),
        ("zipped/double/README.txt", ""),
    ]);
    dir.write("in/zipped/double/code.zip", zip(&[("lab.sh", DOUBLE.as_bytes())]));
    judge(&dir, ONE_PROBLEM)
        .exits(2)
        .stderr_has("rivals/double/Double.py and rivals/double/double.sh each match double")
        .stderr_has("unnamed/double has several programs and none named `main`")
        .stderr_has("essays/double holds no program");
    assert_eq!(rows(&dir, "out")[..2], ["1,unnamed,100,100", "1,zipped,100,100"]);
}

#[test]
fn a_zip_past_one_contestants_room_is_refused_unread() {
    let dir = contest(&[("owls/double.sh", DOUBLE)]);
    let mut huge = zip(&[("double.sh", DOUBLE.as_bytes())]);
    let size = memchr::memmem::find(&huge, b"PK\x01\x02").unwrap() + 24;
    huge[size..size + 4].copy_from_slice(&(513_u32 << 20).to_le_bytes());
    dir.write("in/larks.zip", huge);
    judge(&dir, ONE_PROBLEM).exits(2).stderr_has("more than the limit of 512 MiB");
    assert_eq!(rows(&dir, "out"), ["1,owls,100,100", "2,larks,incomplete,incomplete"]);
}

#[test]
fn results_kept_among_the_submissions_are_no_contestant() {
    let dir = contest(&[("owls/double.sh", DOUBLE), ("larks/double.sh", TWO)]);
    for _ in 0..2 {
        judge(&dir, "grade double --submissions in --out in/results").exits(0);
        assert_eq!(rows(&dir, "in/results"), ["1,owls,100,100", "2,larks,0,0"]);
    }
}

#[test]
fn mistakes_on_the_command_line_are_named() {
    let dir = contest(&[("owls/double.sh", DOUBLE)]);
    add_case(&dir, "other/Double", 1, 2);
    dir.write("empty/.keep", "");
    let table = [
        ("double --submissions absent --out out", "cannot read the submissions in absent"),
        ("double other/Double --submissions in --out out", "two of the problems are named `Double`"),
        ("double --submissions in --out in/", "is the folder of submissions"),
        ("double --submissions in --out double/1.in", "is a file"),
        ("double --submissions in --out out --shard 0/2", "write I/N"),
        ("double negate --submissions in --out out --any-name", "one problem"),
        ("double --submissions empty --out elsewhere", "found no contestant in empty"),
        ("double --submissions double/1.in --out elsewhere", "not a zip"),
        ("double --submissions in/owls/double.sh --out elsewhere", "it is one program"),
        ("double --submissions in --out elsewhere --rejudge=larks", "no contestant and no problem"),
        ("double --submissions in --out elsewhere --rejudge=owl", "did you mean `owls`"),
        ("double --submissions in --out out --rejudge owls", "write `--rejudge=owls`"),
        ("double negate --rejudge ./negate/ --submissions in --out out", "write `--rejudge=negate`"),
        ("double --submissions in --out out --rejudge=owls --rejudge double", "write `--rejudge=double`"),
        ("absent --rejudge double --submissions in --out out", "error: `absent` is not a folder"),
    ];
    for (line, words) in table {
        judge(&dir, &format!("grade {line}")).exits(2).stderr_has(words);
    }
    assert!(!dir.path("out").exists());
}
