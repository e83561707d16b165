//! Every route, as each kind of visitor, before the start, in the freeze and after the end.

use std::collections::BTreeSet;

use regex_lite::Regex;

use super::*;
use crate::support::PROJECT;

/// The statuses that nobody, Owls, Larks and the jury get. A star stands for 404 before the start.
/// Submission 1 is by Owls, and rejudging 1 is of it. `@` is the contest's place in the API.
const GETS: &[(&str, &str)] = &[
    ("/", "200 200 200 303"),
    ("/assets/live.js", "200 200 200 200"),
    ("/login", "200 200 200 200"),
    ("/scoreboard", "200 200 200 200"),
    ("/problems/doubling", "303 200* 200* 200"),
    ("/problems/doubling/files/hint.txt", "303 200* 200* 200"),
    ("/problems/doubling/files/../secret/large.in", "303 404 404 404"),
    ("/submissions", "303 200 200 200"),
    ("/submissions?contestant=1&verdict=AC", "303 200 200 200"),
    ("/submissions/1", "303 200* 404 200*"),
    ("/submissions/2", "303 200* 404 200*"),
    ("/team/submission/2", "303 200* 404 200*"),
    ("/questions", "303 200 200 200"),
    ("/jury", "303 403 403 200"),
    ("/jury/rejudgings/1", "303 403 403 200*"),
    ("/jury/download/report.html", "303 403 403 200"),
    ("/jury/download/accounts.csv", "303 403 403 404"),
    ("/jury/accounts", "303 403 403 200"),
    ("/jury/slips", "303 403 403 200"),
    ("/api", "200 200 200 200"),
    ("/api/", "200 200 200 200"),
    ("/api/v4/contests", "200 200 200 200"),
    ("@", "200 200 200 200"),
    ("@/access", "200 200 200 200"),
    ("@/account", "404 200 200 200"),
    ("@/accounts", "404 404 404 404"),
    ("@/problems", "200 200 200 200"),
    ("@/problems/doubling", "200* 200* 200* 200"),
    ("@/teams", "200 200 200 200"),
    ("@/state", "200 200 200 200"),
    ("@/scoreboard", "200 200 200 200"),
    ("@/submissions", "200 200 200 200"),
    ("@/submissions/1", "200* 200* 200* 200*"),
    ("@/submissions/2/files", "401 200* 404 200*"),
    ("@/judgements", "200 200 200 200"),
    ("@/judgements/2", "404 200* 404 200*"),
    ("@/clarifications", "200 200 200 200"),
    ("@/clarifications/1", "404 200 404 200"),
    ("@/event-feed?stream=false", "200 200 200 200"),
];

/// None of these has what it needs, so a visitor who is let in gets 400 or 404, and nothing changes.
const POSTS: &[(&str, &str)] = &[
    ("/login", "401 401 401 401"),
    ("/submissions", "401 400 400 403"),
    ("/questions", "401 400 400 403"),
    ("/jury/answer", "401 403 403 400"),
    ("/jury/clock", "401 403 403 400"),
    ("/jury/rejudge", "401 403 403 404"),
    ("/jury/accounts", "401 403 403 400"),
    ("/jury/password", "401 403 403 404"),
    ("@/submissions", "401 401 401 403"),
    ("@/clarifications", "401 405 405 403"),
    ("/logout", "401 303 303 303"),
];

const QUESTION: &str = "Is this private?";

