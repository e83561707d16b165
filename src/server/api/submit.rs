//! Takes a submission as CLICS's JSON or as DOMjudge's form, and gives a submission's files back.

use std::fs;
use std::io::{self, Cursor, Write};

use axum::Json;
use axum::extract::{FromRequest, Multipart, Path, Request};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use serde_json::Value;
use walkdir::WalkDir;

use super::objects::Visible;
use super::{check_contest, index_of};
use crate::contest::clics;
use crate::server::app::App;
use crate::server::http::{Contestant, Member, Shared, blocking, read_upload};
use crate::server::pages::attachment;
use crate::server::refusal::{Refusal, Result};
use crate::server::state::Viewer;
use crate::server::upload::{Upload, too_large};

#[derive(Deserialize)]
struct Posted {
    problem_id: String,
    language_id: Option<String>,
    entry_point: Option<String>,
    files: Vec<Archive>,
    team_id: Option<String>,
    id: Option<Value>,
    time: Option<Value>,
}

#[derive(Deserialize)]
struct Archive {
    data: String,
}

pub async fn submit(
    app: Shared,
    Contestant(contestant, user): Contestant,
    Path((contest, endpoint)): Path<(String, String)>,
    request: Request,
) -> Result<Response> {
    check_contest(&contest)?;
    if endpoint != "submissions" {
        return Err(Refusal::new(StatusCode::METHOD_NOT_ALLOWED, "Only submissions can be posted."));
    }
    let kind = request.headers().get(header::CONTENT_TYPE);
    let upload = if kind.is_some_and(|kind| kind.as_bytes().starts_with(b"multipart/")) {
        let form = Multipart::from_request(request, &())
            .await
            .map_err(|cause| Refusal::invalid(cause.body_text()))?;
        read_upload(&app, &user, form).await?
    } else {
        user.check_form_token("").map_err(|_| Refusal::not_logged_in())?;
        read_json(&app, contestant, request).await?
    };
    let received = app.state().now();
    let index = blocking(&app, move |app| app.submit(contestant, upload, received)).await?;
    let submission = Visible::new(&app, &app.state(), user.viewer).submission(index);
    let location = format!("/api/contests/{contest}/submissions/{}", clics::number(index));
    Ok((StatusCode::CREATED, [(header::LOCATION, location)], Json(submission)).into_response())
}

async fn read_json(app: &App, contestant: usize, request: Request) -> Result<Upload> {
    let empty = app.start_upload(Viewer::Contestant(contestant))?;
    let Json(posted) =
        Json::<Posted>::from_request(request, &()).await.map_err(|cause| match cause.status() {
            StatusCode::PAYLOAD_TOO_LARGE => too_large(app.upload_limit()),
            _ => Refusal::invalid(cause.body_text()),
        })?;
    if posted.team_id.is_some_and(|team| team != clics::number(contestant)) {
        return Err(Refusal::forbidden("A team can submit only for itself."));
    }
    if posted.id.or(posted.time).is_some() {
        return Err(Refusal::invalid("The server sets `id` and `time`; leave them out."));
    }
    let [Archive { data }] = &posted.files[..] else {
        return Err(Refusal::invalid("`files` must hold one zip."));
    };
    let zip = BASE64_STANDARD.decode(String::from_iter(data.split_ascii_whitespace()));
    let zip = zip.map_err(|cause| Refusal::invalid(format!("`data` is not Base64: {cause}")))?;
    Ok(Upload {
        problem: posted.problem_id,
        language: posted.language_id.unwrap_or_default(),
        entry: posted.entry_point.unwrap_or_default(),
        files: vec![("files.zip".to_owned(), zip)],
        ..empty
    })
}

pub async fn files(
    app: Shared,
    Member(user): Member,
    Path((contest, endpoint, id)): Path<(String, String, String)>,
) -> Result<Response> {
    check_contest(&contest)?;
    let index =
        index_of(&id).filter(|&index| endpoint == "submissions" && app.state().may_open(user.viewer, index));
    let index = index.ok_or_else(Refusal::not_found)?;
    let path = app.out.real_folder.join(&app.state().submissions[index].record.file);
    let zip = blocking(&app, move |_| zipped(&path).map_err(|_| Refusal::internal())).await?;
    Ok(attachment(&format!("submission-{id}.zip"), zip))
}

/// A zip with the file, or all that is in the folder, at its top.
fn zipped(path: &std::path::Path) -> io::Result<Vec<u8>> {
    let top = if path.is_dir() { path } else { path.parent().unwrap_or(path) };
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for entry in WalkDir::new(path).sort_by_file_name() {
        let entry = entry?;
        if entry.file_type().is_file() {
            let name = entry.path().strip_prefix(top).unwrap_or(entry.path()).to_string_lossy();
            zip.start_file(name, zip::write::SimpleFileOptions::default())?;
            zip.write_all(&fs::read(entry.path())?)?;
        }
    }
    Ok(zip.finish()?.into_inner())
}
