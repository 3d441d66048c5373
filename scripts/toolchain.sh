# shellcheck shell=bash
# Finds or installs a Rust that builds for the browser and for phones. Source it from the repository's root:
#
#     source scripts/toolchain.sh
#     rust_for wasm32-unknown-unknown

# shellcheck source=.ci/env.sh
source .ci/env.sh

# The one version that conda-forge has for all of these targets, and so the oldest that the apps' crates must build on.
CONDA_RUST=1.93.1
CONDA_TARGETS=(wasm32-unknown-unknown aarch64-linux-android aarch64-apple-ios aarch64-unknown-linux-gnu x86_64-pc-windows-msvc)

rust_has() {
    local target libraries
    for target; do
        libraries=$(rustc --print target-libdir --target "$target" 2>/dev/null) && [[ -d $libraries ]] || return 1
    done
}

# Puts first on PATH a cargo and rustc that have these targets: yours if it has them, else conda-forge's if micromamba
# is installed, else yours after `rustup target add`.
rust_for() {
    local prefix=$LOA_CACHE/rust-$CONDA_RUST packages=("${CONDA_TARGETS[@]/#/rust-std-}") own_path=$PATH
    rust_has "$@" && return
    if ! PATH=$prefix/bin:$PATH rust_has "$@" && command -v micromamba >/dev/null; then
        rm -rf "$prefix"
        micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge \
            "rust=$CONDA_RUST" "${packages[@]/%/=$CONDA_RUST}" >&2 || return
    fi
    export PATH=$prefix/bin:$PATH
    rust_has "$@" && return
    export PATH=$own_path
    if ! command -v rustup >/dev/null; then
        echo "error: no Rust here builds for $*" >&2
        echo "hint: install rustup or micromamba, and run this again" >&2
        return 1
    fi
    rustup target add "$@"
}