fn check_every_route(server: &Server, has_started: bool) {
    let visitors =
        [server.nobody.clone(), server.session("owls"), server.session("larks"), server.session("jury")];
    // What each must never be shown, whatever the route.
    let mut unseen =
        [0, 1, 2].map(|_| vec![SECRET_INPUT.to_owned(), "1542354".into(), "secret/large".into()]);
    for (visitor, unseen) in unseen.iter_mut().enumerate() {
        unseen.extend(["jury", "owls", "larks"].map(|username| server.password(username)));
        unseen.extend(["doubling", "Twice"].map(String::from).into_iter().filter(|_| !has_started));
        let of_owls = [
            QUESTION,
            "the right one",
            "\"judgement_type_id\":",
            "\"num_solved\":1",
            "solved in minute",
            "badge good",
        ];
        unseen.extend(of_owls.map(String::from).into_iter().filter(|_| visitor != 1));
    }
    for (is_post, table) in [(false, GETS), (true, POSTS)] {
        for (path, statuses) in table {
            for (index, (visitor, status)) in visitors.iter().zip(statuses.split(' ')).enumerate() {
                let path = path.replace('@', API);
                let reply =
                    if is_post { visitor.post(&path, &[("submission", "99")]) } else { visitor.get(&path) };
                let status = if status.ends_with('*') && !has_started { "404" } else { &status[..3] };
                assert_eq!(reply.status.to_string(), status, "{path} as visitor {index}: {}", reply.body);
                assert!(reply.header("content-security-policy").starts_with("default-src 'none'"), "{path}");
                for words in unseen.get(index).into_iter().flatten() {
                    assert!(!reply.body.contains(words), "{path} shows `{words}` to visitor {index}");
                }
            }
        }
    }
}

#[test]
fn no_route_shows_or_does_more_than_it_should() {
    if !can_serve() {
        return;
    }
    let dir = contest(&icpc(60));
    let server = Server::start(&dir);
    server.session("owls").post("/questions", &[("text", QUESTION), ("problem", "doubling")]).is(303);
    check_every_route(&server, false);
    server.basic("owls").submit("doubling", RIGHT).is(403).has("has not started");
    drop(server);

    configure(&dir, &icpc(-250));
    let server = Server::start(&dir);
    let (owls, jury) = (server.basic("owls"), server.session("jury"));
    owls.submit("doubling", WRONG).is(201);
    owls.submit("doubling", RIGHT).is(201);
    jury.post("/jury/rejudge", &[("submission", "1")]).is(303);
    assert_eq!(server.verdicts(), json!(["WA", "AC"]));
    jury.get("/submissions/1").has(SECRET_INPUT).has("secret/large");
    check_every_route(&server, true);
    assert_eq!(server.nobody.api("scoreboard")["rows"][1]["problems"][0]["num_pending"], 2);

    jury.post("/jury/clock", &[("change", "thaw")]).is(400);
    jury.post("/jury/clock", &[("change", "extend"), ("minutes", "600")]).is(303);
    assert_eq!(server.nobody.api("judgements"), json!([]));
    jury.post("/jury/clock", &[("change", "end")]).is(303);
    until(|| !jury.api("state")["ended"].is_null());
    check_every_route(&server, true);
    owls.submit("doubling", RIGHT).is(403).has("is over");

    jury.post("/jury/clock", &[("change", "thaw")]).is(303);
    assert_eq!(fields(&server.nobody.api("judgements"), "judgement_type_id"), json!(["WA", "AC"]));
    server.nobody.get("/scoreboard").has("solved in minute");
}

#[test]
fn the_tables_have_every_route() {
    let source = std::fs::read_to_string(format!("{PROJECT}/src/server/http/routes.rs")).unwrap();
    let routes = Regex::new(r#"\.route\(\s*"([^"]+)",([^\n]*)"#).unwrap();
    let mut checked = BTreeSet::new();
    for route in routes.captures_iter(&source) {
        let pattern = Regex::new(r"\{[^}]*\}").unwrap().replace_all(&route[1], "[^/]+");
        let pattern = Regex::new(&format!(r"^(/api(/v4)?)?{pattern}(\?.*)?$")).unwrap();
        for (method, table) in [("get(", GETS), ("post(", POSTS)] {
            let is_tried = table.iter().any(|(path, _)| pattern.is_match(&path.replace('@', API)));
            assert!(is_tried || !route[2].contains(method), "{method}{}) is not tried", &route[1]);
            checked.extend(route[2].contains(method).then(|| (method, route[1].to_owned())));
        }
    }
    assert!(checked.len() > 30, "only {} routes were found", checked.len());
}
