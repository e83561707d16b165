#!/usr/bin/env bash
# Formatting and lints of the Rust code and the scripts. Example submissions and fixtures are data.
set -euo pipefail
cd "$(dirname "$0")/.."

cargo fmt --check
cargo clippy --locked --all-targets -- -D warnings
RUSTDOCFLAGS="-D warnings" cargo doc --locked --lib --no-deps

git ls-files -z -- .ci/run '*.sh' '*.sbatch' ':!problems' ':!tests/fixtures' ':!examples/contest' | xargs -0 shellcheck
