//! Rebuilds the library when a bundled problem or case changes, since both are embedded in it.

fn main() {
    println!("cargo::rerun-if-changed=problems");
    println!("cargo::rerun-if-changed=testdata");
}
