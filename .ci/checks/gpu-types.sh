#!/usr/bin/env bash
# Type-checks and lints the gpu feature, which takes too long to build. scripts/gpu-check.sh builds and tests it.
set -euo pipefail
source .ci/env.sh

# The dev profile leaves the macro crates unoptimised, which is most of the work.
cargo clippy --locked --package loa-train --features gpu --lib --tests -- -D warnings

python_with mypy
mypy --strict --cache-dir "$LOA_CACHE/mypy" scripts/gpu-compare.py
