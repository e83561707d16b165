#!/usr/bin/env bash
# Installs what CI needs and the system lacks. Steps run side by side, so none may call apt itself.
# `.ci/install.sh compilers` installs what building needs, and `.ci/install.sh tools` the rest.
set -euo pipefail

# install PROGRAM:PACKAGE...: a program in root's home does not count, as an ordinary user cannot reach it.
install() {
    local pair packages=()
    for pair; do
        PATH=/usr/local/bin:/usr/bin:/usr/sbin command -v "${pair%%:*}" > /dev/null || packages+=("${pair#*:}")
    done
    if ((${#packages[@]})); then
        apt-get update -qq
        DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${packages[@]}" > /dev/null
    fi
}

case $1 in
    compilers)
        install gcc:gcc g++:g++ git:git
        cargo fmt --version || rustup component add rustfmt
        cargo clippy --version || rustup component add clippy
        ;;
    tools)
        install javac:default-jdk-headless /usr/bin/python3:python3 pypy3:pypy3 node:nodejs npm:npm go:golang-go \
            shellcheck:shellcheck jq:jq setpriv:util-linux script:bsdutils chromium:chromium chromium:fonts-liberation \
            pdftotext:poppler-utils slurmctld:slurmctld slurmd:slurmd sbatch:slurm-client munged:munge
        python3 -c 'import ensurepip' 2> /dev/null || install ensurepip:python3-venv
        problemtools=$DOMARE_CI_TOOLS/problemtools
        if [[ ! -x $problemtools/bin/verifyproblem ]]; then
            python3 -m venv "$problemtools"
            "$problemtools/bin/pip" install --quiet --disable-pip-version-check problemtools==1.20260907
        fi
        # rustup cannot add targets everywhere, so the compiler for steps/cross.sh comes from conda-forge.
        conda=$DOMARE_CI_TOOLS/conda rust=1.96.0
        if [[ ! -x $conda/bin/actionlint || ! -x $conda/bin/rustc ]]; then
            command -v micromamba > /dev/null || { echo "CI needs micromamba on PATH" >&2 && exit 1; }
            micromamba create --quiet --yes --prefix "$conda" --override-channels --channel conda-forge \
                actionlint=1.7.12 {rust,rust-src,rust-std-aarch64-apple-darwin}="$rust"
        fi
        ;;
    *) echo "usage: $0 compilers|tools" >&2 && exit 2 ;;
esac
