//! A small HTTP client, which is a visitor with a password, a session or neither.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;

pub const API: &str = "/api/contests/contest";

#[derive(Clone)]
pub struct Client {
    pub address: String,
    /// Whole lines, each with its CRLF.
    pub headers: String,
    /// What its forms carry.
    pub token: String,
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub head: String,
    pub body: String,
}

impl Client {
    pub fn anonymous(address: &str) -> Self {
        Self { address: address.to_owned(), headers: String::new(), token: String::new() }
    }

    pub fn with_header(&self, name: &str, value: &str) -> Self {
        Self { headers: format!("{}{name}: {value}\r\n", self.headers), ..self.clone() }
    }

    pub fn with_password(&self, username: &str, password: &str) -> Self {
        self.with_header(
            "Authorization",
            &format!("Basic {}", BASE64_STANDARD.encode(format!("{username}:{password}"))),
        )
    }

    pub fn logged_in(&self, username: &str, password: &str) -> Self {
        let reply = self.post("/login", &[("username", username), ("password", password)]).is(303);
        let client = self.with_header("Cookie", reply.header("set-cookie").split(';').next().unwrap());
        let page = client.get("/scoreboard").body;
        let token = page.split("name=\"token\" value=\"").nth(1).unwrap().split('"').next().unwrap();
        Self { token: token.to_owned(), ..client }
    }

    /// In HTTP/1.0, the answer is not chunked, and ends with the connection.
    pub fn open(&self, method: &str, path: &str, kind: &str, body: &[u8]) -> TcpStream {
        let Self { address, headers, .. } = self;
        let mut stream = TcpStream::connect(address).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(120))).unwrap();
        let head = format!(
            "{method} {path} HTTP/1.0\r\nHost: {address}\r\n{headers}Content-Type: {kind}\r\nContent-Length: {}\r\n\r\n",
            body.len()
        );
        // A server that refuses may stop reading.
        _ = stream.write_all(&[head.as_bytes(), body].concat());
        stream
    }

    pub fn send(&self, method: &str, path: &str, kind: &str, body: &[u8]) -> Reply {
        let mut bytes = Vec::new();
        _ = self.open(method, path, kind, body).read_to_end(&mut bytes);
        let text = String::from_utf8_lossy(&bytes);
        let (head, body) =
            text.split_once("\r\n\r\n").unwrap_or_else(|| panic!("{method} {path} got `{text}`"));
        Reply { status: head[9..12].parse().unwrap(), head: head.to_owned(), body: body.to_owned() }
    }

    pub fn get(&self, path: &str) -> Reply {
        self.send("GET", path, "text/plain", b"")
    }

    #[track_caller]
    pub fn api(&self, endpoint: &str) -> Value {
        serde_json::from_str(&self.get(&format!("{API}/{endpoint}")).is(200).body).unwrap()
    }

    pub fn post(&self, path: &str, fields: &[(&str, &str)]) -> Reply {
        let pair =
            |(name, value): &(&str, &str)| format!("{name}={}", utf8_percent_encode(value, NON_ALPHANUMERIC));
        let pairs = Vec::from_iter(fields.iter().chain([&("token", &*self.token)]).map(pair));
        self.send("POST", path, "application/x-www-form-urlencoded", pairs.join("&").as_bytes())
    }

    pub fn upload(&self, path: &str, fields: &[(&str, &str)], files: &[(&str, &[u8])]) -> Reply {
        let mut body = Vec::new();
        let mut part = |disposition: String, content: &[u8]| {
            body.extend(format!("--part\r\nContent-Disposition: form-data; {disposition}\r\n\r\n").bytes());
            body.extend([content, b"\r\n"].concat());
        };
        for (name, value) in fields.iter().chain([&("token", &*self.token)]) {
            part(format!("name=\"{name}\""), value.as_bytes());
        }
        files
            .iter()
            .for_each(|(name, content)| part(format!("name=\"code[]\"; filename=\"{name}\""), content));
        body.extend(b"--part--\r\n");
        self.send("POST", path, "multipart/form-data; boundary=part", &body)
    }

    /// Submits a shell script as DOMjudge's client does.
    pub fn submit(&self, problem: &str, script: &str) -> Reply {
        self.upload(
            &format!("{API}/submissions"),
            &[("problem", problem), ("language", "bash")],
            &[("a.sh", script.as_bytes())],
        )
    }
}

impl Reply {
    #[track_caller]
    pub fn is(self, status: u16) -> Self {
        assert_eq!(self.status, status, "{}", self.body);
        self
    }

    #[track_caller]
    pub fn has(self, words: &str) -> Self {
        assert!(self.body.contains(words), "`{words}` is not in: {}", self.body);
        self
    }

    #[track_caller]
    pub fn lacks(self, words: &str) -> Self {
        assert!(!self.body.contains(words), "`{words}` is in: {}", self.body);
        self
    }

    pub fn header(&self, name: &str) -> &str {
        self.head.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": ")).unwrap_or_default()
    }
}
