use std::fs;

use tempfile::TempDir;

use super::*;
use crate::formats;

const PNG: &[u8] = b"\x89PNG\r\n\x1a\n";
const SUBTASKS: &str = "input = 'int n in 1..100'\n\
    [[subtasks]]\nname = 'small'\npoints = 30\nwhere = 'n <= 10'\n[[subtasks]]\nname = 'large'\npoints = 70\n";

/// A problem in `p/`, with a sample and a secret case.
struct Folder(TempDir);

impl Folder {
    fn new(settings: &str) -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("problem.toml", settings);
        for (name, content) in [("sample/1.in", "7\n"), ("sample/1.ans", "49\n"), ("secret/1.in", "83\n")] {
            folder.write(&format!("testdata/{name}"), content);
        }
        folder
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.0.path().join("p").join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    fn problem(&self) -> Problem {
        formats::load(&self.0.path().join("p"), &Default::default()).unwrap()
    }

    /// The page's body, and the notices.
    fn try_render(&self, markdown: impl AsRef<[u8]>) -> Result<(String, String), Error> {
        let source = Source { language: None, path: self.write("statement.md", markdown) };
        let page = render(&self.problem(), &source)?;
        Ok((page.html.split_once("<body>").unwrap().1.to_owned(), page.notices.join("\n")))
    }

    fn render(&self, markdown: impl AsRef<[u8]>) -> (String, String) {
        self.try_render(markdown).unwrap()
    }
}

#[track_caller]
fn assert_in_order(html: &str, parts: &[&str]) {
    let mut rest = html;
    for part in parts {
        rest = rest.split_once(part).unwrap_or_else(|| panic!("`{part}` is not in its place in {html}")).1;
    }
}

#[test]
fn each_language_is_a_source_with_its_own_words() {
    let folder = Folder::new("");
    for name in
        ["statement.sv.md", "statement.md", "statement.pt_BR.md", "statement.he.md", "statement.draft.md"]
    {
        folder.write(name, "Text");
    }
    let problem = folder.problem();
    let found = sources(&problem);
    let languages = Vec::from_iter(found.iter().map(|source| source.language.as_deref()));
    assert_eq!(languages, [None, Some("he"), Some("pt_BR"), Some("sv")]);
    let expected = [
        ["lang=\"en\">", "Time limit"],
        ["lang=\"he\" dir=\"rtl\"", "Time limit"],
        ["lang=\"pt-BR\"", "Limite de tempo"],
        ["lang=\"sv\"", "Tidsgräns"],
    ];
    for (source, parts) in found.iter().zip(expected) {
        assert_in_order(&render(&problem, source).unwrap().html, &parts);
    }
}

#[test]
fn the_head_has_one_title_the_limits_and_the_files() {
    let folder = Folder::new(
        "title = 'A <b>'\ntime_limit = 1.5\nmemory_limit = 64\ntime_factor = { python = 2 }\ninput_file = 'a.in'",
    );
    let (html, notices) = folder.render("# Input\n\nText");
    assert_in_order(
        &html,
        &["<h1>A &lt;b&gt;</h1>", "1.5 s, python 3 s", "64 MiB", "a.in", "<h2>Input</h2>"],
    );
    assert_eq!(notices, "");
    for markdown in ["# Own\n", "Own\n===\n", "<!-- draft -->\n\n# Own\n", "---\nauthor: x\n---\n# Own\n"] {
        let (html, _) = folder.render(markdown);
        assert!(html.contains("<h1>Own</h1>") && html.matches("Own").count() == 1, "{html}");
        assert!(!html.contains("draft") && !html.contains("author"), "{html}");
    }
}

#[test]
fn a_file_gives_the_same_page_however_it_was_saved() {
    let (folder, markdown) = (Folder::new(""), "# Tå\n\nA $n$\nb.\n\n```\n1\n2\n```\n\n$\\nope$\n");
    let utf16 = Vec::from_iter(format!("\u{feff}{markdown}").encode_utf16().flat_map(u16::to_le_bytes));
    let windows = format!("\u{feff}{}", markdown.trim_end().replace('\n', "\r\n"));
    for saved in [utf16, windows.into(), markdown.replace('\n', "\r").into()] {
        assert_eq!(folder.render(saved), folder.render(markdown));
    }
    assert!(matches!(folder.try_render("#\0 \0T\0"), Err(Error::NotText(_))));
}

