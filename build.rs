//! Chooses the sandbox's back end, and lists the bundled problems for the library to embed.

use std::fmt::Write;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // Fails here, since a `compile_error!` would be lost among the errors of every missing call.
    let target = |part| env::var(format!("CARGO_CFG_TARGET_{part}")).unwrap_or_default();
    if !["linux", "macos"].contains(&&*target("OS")) || !["x86_64", "aarch64"].contains(&&*target("ARCH")) {
        println!(
            "cargo::error=domare runs only on Linux and macOS, on x86-64 or ARM64. On Windows use WSL 2."
        );
        return Ok(());
    }
    println!("cargo::rustc-check-cfg=cfg(posix_backend)");
    if target("OS") != "linux" || env::var_os("CARGO_FEATURE_POSIX").is_some() {
        println!("cargo::rustc-cfg=posix_backend");
    }
    list_bundle()
}

/// Writes the list of bundled files, and a digest that names their copy in the cache, so that no run has to
/// hash them.
fn list_bundle() -> Result<(), Box<dyn std::error::Error>> {
    let mut files = Vec::new();
    for folder in ["problems", "testdata"] {
        println!("cargo::rerun-if-changed={folder}");
        collect(Path::new(folder), &mut files)?;
    }
    files.sort();

    let (mut digest, mut rows) = (DefaultHasher::new(), String::new());
    for file in &files {
        let name = file.to_str().ok_or_else(|| format!("the name of {} is not UTF-8", file.display()))?;
        (name, fs::read(file)?).hash(&mut digest);
        writeln!(rows, r#"({name:?}, include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/", {name:?}))),"#)?;
    }
    println!("cargo::rustc-env=DOMARE_BUNDLE_DIGEST={:016x}", digest.finish());
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("bundle.rs"), format!("&[\n{rows}]"))?)
}

/// Lists the files, skipping hidden ones and links to folders so that those cannot break the build.
fn collect(folder: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_name().as_encoded_bytes().starts_with(b".") {
            continue;
        }
        if entry.file_type()?.is_dir() {
            collect(&entry.path(), files)?;
        } else if entry.path().is_file() {
            files.push(entry.path());
        }
    }
    Ok(())
}
