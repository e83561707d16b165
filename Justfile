# Shortcuts. Nothing needs `just`: each recipe is a plain command.

set positional-arguments

# Run the tests
test *args:
    cargo test "$@"

# Check formatting and lints, of the Rust code and the scripts
lint:
    .ci/lint.sh

# Write the generated cases and missing answers of every bundled problem
gen *args:
    cargo build --release
    for problem in problems/*/; do target/release/judge gen "$problem" "$@" || exit; done

# Judge a submission, as in `just judge football solution.cpp`
judge *args:
    cargo build --release --quiet
    target/release/judge run "$@"

# Build a release archive and a wheel in target/dist
dist *folder:
    packaging/dist.sh "$@"

# Review changed snapshots (needs `cargo install cargo-insta`)
review:
    cargo insta test --review

# Measure the speed beside baselines and peers; name parts to run only those
bench *parts:
    benches/peers.sh
    cargo bench --bench speed -- "$@"

# Install and test the languages that CI leaves out
more-languages:
    .ci/more-languages.sh
