//! The CLICS Contest API 2023-06. It is read-only but for submitting.

mod access;
mod feed;
mod objects;
mod submit;

use std::collections::HashMap;

use axum::Json;
use axum::extract::{Path, Query};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};

pub use self::feed::Feeds;
use self::objects::Visible;
pub use self::submit::{files, submit};
use super::app::App;
use super::http::{Shared, User, blocking};
use super::refusal::{Refusal, Result};
use super::state::Viewer;
use crate::contest::clics;

/// So many are made before the state is let go, for a change that may be waiting.
const OBJECTS_PER_LOCK: usize = 200;

pub async fn information(_: User) -> Json<Value> {
    Json(json!({
        "version": clics::VERSION,
        "version_url": format!("https://ccs-specs.icpc.io/{}/contest_api", clics::VERSION),
        "provider": {"name": "domare", "version": env!("CARGO_PKG_VERSION")},
    }))
}

pub async fn contests(app: Shared, user: User) -> Json<Value> {
    Json(json!([Visible::new(&app, &app.state(), user.viewer).contest()]))
}

pub async fn contest(app: Shared, user: User, Path(contest): Path<String>) -> Result<Json<Value>> {
    check_contest(&contest)?;
    Ok(Json(Visible::new(&app, &app.state(), user.viewer).contest()))
}

pub async fn endpoint(
    app: Shared,
    user: User,
    Path((contest, endpoint)): Path<(String, String)>,
    Query(query): Query<HashMap<String, String>>,
) -> Result<Response> {
    check_contest(&contest)?;
    if endpoint == "event-feed" {
        return feed::start(app.0, &user, &query);
    }
    // A long collection would hold up other requests.
    blocking(&app, move |app| {
        let state = app.state();
        let visible = Visible::new(app, &state, user.viewer);
        let answer = match &*endpoint {
            "access" => access::of(user.viewer, &state.rules),
            "account" if user.viewer != Viewer::Public => visible.account(),
            "state" => state.objects().state(state.phase()),
            "scoreboard" => {
                state.objects().scoreboard(&state.scoreboard(user.viewer), state.phase(), state.now())
            }
            _ => {
                let count = visible.count(&endpoint)?;
                drop(state);
                return Ok(collection(app, user.viewer, &endpoint, count, &query));
            }
        };
        drop(state);
        Ok(Json(answer).into_response())
    })
    .await
}

/// It is made in parts, so that a change waits for one part only, and only the text is kept of each.
fn collection(
    app: &App,
    viewer: Viewer,
    name: &str,
    count: usize,
    query: &HashMap<String, String>,
) -> Response {
    let mut members = Vec::new();
    for first in (0..count).step_by(OBJECTS_PER_LOCK) {
        let state = app.state();
        let visible = Visible::new(app, &state, viewer);
        let part =
            (first..count.min(first + OBJECTS_PER_LOCK)).filter_map(|index| visible.member(name, index));
        members.extend(part.filter(|object| passes(object, query)).map(|object| object.to_string()));
    }
    ([(header::CONTENT_TYPE, "application/json")], format!("[{}]", members.join(","))).into_response()
}

pub async fn member(
    app: Shared,
    user: User,
    Path((contest, endpoint, id)): Path<(String, String, String)>,
) -> Result<Json<Value>> {
    check_contest(&contest)?;
    let state = app.state();
    let visible = Visible::new(&app, &state, user.viewer);
    let count = visible.count(&endpoint)?;
    let indices = index_of(&id)
        .filter(|_| objects::NUMBERED.contains(&&*endpoint))
        .map_or(0..count, |at| at..count.min(at + 1));
    let found =
        indices.filter_map(|index| visible.member(&endpoint, index)).find(|object| object["id"] == id);
    found.map(Json).ok_or_else(Refusal::not_found)
}

/// The index of what has this number, counted from 1.
pub fn index_of(number: &str) -> Option<usize> {
    number.parse::<usize>().ok()?.checked_sub(1)
}

fn check_contest(id: &str) -> Result<()> {
    if id == clics::CONTEST_ID { Ok(()) } else { Err(Refusal::not_found()) }
}

/// Each property that holds an id is a filter, and an empty value matches null.
fn passes(object: &Value, query: &HashMap<String, String>) -> bool {
    let mut filters = query.iter().filter(|(property, _)| property.ends_with("_id"));
    filters.all(|(property, wanted)| object[property].as_str().unwrap_or_default() == wanted)
}