#[test]
fn formulas_become_mathml_and_prices_stay_text() {
    let folder = Folder::new("");
    let (html, notices) =
        folder.render("$a_i$ $$x$$\n\n```math\ny\n```\n\n<center>\n    $z$ $5-$6\n</center>\n");
    assert_in_order(
        &html,
        &["<msub><mi>a</mi><mi>i</mi></msub>", "\"block\"><mi>x<", "\"block\"><mi>y<", "<mi>z<"],
    );
    assert_eq!((html.matches("<math").count(), &*notices), (4, ""));
    for prices in ["$5 and $10", "$5-$10", "US$5 (NZ$8)", "5$, 10$", "5$ or 10$", "$5."] {
        assert!(folder.render(prices).0.contains(&format!("<p>{prices}</p>")), "{prices}");
    }
    let (html, _) = folder.render("**$5** or **$10** buys $n$, `$x$` and \\$y\\$");
    assert_in_order(&html, &["<strong>$5</strong> or <strong>$10</strong> buys <math>", "$x$", "$y$"]);
}

#[test]
fn no_part_of_a_formula_is_taken_for_a_list_or_a_comment() {
    let (html, notices) =
        Folder::new("").render("$$\na\n+ b\n$$\n\n$n % 2$ $\\mbox{if}$\n\n```\n$$\n$$\n```\n");
    assert_in_order(
        &html,
        &["<mo>+</mo><mi>b</mi></math>", "%", "<mn>2</mn>", "<mtext>if<", "<code>$$\n$$\n"],
    );
    assert_eq!(notices, "");
}

#[test]
fn a_bad_formula_is_a_warning_with_its_line() {
    let folder = Folder::new("");
    let deep = format!("${}x{}$", "{".repeat(2400), "}".repeat(2400));
    let (html, notices) = folder.render(format!("# T\n\nOne\ntwo $\\nope <$\n\n$ a \\le b $\n\n{deep}\n"));
    assert!(html.contains("$\\nope &lt;$"), "{html}");
    assert_in_order(
        &notices,
        &["statement.md, line 4: a formula does not parse", "nope", "line 6: a formula"],
    );
    for unclosed in ["$x^{2$", "$a_i", "$ 10^9 $", "$$\nx"] {
        assert!(folder.render(unclosed).1.contains("line 1: a formula does not parse"), "{unclosed}");
    }
}

#[test]
fn html_can_neither_run_nor_load_anything() {
    let (html, notices) = Folder::new("").render(
        "<script>alert(1)</script>\n\n<style>@import 'x';</style>\n\n<iframe src=x></iframe>\n\n\
         <p onclick=\"alert(1)\" style=\"background:url(x)\" title='\"><script>'>kept</p>\n\n\
         a <img src=x onerror=alert(1)> <svg onload=alert(1)> <link rel=stylesheet href=x>\n\
         <a href=\" JavaScript:alert(1)\">b</a> [c](javascript:alert(1)) <javascript:x> ![d](https://example.com/d.png)\n\
         $\\href{javascript:x}{e}$ $\\text{<script>}$ [f](https://example.com/)\n\n<meta http-equiv=refresh content=0>\n\n<div",
    );
    for banned in
        ["<script", "<style", "<iframe", "<svg", "<link", "<meta", "<img", "alert", "url(", "=\"java"]
    {
        assert!(!html.contains(banned), "{banned} in {html}");
    }
    assert_eq!(html.matches("href=").count(), 1, "{html}");
    assert_in_order(&html, &[">kept</p>", "<a href=\"https://example.com/\">f</a>", "Sample input 1"]);
    assert_in_order(&notices, &["line 1: <script> is left out", "line 5: <iframe>", "line 10: the link"]);
}

#[test]
fn harmless_html_is_kept_and_what_only_looks_like_it_is_text() {
    let (html, notices) = Folder::new("").render(
        "x<sub>1</sub> vector<int> a<b and c>d <!-- use a heap --></div>\n\n<table><tr><td colspan=2>&le;\n",
    );
    assert_in_order(
        &html,
        &["x<sub>1</sub> vector&lt;int&gt; a&lt;b and c&gt;d </p>", "<td colspan=\"2\">≤"],
    );
    assert_in_order(&html, &["</td></tr></table>", "<h2>Samples"]);
    assert_eq!(notices, "");
}

