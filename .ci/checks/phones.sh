#!/usr/bin/env bash
# Lints the bindings, builds them for Android, generates their Swift, and runs the Kotlin example on the JVM.
set -euo pipefail
source scripts/bindings.sh

cargo fmt --manifest-path "$BINDINGS/Cargo.toml" --package loa-bindings --package uniffi-bindgen --check
cargo clippy --quiet --manifest-path "$BINDINGS/Cargo.toml" --release -- -D warnings

scripts/android.sh
grep --quiet uniffi_loa_fn_method_engine_best_move target/android/*/arm64-v8a/libloa.*
generate swift target/swift
grep --quiet 'func bestMove' target/swift/Loa.swift

if [[ -z ${JARS:-} && ! (-e /usr/share/java/jna.jar && -e /usr/share/java/gson.jar) ]]; then
    apt-get update -qq
    apt-get install --yes -qq --no-install-recommends libjna-java libgoogle-gson-java >/dev/null
fi
exports=$(mktemp -d)
trap 'rm -rf "$exports"' EXIT
for weights in net linear; do
    "$LOA" export $weights --out "$exports/$weights"
done
scripts/kotlin.sh "$exports"/*
