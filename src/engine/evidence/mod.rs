//! Picks the parts of a failing run that show its mistake.

mod cause;
mod stderr;
mod window;

pub use cause::likely_cause;
pub use stderr::stderr_excerpt;

use super::Spool;
use crate::base::units::MIB;
use crate::model::{Case, CaseResult, Evidence};

/// The largest text that is shown whole, when that is asked for.
pub const MAX_WHOLE_BYTES: u64 = MIB;
/// The same for a sample. These are stored for every submission.
pub const MAX_SAMPLE_BYTES: u64 = 16 << 10;

/// The start of the input, and the whole output.
pub fn of_accepted(input: &Spool, output: &Spool) -> Evidence {
    let show = if output.len() <= MAX_WHOLE_BYTES { window::whole } else { window::around };
    let [input, output] =
        [window::around(input, None), show(output, None)].map(|shown| shown.unwrap_or_default().0);
    Evidence { input, output, ..Evidence::default() }
}

/// The input, the answer and the output: whole, or from their start, or around their first difference.
pub fn of_texts(
    case: &Case,
    result: &CaseResult,
    [input, answer, output]: [&Spool; 3],
    is_whole: bool,
) -> Evidence {
    let most = match is_whole {
        true => MAX_WHOLE_BYTES,
        false if case.is_sample => MAX_SAMPLE_BYTES,
        false => 0,
    };
    let show = |text: &Spool, side: Option<usize>| {
        let place = side.and_then(|side| Some(result.difference.as_ref()?[side].clone()));
        // What cannot be read is not shown.
        let shown = if text.len() <= most { window::whole(text, place) } else { window::around(text, place) };
        shown.unwrap_or_default()
    };
    let ((expected, expected_mark), (output, output_mark)) = (show(answer, Some(0)), show(output, Some(1)));
    Evidence {
        input: show(input, None).0,
        expected,
        output,
        expected_mark,
        output_mark,
        ..Evidence::default()
    }
}
