//! `--roster`, `--adjust`, `--late-penalty`, `--reveal` and identical sources.

use std::io::Read;

use serde_json::json;

use super::*;

const WORKSHEET: &str = "\
Identifier,Full name,Status,Grade,Maximum grade,Grade can be changed,Last modified (submission),Last modified (grade),Feedback comments\r
Participant 11,Ada Ek,Submitted,,7.00,Yes,\"Monday, 1 March 2027, 11:59 PM\",-,\"=one\r\ntwo\"\r
Participant 12,Ada Ek,Submitted,,7.00,Yes,\"Tuesday, 2 March 2027, 12:00 AM\",-,007\r
Participant 13,Åsa_Ö,No submission,,7.00,Yes,-,-,\r
Participant 14,Bo Al,Submitted,,7.00,Yes,\"Monday, 1 March 2027, 9:00 AM\",-,\r
";
const GRADEBOOK: &str = "\
Student,ID,SIS Login ID,Section,Essay (70),Lab 1 (71),Current Score\r
,,,,,Manual Posting,\r
    Points Possible,,,,5.00,10.00,(read only)\r
\"Ek, Ada\",11,ae,A,4.00,,80.00\r
\"Al, Bo\",12,ba,A,,,\r
\"Ås, Cy\",13,ca,A,,,\r
\"Du, Di\",14,dd,A,,EX,\r
";

/// Two namesakes with 200 and 100 points, and one whose score is incomplete.
fn moodle() -> TestDir {
    let dir = contest(&[
        ("Ada Ek_11_assignsubmission_file/double.sh", DOUBLE),
        ("Ada Ek_11_assignsubmission_file/negate.sh", NEGATE),
        ("Ada Ek_12_assignsubmission_file/double.sh", "read x; echo $((x + x))"),
        ("Bo Al_14_assignsubmission_file/double.pdf", "%PDF"),
    ]);
    dir.write("roster.csv", WORKSHEET);
    dir
}

fn canvas() -> TestDir {
    let dir = contest(&[("ekada_11_901_double.sh", DOUBLE), ("renamed_LATE_12_902_double.sh", DOUBLE)]);
    dir.write("roster.csv", GRADEBOOK);
    dir
}

/// The cells of `grades.csv` in one column, below the header.
fn column(dir: &TestDir, separator: u8, index: usize) -> Vec<String> {
    let mut reader =
        csv::ReaderBuilder::new().delimiter(separator).from_path(dir.path("out/grades.csv")).unwrap();
    reader.records().map(|row| row.unwrap()[index].to_owned()).collect()
}

fn feedback_zip(dir: &TestDir) -> Vec<(String, String)> {
    let mut zip = zip::ZipArchive::new(std::fs::File::open(dir.path("out/feedback.zip")).unwrap()).unwrap();
    let length = zip.len();
    let entry = |index| {
        let (mut file, mut page) = (zip.by_index(index).unwrap(), String::new());
        file.read_to_string(&mut page).unwrap();
        (String::from_utf8(file.name_raw().to_vec()).unwrap(), page)
    };
    (0..length).map(entry).collect()
}

#[test]
fn moodles_worksheet_comes_back_with_only_the_grades_changed() {
    let dir = moodle();
    dir.write("in/Guest_99_assignsubmission_file/negate.sh", NEGATE);
    grade(&dir, "--roster roster.csv --feedback").exits(2).stderr_has("Guest is not on the roster");
    let expected = ["7", "3.5", "0"]
        .iter()
        .fold(WORKSHEET.to_owned(), |text, mark| text.replacen(",,7.00", &format!(",{mark},7.00"), 1));
    assert_eq!(dir.read("out/grades.csv"), expected);
    assert!(rows(&dir, "out").contains(&"2,Guest,0,100,100".to_owned()));
    assert!(rows(&dir, "out").contains(&"4,Åsa_Ö,0,0,0".to_owned()));

    let (names, pages): (Vec<_>, Vec<_>) = feedback_zip(&dir).into_iter().unzip();
    let owners = ["Ada Ek_11", "Ada Ek_12", "Åsa Ö_13", "Bo Al_14"];
    assert_eq!(names, owners.map(|owner| format!("{owner}_assignsubmission_file_/feedback.html")));
    assert!(pages[1].contains("x + x") && !pages[0].contains("x + x"));

    grade(&dir, "--feedback").exits(2);
    assert_eq!(feedback_zip(&dir).len(), 4);
    assert_eq!(feedback_zip(&dir)[3].0, "Guest_99_assignsubmission_file_/feedback.html");
}

