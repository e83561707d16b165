//! Turns a LaTeX formula into MathML.

use math_core::{LatexToMathML, MathCoreConfig, MathDisplay};

use super::is_safe_link;

const MAX_BYTES: usize = 5000;
/// The converter recurses as deeply as a formula nests, which is at most once for each byte.
const STACK_PER_BYTE: usize = 100 << 10;
const LEAST_STACK: usize = 2 << 20;

/// An error is the reason, for a warning.
pub fn to_mathml(latex: &str, is_display: bool) -> Result<String, String> {
    if latex.len() > MAX_BYTES {
        return Err(format!("it is longer than {MAX_BYTES} bytes"));
    }
    let mathml = std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(LEAST_STACK + STACK_PER_BYTE * latex.len());
        let converting = thread.spawn_scoped(scope, || convert(latex, is_display));
        converting
            .map_err(|cause| cause.to_string())?
            .join()
            .map_err(|_| "the converter failed".to_owned())?
    })?;
    if mathml.split(" href=\"").skip(1).all(is_safe_link) {
        Ok(mathml)
    } else {
        Err("its link is not a web address".to_owned())
    }
}

fn convert(latex: &str, is_display: bool) -> Result<String, String> {
    // Statements use `\mbox`, which the converter lacks.
    let latex = with_percent_signs(latex).replace(r"\mbox{", r"\text{");
    let config = MathCoreConfig { allow_unreliable_rendering: true, ..MathCoreConfig::default() };
    let converter = LatexToMathML::new(config).map_err(|(error, ..)| error.error_message())?;
    let display = if is_display { MathDisplay::Block } else { MathDisplay::Inline };
    match converter.convert_with_local_state(&latex, display) {
        Ok(converted) => Ok(converted.mathml),
        Err(error) => Err(error.error_message().trim_end_matches('.').to_owned()),
    }
}

/// To LaTeX, `n % 2 = 0` is `n` and a comment. In a formula of one line, that is never what was meant.
fn with_percent_signs(latex: &str) -> String {
    if latex.trim().contains('\n') { latex.to_owned() } else { latex.replace(r"\%", "%").replace('%', r"\%") }
}
