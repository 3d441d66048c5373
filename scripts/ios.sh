#!/usr/bin/env bash
# Builds the engine for iOS, as the Swift package target/ios/Loa. The package is complete only where Xcode is installed,
# which adds the simulator and packs both libraries as LoaFFI.xcframework.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/bindings.sh

OUT=target/ios
PACKAGE=$OUT/Loa

targets=(aarch64-apple-ios)
if command -v xcodebuild >/dev/null; then
    targets+=(aarch64-apple-ios-sim)
fi
rust_for "${targets[@]}"
generate swift $OUT
mkdir -p $OUT/include $PACKAGE/Sources/Loa
cp "$BINDINGS/swift/Package.swift" $PACKAGE
mv $OUT/Loa.swift $PACKAGE/Sources/Loa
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
    rm -rf $PACKAGE/LoaFFI.xcframework
    xcodebuild -create-xcframework "${slices[@]}" -output $PACKAGE/LoaFFI.xcframework
fi
find $OUT -type f
