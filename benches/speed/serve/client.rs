//! A contestant's browser: one connection that is kept open, and a session.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

#[derive(Clone)]
pub struct Session {
    pub address: String,
    cookie: String,
    token: String,
}

pub struct Browser<'a> {
    session: &'a Session,
    connection: Option<BufReader<TcpStream>>,
}

pub struct Reply {
    pub status: u16,
    head: String,
    pub body: String,
}

impl Session {
    pub fn log_in(address: &str, username: &str, password: &str) -> Result<Self> {
        let mut session = Self { address: address.to_owned(), cookie: String::new(), token: String::new() };
        let (kind, form) = (
            "Content-Type: application/x-www-form-urlencoded\r\n",
            format!("username={username}&password={password}"),
        );
        let reply = session.browser().send("POST /login", kind, &form)?;
        session.cookie =
            reply.header("set-cookie").and_then(|it| it.split(';').next()).context("no cookie")?.to_owned();
        let page = session.browser().get("/questions", None)?.body;
        let token = page.split("name=\"token\" value=\"").nth(1).and_then(|rest| rest.split('"').next());
        Ok(Self { token: token.context("no token")?.to_owned(), ..session })
    }

    pub fn browser(&self) -> Browser<'_> {
        Browser { session: self, connection: None }
    }
}

impl Browser<'_> {
    /// `tag` is that of the page as it was last sent.
    pub fn get(&mut self, path: &str, tag: Option<&str>) -> Result<Reply> {
        let known = tag.map(|tag| format!("If-None-Match: {tag}\r\n")).unwrap_or_default();
        let reply = self.send(&format!("GET {path}"), &known, "")?;
        ensure!([200, 304].contains(&reply.status), "{path} gave {}", reply.status);
        Ok(reply)
    }

    /// Gives the submission's number.
    pub fn submit(&mut self, problem: &str, source: &str) -> Result<usize> {
        let fields =
            [("token", &*self.session.token), ("problem", problem), ("language", "c"), ("source", source)];
        let part = |(name, value)| {
            format!("--part\r\nContent-Disposition: form-data; name=\"{name}\"\r\n\r\n{value}\r\n")
        };
        let form = String::from_iter(fields.map(part)) + "--part--\r\n";
        let reply =
            self.send("POST /submissions", "Content-Type: multipart/form-data; boundary=part\r\n", &form)?;
        let number =
            reply.header("location").and_then(|path| path.strip_prefix("/submissions/")?.parse().ok());
        number.with_context(|| format!("a submission gave {}", reply.status))
    }

    /// After an error, the next request connects again.
    fn send(&mut self, request: &str, headers: &str, body: &str) -> Result<Reply> {
        let Session { address, cookie, .. } = self.session;
        let mut connection = match self.connection.take() {
            Some(connection) => connection,
            None => BufReader::new(TcpStream::connect(address)?),
        };
        connection.get_ref().set_read_timeout(Some(Duration::from_secs(60)))?;
        let length = body.len();
        let request = format!(
            "{request} HTTP/1.1\r\nHost: {address}\r\nCookie: {cookie}\r\n{headers}Content-Length: {length}\r\n\r\n{body}"
        );
        connection.get_mut().write_all(request.as_bytes())?;
        let mut head = String::new();
        while !head.ends_with("\r\n\r\n") {
            ensure!(connection.read_line(&mut head)? > 0, "the connection was closed");
        }
        let mut reply =
            Reply { status: head.get(9..12).context("no status")?.parse()?, head, body: String::new() };
        let mut body = vec![0; reply.header("content-length").map_or(Ok(0), str::parse)?];
        connection.read_exact(&mut body)?;
        (reply.body, self.connection) = (String::from_utf8(body)?, Some(connection));
        Ok(reply)
    }
}

impl Reply {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.head.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": "))
    }
}
