#!/usr/bin/env bash
# Times loa beside the baseline prototype and the PyTorch trainer, turn by turn, and prints the median ratios.
# Usage: scripts/compare.sh [ROUNDS]. SHARED is the folder that holds baseline/ and peers/; PYTHON is one with torch.
set -euo pipefail
cd "$(dirname "$0")/.."
source .ci/env.sh

cargo build --release --quiet
(cd "$SHARED/baseline" && cargo build --release --quiet --target-dir "$LOA_CACHE/baseline")
"${PYTHON:-python3}" scripts/compare.py "$LOA" "$LOA_CACHE/baseline/release/baseline" "$SHARED" "${1:-3}"
