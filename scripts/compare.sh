#!/usr/bin/env bash
# Times loa beside an earlier revision and beside PyTorch, turn by turn, and prints the median ratios.
#
#     scripts/compare.sh [ROUNDS [REVISION]]
#
# PYTHON is one that has torch.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/revision.sh

cargo build --release --quiet
earlier=$(loa_of "${2:-$RELEASE}")
"${PYTHON:-python3}" scripts/compare.py "$LOA" "$earlier" "${1:-3}"
