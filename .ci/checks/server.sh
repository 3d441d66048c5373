#!/usr/bin/env bash
# Lints and tests loa-server, which is a workspace of its own, and has loa read the games that it exports.
set -euo pipefail
source .ci/env.sh

server=$(scripts/build-server.sh dev)
workspace=(--locked --workspace --manifest-path crates/server/Cargo.toml --target-dir "$LOA_CACHE/target-server")
cargo fmt --manifest-path crates/server/Cargo.toml --all --check
cargo clippy "${workspace[@]}" --all-targets -- -D warnings
# The tests mostly wait for clocks.
cargo test "${workspace[@]}" --quiet -- --test-threads 8

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
"$server-load" "$server" --disk "$scratch" --games 200 --kills 2

cp tests/samples/server-v1/games.sqlite "$scratch"
"$server" export --data "$scratch" --out "$scratch/games.pgn"
"$LOA" elo "$scratch/games.pgn" | grep '^3 players, 16 games'
"$LOA" train "$scratch/games.pgn" --model linear --out "$scratch/weights.toml" >/dev/null
"$LOA" analyze "$scratch/games.pgn" --player net,nodes=100 >/dev/null