#[test]
fn only_the_problems_own_public_pictures_are_inlined() {
    let folder = Folder::new("");
    for name in
        ["img/a b.png", "testdata/sample/1.png", "testdata/secret/1.png", "testdata/x/y.png", "../out.png"]
    {
        folder.write(name, PNG);
    }
    let root = folder.write("text.png", "not a picture").with_file_name("");
    std::os::unix::fs::symlink("../out.png", root.join("link.png")).unwrap();
    std::os::unix::fs::symlink("testdata/secret/1.png", root.join("inner.png")).unwrap();
    for shown in [
        "![](img/a%20b.png)",
        "![](<./img/a b.png>)",
        "<img src='img\\a b.png'>",
        "![](testdata/sample/1.png)",
    ] {
        let (html, notices) = folder.render(shown);
        assert!(html.contains("src=\"data:image/png;base64,iVBORw0KGgo=\"") && notices.is_empty(), "{shown}");
    }
    let absolute = root.join("../out.png").display().to_string();
    for (link, why) in [
        ("../out.png", "not in the problem's folder"),
        (&absolute, "not in the problem's folder"),
        ("link.png", "not in the problem's folder"),
        ("testdata/secret/1.png", "secret"),
        ("testdata/secret/1.in", "secret"),
        ("testdata/x/y.png", "secret"),
        ("inner.png", "secret"),
        ("text.png", "not a PNG"),
        ("missing.png", "No such file"),
    ] {
        let (html, notices) = folder.render(format!("![the map]({link})"));
        assert!(html.contains("<p>the map</p>") && notices.contains(why), "{link}: {notices}");
    }
}

#[test]
fn subtasks_and_samples_go_between_the_format_and_the_notes() {
    let folder = Folder::new(SUBTASKS);
    let table =
        ["small", "30", "<mi>n</mi><mo>≤</mo><mn>10</mn>", "large", "70", "No additional constraints"];
    let samples = ["Sample input 1", "Sample output 1", ">7\n<", ">49\n<"];
    let (html, notices) = folder.render("## Output\n\nIt.\n\n## Notes\n");
    assert_in_order(
        &html,
        &[&["It.", "<h2>Scoring"], &table[..], &["<h2>Samples"], &samples, &["<h2>Notes"]].concat(),
    );
    assert!(!html.contains("83") && notices.is_empty(), "{notices}");

    let (html, _) = folder.render("## Scoring\n\nProse.\n\n## Examples\n\nWhy.\n");
    assert_in_order(&html, &[&["Prose."], &table[..], &["<h2>Examples"], &samples, &["Why."]].concat());
    assert_eq!(html.matches("<h2>").count(), 2);
}

#[test]
fn what_the_statement_holds_is_not_repeated_unless_it_is_out_of_date() {
    let folder = Folder::new(SUBTASKS);
    let own =
        "## Subtasks\n\n|a|b|\n|-|-|\n|1|$30$|\n|2|70|\n\n## Example 1\n\n```\n7\n```\n\n```\n49\n```\n";
    let (html, notices) = folder.render(own);
    assert_eq!((html.matches("<table").count(), &*notices), (1, ""));
    let (html, notices) = folder.render(own.replace("70", "60").replace("49", "48"));
    assert_in_order(&html, &["60", "large", "70", "48", "Sample output 1", "49"]);
    assert!(notices.contains("lacks the 70 points of subtask large"), "{notices}");
}

#[test]
fn a_subtask_with_no_condition_is_not_called_unconstrained() {
    let (html, notices) =
        Folder::new(&SUBTASKS.replace("where = 'n <= 10'", "cases = ['sample']")).render("");
    assert_eq!(html.matches("No additional constraints").count(), 1);
    assert!(notices.contains("sets small apart"), "{notices}");
}

#[test]
fn an_interactive_problem_shows_its_interaction_and_never_its_input() {
    let folder = Folder::new("interactor = 'interactor.sh'");
    folder.write("interactor.sh", "");
    folder.write("testdata/secret/1.interaction", "<83\n");
    let (html, notices) = folder.render("");
    assert!(!html.contains("<table") && notices.contains("sample/1.interaction"), "{html}{notices}");

    folder.write("testdata/sample/1.interaction", "<10\r\n<2\r\n>? 5\r\n<<\r\n");
    folder.write("testdata/sample/2.interaction", ">! 3\n");
    let (html, _) = folder.render("");
    let turns = [
        "<tr><td><pre><code>10\n2<",
        "<tr><td></td><td><pre><code>? 5<",
        "<code>&lt;<",
        "interaction 2",
        "! 3",
    ];
    assert_in_order(&html, &turns);
    assert!(["7", "49", "83"].iter().all(|hidden| !html.contains(hidden)), "{html}");

    folder.write("testdata/sample/2.interaction", "<1\n! 3\n");
    assert_in_order(&folder.try_render("").unwrap_err().to_string(), &["2.interaction", "line 2"]);
}

