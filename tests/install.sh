#!/usr/bin/env bash
# Installs loa from a git URL and from its packaged crates, and runs each in an empty folder with the source gone.
# It tests the last commit, and rebuilds every crate of ours twice.
set -euo pipefail
cd "$(dirname "$0")/.."
source .ci/env.sh

export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$PWD/target}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
git clone --quiet . "$scratch/clone"
cd "$scratch"

runs_alone() {
    mkdir "$1/empty"
    (cd "$1/empty" && ../bin/loa run --generations 2 --games 2000 --pairs 20 && test -s runs/default/best.safetensors)
}

cargo install --quiet --locked --git "file://$scratch/clone" loa --root from-git

(cd clone && cargo package --quiet --workspace --exclude loa-fuzz --no-verify --target-dir "$scratch/packaged")
rm -rf clone
mkdir crates
patches=()
for archive in packaged/package/*.crate; do
    tar --extract --file "$archive" --directory crates
    folder=$(basename "$archive" .crate)
    # The unpacked crates stand in for the registry.
    [[ ${folder%-*} == loa ]] || patches+=(--config "patch.crates-io.${folder%-*}.path='$scratch/crates/$folder'")
done
(cd crates/loa-[0-9]* && cargo build --quiet --release "${patches[@]}")
install -D "$CARGO_TARGET_DIR/release/loa" from-crates/bin/loa
rm -rf crates packaged

runs_alone from-git
runs_alone from-crates
