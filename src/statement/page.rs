//! The page around a statement's text: its title, limits and style.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::markdown::Title;
use super::words::{self, Words};
use crate::base::units::{show_size, show_time};
use crate::model::{Problem, TaskType};

/// Nothing on the page tries to load or run anything, and with this the browser would refuse too.
const POLICY: &str =
    "default-src 'none'; img-src data:; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";

pub const STYLE: &str = include_str!("page.css");

/// The whole page, and the same as one element. `body` is HTML.
pub fn render(
    problem: &Problem,
    language: &str,
    words: &Words,
    title: Option<Title>,
    body: String,
) -> [String; 2] {
    let translated = problem.authoring.statements.as_ref().and_then(|package| package.titles.get(language));
    let name = translated.or(problem.title.as_ref()).unwrap_or(&problem.name);
    let direction = words::is_right_to_left(language).then_some("rtl");
    let header = html! {
        header {
            h1 { @if let Some(title) = &title { (PreEscaped(&title.html)) } @else { (name) } }
            (limits(problem, words))
        }
    };
    let footer = html! { @if let Some(credit) = &problem.credit { footer { (credit) } } };
    let page = html! {
        (DOCTYPE)
        html lang=(language) dir=[direction] {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title.as_ref().map_or(name, |title| &title.text)) }
                style { (PreEscaped(STYLE)) }
            }
            body {
                (header)
                main { (PreEscaped(&body)) }
                (footer)
            }
        }
    };
    let element =
        html! { div.statement lang=(language) dir=[direction] { (header) (PreEscaped(body)) (footer) } };
    [page.into_string() + "\n", element.into_string()]
}

fn limits(problem: &Problem, words: &Words) -> Markup {
    let mut rows = Vec::new();
    // Contestants make the outputs on their own machines.
    if !matches!(problem.task, TaskType::OutputOnly(_)) {
        let (cpu, timing) = (problem.limits.cpu, &problem.timing);
        let scaled =
            |(language, factor): (&String, &f64)| format!(", {language} {}", show_time(cpu.mul_f64(*factor)));
        if timing.inference.is_none() {
            let others = String::from_iter(timing.factors.iter().map(scaled));
            rows.push((&words.time_limit, html! { (show_time(cpu)) (others) }));
        }
        rows.push((&words.memory_limit, html! { (show_size(problem.limits.memory)) }));
    }
    if let TaskType::Batch(_, files) = &problem.task {
        for (label, file) in [(&words.input_file, &files.input), (&words.output_file, &files.output)] {
            rows.extend(file.as_ref().map(|file| (label, html! { code { (file) } })));
        }
    }
    html! {
        dl.limits { @for (label, value) in rows { div { dt { (label) } " " dd dir="ltr" { (value) } } " " } }
    }
}
