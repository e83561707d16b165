//! The same command after a kill.

use predicates::str::contains;

use super::*;

#[test]
fn a_killed_server_resumes_with_its_accounts_clock_and_submissions() {
    if !can_serve() {
        return;
    }
    let dir = contest("duration = '1h'");
    let server = Server::start(&dir);
    let (owls, accounts) = (server.session("owls"), dir.read("cup/accounts.csv"));
    server.session("jury").post("/jury/clock", &[("change", "extend"), ("minutes", "30")]).is(303);
    owls.post("/questions", &[("text", "Still there?")]).is(303);
    owls.submit("doubling", WRONG).is(201);
    assert_eq!(server.verdicts(), json!(["WA"]));
    owls.submit("doubling", &format!("sleep 0.3; {RIGHT}")).is(201);
    let (contest, submissions) = (owls.get(API).body, owls.api("submissions"));
    drop(server);

    // As if it had died after writing a third submission's file, and before recording it.
    dir.write("cup/submissions/3/stray.sh", WRONG);
    dir.write("cup/submissions.csv", "contestant,pro");
    dir.write("names.txt", "Wrens\nOwls\nLarks\n");
    let server = Server::start(&dir);
    let owls = Client { address: server.nobody.address.clone(), ..owls };
    assert!(dir.read("cup/accounts.csv").strip_prefix(&accounts).unwrap().starts_with("wrens,"));
    assert_eq!((owls.get(API).has("1:30:00.000").body, owls.api("submissions")), (contest, submissions));
    owls.get("/questions").has("Still there?");
    owls.submit("doubling", RIGHT).is(201);
    assert_eq!(server.verdicts(), json!(["WA", "AC", "AC"]));
    assert_eq!(dir.read("cup/submissions.csv").lines().count(), 4);
    assert!(!dir.path("cup/submissions/3/stray.sh").exists());
}

#[test]
fn what_would_change_the_meaning_of_its_submissions_is_refused() {
    if !can_serve() {
        return;
    }
    let dir = contest(&icpc(-30));
    Server::start(&dir).basic("owls").submit("doubling", RIGHT).is(201);
    let (original, log) = (dir.read("contest.toml"), dir.read("cup/submissions.csv"));
    let refused =
        |words| dir.judge(&Vec::from_iter(SERVE.split(' '))).assert().code(2).stderr(contains(words));
    configure(&dir, &icpc(-60));
    refused("keep that `start`");
    dir.write("contest.toml", original.replace("doubling", "other"));
    dir.write("other/1.in", "");
    dir.write("other/1.ans", "");
    refused("there are submissions to `doubling`");
    assert_eq!(dir.read("cup/submissions.csv"), log);
}

#[test]
fn the_jury_is_told_of_results_from_before_a_change() {
    if !can_serve() {
        return;
    }
    let (dir, notice) = (contest(""), "have changed since it judged 1 submission");
    let server = Server::start(&dir);
    server.basic("owls").submit("doubling", RIGHT).is(201);
    assert_eq!(server.verdicts(), json!(["AC"]));
    drop(server);
    Server::start(&dir).basic("jury").get("/jury").lacks("have changed since");

    dir.write("doubling/secret/large.ans", "0\n");
    let server = Server::start(&dir);
    assert!(dir.read("stderr").contains(notice));
    let jury = server.basic("jury");
    jury.get("/jury").has(notice);
    jury.post("/jury/rejudge", &[("problem", "1")]).is(303);
    assert_eq!(server.verdicts(), json!(["WA"]));
    jury.get("/jury").lacks("have changed since");
}

#[test]
fn a_rejudged_result_that_never_reached_the_disk_is_judged_again() {
    if !can_serve() {
        return;
    }
    let dir = contest("");
    let server = Server::start(&dir);
    server.basic("owls").submit("doubling", RIGHT).is(201);
    assert_eq!(server.verdicts(), json!(["AC"]));
    drop(server);
    let files = ["cup/results.sqlite", "cup/results.sqlite-wal"];
    let before = files.map(|name| (name, std::fs::read(dir.path(name)).unwrap()));

    dir.write("doubling/secret/large.ans", "0\n");
    let server = Server::start(&dir);
    server.basic("jury").post("/jury/rejudge", &[("problem", "1")]).is(303);
    assert_eq!(server.verdicts(), json!(["WA"]));
    drop(server);

    // As after a power cut.
    for (name, content) in before {
        dir.write(name, content);
    }
    assert_eq!(Server::start(&dir).verdicts(), json!(["WA"]));
}

#[test]
fn a_contestant_who_has_used_up_their_room_is_refused() {
    if !can_serve() {
        return;
    }
    let dir = contest("");
    Server::start(&dir).basic("owls").submit("doubling", RIGHT).is(201);
    let enlarge =
        "UPDATE journal SET record = json_set(record, '$.bytes', 1 << 31) WHERE record ->> 'bytes' > 0";
    assert_eq!(
        rusqlite::Connection::open(dir.path("cup/server.sqlite")).unwrap().execute(enlarge, []),
        Ok(1)
    );
    let server = Server::start(&dir);
    server.basic("owls").submit("doubling", RIGHT).is(413).has("submissions together");
    server.basic("larks").submit("doubling", RIGHT).is(201);
}
