#!/usr/bin/env bash
# The last step of action.yml. PROBLEMS has a path or a pattern on each line, and FLAGS a word on each.
set -euo pipefail
shopt -s globstar

# Unquoted, each line is one word, in which only patterns are expanded.
IFS=$'\r\n'
# shellcheck disable=SC2206
problems=($PROBLEMS)
set -o noglob
# shellcheck disable=SC2206
flags=($FLAGS)
exec judge verify "${flags[@]}" -- "${problems[@]}"
