#!/usr/bin/env bash
# Rates the levels of some weights against classic, and checks calibration on openings that it did not use.
#
#     scripts/measure-levels.sh [WEIGHTS]        the shipped net by default
#
# scripts/measure-ladder.py does the same for a ladder.
#
# A game of expert at its own 1000 ms takes half a minute, so it plays at EXPERT_MS, which gives a floor for its rating.
set -euo pipefail
cd "$(dirname "$0")/.."
source .ci/env.sh

EXPERT_MS=${EXPERT_MS:-20}
# No level was tuned on this seed's openings.
SEED=${SEED:-2718}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

level() { echo "$work/export,level=$1,name=$1"; }
hard_at() { echo "$work/export,level=hard,depth=$1,name=hard at depth $1"; }

# match GROUP PAIRS FIRST SECOND: plays into the folder GROUP, and prints one line.
match() {
    local pairs=$2 first=$3 second=$4 out=$work/$1/$((++matches))
    "$LOA" arena "$first" "$second" --pairs "$pairs" --seed "$SEED" --out "$out" --json |
        python3 -c '
import json, sys
match, names = json.load(sys.stdin), [player.split("name=")[-1] for player in sys.argv[1:]]
games = match["wins"] + match["draws"] + match["losses"]
score = 100 * (match["wins"] + match["draws"] / 2) / games
elo, low, high = ("none" if match[key] is None else f"{match[key]:+.0f}" for key in ("elo", "elo_low", "elo_high"))
print(f"{names[0]} against {names[1]}: {score:.1f}% of {games} games, Elo {elo} [{low}, {high}]")
' "$first" "$second"
}

matches=0
"$LOA" export "${1:-net}" --out "$work/export" --level=at-200=-200 --level at+300=300 --level twin=classic,depth=2

echo "== Levels: easy should score 35-65% against classic,depth=2, and hard 95% against classic,depth=5,width=50"
match ladder 500 "$(level easy)" classic,depth=2
match ladder 500 "$(level easy)" classic
match ladder 500 "$(level medium)" classic
# hard wins nearly every game against medium, so two shallower copies of it bridge the gap.
match ladder 400 "$(hard_at 3)" "$(level medium)"
match ladder 400 "$(hard_at 4)" "$(hard_at 3)"
match ladder 400 "$(level hard)" "$(hard_at 4)"
match ladder 60 "$(level hard)" classic,depth=5,width=50
match ladder 40 "$work/export,level=expert,movetime=$EXPERT_MS,name=expert at $EXPERT_MS ms" "$(level hard)"
"$LOA" elo "$work/ladder"

echo "== Calibration: each should be within 50 Elo of -200, +300 and 0"
match calibration 750 "$(level at-200)" classic
match calibration 750 "$(level at+300)" classic
match calibration 750 "$(level twin)" classic,depth=2
