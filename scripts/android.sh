#!/usr/bin/env bash
# Builds the engine and its Kotlin for Android, into target/android.
#
#     scripts/android.sh [RUST_TARGET]...        aarch64-linux-android by default
#
# With ANDROID_NDK_HOME set it links jniLibs/ABI/libloa.so, which an app loads. Without an NDK nothing can link that,
# so it stops at static/ABI/libloa.a.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/bindings.sh

OUT=target/android
API_LEVEL=24
# Google Play requires libraries that load with pages of this size.
PAGE_SIZE=16384

(($#)) || set -- aarch64-linux-android
rust_for "$@"
for target; do
    case $target in
    aarch64-linux-android) abi=arm64-v8a ;;
    x86_64-linux-android) abi=x86_64 ;;
    armv7-linux-androideabi) abi=armeabi-v7a ;;
    *)
        echo "error: $target is not aarch64-linux-android, x86_64-linux-android or armv7-linux-androideabi" >&2
        exit 2
        ;;
    esac
    if [[ -n ${ANDROID_NDK_HOME:-} ]]; then
        linkers=("$ANDROID_NDK_HOME"/toolchains/llvm/prebuilt/*/bin/"${target/armv7/armv7a}$API_LEVEL-clang")
        build_library "$target" cdylib -C "linker=${linkers[0]}" -C "link-arg=-Wl,-z,max-page-size=$PAGE_SIZE"
        folder=$OUT/jniLibs/$abi library=libloa.so
    else
        echo "ANDROID_NDK_HOME is not set, so $abi gets a static library and no libloa.so" >&2
        build_library "$target" staticlib
        folder=$OUT/static/$abi library=libloa.a
    fi
    mkdir -p "$folder"
    cp "$CARGO_TARGET_DIR/$target/release/$library" "$folder"
done
generate kotlin $OUT/kotlin
find $OUT -type f
