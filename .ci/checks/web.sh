#!/usr/bin/env bash
# Builds and lints the npm package and the page, checks the vectors and sizes, and plays whole games in Chromium,
# some of them through loa-server.
set -euo pipefail
source .ci/env.sh

if [[ -z ${CHROMIUM:-} ]] && ! command -v chromium-headless-shell chromium chromium-browser google-chrome >/dev/null; then
    apt-get update -qq
    apt-get install --yes -qq --no-install-recommends chromium-headless-shell >/dev/null
fi

scripts/build-web.sh
rust_for wasm32-unknown-unknown
cargo clippy --locked --package loa-web --package loa-web-ugi --package loa-notation-web \
    --target wasm32-unknown-unknown --config crates/web/wasm.toml --target-dir "$LOA_CACHE/target-wasm" -- -D warnings
cd crates/web
npm run --silent lint
npm test --silent
