#!/usr/bin/env bash
# Lints the bindings, builds them for Android and iOS, and runs the Kotlin example on the JVM. The Rust used is the
# oldest that the engine supports, unless the machine's own has these targets.
set -euo pipefail
source scripts/bindings.sh

rust_for aarch64-linux-android aarch64-apple-ios aarch64-unknown-linux-gnu
cargo fmt --manifest-path "$BINDINGS/Cargo.toml" --package loa-bindings --package uniffi-bindgen --check
cargo clippy --quiet --manifest-path "$BINDINGS/Cargo.toml" --release -- -D warnings
cargo build --quiet --manifest-path "$BINDINGS/Cargo.toml" --release --target aarch64-unknown-linux-gnu --package loa-engine

scripts/android.sh
scripts/ios.sh
grep --quiet 'func bestMove' target/ios/Loa/Sources/Loa/Loa.swift
for library in target/android/*/arm64-v8a/libloa.* target/ios/aarch64-apple-ios/libloa.a; do
    grep --quiet uniffi_loa_fn_method_engine_best_move "$library"
done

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
