# shellcheck shell=bash
# What the scripts for Kotlin, Android, iOS and Python share. Source it from the repository's root.

# shellcheck source=.ci/env.sh
source .ci/env.sh

export CARGO_TARGET_DIR=$LOA_CACHE/bindings
BINDINGS=$PWD/crates/bindings
case $(uname) in
Darwin) HOST_LIBRARY=$CARGO_TARGET_DIR/release/libloa.dylib ;;
MINGW* | MSYS*) HOST_LIBRARY=$CARGO_TARGET_DIR/release/loa.dll ;;
*) HOST_LIBRARY=$CARGO_TARGET_DIR/release/libloa.so ;;
esac

# Builds the library for TARGET as KIND (staticlib or cdylib). Further arguments go to rustc.
build_library() {
    cargo rustc --quiet --manifest-path "$BINDINGS/Cargo.toml" --release --target "$1" --crate-type "$2" -- "${@:3}"
}

# Writes the bindings in LANGUAGE into FOLDER. UniFFI reads the API from this machine's library, which is built first.
generate() {
    local folder
    mkdir -p "$2" && folder=$(cd "$2" && pwd)
    (
        cd "$BINDINGS" && cargo build --quiet --release &&
            cargo run --quiet --package uniffi-bindgen -- \
                generate "$HOST_LIBRARY" --config bindgen/settings.toml --language "$1" --out-dir "$folder" --no-format
    )
}
