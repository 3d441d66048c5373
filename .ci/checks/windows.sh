#!/usr/bin/env bash
# Type-checks and lints the crates that need neither polars nor burn for Windows. Nothing is run there.
set -euo pipefail
source .ci/env.sh

rust_for x86_64-pc-windows-msvc
heavy=(loa loa-records loa-train loa-pipeline loa-console loa-fuzz)
cargo clippy --quiet --locked --target x86_64-pc-windows-msvc --target-dir "$LOA_CACHE/target-windows" \
    --workspace "${heavy[@]/#/--exclude=}" -- -D warnings
