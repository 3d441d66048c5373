#!/usr/bin/env bash
# Builds loa-server and its load generator, and prints the server's path. It needs Rust and a C compiler.
#
#     scripts/build-server.sh [PROFILE]
#
# PROFILE is release, or dev for tests, which builds several times faster and checks for overflow.
set -euo pipefail
cd "$(dirname "$0")/.."
source .ci/env.sh

profile=${1:-release}
target=$LOA_CACHE/target-server
cargo build --profile "$profile" --locked --workspace --manifest-path crates/server/Cargo.toml --target-dir "$target"
echo "$target/${profile/dev/debug}/loa-server"
