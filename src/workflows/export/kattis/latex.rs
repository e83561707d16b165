//! Turns a Markdown statement into the LaTeX that Kattis renders as both a PDF and a web page.

use std::sync::LazyLock;

use pulldown_cmark::{Alignment, CodeBlockKind, Event, HeadingLevel, Options, Parser, Tag, TagEnd};
use regex_lite::Regex;

static HTML_TAG: LazyLock<Regex> = LazyLock::new(|| {
    // An attribute must have a value, or `a<b and c>d` would hold a tag.
    let attributes = r#"\s(?:[^>]*\s)?src\s*=\s*["'](?<link>[^"']*)[^>]*|\s[^>]*=[^>]*"#;
    let tag = format!(r"(?is)<!--.*?-->|<(?<name>/?[a-z][a-z0-9]*)(?:{attributes})?\s*/?>");
    Regex::new(&tag).expect("the pattern is valid")
});

/// `picture` gives the file to show for a link, or `None` to show its description instead.
///
/// A top heading at the very start is the title, which Kattis sets itself.
pub fn from_markdown(markdown: &str, mut picture: impl FnMut(&str) -> Option<String>) -> String {
    let options = Options::ENABLE_MATH | Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH;
    let mut events = Parser::new_ext(markdown, options).peekable();
    if events
        .next_if(|event| matches!(event, Event::Start(Tag::Heading { level: HeadingLevel::H1, .. })))
        .is_some()
    {
        events.find(|event| matches!(event, Event::End(TagEnd::Heading(_))));
    }
    let (mut latex, mut closings) = (String::new(), Vec::new());
    let (mut is_verbatim, mut is_first_cell) = (false, true);
    while let Some(event) = events.next() {
        match event {
            Event::Start(Tag::Image { dest_url, .. }) if let Some(file) = picture(&dest_url) => {
                latex += &figure(&file);
                events.find(|event| *event == Event::End(TagEnd::Image));
            }
            Event::Start(Tag::HtmlBlock) => {
                latex += &from_html(&content(&mut events), &mut picture);
                latex += "\n";
            }
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) if &*language == "math" => {
                latex += &format!("\\[{}\\]\n\n", content(&mut events).trim());
            }
            Event::Start(tag) => {
                match tag {
                    Tag::CodeBlock(_) => is_verbatim = true,
                    Tag::TableHead | Tag::TableRow => is_first_cell = true,
                    Tag::TableCell if !std::mem::take(&mut is_first_cell) => latex += " & ",
                    _ => {}
                }
                let (opening, closing) = brackets(&tag);
                latex += &opening;
                closings.push(closing);
            }
            Event::End(_) => {
                is_verbatim = false;
                latex += closings.pop().unwrap_or_default();
            }
            Event::Text(text) if is_verbatim => latex += &text.replace("\\end{verbatim}", "\\end {verbatim}"),
            Event::Text(text) => latex += &escape(&text),
            Event::Code(text) => latex += &format!("\\texttt{{{}}}", escape(&text)),
            Event::InlineMath(math) => latex += &format!("${math}$"),
            Event::DisplayMath(math) => latex += &format!("\\[{math}\\]"),
            Event::SoftBreak => latex += "\n",
            Event::HardBreak => latex += "\\newline\n",
            Event::Rule => latex += "\\bigskip\n\n",
            Event::InlineHtml(html) => latex += &from_html(&html, &mut picture),
            Event::Html(_) | Event::FootnoteReference(_) | Event::TaskListMarker(_) => {}
        }
    }
    latex
}

/// The text of a block that has no elements within it, taken up to its end.
fn content<'a>(events: impl Iterator<Item = Event<'a>>) -> String {
    let text = |event| match event {
        Event::Text(text) | Event::Html(text) => Some(text.into_string()),
        _ => None,
    };
    events.map_while(text).collect()
}

fn figure(file: &str) -> String {
    format!("\\begin{{center}}\n\\includegraphics[width=0.6\\textwidth]{{{file}}}\n\\end{{center}}")
}

