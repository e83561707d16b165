#!/bin/bash
# Verifies a package whose validator is a Checktestdata script, with the interpreter from PyPI.
set -euo pipefail
venv=$DOMARE_CI_TOOLS/checktestdata
if [ ! -x "$venv/bin/pyctd" ]; then
  python3 -m venv "$venv"
  "$venv/bin/pip" install --quiet checktestdata
fi
PATH=$PATH:$venv/bin
package=$(mktemp -d)
trap 'rm -rf "$package"' EXIT
mkdir -p "$package/data/secret" "$package/input_validators"
touch "$package/problem.yaml"

# expect SCRIPT INPUT STATUS WORDS: verify exits with the status, and its report has the words.
expect() {
  local report status=0
  echo "$1" >"$package/input_validators/format.ctd"
  echo "$2" | tee "$package/data/secret/1.in" >"$package/data/secret/1.ans"
  report=$("$JUDGE" verify "$package") || status=$?
  if [ "$status" != "$3" ] || [[ $report != *"$4"* ]]; then
    echo "\`$1\` on \`$2\`: wanted exit $3 and \`$4\`, got exit $status and $report" >&2
    exit 1
  fi
}

expect 'INT(1, 9) NEWLINE' 9 0 '1 input, by format.ctd'
expect 'INT(1, 9) NEWLINE' 10 1 'secret/1 is invalid'
expect 'INT(1, 9) NEWLINE' '9 ' 1 'secret/1 is invalid'
expect 'INT(1, 9 NEWLINE' 9 2 'format.ctd'
echo "Checktestdata passes the valid input, and rejects the invalid ones and the broken script"
