#!/usr/bin/env bash
# Builds the Python wheel for this machine, into target/python.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/bindings.sh

OUT=$PWD/target/python

python_with maturin
rm -f "$OUT"/*.whl
cd "$BINDINGS"
maturin build --quiet --release --out "$OUT"
