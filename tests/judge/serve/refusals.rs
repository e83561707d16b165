//! What the server refuses: to start, and once it runs.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpStream};
use std::os::unix::fs::PermissionsExt;

use predicates::str::contains;

use super::submitting::zip;
use super::*;

#[test]
fn it_does_not_start_without_a_sandbox_or_over_someones_files() {
    let dir = contest("");
    let serve =
        |more: &[&str]| dir.judge(&[&Vec::from_iter(SERVE.split(' ')), more].concat()).assert().code(2);
    serve(&["--sandbox", "off"]).stderr(contains("never runs without a sandbox"));
    assert!(!dir.path("cup").exists());
    if can_serve() {
        dir.write("cup/accounts.csv", "mine");
        serve(&[]).stderr(contains("would replace cup/accounts.csv"));
        assert_eq!(dir.read("cup/accounts.csv"), "mine");
    }
}

#[test]
fn passwords_are_private_and_cannot_be_guessed_at_speed() {
    if !can_serve() {
        return;
    }
    let dir = contest("");
    let server = Server::start(&dir);
    assert!(dir.read("cup/accounts.csv").starts_with("username,password,role,name\njury,"));
    for name in ["cup", "cup/accounts.csv"] {
        assert_eq!(dir.path(name).metadata().unwrap().permissions().mode() & 0o077, 0, "{name}");
    }
    let password = server.password("owls");
    for name in ["cup/server.sqlite", "cup/server.sqlite-wal"] {
        assert!(memchr::memmem::find(&std::fs::read(dir.path(name)).unwrap(), password.as_bytes()).is_none());
    }
    let log_in = |next| {
        server.nobody.post("/login", &[("username", " Owls"), ("password", &password), ("next", next)])
    };
    assert!(log_in("").header("set-cookie").ends_with("; HttpOnly; SameSite=Lax"));
    assert_eq!(
        ["/questions", "//evil.example", "/\\evil.example"]
            .map(|next| log_in(next).header("location").to_owned()),
        ["/questions", "/", "/"]
    );

    let guess = || server.nobody.with_password("owls", "guess").get("/api/").status;
    assert_eq!([(); 10].map(|()| guess()), [401; 10]);
    assert!((0..20).any(|_| guess() == 429));
    server.basic("larks").get("/api/").is(200);
    server.basic("owls").with_header("X-Forwarded-For", "192.0.2.1").get("/api/").is(200);
}

#[test]
fn a_post_from_another_site_changes_nothing() {
    if !can_serve() {
        return;
    }
    let dir = contest("");
    let server = Server::start(&dir);
    let (owls, question) = (server.session("owls"), [("text", "Why?")]);
    let stolen = Client { token: server.session("larks").token, ..owls.clone() };
    let foreign = [("Origin", "http://evil.example"), ("Origin", "null"), ("Sec-Fetch-Site", "same-site")];
    for client in foreign.map(|(name, value)| owls.with_header(name, value)).iter().chain([&stolen]) {
        client.post("/questions", &question).is(403);
        client.submit("doubling", RIGHT).is(403);
    }
    server.basic("owls").with_header("Origin", "http://evil.example").submit("doubling", RIGHT).is(403);
    assert_eq!([owls.api("clarifications"), owls.api("submissions")], [json!([]), json!([])]);
    owls.with_header("Origin", &format!("http://{}", owls.address)).post("/questions", &question).is(303);
}

#[test]
fn a_bad_upload_is_refused_with_its_reason_and_costs_nothing() {
    if !can_serve() {
        return;
    }
    let dir = contest("");
    let server = Server::start(&dir);
    let (owls, large) = (server.basic("owls"), "#".repeat((256 << 10) + 1));
    let table: [(&str, &[u8], u16, &str); 8] = [
        ("a.sh", large.as_bytes(), 413, "limit of 256 KiB"),
        ("a.zip", &zip(&[("a.sh", &large)]), 413, "limit of 256 KiB"),
        ("a.zip", &zip(&[("../a.sh", RIGHT), ("b.sh", RIGHT)]), 400, "Rename"),
        ("a.zip", b"PK", 400, "zip cannot be read"),
        ("-rf.sh", RIGHT.as_bytes(), 400, "Rename"),
        ("a.pdf", b"%PDF", 400, "not a source file"),
        ("a.c", &std::fs::read("/bin/sh").unwrap()[..4096], 400, "not a source file"),
        ("a.c", b"", 400, "is empty"),
    ];
    let path = format!("{API}/submissions");
    for (name, content, status, words) in table {
        owls.upload(&path, &[("problem", "doubling")], &[(name, content)]).is(status).has(words);
    }
    owls.submit("tripling", RIGHT).is(400).has("no such problem");
    owls.upload(&path, &[("problem", "doubling"), ("team_id", "2")], &[("a.sh", RIGHT.as_bytes())]).is(400);
    assert!(!dir.path("cup/submissions").exists());

    assert_eq!([(); 10].map(|()| owls.submit("doubling", RIGHT).status), [201; 10]);
    assert!((0..20).any(|_| owls.submit("doubling", RIGHT).status == 429));
    server.basic("larks").submit("doubling", RIGHT).is(201);
}

#[test]
fn a_submission_that_cannot_be_saved_is_refused_and_the_jury_is_told() {
    if !can_serve() {
        return;
    }
    let dir = contest("");
    let server = Server::start(&dir);
    // More than a burst, since these use up no tries.
    dir.write("cup/.unpacked", "in the way");
    assert_eq!([(); 11].map(|()| server.basic("owls").submit("doubling", RIGHT).status), [507; 11]);
    std::fs::remove_file(dir.path("cup/.unpacked")).unwrap();
    dir.write("cup/submissions", "in the way");
    server.basic("owls").submit("doubling", RIGHT).is(507).has("Nothing was saved");
    server.session("jury").get("/jury").has("A write failed");
    std::fs::remove_file(dir.path("cup/submissions")).unwrap();
    server.basic("owls").submit("doubling", RIGHT).is(201).has("\"id\":\"1\"");
}

#[test]
fn only_ten_uploads_of_a_contestant_are_held_at_once() {
    if !can_serve() {
        return;
    }
    let dir = contest("");
    let server = Server::start(&dir);
    let owls = server.basic("owls");
    let stall = |()| {
        let mut stream = TcpStream::connect(&owls.address).unwrap();
        let form =
            "Content-Type: multipart/form-data; boundary=part\r\nContent-Length: 999\r\nExpect: 100-continue";
        write!(stream, "POST /submissions HTTP/1.1\r\nHost: a\r\n{}{form}\r\n\r\n", owls.headers).unwrap();
        // It comes once the server has begun to read the body.
        let mut answer = [0; 25];
        stream.read_exact(&mut answer).unwrap();
        assert_eq!(&answer, b"HTTP/1.1 100 Continue\r\n\r\n");
        stream
    };
    let stalled = [(); 10].map(stall);
    owls.submit("doubling", RIGHT).is(429).has("10 at once");
    server.basic("larks").submit("doubling", RIGHT).is(201);
    for stream in stalled {
        stream.shutdown(Shutdown::Both).unwrap();
    }
    until(|| owls.submit("doubling", RIGHT).status == 201);
}
