#!/usr/bin/env bash
# Plays the matches of docs/performance.md against the baseline prototype, which is in SHARED, and draws their plot.
# It takes about two hours on one core, and resumes. Name some of the matches to play only those.
#
#     scripts/measure-strength.sh [NAME]...
set -euo pipefail
cd "$(dirname "$0")/.."
source .ci/env.sh

OUT=${OUT:-runs/strength}
# Nothing was tuned or chosen on this seed's openings.
SEED=${SEED:-9001}
wanted=" $* "
mkdir -p "$OUT"
(cd "$SHARED/baseline" && cargo build --release --quiet --target-dir "$LOA_CACHE/baseline")
baseline() { echo "ugi:'$LOA_CACHE/baseline/release/baseline' ugi '$SHARED/baseline/$1',name=baseline"; }
is_due() { [[ ($wanted == "  " || $wanted == *" $1 "*) && ! -s $OUT/$1.json ]]; }

# match NAME PAIRS ARGUMENT...
match() {
    is_due "$1" || return 0
    "$LOA" arena "${@:3}" --pairs "$2" --seed "$SEED" --threads 1 --out "$OUT/$1" --json >"$OUT/$1.json"
    "$LOA" elo "$OUT/$1"
}

# Two cores for 1.5 minutes, keeping also the net that it had after 1.4 CPU-minutes.
from_nothing() {
    is_due "run-$1" || return 0
    (sleep 42 && cp "$OUT/run-$1/best.safetensors" "$OUT/run-$1/early.safetensors") &
    "$LOA" run --minutes 1.5 --threads 2 --seed "$1" --out "$OUT/run-$1" --json >"$OUT/run-$1.json"
    wait
}

for seed in 11 12 13; do
    from_nothing $seed
    match "run-$seed-3.0" 75 "$OUT/run-$seed/best.safetensors" "$(baseline quad.w)" --movetime 20
    match "run-$seed-1.4" 75 "$OUT/run-$seed/early.safetensors" "$(baseline quad.w)" --movetime 20
done
match threads 300 net,threads=2 net --movetime 5
match quarter 500 net,movetime=25 "$(baseline quad.w)" --movetime 100
match 500ms 50 net "$(baseline quad.w)" --movetime 500
match 10ms 200 net "$(baseline quad.w)" --movetime 10
match scrambled 150 net "$(baseline quad.w)" --movetime 10 --start scrambled
match olympiad 150 net "$(baseline quad.w)" --movetime 10 --rules olympiad
match linear 300 linear "$(baseline linear.w)" --movetime 10
match classic 500 net,movetime=1 classic,depth=5,width=50
match tenth 150 net,movetime=10 "$(baseline quad.w)" --movetime 100

if (($# == 0)); then
    python_with matplotlib
    python3 scripts/plot-strength.py "$OUT" docs/strength.svg
fi
