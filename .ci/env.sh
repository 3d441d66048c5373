# shellcheck shell=bash
# What .ci/run and each check share. Source it from the repository's root.

# Builds and tools outlive the clone, so that polars and burn are built once.
LOA_CACHE=${LOA_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/loa-ci}
if [[ -n ${CI:-} ]]; then
    export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$LOA_CACHE/target}
fi
export LOA=${LOA:-${CARGO_TARGET_DIR:-$PWD/target}/release/loa}
# Other people's files, which the repository does not hold. Checks that need them are skipped without them.
export SHARED=${SHARED:-$PWD/../shared}

# Installs Rust's standard library for these targets, where it is missing.
rust_for() {
    local target
    for target; do
        [[ -d $(rustc --print target-libdir --target "$target") ]] || rustup target add "$target" || return
    done
}

# Puts a Python with these packages first on PATH.
python_with() {
    [[ -x $LOA_CACHE/venv/bin/pip ]] || python3 -m venv "$LOA_CACHE/venv"
    export PATH=$LOA_CACHE/venv/bin:$PATH
    pip install --quiet --disable-pip-version-check "$@"
}
