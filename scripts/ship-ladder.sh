#!/usr/bin/env bash
# Calibrates the shipped net's ladder into data/levels.json, and builds `loa` with it. Run this after any change to the
# net or the search. It plays no games if the file is up to date.
set -euo pipefail
cd "$(dirname "$0")/.."
source .ci/env.sh

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cargo build --release --workspace --bin loa
"$LOA" export net --ladder 10 --out "$work"
cmp --silent "$work/levels.json" data/levels.json || cp "$work/levels.json" data/levels.json
cargo build --release --workspace --bin loa
