#!/usr/bin/env bash
# Plays the matches of docs/performance.md against a git revision with its shipped net, and draws their plot.
# Both sides play over UGI on one thread. All of it takes about five CPU-hours, and it resumes.
#
#     scripts/measure-strength.sh [REVISION [NAME]...]
#
# Name some of the matches to play only those. THREADS is how many games are played at once, and the threads of a run.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/revision.sh

OUT=${OUT:-runs/strength}
THREADS=${THREADS:-2}
# Nothing was tuned or chosen on this seed's openings.
SEED=${SEED:-9001}
earlier="ugi:'$(loa_of "${1:-$RELEASE}")' ugi,name=earlier"
wanted=" ${*:2} "
mkdir -p "$OUT"

is_due() { [[ ($wanted == "  " || $wanted == *" $1 "*) && ! -s $OUT/$1.json ]]; }
# engine WEIGHTS NAME
engine() { echo "ugi:'$LOA' ugi --player '$1',name=$2"; }

# match NAME PAIRS ARGUMENT...
match() {
    is_due "$1" || return 0
    "$LOA" arena "${@:3}" --pairs "$2" --seed "$SEED" --threads "$THREADS" --out "$OUT/$1" --json >"$OUT/$1.json"
    "$LOA" elo "$OUT/$1"
}

# net_after SEED MINUTES prints the best net that the run of that seed had within so many CPU-minutes.
net_after() {
    local run=$OUT/run-$1 generations=1
    until python3 scripts/net-after.py "$run" "$2"; do
        "$LOA" run --seed "$1" --generations $((generations++)) --threads "$THREADS" --out "$run" >/dev/null || return
    done
}

net=$(engine net net)
match 10ms 200 "$net" "$earlier" --movetime 10
match scrambled 200 "$net" "$earlier" --movetime 10 --start scrambled
match olympiad 200 "$net" "$earlier" --movetime 10 --rules olympiad
match 20-against-100 300 "$net,movetime=20" "$earlier" --movetime 100
match 6-against-100 300 "$net,movetime=6" "$earlier" --movetime 100
match 500ms 50 "$net" "$earlier" --movetime 500

for seed in 11 12 13; do
    for minutes in 2 5; do
        is_due "seed-$seed-after-$minutes" || continue
        weights=$(net_after $seed $minutes)
        match "seed-$seed-after-$minutes" 200 "$(engine "$weights" new)" "$earlier" --movetime 20
    done
done

for minutes in 2 8 32 128; do
    is_due "after-$minutes" || is_due "step-to-$minutes" || continue
    new=$(engine "$(net_after 1 $minutes)" new)
    match "after-$minutes" 200 "$new" "$earlier" --movetime 10
    ((minutes == 2)) || match "step-to-$minutes" 200 "$new" "$(engine "$(net_after 1 $((minutes / 4)))" old)" --movetime 10
done

if [[ $wanted == "  " || $wanted == *" plot "* ]]; then
    python_with matplotlib
    python3 scripts/plot-strength.py "$OUT" docs/strength.svg
fi
