#!/usr/bin/env bash
# Installs the judges that the benchmark compares with, each in its own venv under target/peers.
# With arguments, it installs only those packages.
set -euo pipefail
cd "$(dirname "$0")/.."

(($#)) || set -- online-judge-tools problemtools bapctools
for package in "$@"; do
    venv=target/peers/$package
    if [[ ! -e $venv/installed ]]; then
        python3 -m venv "$venv"
        "$venv/bin/pip" install --quiet --disable-pip-version-check "$package"
        touch "$venv/installed"
    fi
done
