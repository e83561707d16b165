#!/usr/bin/env bash
# Installs the judges that the benchmark compares with, each in its own venv under target/peers.
set -euo pipefail
cd "$(dirname "$0")/.."

for package in online-judge-tools problemtools bapctools; do
    venv=target/peers/$package
    if [[ ! -e $venv/installed ]]; then
        python3 -m venv "$venv"
        "$venv/bin/pip" install --quiet --disable-pip-version-check "$package"
        touch "$venv/installed"
    fi
done
