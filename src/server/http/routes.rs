//! Every address that is served. tests/judge/serve/access.rs goes through each of them.

use std::sync::Arc;

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::middleware::{from_fn, map_response};
use axum::routing::{get, post};
use tower_http::catch_panic::CatchPanicLayer;
use tower_http::timeout::RequestBodyDeadlineLayer;

use super::{errors, guards};
use crate::server::app::App;
use crate::server::pages::{accounts, assets, jury, login, problems, questions, scoreboard, submissions};
use crate::server::refusal::Refusal;
use crate::server::{api, limits};

pub fn router(app: Arc<App>) -> Router {
    // Base64 and a form's own text make a request larger than its files.
    let upload = DefaultBodyLimit::max(app.upload_limit() as usize * 3 / 2 + limits::FORM_BYTES);
    let api = Router::new()
        .route("/", get(api::information))
        .route("/contests", get(api::contests))
        .route("/contests/{contest}", get(api::contest))
        .route("/contests/{contest}/{endpoint}", get(api::endpoint).post(api::submit).layer(upload))
        .route("/contests/{contest}/{endpoint}/{id}", get(api::member))
        .route("/contests/{contest}/{endpoint}/{id}/files", get(api::files));
    Router::new()
        .route("/", get(problems::overview))
        .route("/assets/{name}", get(assets::file))
        .route("/login", get(login::form).post(login::log_in))
        .route("/logout", post(login::log_out))
        .route("/scoreboard", get(scoreboard::page))
        .route("/problems/{name}", get(problems::statement))
        .route("/problems/{name}/files/{*file}", get(problems::file))
        .route("/submissions", get(submissions::list).post(submissions::submit).layer(upload))
        .route("/submissions/{number}", get(submissions::page))
        // DOMjudge's client prints this address.
        .route("/team/submission/{number}", get(submissions::page))
        .route("/questions", get(questions::page).post(questions::ask))
        .route("/jury", get(jury::overview))
        .route("/jury/answer", post(questions::answer))
        .route("/jury/clock", post(jury::adjust))
        .route("/jury/rejudge", post(jury::rejudge))
        .route("/jury/rejudgings/{number}", get(jury::rejudging))
        .route("/jury/download/{name}", get(jury::download))
        .route("/jury/accounts", get(accounts::list).post(accounts::add))
        .route("/jury/password", post(accounts::reset))
        .route("/jury/slips", get(accounts::slips))
        .route("/api/", get(api::information))
        .nest("/api", api.clone())
        // DOMjudge serves its API here too, and some tools insist on it.
        .nest("/api/v4", api)
        .fallback(async || Refusal::not_found())
        .layer(DefaultBodyLimit::max(limits::FORM_BYTES))
        .layer(RequestBodyDeadlineLayer::new(limits::TRANSFER))
        .layer(CatchPanicLayer::new())
        .layer(from_fn(guards::refuse_other_sites))
        .layer(from_fn(errors::explain))
        .layer(map_response(guards::add_headers))
        .with_state(app)
}
