#!/usr/bin/env bash
# Runs each long command on a disk that is really full, and then resumes it. FAULTS=50 does so that many times each.
set -euo pipefail
cd "$(dirname "$0")/.."

SMALL_DISK=$(mktemp -d)
export SMALL_DISK
trap 'rmdir "$SMALL_DISK"' EXIT
# The mount is seen by this command alone, and ends with it.
# shellcheck disable=SC2016
unshare --map-root-user --mount sh -ec '
    mount -t tmpfs -o size=24m small "$SMALL_DISK"
    cargo test --release --workspace --test cli survives_a_full_disk -- --ignored --nocapture'
