#!/usr/bin/env bash
# Installs the archive and the wheel in FOLDER, each in a clean place, and judges football with them.
# `packaging/try.sh FOLDER [LEVEL]` insists on that sandbox level. Root judges as an ordinary user.
set -euo pipefail

made=$1 level=${2:-auto}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
chmod 755 "$scratch"
fail() { echo "$*" >&2 && exit 1; }

mkdir "$scratch/archive"
tar -xf "$made"/*.tar.gz -C "$scratch/archive" --strip-components 1
python3 -m venv "$scratch/wheel"
"$scratch/wheel/bin/pip" install --quiet --disable-pip-version-check --no-index "$made"/*manylinux_2_28*.whl

share=$scratch/archive/share
for file in man/man1/judge{,-run}.1 bash-completion/completions/judge zsh/site-functions/_judge \
    fish/vendor_completions.d/judge.fish; do
    grep -q judge "$share/$file" || fail "the archive lacks $file"
done
bash -c 'source "$0" && complete -p judge' "$share/bash-completion/completions/judge"

as_user=()
((EUID != 0)) || as_user=(setpriv --reuid nobody --regid nogroup --clear-groups)
for root in "$scratch"/{archive,wheel}; do
    for program in "$root"/bin/{judge,solver}; do
        newest=$(objdump -p "$program" | grep -oP 'GLIBC_\K\S+' | sort -V | tail -n 1)
        printf '%s\n' "$newest" 2.28 | sort -V -C || fail "$program needs glibc $newest"
        if objdump -p "$program" | grep NEEDED | grep -Ev ' (lib(c|m|dl|pthread|rt|util)|ld-linux[^.]*)\.so'; then
            fail "$program needs more than glibc"
        fi
    done
    mkdir -m 777 "$root"/{home,empty}
    "${as_user[@]}" env -i -C "$root/empty" HOME="$root/home" PATH=/usr/bin:/bin \
        "$root/bin/judge" run football "$root/bin/solver" --sandbox "$level" --format json |
        jq -e '.verdict == "AC" and .score == 100'
done
