//! The frame of a page: its style, its script, and a Content Security Policy that allows nothing else.

use std::io::{self, Write};
use std::sync::LazyLock;

use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{DOCTYPE, Markup, PreEscaped, html};
use sha2::{Digest, Sha256};

use super::widgets::Line;

const STYLES: [&str; 7] = [
    include_str!("style/theme.css"),
    include_str!("style/page.css"),
    include_str!("style/scoreboard.css"),
    include_str!("style/contestant.css"),
    include_str!("style/charts.css"),
    include_str!("style/board.css"),
    include_str!("style/print.css"),
];

/// Each imports only from those before it, on lines of their own. They are joined into one module.
const SCRIPTS: [&str; 5] = [
    include_str!("script/dom.js"),
    include_str!("script/address.js"),
    include_str!("script/scoreboard.js"),
    include_str!("script/contestant.js"),
    include_str!("script/router.js"),
];

static STYLE: LazyLock<Inline> = LazyLock::new(|| Inline::joining(&STYLES));
static SCRIPT: LazyLock<Inline> = LazyLock::new(|| Inline::joining(&SCRIPTS));

struct Inline {
    text: String,
    /// Its hash, as the Content Security Policy lists it.
    hash: String,
}

impl Inline {
    fn joining(files: &[&str]) -> Self {
        // Going by lines also drops the CR of a Windows checkout, which a browser would not hash.
        let lines = files.iter().flat_map(|file| file.lines()).filter(|line| !line.starts_with("import "));
        let text = lines.collect::<Vec<_>>().join("\n");
        Self { hash: format!("'sha256-{}'", BASE64_STANDARD.encode(Sha256::digest(&text))), text }
    }
}

/// The report's look, for pages that are served.
pub fn style() -> &'static str {
    &STYLE.text
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Report,
    /// It has no script, which mail programs and learning platforms would strip.
    Plain,
}

/// Writes a page whose main part is what `fill` writes.
pub fn write(
    kind: Kind,
    title: &str,
    navigation: Markup,
    out: &mut dyn Write,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let script = (kind == Kind::Report).then(|| &*SCRIPT);
    let policy = format!(
        "default-src 'none'; style-src {}; script-src {}; base-uri 'none'; form-action 'none'",
        STYLE.hash,
        script.map_or("'none'", |script| &script.hash)
    );
    let opening = html! {
        (DOCTYPE)
        (PreEscaped("<html lang=\"en\">"))
        head {
            meta charset="utf-8";
            meta http-equiv="Content-Security-Policy" content=(policy);
            meta name="viewport" content="width=device-width, initial-scale=1";
            title { (Line(title)) }
            style { (PreEscaped(&STYLE.text)) }
            @if let Some(script) = script {
                script type="module" { (PreEscaped(&script.text)) }
            }
        }
        (PreEscaped("<body>"))
        header { strong { (Line(title)) } (navigation) }
        (PreEscaped("<main>"))
    };
    put(opening, out)?;
    fill(out)?;
    let closing = html! {
        (PreEscaped("</main>"))
        footer { "Judged by domare " (env!("CARGO_PKG_VERSION")) }
        (PreEscaped("</body></html>"))
    };
    put(closing, out)
}

pub fn put(markup: Markup, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{}", markup.0)
}
