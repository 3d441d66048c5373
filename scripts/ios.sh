#!/usr/bin/env bash
# Builds the engine and its Swift for iOS, into target/ios. Where Xcode is installed it adds the simulator, and packs
# both as LoaFFI.xcframework.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/bindings.sh

OUT=target/ios

targets=(aarch64-apple-ios)
if command -v xcodebuild >/dev/null; then
    targets+=(aarch64-apple-ios-sim)
fi
rust_for "${targets[@]}"
generate swift $OUT
mkdir -p $OUT/include
mv $OUT/LoaFFI.h $OUT/include
mv $OUT/LoaFFI.modulemap $OUT/include/module.modulemap

slices=()
for target in "${targets[@]}"; do
    build_library "$target" staticlib
    mkdir -p "$OUT/$target"
    cp "$CARGO_TARGET_DIR/$target/release/libloa.a" "$OUT/$target"
    slices+=(-library "$OUT/$target/libloa.a" -headers "$OUT/include")
done
if command -v xcodebuild >/dev/null; then
    rm -rf $OUT/LoaFFI.xcframework
    xcodebuild -create-xcframework "${slices[@]}" -output $OUT/LoaFFI.xcframework
fi
find $OUT -type f
