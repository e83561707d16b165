#!/usr/bin/env bash
# Builds a release archive and a wheel for this machine's processor, for Linux with glibc 2.28 or later.
# `packaging/dist.sh [FOLDER]` puts them in FOLDER, or in target/dist. It needs Rust, and Python 3 with venv.
# DOMARE_DIST_PROFILE names a cargo profile to use in place of `release`.
set -euo pipefail

project=$(realpath "$(dirname "$0")/..")
target=$(realpath -m "${CARGO_TARGET_DIR:-$project/target}")
out=$(realpath -m "${1:-$target/dist}")
glibc=2.28
[[ $(uname -s) == Linux ]] || { echo "$0 runs only on Linux; elsewhere use \`cargo install\`" >&2 && exit 2; }
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$project"

# Zig compiles the C code and links against an older glibc than this machine has.
tools=$target/dist-tools
[[ -x $tools/bin/pip ]] || python3 -m venv "$tools"
"$tools/bin/pip" install --quiet --disable-pip-version-check --requirement packaging/requirements.txt
PATH=$tools/bin:$PATH CARGO_TARGET_DIR=$target maturin build --locked --strip --zig \
    --profile "${DOMARE_DIST_PROFILE:-release}" --compatibility "manylinux_${glibc/./_}" --auditwheel check \
    --out "$scratch/made"

# The archive holds the wheel's executables, laid out to be unpacked in /usr/local or ~/.local.
python3 -m zipfile --extract "$scratch"/made/*.whl "$scratch/wheel"
name=$(basename -s .data "$scratch"/wheel/*.data)-$(uname -m)-linux
root=$scratch/$name
install -D -t "$root/bin" "$scratch"/wheel/*.data/scripts/{judge,solver}
install -D -m 644 -t "$root/share/doc/domare" README.md LICENSE
cp -r docs "$root/share/doc/domare"
"$root/bin/judge" man --out "$root/share/man/man1"
for completion in bash:bash-completion/completions/judge zsh:zsh/site-functions/_judge \
    fish:fish/vendor_completions.d/judge.fish; do
    mkdir -p "$(dirname "$root/share/${completion#*:}")"
    "$root/bin/judge" completions "${completion%%:*}" > "$root/share/${completion#*:}"
done
tar --create --gzip --sort name --owner 0 --group 0 --numeric-owner --mode u=rwX,go=rX \
    --file "$scratch/made/$name.tar.gz" -C "$scratch" "$name"

mkdir -p "$out"
mv --verbose "$scratch"/made/* "$out"
