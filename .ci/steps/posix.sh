#!/usr/bin/env bash
# Runs the tests with the sandbox's back end for macOS. Only a lack of confinement may skip one.
set -euo pipefail

said=$(mktemp)
trap 'rm -f "$said"' EXIT
cd "$DOMARE_CI_COPY"

# The tests of the solver start no sandbox. The slowest others are about problems and packages, not about running.
status=0
env -u DOMARE_NO_SKIPS cargo test --locked --features posix --lib --test judge --no-fail-fast -- \
    --skip _is_sound --skip export:: --skip new:: 2> "$said" || status=$?
cat "$said"
((status == 0))
grep -q '^SKIPPED .*built with the feature .posix.' "$said"
if grep SKIPPED "$said" | grep -Ev 'built with the feature .posix.|this host has no sandbox'; then
    echo "those tests were skipped for another reason" >&2
    exit 1
fi
