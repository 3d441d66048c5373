#!/usr/bin/env bash
# Builds the game page and loa-server, and serves both at http://127.0.0.1:8080. Games are kept in runs/server.
#
#     [EXPORT=FOLDER] scripts/serve.sh [FLAGS OF loa-server]
#
# EXPORT is a folder that `loa export` wrote. Without it, the page gets the shipped net.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)

"$root/scripts/build-web.sh" ${EXPORT:+"$EXPORT"} >/dev/null
server=$("$root/scripts/build-server.sh")
exec "$server" --data "$root/runs/server" --site "$root/target/web/site" "$@"