#[test]
fn work_that_moodle_got_after_the_deadline_is_late() {
    let dir = moodle();
    grade(&dir, "--roster roster.csv --late-penalty 20 --deadline 2027-03-01T23:59").exits(2);
    assert_eq!(column(&dir, b',', 3), ["7", "2.8", "0", ""]);
    grade(&dir, "--roster roster.csv --late-penalty 20").exits(2).stderr_has("cannot tell who was late");
    dir.write("roster.csv", WORKSHEET.replace("Tuesday, 2 March 2027", "2/3/2027"));
    grade(&dir, "--roster roster.csv --late-penalty 20 --deadline 2027-03-01")
        .exits(2)
        .stderr_has("row 3: --deadline needs");
}

#[test]
fn a_translated_worksheet_needs_its_column_named() {
    let dir = moodle();
    let worksheet = "\u{feff}Lab 1;;\n\nID;Namn;Status;Betyg;Högsta betyg;Kan ändras;Ändrad (inlämning);Ändrad (betyg)\n\
        Deltagare 12;Ada Ek;Inskickad;;7,00;Ja;tisdag, 2 mars 2027, 08:15;-\n;;;\n\
        Deltagare 15;Eva Ny;Inskickad;;7,00;Ja;måndag, 1 mars 2027, 08:15;-\n";
    dir.write("roster.csv", worksheet);
    grade(&dir, "--roster roster.csv").exits(2).stderr_has("give --column one of: `Namn`, `Status`, `Betyg`");
    grade(&dir, "--roster roster.csv --column status").exits(2).stderr_has("row 4: `` is not a maximum");
    grade(&dir, "--roster roster.csv --column betyg --late-penalty 50% --deadline 2027-03-01")
        .stderr_has("Eva Ny has a submission time but no files");
    assert_eq!(column(&dir, b';', 3), ["1,75", ""]);
    assert!(dir.read("out/grades.csv").starts_with("\u{feff}ID;Namn;"));
}

#[test]
fn a_group_s_mark_goes_to_its_members_and_not_to_whoever_has_its_id() {
    let dir = contest(&[("Owls_3_assignsubmission_file/double.sh", DOUBLE)]);
    let members =
        ["1,Al,-,Owls", "2,Bo,-,Owls", "3,Cy,-,Larks"].map(|row| format!("Participant {row},,10\n"));
    dir.write(
        "roster.csv",
        format!("Identifier,Full name,Status,Group,Grade,Maximum grade\n{}", members.concat()),
    );
    grade(&dir, "--roster roster.csv --feedback").exits(0);
    assert_eq!(column(&dir, b',', 4), ["5", "5", "0"]);
    assert_eq!(
        Vec::from_iter(feedback_zip(&dir).iter().map(|(_, page)| page.contains("echo"))),
        [true, true, false]
    );
}