#[test]
fn a_statement_may_not_be_a_link_to_another_file_of_the_machine() {
    let folder = Folder::new("");
    let other = folder.write("../other.txt", "private");
    let problem = folder.problem();
    std::os::unix::fs::symlink(other, problem.root.join("statement.md")).unwrap();
    assert!(matches!(render(&problem, &sources(&problem)[0]), Err(Error::Outside(_))));
}

/// A Kattis package with three samples.
fn package() -> Folder {
    let folder = Folder(TempDir::new().unwrap());
    let constants = "{most: {value: 5000, tex: '5 \\cdot 10^3'}}";
    folder.write(
        "problem.yaml",
        format!("problem_format_version: 2025-09\nname: {{en: Sums, sv: Summor}}\nconstants: {constants}\n"),
    );
    for name in ["sample/1", "sample/2", "sample/3", "secret/1"] {
        folder.write(&format!("data/{name}.in"), format!("in of {name}"));
        folder.write(&format!("data/{name}.ans"), format!("ans of {name}"));
    }
    folder
}

fn only_page(folder: &Folder) -> Page {
    let problem = folder.problem();
    let [source] = &sources(&problem)[..] else { panic!("not one source") };
    render(&problem, source).unwrap()
}

#[test]
fn a_packages_markdown_has_its_constants_and_pictures_unless_there_is_a_statement_md() {
    let folder = package();
    folder
        .write("statement/problem.sv.md", "Upp till {{most}}, ${{most.tex}}$, {{other}}. ![karta](map.png)");
    folder.write("statement/map.png", PNG);
    folder.write("statement/problem.old.v2.md", "A draft");
    folder.write("statement/solution.en.md", "The solution");
    let page = only_page(&folder);
    assert_in_order(
        &page.html,
        &["lang=\"sv\"", "<h1>Summor", "Upp till 5000", "<mn>10</mn>", "{{other}}", "data:image/png"],
    );
    assert_eq!(page.notices, [""; 0]);

    folder.write("statement.md", "The jury's own");
    assert_in_order(&only_page(&folder).html, &["<h1>Sums", "The jury's own"]);
}

#[test]
fn a_language_that_is_only_in_tex_and_a_misplaced_sample_are_warned_of() {
    let folder = package();
    for name in ["sv.md", "sv.tex", "en.tex", "de.tex", "de.pdf"] {
        folder.write(&format!("statement/problem.{name}"), "Text\n\n> {{nextsample}}");
    }
    let [tex, mark] = &only_page(&folder).notices[..] else { panic!("not two notices") };
    assert!(tex.contains("problem.en.tex is left out"), "{tex}");
    assert!(mark.contains("line 3: no sample can go here"), "{mark}");
}

#[test]
fn samples_go_where_the_statement_asks_for_them_and_each_once() {
    let folder = package();
    for (text, order) in [
        (
            "A\n\n{{nextsample}}\n\nB2 `{{nextsample}}`",
            ["in of sample/1", "B2", "in of sample/2", "in of sample/3"],
        ),
        (
            "{{nextsample}}\n{{nextsample}}\n\nB2",
            ["in of sample/1", "in of sample/2", "B2", "in of sample/3"],
        ),
        (
            "A {{remainingsamples}}\n\n{{nextsample}} B2",
            ["in of sample/1", "in of sample/2", "in of sample/3", "B2"],
        ),
    ] {
        folder.write("statement/problem.en.md", text);
        let html = only_page(&folder).html;
        assert_in_order(html.split_once("<body>").unwrap().1, &order);
        assert_eq!(html.matches("in of sample").count(), 3, "{html}");
        assert_eq!(html.matches("{{").count(), text.matches("`{{").count(), "{html}");
    }
}

#[test]
fn a_package_may_show_other_files_than_a_sample_is_judged_with() {
    let folder = package();
    folder.write("statement/problem.en.md", "Text");
    for name in ["1.in.statement", "1.ans.statement", "2.out"] {
        folder.write(&format!("data/sample/{name}"), format!("shown {name}"));
    }
    let html = only_page(&folder).html;
    let shown =
        ["shown 1.in.statement", "shown 1.ans.statement", "in of sample/2", "shown 2.out", "ans of sample/3"];
    assert_in_order(&html, &shown);
    assert!(["in of sample/1", "ans of sample/1", "ans of sample/2"].iter().all(|own| !html.contains(own)));
}
