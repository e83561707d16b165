//! Bar charts. Each bar has its number beside it as text, for screen readers.

use maud::{Markup, html};

pub struct Bar {
    pub label: String,
    pub count: usize,
    /// A class of theme.css, for one that stands out.
    pub tone: Option<&'static str>,
}

pub fn columns(bars: &[Bar]) -> Markup {
    let most = bars.iter().map(|bar| bar.count).max().unwrap_or(0);
    // The width of a bar, in percent of its slot: narrower when there are few.
    let width = (bars.len() * 12).min(70);
    html! {
        ol .columns {
            @for Bar { label, count, tone } in bars {
                @let height = percent(*count, most);
                li class=[tone] {
                    svg role="img" aria-label={ (count) " at" } {
                        rect x={ ((100 - width) / 2) "%" } width={ (width) "%" }
                            y={ (100 - height) "%" } height={ (height) "%" } {}
                        text x="50%" y={ (100 - height) "%" } dy="-5" { (count) }
                    }
                    span { (label) }
                }
            }
        }
    }
}

/// Two cells of a table: a bar for `count` out of `whole`, and the count.
pub fn bar(count: usize, whole: usize) -> Markup {
    html! {
        td { svg aria-hidden="true" { rect width={ (percent(count, whole)) "%" } height="100%" rx="2" {} } }
        td .number { (count) }
    }
}

/// Rounded up, so that one in thousands still shows.
fn percent(count: usize, whole: usize) -> usize {
    (count * 100).div_ceil(whole.max(1))
}
