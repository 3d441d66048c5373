#!/usr/bin/env bash
# Builds the gpu feature and tests it: kernels against the CPU path, checkpoints across devices, and the refusals.
#
#     scripts/gpu-check.sh              on software Vulkan, which micromamba installs (Linux)
#     scripts/gpu-check.sh --hardware   on this machine's graphics card
set -euo pipefail
cd "$(dirname "$0")/.."
source .ci/env.sh

case ${1:-} in
"" | --hardware) ;;
*)
    echo "usage: $0 [--hardware]" >&2
    exit 2
    ;;
esac

cargo build --release --locked --features gpu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
"$LOA" selfplay --player linear,depth=1 --games 300 --seed 1 --out "$work/games" >/dev/null
train=("$LOA" train "$work/games" --device gpu --batch 500 --samples 5k --out "$work/net.safetensors")

# Takes the message, then the command.
refuses() {
    local status=0
    "${@:2}" 2>"$work/error" || status=$?
    cat "$work/error"
    [[ $status == 1 ]] && grep --quiet "$1" "$work/error" && ! grep --quiet panicked "$work/error"
}

if [[ $# == 0 ]]; then
    # Debian's build of this driver crashes on CubeCL's kernels.
    prefix=$LOA_CACHE/lavapipe
    [[ -d $prefix ]] || micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge mesa-lavapipe libvulkan-loader
    drivers=("$prefix"/share/vulkan/icd.d/lvp_icd.*.json)
    export LD_LIBRARY_PATH=$prefix/lib VK_DRIVER_FILES=${drivers[0]}
    # wgpu would turn to OpenGL if that reached a card.
    export __EGL_VENDOR_LIBRARY_FILENAMES=$work/none.json

    refuses "no GPU can be used" env VK_DRIVER_FILES="$work/none.json" "${train[@]}"
    refuses "no GPU can be used" env VK_DRIVER_FILES="$work/none.json" "$LOA" run --device gpu --out "$work/run"
    refuses "emulated on the processor" "${train[@]}"
    export CUBECL_WGPU_DEFAULT_DEVICE=Cpu
fi

"${train[@]}" | tee "$work/summary"
grep --quiet 'net, on .* (.*)' "$work/summary"
cargo test --release --locked --package loa --package loa-train --features gpu --lib gpu