#[test]
fn canvas_s_gradebook_is_matched_by_id_and_late_work_loses_its_share() {
    let dir = canvas();
    grade(&dir, "--roster roster.csv").exits(2).stderr_has("one of: `Essay (70)`, `Lab 1 (71)`");
    dir.write("roster.csv", GRADEBOOK.replace("Lab 1", "Lab"));
    grade(&dir, "--roster roster.csv --column lab --late-penalty 25 --feedback").exits(0);
    let expected = GRADEBOOK
        .replace("Lab 1", "Lab")
        .replace("4.00,,", "4.00,5,")
        .replace("ba,A,,", "ba,A,,3.75")
        .replace("ca,A,,", "ca,A,,0");
    assert_eq!(dir.read("out/grades.csv"), expected);
    assert!(
        dir.read("out/feedback/renamed.html")
            .contains("Judged score: 100. Late: 25% is taken off, which leaves <b>75</b>.")
    );
    assert!(!dir.path("out/feedback.zip").exists());
    grade(&dir, "")
        .stdout_has("1 score changed")
        .stdout_has("renamed, double: 75 -> 100")
        .stderr_has("grades.csv is from an earlier run");
}

#[test]
fn a_gradebook_that_was_edited_gives_the_same_marks_or_says_why_not() {
    let dir = canvas();
    let edited = ",Lab (71),Section,ID,Student\n,8,,,Points Possible\n,,A,11.0,Ada\n";
    dir.write("roster.csv", edited);
    grade(&dir, "--roster roster.csv").exits(0);
    assert_eq!(column(&dir, b',', 1), ["8", "4"]);
    dir.write("roster.csv", edited.replace(",8,", ",,"));
    grade(&dir, "--roster roster.csv").exits(0).stderr_has("has no `Points Possible`");
    assert_eq!(column(&dir, b',', 1), ["", "100"]);
    dir.write("roster.csv", format!("{edited},4,,,Total\n"));
    grade(&dir, "--roster roster.csv").exits(2).stderr_has("row 4: it needs a student's name");
}

#[test]
fn a_list_of_names_gets_the_totals_and_stays_text() {
    let dir = canvas();
    dir.write("roster.csv", "\u{feff}ada  EK\r\n\r\n=1+1\r\n\"Ny, Eva\"\r\nOl, Per\r\n");
    grade(&dir, "--roster roster.csv").exits(0).stderr_has("renamed is not on the roster");
    assert_eq!(
        dir.read("out/grades.csv"),
        "\u{feff}name,grade\r\nada  EK,100\r\n'=1+1,0\r\n\"Ny, Eva\",0\r\n\"Ol, Per\",0\r\n"
    );

    dir.write("roster.csv", "Class;Name;ID\n9A;Bo;12\n9A;Cy;13\n");
    grade(&dir, "--roster roster.csv --column lab --late-penalty 12,5").exits(0);
    assert_eq!(
        dir.read("out/grades.csv"),
        "\u{feff}Class;Name;ID;lab\r\n9A;Bo;12;\"87,5\"\r\n9A;Cy;13;0\r\n"
    );
}

#[test]
fn nobody_gets_a_zero_from_a_roster_that_does_not_fit() {
    let dir = moodle();
    dir.write("roster.csv", "Ada Ek\nBo Al\nCy\n");
    grade(&dir, "--roster roster.csv").stderr_has("Ada Ek cannot be told from a namesake");
    assert_eq!(column(&dir, b',', 1), ["", "", "0"]);
    dir.write("roster.csv", WORKSHEET.replace("Participant 1", "Participant 2"));
    grade(&dir, "--roster roster.csv").stderr_has("names nobody who handed in");
    assert_eq!(column(&dir, b',', 3), ["", "", "", ""]);
    dir.write("roster.csv", "Cy\n\ncy\n");
    grade(&dir, "--roster roster.csv").exits(2).stderr_has("rows 1 and 3 are both cy");
}

