#!/usr/bin/env bash
# Plays through Caddy, set up as docs/server.md says, over HTTPS on loopback.
set -euo pipefail
source .ci/env.sh

export PATH=$PATH:$LOA_CACHE/caddy/usr/bin
if ! command -v caddy >/dev/null; then
    # It is only unpacked, since installing it would start it as a service.
    mkdir -p "$LOA_CACHE/caddy"
    apt-get update -qq
    (cd "$LOA_CACHE/caddy" && apt-get download -qq caddy && dpkg-deb --extract caddy_*.deb .)
fi

server=$(scripts/build-server.sh dev)
python_with mypy websockets
mypy --strict --cache-dir "$LOA_CACHE/mypy" tests/behind_caddy.py
python tests/behind_caddy.py "$server"
