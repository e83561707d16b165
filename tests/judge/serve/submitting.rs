//! What a contestant sends, and what comes back.

use std::io::{Cursor, Write};

use base64::prelude::{BASE64_STANDARD, Engine};

use super::*;

const IN_C: &str = "#include <stdio.h>\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\\n\", 2 * n); }\n";

pub fn zip(files: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn every_way_to_submit_gives_the_standings_that_grade_gives() {
    if !can_serve() {
        return;
    }
    let dir = contest(&icpc(-30));
    dir.write("names.txt", "Owls\nLarks\n=1+1\n<b>Wrens</b>, \"The\"\n");
    let large = String::from_iter((0..30_000).map(|number| format!("{number}\n")));
    dir.write("doubling/attachments/large.txt", &large);
    let server = Server::start(&dir);
    assert!(server.basic("owls").get("/problems/doubling/files/large.txt").body == large);
    let (owls, problem) = (server.session("owls"), ("problem", "doubling"));
    owls.get("/problems/doubling").has("Multiply it by two.").has("Sample input 1").has("hint.txt");
    let pasted = owls
        .upload("/submissions", &[problem, ("language", "bash"), ("source", WRONG)], &[("", b"")])
        .is(303);
    assert_eq!(pasted.header("location"), "/submissions/1");
    owls.upload("/submissions", &[problem], &[("C:\\work\\a.c", b"int main( {")]).is(303);
    owls.upload(
        "/submissions",
        &[problem],
        &[("main.c", b"#include \"all.h\"\n"), ("all.h", IN_C.as_bytes())],
    )
    .is(303);
    server
        .basic("larks")
        .upload(
            &format!("{API}/submissions"),
            &[("problem", "A"), ("language", "c")],
            &[("a.txt", IN_C.as_bytes())],
        )
        .is(201);
    let data = BASE64_STANDARD.encode(zip(&[("a.sh", RIGHT)]));
    let posted =
        json!({"problem_id": "doubling", "language_id": "bash", "files": [{"data": data}]}).to_string();
    let reply = server.basic("user11").send(
        "POST",
        &format!("{API}/submissions"),
        "application/json",
        posted.as_bytes(),
    );
    assert_eq!(reply.is(201).header("location"), format!("{API}/submissions/5"));

    assert_eq!(server.verdicts(), json!(["WA", "CE", "AC", "AC", "AC"]));
    owls.get("/submissions/1").has("wrong answer").has("secret case 1");
    owls.get("/submissions/2").has("Compiler message").lacks(dir.root().to_str().unwrap());
    owls.get("/scoreboard").has("&lt;b&gt;Wrens").lacks("<b>Wrens");
    assert_eq!(fields(&owls.api("submissions?team_id=2"), "language_id"), json!(["c"]));

    let (code, graded) = dir.json(&[
        "grade",
        "--contest",
        "cup/contest.toml",
        "--submissions",
        "cup/submissions.csv",
        "--out",
        "again",
    ]);
    let (teams, rows) = (fields(&owls.api("teams"), "name"), owls.api("scoreboard")["rows"].clone());
    let served = rows.as_array().unwrap().iter().map(|row| {
        let name = &teams[row["team_id"].as_str().unwrap().parse::<usize>().unwrap() - 1];
        json!([row["rank"], name, row["score"]["num_solved"], row["score"]["total_time"]])
    });
    let graded = graded["scoreboard"]
        .as_array()
        .unwrap()
        .iter()
        .map(|row| json!([row["rank"], row["contestant"], row["solved"], row["penalty"]]));
    assert_eq!((code, Vec::from_iter(graded)), (0, Vec::from_iter(served)));
    assert_eq!(fields(&rows, "team_id")[2], "1");
}

#[test]
fn the_feed_follows_the_contest_and_resumes_from_a_token() {
    if !can_serve() {
        return;
    }
    let dir = contest(&icpc(-250));
    let server = Server::start(&dir);
    let stream = server.nobody.open("GET", &format!("{API}/event-feed"), "text/plain", b"");
    let mut events =
        BufReader::new(stream).lines().filter_map(|line| serde_json::from_str::<Value>(&line.unwrap()).ok());
    assert_eq!(events.next().unwrap()["type"], "contest");
    server.nobody.get(&format!("{API}/access")).has("judgements").lacks("event-feed");

    server.basic("owls").submit("doubling", RIGHT).is(201);
    let submission = events.find(|event| event["type"] == "submissions").unwrap();
    assert_eq!((&submission["id"], submission["data"].get("files")), (&json!("1"), None));
    assert_eq!(server.verdicts(), json!(["AC"]));
    let jury = server.session("jury");
    jury.post("/jury/clock", &[("change", "end")]).is(303);
    assert_eq!(events.next().unwrap()["type"], "contest");
    let ended =
        events.find(|event| event["type"] != "state" || !event["data"]["finalized"].is_null()).unwrap();
    assert_eq!(ended["type"], "state");
    jury.post("/jury/clock", &[("change", "thaw")]).is(303);
    assert_eq!(
        events.find(|event| event["type"] == "judgements").unwrap()["data"]["judgement_type_id"],
        "AC"
    );

    let since = |token: &str| jury.get(&format!("{API}/event-feed?stream=false&since_token={token}"));
    since(submission["token"].as_str().unwrap()).is(200).has("judgement_type_id").lacks("\"teams\"");
    since("17").is(400).has("\"code\":400");
}

#[test]
fn a_program_cannot_read_the_accounts_or_the_others_work() {
    if !can_serve() {
        return;
    }
    let dir = contest("");
    let server = Server::start(&dir);
    server.basic("owls").submit("doubling", RIGHT).is(201);
    let (larks, cup) = (server.session("larks"), dir.path("cup").display().to_string());
    let nosy = format!("cat {cup}/accounts.csv {cup}/submissions/1/a.sh; echo looked\n");
    larks.upload("/submissions", &[("problem", "doubling")], &[("a.sh", nosy.as_bytes())]).is(303);
    larks
        .upload(
            "/submissions",
            &[("problem", "doubling")],
            &[("a.c", format!("#include \"{cup}/accounts.csv\"\n").as_bytes())],
        )
        .is(303);
    larks
        .upload("/submissions", &[("problem", "doubling")], &[("a.c", b"#include \"../../accounts.csv\"\n")])
        .is(303);
    assert_eq!(server.verdicts(), json!(["AC", "WA", "CE", "CE"]));
    for number in 2..=4 {
        larks.get(&format!("/submissions/{number}")).lacks(&server.password("jury")).lacks("the right one");
    }
}

#[test]
fn a_chosen_language_counts_and_an_output_keeps_its_folder_also_for_grade() {
    if !can_serve() {
        return;
    }
    let dir = contest("");
    dir.write("contest.toml", "problems = ['doubling', 'outputs']");
    dir.write("outputs/problem.toml", "version = 1\noutput_only = true\nscoring = 'sum'\n");
    for (case, answer) in [("a/1", "2\n"), ("b/1", "4\n")] {
        dir.write(&format!("outputs/{case}.in"), "");
        dir.write(&format!("outputs/{case}.ans"), answer);
    }
    let server = Server::start(&dir);
    let send = |problem, language, files: &[(&str, &str)]| {
        let fields = [("problem", problem), ("language", language)];
        server.basic("owls").upload(&format!("{API}/submissions"), &fields, &[("a.zip", &zip(files))])
    };
    let for_cat = format!("#!/bin/cat\n{RIGHT}");
    send("doubling", "", &[("a.sh", &for_cat)]).is(400).has("`#!` line");
    send("doubling", "bash", &[("inner.zip", RIGHT)]).is(400).has("not a source file");
    send("doubling", "bash", &[("a.sh", &for_cat)]).is(201);
    send("doubling", "bash", &[("a.sh", RIGHT), ("main.c", "an earlier try")]).is(201);
    send("doubling", "", &[("venv/a.sh", RIGHT), ("venv/b.sh", RIGHT)]).is(201);
    send("outputs", "", &[("b/1.out", "4\n")]).is(201);
    assert_eq!(server.verdicts(), json!(["AC", "AC", "CE", "WA"]));
    assert_eq!(fields(&server.basic("owls").api("judgements"), "score"), json!([100, 100, 0, 50]));

    let grade = "grade --contest cup/contest.toml --submissions cup/submissions.csv --out again";
    let (code, graded) = dir.json(&Vec::from_iter(grade.split(' ')));
    assert_eq!((code, &graded["scoreboard"][0]["total"]), (0, &json!(150)));
}

#[test]
fn an_output_that_fails_is_named_but_its_answer_is_not_shown() {
    if !can_serve() {
        return;
    }
    let dir = contest("");
    dir.write("contest.toml", "problems = ['outputs']");
    dir.write("outputs/problem.toml", "version = 1\noutput_only = true\n");
    dir.write("outputs/spiral.in", "");
    dir.write("outputs/spiral.ans", "walrus\n");
    let server = Server::start(&dir);
    let owls = server.session("owls");
    owls.upload("/submissions", &[("problem", "outputs")], &[("spiral.out", b"narwhal")]).is(303);
    assert_eq!(server.verdicts(), json!(["WA"]));
    owls.get("/submissions/1").has(">spiral<").lacks("secret case 1").lacks("walrus");
}

#[test]
fn a_partial_score_keeps_its_verdict_and_subtasks_add_up() {
    if !can_serve() {
        return;
    }
    let dir = contest("scoring = 'ioi'");
    let subtask =
        |name, points| format!("[[subtasks]]\nname = '{name}'\npoints = {points}\ncases = ['{name}/*']\n");
    dir.write(
        "doubling/problem.toml",
        format!("version = 1\n{}{}", subtask("sample", 30), subtask("secret", 70)),
    );
    let server = Server::start(&dir);
    let owls = server.basic("owls");
    owls.submit("doubling", WRONG).is(201);
    owls.submit("doubling", "echo 1542354\n").is(201);
    assert_eq!(server.verdicts(), json!(["WA", "WA"]));
    assert_eq!(fields(&owls.api("judgements"), "score"), json!([30, 70]));
    assert_eq!(owls.api("scoreboard")["rows"][0]["score"]["score"], 100);
}
