//! Sets a subtask's `where` as mathematics: `n <= 2*10^5` becomes n ≤ 2 · 10⁵.

use std::sync::LazyLock;

use maud::{Markup, PreEscaped, html};
use regex_lite::Regex;

use super::words::Words;
use super::{escape, math};

static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\d[\d_]*(?:\.\d+)?(?:[eE][-+]?\d+)?|\w+|[<>=!]=|\S").expect("the pattern is valid")
});
static SUBSCRIPTED: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^([A-Za-z])(?:_?(\d+)|_([A-Za-z]))$").expect("the pattern is valid"));

/// What has no usual notation is shown as it was written.
pub fn to_html(condition: &str, words: &Words) -> Markup {
    let set = |clause: Clause| match clause {
        Clause::Formula(latex) => math::to_mathml(&latex, false).ok(),
        Clause::Word(word) => Some(format!(" {} ", escape(word))),
    };
    let html = clauses(condition, words)
        .and_then(|clauses| clauses.into_iter().map(set).collect::<Option<String>>());
    html.map_or_else(|| html! { code { (condition) } }, PreEscaped)
}

/// A line can break between clauses, but not within a formula.
#[derive(Debug, PartialEq)]
enum Clause<'a> {
    Formula(String),
    Word(&'a str),
}

fn clauses<'a>(condition: &str, words: &'a Words) -> Option<Vec<Clause<'a>>> {
    let condition = condition.replace("**", "^");
    let tokens = Vec::from_iter(TOKEN.find_iter(&condition).map(|token| token.as_str()));
    let mut parser = Parser { rest: &tokens, words };
    let clauses = parser.clauses()?;
    parser.rest.is_empty().then_some(clauses)
}

/// Each method reads one level of precedence, and gives its LaTeX.
struct Parser<'t, 'w> {
    rest: &'t [&'t str],
    words: &'w Words,
}

impl<'w> Parser<'_, 'w> {
    fn eat(&mut self, token: &str) -> bool {
        self.eat_any(&[(token, ())]).is_some()
    }

    fn eat_any<T: Copy>(&mut self, table: &[(&str, T)]) -> Option<T> {
        let (_, meaning) = table.iter().find(|(token, _)| self.rest.first() == Some(token))?;
        self.rest = &self.rest[1..];
        Some(*meaning)
    }

    fn clauses(&mut self) -> Option<Vec<Clause<'w>>> {
        let (mut clauses, words) = (Vec::new(), self.words);
        loop {
            while self.eat("not") {
                clauses.push(Clause::Word(&words.not));
            }
            clauses.push(Clause::Formula(self.comparison()?));
            match self.eat_any(&[("and", &words.and), ("or", &words.or)]) {
                Some(word) => clauses.push(Clause::Word(word)),
                None => return Some(clauses),
            }
        }
    }

    fn comparison(&mut self) -> Option<String> {
        const SIGNS: [(&str, &str); 8] = [
            ("+", "+"),
            ("-", "-"),
            ("<", "<"),
            (">", ">"),
            ("<=", r"\le"),
            (">=", r"\ge"),
            ("==", "="),
            ("!=", r"\ne"),
        ];
        let mut latex = self.product()?;
        while let Some(sign) = self.eat_any(&SIGNS) {
            latex += &format!(" {sign} {}", self.product()?);
        }
        Some(latex)
    }

    fn product(&mut self) -> Option<String> {
        let mut latex = self.power()?;
        while let Some(sign) = self.eat_any(&[("*", r"\cdot"), ("%", r"\bmod"), ("/", "/")]) {
            latex = format!("{latex} {sign} {}", self.power()?);
            if sign == "/" {
                latex = format!(r"\lfloor {latex} \rfloor");
            }
        }
        Some(latex)
    }

    fn power(&mut self) -> Option<String> {
        if self.eat("-") {
            return Some(format!("-{}", self.power()?));
        }
        let base = self.atom()?;
        Some(if self.eat("^") { format!("{{{base}}}^{{{}}}", self.power()?) } else { base })
    }

    fn atom(&mut self) -> Option<String> {
        if self.eat("(") {
            return Some(format!("({})", self.arguments()?));
        }
        let token = *self.rest.split_off_first()?;
        if self.eat("(") {
            let inside = self.arguments()?;
            return match token {
                "abs" | "len" => Some(format!(r"\lvert {inside} \rvert")),
                "min" | "max" => Some(format!(r"\{token}({inside})")),
                "sum" if inside.contains(' ') => Some(format!(r"\sum ({inside})")),
                "sum" => Some(format!(r"\sum {inside}")),
                _ => None,
            };
        }
        match token.chars().next()? {
            '0'..='9' => Some(number(token)),
            first if first.is_alphabetic() => Some(variable(token)),
            _ => None,
        }
    }

    /// Up to and with the closing bracket.
    fn arguments(&mut self) -> Option<String> {
        let mut latex = String::new();
        loop {
            for clause in self.clauses()? {
                latex += &match clause {
                    Clause::Formula(formula) => formula,
                    Clause::Word(word) => format!(r"\text{{ {word} }}"),
                };
            }
            if !self.eat(",") {
                return self.eat(")").then_some(latex);
            }
            latex += ", ";
        }
    }
}

fn number(token: &str) -> String {
    let token = token.replace('_', r"\,");
    match token.split_once(['e', 'E']) {
        Some(("1", exponent)) => format!("10^{{{exponent}}}"),
        Some((digits, exponent)) => format!(r"{digits} \cdot 10^{{{exponent}}}"),
        None => token,
    }
}

fn variable(name: &str) -> String {
    match SUBSCRIPTED.captures(name).map(|found| found.extract()) {
        Some((_, [letter, subscript])) => format!("{letter}_{{{subscript}}}"),
        None if name.len() == 1 => name.to_owned(),
        None => format!(r"\textit{{{}}}", name.replace('_', r"\_")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_condition_gets_the_usual_notation() {
        let words = Words::of("en");
        for (condition, latex) in [
            ("n <= 2*10**5", r"n \le 2 \cdot {10}^{5}"),
            ("1<=P1<a_i", r"1 \le P_{1} < a_{i}"),
            ("k == 1 + 3*n/2", r"k = 1 + \lfloor 3 \cdot n / 2 \rfloor"),
            ("abs(x) != -2^-k", r"\lvert x \rvert \ne -{2}^{-k}"),
            ("sum(n*m) >= max(n % 2, 1e9)", r"\sum (n \cdot m) \ge \max(n \bmod 2, 10^{9})"),
            ("(n < 2 or len(max_s) > 1)", r"(n < 2\text{ or }\lvert \textit{max\_s} \rvert > 1)"),
        ] {
            assert_eq!(clauses(condition, words), Some(vec![Clause::Formula(latex.to_owned())]));
            assert!(to_html(condition, words).0.starts_with("<math>"), "{condition}");
        }
        assert!(to_html("n < 2 and m < 2", Words::of("sv")).0.contains("</math> och <math>"));
        assert_eq!(to_html("n <> 2", words).0, "<code>n &lt;&gt; 2</code>");
    }
}
