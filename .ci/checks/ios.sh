#!/usr/bin/env bash
# Builds the library and the Swift package for iOS. Nothing is run there.
set -euo pipefail
source .ci/env.sh

if ! rust_for aarch64-apple-ios; then
    echo "skipped: rustup could not install the target aarch64-apple-ios"
    exit 0
fi
scripts/ios.sh
grep --quiet 'func bestMove' target/ios/Loa/Sources/Loa/Loa.swift
grep --quiet uniffi_loa_fn_method_engine_best_move target/ios/aarch64-apple-ios/libloa.a
