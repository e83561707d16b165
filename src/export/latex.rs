//! Turns a Markdown statement into the LaTeX that Kattis renders as both a PDF and a web page.

use pulldown_cmark::{Alignment, Event, HeadingLevel, Options, Parser, Tag, TagEnd};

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
                latex += &format!(
                    "\\begin{{center}}\n\\includegraphics[width=0.6\\textwidth]{{{file}}}\n\\end{{center}}"
                );
                events.find(|event| *event == Event::End(TagEnd::Image));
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
            Event::InlineHtml(html) => latex += &inline_html(&html),
            Event::Html(_) | Event::FootnoteReference(_) | Event::TaskListMarker(_) => {}
        }
    }
    latex
}

/// What goes before and after an element's content.
fn brackets(tag: &Tag) -> (String, &'static str) {
    let (opening, closing) = match tag {
        Tag::Paragraph => ("", "\n\n"),
        Tag::Heading { level: HeadingLevel::H1 | HeadingLevel::H2, .. } => ("\\section*{", "}\n\n"),
        Tag::Heading { .. } => ("\\subsection*{", "}\n\n"),
        Tag::BlockQuote(_) => ("\\begin{quote}\n", "\\end{quote}\n\n"),
        Tag::CodeBlock(_) => ("\\begin{verbatim}\n", "\\end{verbatim}\n\n"),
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

/// What is no tag that a statement would use, as in `vector<int>`, is text.
fn inline_html(html: &str) -> String {
    match html.to_ascii_lowercase().as_str() {
        "<sup>" => "\\textsuperscript{".to_owned(),
        "<sub>" => "\\textsubscript{".to_owned(),
        "<b>" | "<strong>" => "\\textbf{".to_owned(),
        "<i>" | "<em>" => "\\emph{".to_owned(),
        "<code>" | "<tt>" => "\\texttt{".to_owned(),
        "</sup>" | "</sub>" | "</b>" | "</strong>" | "</i>" | "</em>" | "</code>" | "</tt>" => "}".to_owned(),
        "<br>" | "<br/>" | "<br />" => "\\newline{}".to_owned(),
        comment if comment.starts_with("<!--") => String::new(),
        _ => escape(html),
    }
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
