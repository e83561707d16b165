#!/bin/bash
# Judges each of the Kattis default validator's own test cases, as a package of one case.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

checked=0
for case in "$DOMARE_SHARED_DATA"/default-validator-cases/*/; do
  package=$work/case$checked
  mkdir -p "$package/data/secret"
  flags=$(cat "$case/args.txt" 2>/dev/null || true)
  echo "validator_flags: '$flags'" >"$package/problem.yaml"
  # The submission is `cat`, so the input is the output.
  cp "$case/user.out" "$package/data/secret/1.in"
  cp "$case/judge.ans" "$package/data/secret/1.ans"

  expected='"verdict":"WA"'
  if [ "$(cat "$case/expected_exit_code.txt")" = 42 ]; then expected='"verdict":"AC"'; fi
  report=$("$JUDGE" run "$package" --time-limit 5 --format json -- cat) || true
  if [ "$(grep -o '"verdict":"[A-Z]*"' <<<"$report" | sort -u)" != "$expected" ]; then
    echo "$case: wanted $expected, got $report" >&2
    exit 1
  fi
  checked=$((checked + 1))
done
[ "$checked" -gt 0 ]
echo "all $checked cases of the Kattis default validator get its verdict"
