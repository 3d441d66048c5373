#!/usr/bin/env bash
# Plays 2,000 games at once on a loa-server on loopback, and fails if it misses a target. It needs Linux.
#
#     tests/server-load.sh              # delay and memory, over a minute
#     tests/server-load.sh --kills 50   # whether SIGKILL under load loses a move
set -euo pipefail
cd "$(dirname "$0")/.."

server=$(scripts/build-server.sh)
# The database goes beside the binary, since /tmp may be in memory, where a sync costs nothing.
exec "$server-load" "$server" --disk "$(dirname "$server")" "$@"
