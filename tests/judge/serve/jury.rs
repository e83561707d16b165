//! What the jury does in a running contest.

use super::*;

#[test]
fn a_new_case_is_used_by_a_rejudging_which_lists_what_changed() {
    if !can_serve() {
        return;
    }
    let dir = contest("");
    let server = Server::start(&dir);
    let jury = server.session("jury");
    server.basic("owls").submit("doubling", RIGHT).is(201);
    server.basic("larks").submit("doubling", "read n; echo $((n < 0 ? 0 : n * 2))\n").is(201);
    assert_eq!(server.verdicts(), json!(["AC", "AC"]));

    dir.write("doubling/secret/negative.in", "-4\n");
    jury.post("/jury/rejudge", &[("problem", "1")]).is(400).has("Nothing was rejudged").has("negative");
    dir.write("doubling/secret/negative.ans", "-8\n");
    let started = jury.post("/jury/rejudge", &[("problem", "1")]).is(303);
    assert_eq!(server.verdicts(), json!(["AC", "WA"]));
    jury.get(started.header("location")).has("1 of 2 results changed.").has("Larks").lacks("Owls");
    jury.get("/jury/download/scoreboard.csv").has("1,Owls,100,100\r\n2,Larks,0,0");
}

#[test]
fn a_judge_error_is_put_before_the_jury_and_is_pending_for_the_contestant() {
    if !can_serve() {
        return;
    }
    let dir = contest("scoring = 'icpc'");
    dir.write("doubling/secret/unanswered.in", "3\n");
    let server = Server::start(&dir);
    let (owls, jury) = (server.session("owls"), server.session("jury"));
    server.basic("owls").submit("doubling", RIGHT).is(201);
    assert_eq!(server.verdicts(), json!(["JE"]));
    jury.get("/scoreboard").has("1 submission could not be judged");
    owls.get("/submissions/1").has("Pending").lacks("unanswered").lacks("JE");
    assert_eq!(owls.api("judgements"), json!([]));
    assert_eq!(owls.api("scoreboard")["rows"][1]["problems"][0]["num_pending"], 1);

    dir.write("doubling/secret/unanswered.ans", "6\n");
    jury.post("/jury/rejudge", &[]).is(303);
    assert_eq!(server.verdicts(), json!(["AC"]));
    jury.get("/scoreboard").lacks("could not be judged");
}

#[test]
fn an_answer_goes_to_the_asker_or_to_everyone() {
    if !can_serve() {
        return;
    }
    let dir = contest("");
    let server = Server::start(&dir);
    let [owls, larks, jury] = ["owls", "larks", "jury"].map(|username| server.session(username));
    owls.post("/questions", &[("text", "<script>first</script>")]).is(303);
    owls.post("/questions", &[("text", "Can it be zero?"), ("problem", "doubling")]).is(303);
    jury.get("/questions").has("Questions (2)").has("&lt;script&gt;first").lacks("<script>first");
    jury.post("/jury/answer", &[("question", "1"), ("text", "No comment.")]).is(303);
    jury.post("/jury/answer", &[("question", "2"), ("text", "It can."), ("everyone", "on")]).is(303);
    jury.post("/jury/answer", &[("text", "Lunch is served.")]).is(303);
    owls.get("/questions").has("No comment.").has("It can.").lacks("Not answered");
    larks.get("/questions").has("Can it be zero?").has("It can.").lacks("No comment.").lacks("first");
    larks.get("/").has("Lunch is served.");
    assert_eq!(fields(&larks.api("clarifications"), "reply_to_id"), json!([null, null]));
}

#[test]
fn a_latecomer_can_log_in_and_a_reset_logs_out() {
    if !can_serve() {
        return;
    }
    let dir = contest("");
    let server = Server::start(&dir);
    let jury = server.session("jury");
    jury.post("/jury/accounts", &[("name", " OWLS ")]).is(400).has("already");
    let added = jury.post("/jury/accounts", &[("name", "Gärdsmygar")]).is(303);
    jury.get(added.header("location")).has(&server.password("gardsmygar")).lacks(&server.password("owls"));
    assert!(dir.read("cup/contest.toml").contains("Gärdsmygar"));

    let (session, basic) = (server.session("gardsmygar"), server.basic("gardsmygar"));
    basic.submit("doubling", RIGHT).is(201);
    jury.post("/jury/password", &[("account", "3")]).is(303);
    session.get("/submissions").is(303);
    basic.submit("doubling", RIGHT).is(401);
    server.session("gardsmygar").get("/submissions").has("Submission 1");
}
