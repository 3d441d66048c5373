#!/usr/bin/env bash
# Replays random games against OpenSpiel, an independent referee.
set -euo pipefail
source .ci/env.sh

python_with open_spiel
python tests/openspiel.py "$LOA"
