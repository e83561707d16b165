#!/usr/bin/env bash
# Type-checks the crate for macOS, tests included, and for Linux on ARM64. Nothing is linked or run.
set -euo pipefail

# This is another compiler, so it cannot share a target folder.
export PATH=$DOMARE_CI_TOOLS/conda/bin:$PATH CARGO_TARGET_DIR=$CARGO_TARGET_DIR/cross
# A check needs no object files, so the dependencies' C code is not compiled.
export TARGET_CC=true TARGET_AR=true
# For `-Zbuild-std`: conda-forge has no standard library for ARM64 Linux in this version, only the source.
export RUSTC_BOOTSTRAP=1

cargo check --locked --target aarch64-apple-darwin --all-targets
cargo check --locked --target aarch64-unknown-linux-gnu -Zbuild-std=std,panic_unwind
