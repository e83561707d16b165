//! The event feed: all that a client may see, and then each change.

use std::collections::HashMap;
use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use tokio::sync::watch;
use tokio::time::{Instant, timeout_at};

use super::OBJECTS_PER_LOCK;
use super::objects::Visible;
use crate::contest::clics;
use crate::server::app::App;
use crate::server::http::{Slots, User};
use crate::server::limits;
use crate::server::refusal::{Refusal, Result};
use crate::server::state::{Event, State, Viewer, wall_clock};

/// After so long with nothing to say, it sends a newline.
const KEEP_ALIVE: Duration = Duration::from_secs(30);

pub struct Feeds {
    /// Starts every token, since events are numbered anew by each process.
    prefix: String,
    open: Slots<Viewer>,
}

impl Default for Feeds {
    fn default() -> Self {
        Self { prefix: format!("{:x}-", wall_clock().timestamp_millis()), open: Slots::default() }
    }
}

struct Reader {
    app: Arc<App>,
    viewer: Viewer,
    /// The feed ends if the password changes.
    password: Option<String>,
    next: usize,
    is_streaming: bool,
    changed: watch::Receiver<()>,
}

pub fn start(app: Arc<App>, user: &User, query: &HashMap<String, String>) -> Result<Response> {
    let (viewer, feeds, state) = (user.viewer, &app.feeds, app.state());
    let after = |token: &String| {
        token.strip_prefix(&feeds.prefix)?.parse().ok().filter(|&next| next <= state.events.len())
    };
    let next = query.get("since_token").map_or(Some(0), after).filter(|_| !query.contains_key("since_id"));
    let next = next.ok_or_else(|| Refusal::invalid("The token is unknown. Read the feed from its start."))?;
    let limit = if viewer == Viewer::Public { limits::PUBLIC_FEEDS } else { limits::FEEDS_PER_ACCOUNT };
    let slot = feeds.open.take(viewer, limit).ok_or_else(|| {
        Refusal::new(StatusCode::TOO_MANY_REQUESTS, format!("The limit of {limit} open feeds is reached."))
    })?;
    let password = password(&state, viewer).map(str::to_owned);
    drop(state);

    let is_streaming = query.get("stream").is_none_or(|stream| !matches!(&**stream, "false" | "0"));
    let reader = Reader { changed: app.changed.subscribe(), app, viewer, password, next, is_streaming };
    let chunks = futures_util::stream::unfold((reader, slot), async |(mut reader, slot)| {
        Some((Ok::<_, Infallible>(reader.next_chunk().await?), (reader, slot)))
    });
    // The second keeps nginx from holding events back.
    let headers = [(header::CONTENT_TYPE.as_str(), "application/x-ndjson"), ("x-accel-buffering", "no")];
    Ok((headers, Body::from_stream(chunks)).into_response())
}

fn password(state: &State, viewer: Viewer) -> Option<&str> {
    match viewer {
        Viewer::Public => None,
        Viewer::Contestant(index) => Some(&state.accounts[index + 1].hash),
        Viewer::Jury => Some(&state.accounts[0].hash),
    }
}

impl Reader {
    async fn next_chunk(&mut self) -> Option<String> {
        let deadline = Instant::now() + KEEP_ALIVE;
        loop {
            self.changed.mark_unchanged();
            match self.read()? {
                (lines, _) if !lines.is_empty() => return Some(lines),
                (_, true) => tokio::task::yield_now().await,
                _ if !self.is_streaming => return None,
                _ if timeout_at(deadline, self.changed.changed()).await.is_err() => {
                    return Some("\n".to_owned());
                }
                _ => {}
            }
        }
    }

    /// The next lines, and whether there are more events.
    fn read(&mut self) -> Option<(String, bool)> {
        let state = self.app.state();
        if password(&state, self.viewer) != self.password.as_deref() {
            return None;
        }
        let end = state.events.len().min(self.next + OBJECTS_PER_LOCK);
        let lines =
            (self.next..end).filter_map(|index| self.line(&state, index)).map(|line| line + "\n").collect();
        self.next = end;
        Some((lines, end < state.events.len()))
    }

    fn line(&self, state: &State, index: usize) -> Option<String> {
        let (visible, token) =
            (Visible::new(&self.app, state, self.viewer), format!("{}{}", self.app.feeds.prefix, index + 1));
        let (collection, member) = match state.events[index] {
            Event::Contest => return Some(clics::event("contest", &visible.contest(), &token)),
            Event::State(phase) => return Some(clics::event("state", &state.objects().state(phase), &token)),
            // A verdict that was shown has become `JE`, and so is pending again.
            Event::Judgement { submission, replaces: true }
                if !state.is_withheld(self.viewer, submission)
                    && state.result(self.viewer, submission).is_none() =>
            {
                return Some(clics::deletion("judgements", clics::number(submission), &token));
            }
            Event::Judgement { submission, .. } => ("judgements", submission),
            Event::JudgementType(index) => ("judgement-types", index),
            Event::Language(index) => ("languages", index),
            Event::Problem(index) => ("problems", index),
            Event::Team(index) => ("teams", index),
            Event::Submission(index) => ("submissions", index),
            Event::Clarification(index) => ("clarifications", index),
        };
        Some(clics::event(collection, &visible.member(collection, member)?, &token))
    }
}
