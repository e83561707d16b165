#!/usr/bin/env bash
# Runs the README's first two commands as an ordinary user who has only what the README asks for.
# Only here may a test be skipped, and it must say so. Each skipped test is then run with every tool at hand.
set -euo pipefail

home=$(mktemp -d)
trap 'rm -rf "$home"' EXIT
cd "$DOMARE_CI_COPY"
judge_a_submission=$(grep -m 1 '^cargo run ' README.md)
run_the_tests=$(grep -m 1 '^cargo test ' README.md)
cc tests/judge/confinement/poor_host.c -o "$home/poor_host"
# Root's tests left their cache there.
rm -rf "$CARGO_TARGET_DIR"/tmp/*
chown -R nobody: "$home" . "$CARGO_HOME" "$CARGO_TARGET_DIR"

# as_nobody [VARIABLE=VALUE]... COMMAND...: shows its output, and keeps it in $home/stdout and $home/stderr.
as_nobody() {
    local status=0
    setpriv --reuid nobody --regid nogroup --clear-groups env -i HOME="$home" PATH="$DOMARE_CI_BARE_PATH" \
        CARGO_HOME="$CARGO_HOME" CARGO_TARGET_DIR="$CARGO_TARGET_DIR" CARGO_INCREMENTAL=0 CARGO_NET_OFFLINE=true \
        INSTA_UPDATE=no "$@" 2> "$home/stderr" | tee "$home/stdout" || status=$?
    cat "$home/stderr"
    return "$status"
}

without_user_namespaces() { as_nobody "$home/poor_host" namespaces -c "exec < /dev/null; $1" < /bin/sh; }

# said STREAM PATTERN: the last command printed such a line.
said() { grep -q "$2" "$home/$1" || { echo "no line of $1 matches \`$2\`" >&2 && exit 1; }; }

echo "With only Rust and a C compiler."
as_nobody sh -c "$judge_a_submission"
said stdout 'sandbox full'
as_nobody sh -c "$run_the_tests"
said stderr '^SKIPPED bundled::football_is_sound: .*backward.go'
said stderr '^SKIPPED languages::cpp_in_swedish: g++'
said stderr '^SKIPPED languages::node_opens_the_standard_streams_by_name_in_every_setting: .*node'

echo "What was skipped, with every tool."
mapfile -t skipped < <(grep -oP 'SKIPPED \K[^ ]*[^ :]' "$home/stderr" | sort -u)
as_nobody PATH="$DOMARE_CI_RUST/bin:/usr/local/bin:/usr/bin:/bin" DOMARE_NO_SKIPS=1 \
    cargo test --tests -- --exact "${skipped[@]}"
for test in "${skipped[@]}"; do
    said stdout "^test $test \.\.\. ok"
done

# The other tests take whichever level the host offers.
echo "Without user namespaces, the tests of the sandbox's levels."
without_user_namespaces "$judge_a_submission"
said stdout 'sandbox basic'
without_user_namespaces 'cargo test --lib --test judge -- sandbox:: confinement:: secrecy:: doctor:: library::'
said stderr '^SKIPPED contest::secrecy::.*this host lacks the .full. sandbox'
