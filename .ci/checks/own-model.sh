#!/usr/bin/env bash
# The example of a researcher's own model learns, and then plays as a UGI engine.
set -euo pipefail
source .ci/env.sh

cargo build --release --locked --quiet --workspace --example conv_net
example=$(dirname "$LOA")/examples/conv_net
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

"$example" train data/sample-games "$scratch/conv.bpk" 60000
"$LOA" arena "ugi:'$example' ugi '$scratch/conv.bpk'" classic,depth=1 --nodes 100 --pairs 20 --out "$scratch/match" --json |
    python3 -c 'import json, sys; match = json.load(sys.stdin); print("score", match["score"]); sys.exit(match["score"] < 0.7)'
