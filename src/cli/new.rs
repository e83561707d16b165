//! `judge new`.

use std::path::{Path, PathBuf};

use anyhow::Context;

use super::options::HostArgs;
use super::{Exit, console};
use crate::base::units::show_count;
use crate::formats;
use crate::report::table::{self, plain};
use crate::workflows::generate::Update;
use crate::workflows::scaffold::{self, Language, Started, Type};

/// Start a problem in problems/NAME and testdata/NAME
///
/// It is small and complete, so it passes `judge verify` before you edit it. Nothing is overwritten.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  judge new largest\n  judge new two-towers --language cpp\n  judge new guess --type interactive"
)]
pub struct Args {
    /// The name of its folders
    name: String,
    /// How a submission is run
    #[arg(long = "type", value_name = "TYPE", value_enum, ignore_case = true, default_value = "batch")]
    kind: Type,
    /// The language of its jury's programs [default: the first of these that is installed]
    #[arg(long, value_enum, ignore_case = true)]
    language: Option<Language>,
    #[command(flatten)]
    host: HostArgs,
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    let language = match args.language {
        Some(language) => language,
        None => Language::first_installed(args.host.judge([])?.builder()).context(
            "the jury submissions need Python, C++, C or Rust; `judge doctor` says how to get one",
        )?,
    };
    let started = scaffold::start(&args.name, args.kind, language)?;
    // A folder of that name here would hide the problem from its bare name.
    let name = if Path::new(&args.name).is_dir() {
        started.folder.to_string_lossy()
    } else {
        args.name.as_str().into()
    };
    let generated = generate(&args.host, &started.folder).with_context(|| {
        format!(
            "{} is started, but has no generated cases until `judge gen {name}` works",
            started.folder.display()
        )
    })?;
    console::show(&guide(&name, args.kind, &started, generated))?;
    Ok(Exit::Passed)
}

fn generate(host: &HostArgs, folder: &Path) -> anyhow::Result<usize> {
    let problem = formats::load_draft(folder, &Default::default())?;
    let judge = host.judge([&problem])?;
    let update = Update::find(&judge, &problem)?;
    update.write()?;
    Ok(update.generated)
}

fn guide(name: &str, kind: Type, started: &Started, generated: usize) -> String {
    let row = |(path, purpose): &(PathBuf, &str)| vec![plain(*purpose), plain(path.to_string_lossy())];
    let files = table::render("  ", usize::MAX, started.files.iter().map(row));
    // A Kattis package cannot hold these.
    let target = if matches!(kind, Type::Grader | Type::OutputOnly) { " --to cms" } else { "" };
    format!(
        "Started {name}, with {}. Make it yours by editing:\n{files}\n\
         Then:\n  judge gen {name}\n  judge verify {name}\n  judge statement {name} --out pages\n  \
         judge export {name}{target} --out packages\n",
        show_count(generated, "generated case")
    )
}