#[test]
fn adjustments_replace_scores_on_each_run_that_names_them() {
    let dir = moodle();
    dir.write(
        "appeals.csv",
        "Contestant;Problem;SCORE;Comment\r\n12;Double;92,5;<i>ill</i>\r\n;;;\r\nbo al;double;50;\r\nÅsa_Ö;negate;100;by mail\r\nAda Ek (11);negate;;neat\r\n",
    );
    let flags = "--roster roster.csv --adjust appeals.csv --feedback --late-penalty 20 --deadline 2027-03-01";
    grade(&dir, flags).exits(0);
    assert_eq!(
        rows(&dir, "out"),
        ["1,Ada Ek (11),100,100,200", "2,Åsa_Ö,0,100,100", "3,Ada Ek (12),92.5,0,92.5", "4,Bo Al,50,0,50"]
    );
    assert_eq!(column(&dir, b',', 3), ["7", "3.24", "3.5", "1.75"]);
    let change = "Judged score: 100. The teacher set the score to <b>92.5</b>.";
    for page in ["out/feedback/Ada Ek (12).html", "out/report.html"].map(|page| dir.read(page)) {
        assert!(page.contains(change) && page.contains("&lt;i&gt;ill"));
    }
    let result = &results(&dir, "out")["results"][3];
    assert_eq!(
        [&result["score"], &result["judged_score"], &result["comment"]],
        [&json!(92.5), &json!(100), &json!("<i>ill</i>")]
    );
    assert!(!dir.read("out/feedback/Bo Al.html").contains("The score is incomplete"));
    assert!(!dir.read("out/junit.xml").contains("<error"));

    grade(&dir, flags).exits(0).stdout_has("No score changed");
    grade(&dir, "")
        .exits(2)
        .stdout_has("3 scores changed")
        .stdout_has("Ada Ek (12), double: 92.5 -> 100")
        .stdout_has("Bo Al, double: 50 -> incomplete")
        .stdout_has("Åsa_Ö, negate: 100 -> no submission");
}

#[test]
fn a_faulty_adjustment_is_an_error_with_its_row_before_anything_is_judged() {
    let dir = moodle();
    let table = [
        ("Bo Ak,double,5,", "row 4: `Bo Ak` is not a contestant; did you mean `Bo Al`?"),
        ("Ada Ek,double,5,", "row 4: `Ada Ek` may be several contestants"),
        ("Bo Al,triple,5,", "row 4: `triple` is not a problem"),
        ("Bo Al,double,101,", "row 4: `101` is not a score on double; write a number from 0 to 100"),
        ("Bo Al,double,12,5", "row 4: `12,5` may be one number"),
        ("Bo Al,double,12,5,good", "row 4 has more cells than the header"),
        ("Bo Al,double,,", "row 4: it has neither"),
        ("14,negate,5,", "rows 2 and 4 both give Bo Al's score on negate"),
        ("Bo Al,double,5,\"good\n11,double,5,", "row 4 has a `\"` that is never closed"),
    ];
    for (row, words) in table {
        dir.write("appeals.csv", format!("contestant,problem,score,comment\nBo Al,negate,1,\n\n{row}\n"));
        grade(&dir, "--adjust appeals.csv").exits(2).stderr_has("--adjust appeals.csv").stderr_has(words);
        assert!(!dir.path("out/results.json").exists());
    }
}

#[test]
fn secret_cases_are_shown_only_with_reveal() {
    let dir = contest(&[("owls/double.sh", TWO)]);
    add_case(&dir, "double", 470011, 940022);
    for (flags, is_shown) in [("--feedback --reveal", true), ("--feedback", false)] {
        grade(&dir, flags).exits(0);
        let page = dir.read("out/feedback/owls.html");
        assert_eq!([page.contains("470011"), page.contains("940022")], [is_shown; 2]);
    }
    grade(&dir, "--reveal").exits(2).stderr_has("--feedback");
}

#[test]
fn sources_that_differ_only_in_whitespace_are_listed_for_the_teacher() {
    let uses_header = "#include \"own.h\"\nint main(void) { return N; }";
    let dir = contest(&[
        ("owls/double.sh", DOUBLE),
        ("larks/double/main.sh", "\r\n read n;\r\n\techo $((n*2))"),
        ("wrens/double.sh", TWO),
        ("wrens/negate.sh", DOUBLE),
        ("owls/negate.c", uses_header),
        ("owls/own.h", "#define N 0"),
        ("larks/negate.c", uses_header),
        ("larks/own.h", "#define N 1"),
    ]);
    grade(&dir, "--feedback").exits(0).stdout_has("1 group of identical sources");
    assert_eq!(
        results(&dir, "out")["identical"],
        json!([{"problem": "double", "contestants": ["larks", "owls"]}])
    );
    assert!(dir.read("out/report.html").contains("Identical sources"));
    let page = dir.read("out/feedback/owls.html");
    assert!(!page.contains("larks") && !page.contains("Identical"));
}

