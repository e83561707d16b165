#!/usr/bin/env bash
# Formatting and lints of the Rust, shell and Python code, and of the workflows. Example submissions and fixtures are data.
# JavaScript is linted by steps/report.sh, and examples/library by steps/release.sh.
set -euo pipefail
cd "$(dirname "$0")/.."

cargo fmt --check
rustfmt --check --edition 2024 examples/library/{src,tests}/*.rs
cargo clippy --locked --all-targets -- -D warnings
cargo clippy --locked --lib --features posix -- -D warnings
RUSTDOCFLAGS="-D warnings" cargo doc --locked --lib --no-deps

git ls-files -z -- .ci/run '*.sh' '*.sbatch' ':!problems' ':!examples/contest' ':!.ci/languages/programs' |
    xargs -0 shellcheck --external-sources

# In a repository of problems, the example finds the action in .domare.
actionlint=${DOMARE_CI_TOOLS:+$DOMARE_CI_TOOLS/conda/bin/}actionlint
problems=$(mktemp -d)
trap 'rm -rf "$problems"' EXIT
git init --quiet "$problems"
install -D -t "$problems/.domare" action.yml
install -D -t "$problems/.github/workflows" examples/github-verify.yml examples/cluster/github-matrix.yml
"$actionlint"
env -C "$problems" "$actionlint"

linters=${DOMARE_CI_TOOLS:-target/ci-tools}/python-linters
if [[ ! -x $linters/bin/mypy ]]; then
    python3 -m venv "$linters"
    "$linters/bin/pip" install --quiet --disable-pip-version-check ruff==0.17.8 mypy==2.5.0
fi
"$linters/bin/ruff" check --no-cache src/workflows/export/programs
"$linters/bin/mypy" --strict --cache-dir "$linters/cache" src/workflows/export/programs

# Only this build compiles src/fuzzing.rs. With the project's lock file, profile and target folder, it reuses the
# dependencies that were checked above.
cp Cargo.lock fuzz/
cargo fmt --check --manifest-path fuzz/Cargo.toml
target=${CARGO_TARGET_DIR:-target}
sed -n '/^\[profile\.dev/,/^$/p' Cargo.toml > "$target/dev-profile.toml"
cargo clippy --manifest-path fuzz/Cargo.toml --no-default-features --target-dir "$target" \
    --config "$target/dev-profile.toml" -- -D warnings
