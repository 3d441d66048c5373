#!/usr/bin/env bash
# Builds the game page and the npm package, and installs the tools that this takes. It needs Node 26 or later.
#
#     scripts/build-web.sh [EXPORT]
#
# EXPORT is a folder that `loa export` wrote. Without it, both get the shipped net.
set -euo pipefail
if [[ $# -gt 0 && ! -f $1/levels.json ]]; then
    echo "error: $1 has no levels.json" >&2
    echo "hint: give a folder that \`loa export WEIGHTS --out FOLDER\` wrote" >&2
    exit 2
fi
export_dir=${1:+$(cd "$1" && pwd)}
cd "$(dirname "$0")/.."
source .ci/env.sh
out=$PWD/target/web
mkdir -p "$out"

if [[ -z $export_dir ]]; then
    export_dir=$out/export
    [[ -x $LOA ]] || cargo build --release
    rm -rf "$export_dir"
    "$LOA" export net --out "$export_dir" >/dev/null
fi

rust_for wasm32-unknown-unknown
# The generator has to be the very version of the library.
version=$(cargo pkgid wasm-bindgen)
version=${version##*@}
tools=$LOA_CACHE/wasm-bindgen-$version
[[ -x $tools/bin/wasm-bindgen ]] || cargo install wasm-bindgen-cli --version "$version" --bin wasm-bindgen \
    --locked --debug --root "$tools" --config profile.dev.debug=false

# Panic messages name their source files, and the builder's home folder does not belong in a public page.
private_paths="target.wasm32-unknown-unknown.rustflags = ['--remap-path-prefix=${CARGO_HOME:-$HOME/.cargo}/registry/src=']"
cargo build --locked --package loa-web --package loa-web-ugi --package loa-notation-web --target wasm32-unknown-unknown \
    --target-dir "$LOA_CACHE/target-wasm" --config crates/web/wasm.toml --config "$private_paths" --profile wasm

cd crates/web
[[ node_modules/.package-lock.json -nt package-lock.json ]] || npm ci --ignore-scripts --prefer-offline --loglevel error

# bind CRATE FOLDER NAME writes FOLDER/NAME.js and FOLDER/NAME_bg.wasm, unless it has done so from the same input.
bind() {
    local module=$LOA_CACHE/target-wasm/wasm32-unknown-unknown/wasm/$1.wasm receipt=$2/$3.input input
    input=$(cat "$module" package-lock.json ../../scripts/build-web.sh | cksum)
    [[ -f $receipt && $(<"$receipt") == "$input" ]] && return
    rm -f "$receipt"
    # --debug makes the JavaScript check the types of arguments.
    "$tools/bin/wasm-bindgen" "$module" --target web --debug --omit-default-module-path --out-dir "$2" --out-name "$3"
    npx wasm-opt -Oz --strip-debug --strip-producers "$2/$3_bg.wasm" -o "$2/$3_bg.wasm"
    echo "$input" >"$receipt"
}
bind loa_web package/generated loa
bind loa_web_ugi package/generated ugi
bind loa_notation_web page/generated notation
node build.js "$export_dir" "$out/site"
npx tsc --project tsconfig.package.json
package=$(npm pack --loglevel error --pack-destination "$out")

echo "page:    $out/site (try it: python3 -m http.server -d $out/site)"
echo "package: $out/$package"