/// What goes before and after an element's content.
fn brackets(tag: &Tag) -> (String, &'static str) {
    let (opening, closing) = match tag {
        Tag::Paragraph => ("", "\n\n"),
        Tag::Heading { level: HeadingLevel::H1 | HeadingLevel::H2, .. } => ("\\section*{", "}\n\n"),
        Tag::Heading { .. } => ("\\subsection*{", "}\n\n"),
        Tag::BlockQuote(_) => ("\\begin{quote}\n", "\\end{quote}\n\n"),
        Tag::CodeBlock(_) => ("\\begin{verbatim}\n", "\\end{verbatim}\n\n"),
        Tag::List(Some(first @ 2..)) => {
            return (
                format!("\\begin{{enumerate}}\n\\setcounter{{enumi}}{{{}}}\n", first - 1),
                "\\end{enumerate}\n\n",
            );
        }
        Tag::List(Some(_)) => ("\\begin{enumerate}\n", "\\end{enumerate}\n\n"),
        Tag::List(None) => ("\\begin{itemize}\n", "\\end{itemize}\n\n"),
        Tag::Item => ("\\item ", "\n"),
        Tag::Table(alignments) => {
            let column = |alignment: &Alignment| match alignment {
                Alignment::None | Alignment::Left => "l|",
                Alignment::Center => "c|",
                Alignment::Right => "r|",
            };
            let columns = String::from_iter(alignments.iter().map(column));
            let opening = format!("\\begin{{center}}\n\\begin{{tabular}}{{|{columns}}}\n\\hline\n");
            return (opening, "\\end{tabular}\n\\end{center}\n\n");
        }
        Tag::TableHead | Tag::TableRow => ("", " \\\\ \\hline\n"),
        Tag::Emphasis => ("\\emph{", "}"),
        Tag::Strong => ("\\textbf{", "}"),
        Tag::Strikethrough => ("\\sout{", "}"),
        Tag::Link { dest_url, .. } if dest_url.contains("://") => {
            let url = dest_url.replace(['\\', '{', '}'], "").replace('%', "\\%").replace('#', "\\#");
            return (format!("\\href{{{url}}}{{"), "}");
        }
        _ => ("", ""),
    };
    (opening.to_owned(), closing)
}

/// Converts HTML, keeping all its text and the tags that LaTeX has a command for.
fn from_html(html: &str, picture: &mut impl FnMut(&str) -> Option<String>) -> String {
    let plain = |text: &str| {
        let entities =
            [("&lt;", "<"), ("&gt;", ">"), ("&le;", "≤"), ("&ge;", "≥"), ("&nbsp;", " "), ("&amp;", "&")];
        escape(&entities.iter().fold(text.to_owned(), |text, (entity, sign)| text.replace(entity, sign)))
    };
    let (mut latex, mut done) = (String::new(), 0);
    for tag in HTML_TAG.captures_iter(html) {
        let Some(whole) = tag.get(0) else { continue };
        latex += &plain(&html[done..whole.start()]);
        done = whole.end();
        let name = tag.name("name").map_or(String::new(), |name| name.as_str().to_ascii_lowercase());
        latex += &match tag.name("link") {
            Some(link) if name == "img" => {
                picture(link.as_str()).map(|file| figure(&file)).unwrap_or_default()
            }
            _ => for_tag(&name).map_or_else(|| escape(whole.as_str()), str::to_owned),
        };
    }
    latex + &plain(&html[done..])
}

/// The LaTeX for an HTML tag, where a comment's name is empty. `None` means text, as in `vector<int>`.
fn for_tag(name: &str) -> Option<&'static str> {
    Some(match name {
        "sup" => "\\textsuperscript{",
        "sub" => "\\textsubscript{",
        "b" | "strong" => "\\textbf{",
        "i" | "em" => "\\emph{",
        "code" | "tt" => "\\texttt{",
        "/sup" | "/sub" | "/b" | "/strong" | "/i" | "/em" | "/code" | "/tt" => "}",
        "br" => "\\mbox{}\\newline{}",
        "" | "span" | "/span" => "",
        _ => match name.trim_start_matches('/') {
            "p" | "div" | "center" | "details" | "summary" | "table" | "tr" | "ul" | "ol" | "li" => "\n\n",
            "thead" | "tbody" | "td" | "th" => " ",
            _ => return None,
        },
    })
}

pub fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => escaped.extend(['\\', c]),
            // These would start an option, or join the next into a dash or a quotation mark.
            '[' | ']' => escaped.extend(['{', c, '}']),
            '-' | '`' | '\'' if escaped.ends_with(c) => escaped.extend(['{', '}', c]),
            '\\' => escaped += "\\textbackslash{}",
            '^' => escaped += "\\textasciicircum{}",
            '~' => escaped += "\\textasciitilde{}",
            '<' => escaped += "\\textless{}",
            '>' => escaped += "\\textgreater{}",
            '|' => escaped += "\\textbar{}",
            // The text font lacks these.
            '≤' => escaped += "$\\le$",
            '≥' => escaped += "$\\ge$",
            '≠' => escaped += "$\\ne$",
            '≈' => escaped += "$\\approx$",
            '−' => escaped += "$-$",
            '→' => escaped += "$\\to$",
            '∞' => escaped += "$\\infty$",
            c if c.is_control() && c != '\n' => escaped.push(' '),
            c => escaped.push(c),
        }
    }
    escaped
}
