//! Measures domare beside its baselines and peers, and prints the tables of docs/performance.md.
//!
//! `cargo bench -- NAME...` runs only the named parts.

mod builds;
mod cases;
mod comparing;
mod contest;
mod inputs;
mod peers;
mod scoring;
mod serve;
mod solver;
mod timing;
mod verify;
mod workdir;

use anyhow::Result;

use workdir::Workdir;

type Part = fn(&Workdir) -> Result<()>;

const PARTS: [(&str, Part); 14] = [
    ("cases", cases::thousand),
    ("start", cases::one),
    ("peers", peers::thousand),
    ("scale", cases::many),
    ("interactive", cases::interactive),
    ("compare", comparing::all),
    ("compile", builds::compile),
    ("verify", verify::packages),
    ("inputs", inputs::large),
    ("solver", solver::worst_inputs),
    ("contest", contest::grade),
    ("serve", serve::under_load),
    ("kills", serve::killed),
    ("scoring", scoring::scale),
];

fn main() -> Result<()> {
    let wanted = Vec::from_iter(std::env::args().skip(1).filter(|word| !word.starts_with('-')));
    let names = PARTS.map(|(name, _)| name);
    for name in &wanted {
        anyhow::ensure!(names.contains(&name.as_str()), "there is no part `{name}`; choose from {names:?}");
    }
    println!(
        "{}\n\n| Work | Measured | Range | Target | Times |\n|---|---|---|---|---|",
        workdir::hardware()?
    );
    for (name, part) in PARTS {
        if wanted.is_empty() || wanted.iter().any(|wanted| wanted == name) {
            part(&Workdir::new()?)?;
        }
    }
    Ok(())
}