#[test]
fn the_marks_of_shards_are_given_by_merge() {
    let dir = canvas();
    dir.write("roster.csv", GRADEBOOK.replace("Essay (70)", "Notes"));
    let flags = "--roster roster.csv --late-penalty 25";
    grade(&dir, &format!("--shard 1/2 {flags}")).exits(2).stderr_has("to `judge merge`");
    for number in 1..=2 {
        judge(&dir, &format!("grade double negate --submissions in --shard {number}/2 --out {number}"))
            .exits(0);
    }
    judge(&dir, &format!("merge 1 2 --out out {flags}")).exits(0);
    assert_eq!(column(&dir, b',', 5), ["Manual Posting", "10.00", "5", "3.75", "0", "EX"]);
    assert_eq!(results(&dir, "out")["identical"][0]["contestants"], json!(["ekada", "renamed"]));
}

#[test]
fn groups_with_odd_names_get_their_own_marks() {
    let dir = contest(&[
        ("Team C++_1_assignsubmission_file/double.sh", DOUBLE),
        ("Team C#_2_assignsubmission_file/double.sh", TWO),
        ("🦉_3_assignsubmission_file/double.sh", DOUBLE),
        ("Al_4_assignsubmission_file/double.sh", DOUBLE),
        ("Elsewhere_5_assignsubmission_file/double.sh", DOUBLE),
        ("AB_8_assignsubmission_file/double.sh", DOUBLE),
        ("AB_9_assignsubmission_file/double.sh", TWO),
    ]);
    let members = [
        "1,Al,-,Al",
        "2,Bo,-,Team C++",
        "3,Cy,-,Team C#",
        "4,Di,-,Idle",
        "5,Ed,-,Idle",
        "6,Fi,-,🦉",
        "7,Gu,-,A/B",
    ];
    let rows = members.map(|row| format!("Participant {row},,10\n")).concat();
    for header in ["Identifier,Full name,Status,Group,Grade,Maximum grade", "ID,Namn,Status,Grupp,Grade,Max"]
    {
        dir.write("roster.csv", format!("{header}\n{rows}"));
        grade(&dir, "--roster roster.csv").exits(0).stderr_has("Elsewhere is not on the roster");
        assert_eq!(column(&dir, b',', 4), ["5", "5", "0", "0", "0", "5", ""], "{header}");
    }
}

#[test]
fn an_adjustment_needs_the_id_of_a_namesake_even_if_the_other_handed_in_nothing() {
    let dir = moodle();
    dir.write("roster.csv", WORKSHEET.replace("Åsa_Ö", "Bo Al"));
    let flags = "--roster roster.csv --adjust appeals.csv";
    dir.write("appeals.csv", "contestant,problem,score\nBo Al,double,100\n");
    grade(&dir, flags).exits(2).stderr_has("row 2: `Bo Al` may be several students; write one of their ids");
    dir.write("appeals.csv", "contestant,problem,score\n14,double,100\n");
    grade(&dir, flags).exits(0);
    assert_eq!(column(&dir, b',', 3), ["7", "3.5", "0", "3.5"]);
}

#[test]
fn an_earlier_feedback_zip_is_not_left_beside_new_pages() {
    let dir = moodle();
    grade(&dir, "--feedback --reveal").exits(2);
    assert_eq!(feedback_zip(&dir).len(), 3);
    dir.write("roster.csv", WORKSHEET.replace("Participant 1", "Participant 2"));
    grade(&dir, "--roster roster.csv --feedback").stderr_has("names nobody who handed in");
    assert!(!dir.path("out/feedback.zip").exists());
}
