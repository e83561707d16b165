//! Writes the checker, which CMS takes as one executable file.

use crate::compare::Mode;
use crate::engine::Prepared;
use crate::model::{Convention, Source};
use crate::workflows::export::adapter::{Adapter, body};
use crate::workflows::export::checker::{self, OwnChecker};
use crate::workflows::export::package::Tree;
use crate::workflows::export::program::Program;
use crate::workflows::export::recipe::Recipe;
use crate::workflows::export::{Error, Package};

const TO_CMS: &str = include_str!("../programs/to_cms.sh");
const PATH: &str = "check/checker";
/// For whoever has to build a checker or a manager again. CMS does not read it.
pub const SOURCES: &str = "check/source";

/// Returns whether a test may earn a part of its points.
pub fn write(package: &mut Package, prepared: &Prepared) -> Result<bool, Error> {
    let Some(own) = OwnChecker::find(package, prepared)? else {
        // That is how CMS compares with no checker.
        if prepared.problem.case_settings.comparison.mode != Mode::WhiteDiff {
            package.write(PATH, built_in(prepared))?;
        }
        return Ok(false);
    };
    let (role, source) = own.programs[0];
    let (mut executable, mut args_are_empty) = (None, false);
    if let Source::Files(files) = source {
        let program = Program::gather(package, files)?;
        package.write_tree(SOURCES, &program.tree()?)?;
        (executable, args_are_empty) = (program.executable(package)?, files.args.is_empty());
    }
    let is_unchanged = own.convention == Convention::Cms && own.gives_scores;
    let content = match executable {
        Some(executable) if is_unchanged && args_are_empty => executable,
        _ => {
            let (adapter, script) = own.adapted(package)?;
            let script =
                if is_unchanged { format!("{role} \"$@\"\n") } else { script + &reporting(own.gives_scores) };
            adapter.packed(&script).into_bytes()
        }
    };
    package.write(PATH, content)?;
    Ok(own.gives_scores)
}

fn built_in(prepared: &Prepared) -> String {
    let (mut adapter, name) = (Adapter::default(), "compare.py");
    let recipe = Recipe { interpreter: "python3", ..Recipe::running(name) };
    adapter.insert("compare", Tree::from([(name.into(), checker::COMPARE.into())]), &recipe, "");
    let flags = checker::flags(prepared).join(" ");
    adapter.packed(&format!("judge_case() {{ compare \"$1\" \"$2\" \"$3\" {flags}; }}\n{}", reporting(false)))
}

fn reporting(gives_scores: bool) -> String {
    format!("points={}\n{}", if gives_scores { "1" } else { "" }, body(TO_CMS))
}
