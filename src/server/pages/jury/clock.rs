//! The contest's times, and changing them.

use axum::response::Redirect;
use maud::{Markup, html};
use serde::Deserialize;

use crate::contest::clock::Time;
use crate::server::http::{Jury, Posted, Shared, User, blocking};
use crate::server::pages::parts::{date, form, hidden};
use crate::server::refusal::{Refusal, Result};
use crate::server::schedule::Adjustment;
use crate::server::state::State;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Fields {
    change: String,
    minutes: String,
}

pub fn times(state: &State, user: &User) -> Markup {
    let (phase, rules) = (state.phase(), &state.rules);
    let button = |change: &str, text: &str, question: &str| {
        form(
            user,
            "/jury/clock",
            html! { (hidden("change", change)) button data-confirm=(question) { (text) } },
        )
    };
    let extend = html! {
        (hidden("change", "extend"))
        div .row { label { "More minutes" input type="number" name="minutes" min="1" required; } button { "Extend" } }
    };
    html! {
        dl .facts {
            dt { "Start" } dd { (date(state, Time::START)) }
            @if let Some(time) = rules.freeze_start() { dt { "Freeze" } dd { (date(state, time)) } }
            @if let Some(time) = rules.duration { dt { "End" } dd { (date(state, time)) } }
            @if let Some(time) = phase.thawed { dt { "Thaw" } dd { (date(state, time)) } }
        }
        @if phase.thawed.is_none() {
            div .row {
                @if rules.duration.is_some() { (form(user, "/jury/clock", extend)) }
                @if rules.is_running_at(state.now()) { (button("end", "End now", "End the contest now?")) }
                @if phase.ended.and(phase.frozen).is_some() {
                    (button("thaw", "Thaw the scoreboard", "Show the final results to everyone? This cannot be undone."))
                }
            }
        }
    }
}

pub async fn adjust(app: Shared, _: Jury, Posted(fields): Posted<Fields>) -> Result<Redirect> {
    let adjustment = match &*fields.change {
        "extend" => {
            Adjustment::Extend(Time::from_minutes(fields.minutes.trim().parse::<u32>().unwrap_or(0).into()))
        }
        "end" => Adjustment::EndNow,
        "thaw" => Adjustment::Thaw,
        _ => return Err(Refusal::invalid("`change` is one of extend, end and thaw.")),
    };
    blocking(&app, move |app| app.adjust(adjustment)).await?;
    Ok(Redirect::to("/jury"))
}
