//! Reads a submission from our own form, or from DOMjudge's `submit`, which has the same fields.

use axum::extract::Multipart;
use axum::extract::multipart::MultipartError;
use axum::http::StatusCode;

use super::User;
use crate::server::app::App;
use crate::server::limits;
use crate::server::refusal::{Refusal, Result};
use crate::server::upload::{Upload, too_large};

pub async fn read_upload(app: &App, user: &User, mut form: Multipart) -> Result<Upload> {
    let unread = |cause: MultipartError| match cause.status() {
        StatusCode::PAYLOAD_TOO_LARGE => too_large(app.upload_limit()),
        // axum's status for a body that ends early, or is stopped at its deadline.
        StatusCode::INTERNAL_SERVER_ERROR => {
            let seconds = limits::TRANSFER.as_secs();
            let message =
                format!("The upload broke off, or took longer than the limit of {seconds} s. Send it again.");
            Refusal::new(StatusCode::REQUEST_TIMEOUT, message)
        }
        _ => Refusal::invalid(format!("The form cannot be read: {}.", cause.body_text())),
    };
    let (mut upload, mut token) = (app.start_upload(user.viewer)?, String::new());
    while let Some(field) = form.next_field().await.map_err(unread)? {
        if let Some(name) = field.file_name().map(str::to_owned) {
            let content = field.bytes().await.map_err(unread)?;
            // A browser sends a nameless file if none was chosen.
            upload.files.extend((!name.is_empty()).then(|| (name, content.into())));
            continue;
        }
        let target = match field.name().unwrap_or_default() {
            "problem" | "problem_id" => &mut upload.problem,
            "language" | "language_id" => &mut upload.language,
            "entry_point" => &mut upload.entry,
            "source" => &mut upload.pasted,
            "token" => &mut token,
            other => return Err(Refusal::invalid(format!("A submission cannot set `{other}`."))),
        };
        *target = field.text().await.map_err(unread)?;
    }
    user.check_form_token(&token)?;
    Ok(upload)
}
