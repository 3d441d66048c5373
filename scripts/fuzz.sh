#!/usr/bin/env bash
# Fuzzes parsers with libFuzzer, each for SECONDS, under a memory cap. It needs a C++ compiler, and no nightly Rust.
#
#     scripts/fuzz.sh SECONDS [TARGET]...      the targets are the folders under crates/fuzz/seeds; all by default
set -euo pipefail

# Cargo runs this script in place of rustc for our own crates, so that polars is neither instrumented nor rebuilt.
if [[ -n ${FUZZ_COMPILING:-} ]]; then
    exec "$@" -C opt-level=1 -C debug-assertions -C passes=sancov-module \
        -Cllvm-args=-sanitizer-coverage-{level=4,inline-8bit-counters,pc-table,trace-compares}
fi

cd "$(dirname "$0")/.."
seconds=${1:?give the seconds for each target}
shift
target_dir=${CARGO_TARGET_DIR:-target}
work=$target_dir/fuzz
(($#)) || set -- crates/fuzz/seeds/*

FUZZ_COMPILING=1 RUSTC_WORKSPACE_WRAPPER=$PWD/scripts/fuzz.sh \
    cargo build --release --package loa --package loa-fuzz --features loa-fuzz/libfuzzer --bin fuzz

for name in "${@##*/}"; do
    mkdir -p "$work/$name"
    if ! FUZZ_TARGET=$name "$target_dir/release/fuzz" "$work/$name" "crates/fuzz/seeds/$name" \
        -max_total_time="$seconds" -timeout=20 -rss_limit_mb=512 -artifact_prefix="$work/$name-" 2>"$work/$name.log"; then
        tail -n 40 "$work/$name.log"
        exit 1
    fi
    echo "$name: $(tail -n 1 "$work/$name.log")"
done
