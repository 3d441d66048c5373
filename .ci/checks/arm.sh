#!/usr/bin/env bash
# Runs the engine's NEON code under qemu: the light crates' tests, and the vectors and signature that this machine gives.
set -euo pipefail
source .ci/env.sh

if ! command -v qemu-aarch64 >/dev/null || ! command -v aarch64-linux-gnu-gcc >/dev/null; then
    apt-get update -qq
    apt-get install --yes -qq --no-install-recommends qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross >/dev/null
fi
rust_for aarch64-unknown-linux-gnu
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER="qemu-aarch64 -L /usr/aarch64-linux-gnu"
for_arm=(--quiet --locked --target aarch64-unknown-linux-gnu --target-dir "$LOA_CACHE/target-arm")

cargo test "${for_arm[@]}" -p loa-rules -p loa-eval -p loa-engine --tests

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
for weights in net linear; do
    "$LOA" export $weights --out "$work/$weights" >/dev/null
    signature=$(cargo run "${for_arm[@]}" -p loa-engine --example check_export -- "$work/$weights")
    "$LOA" selfplay --player $weights --games 1 --out "$work/$weights-games" >/dev/null
    grep --quiet --fixed-strings "\"$signature\"" "$work/$weights-games/manifest.json"
    echo "$weights: the vectors and the signature $signature are the same on ARM"
done
