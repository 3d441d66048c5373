#!/usr/bin/env bash
# Games that other people wrote load, are legal, and come back unchanged from every format. The wins that the
# search claims near their ends are real.
set -euo pipefail
source .ci/env.sh

if [[ ! -d $SHARED/games ]]; then
    echo "skipped: $SHARED/games is missing"
    exit 0
fi
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

"$LOA" convert "$SHARED/games" --out "$scratch/all.csv"
# Each file holds one game, and only these two stop before the end.
files=("$SHARED"/games/*.txt)
unfinished=("$SHARED"/games/*incomplete.txt "$SHARED/games/ness_list.txt")
test "$(grep -c ',connection$' "$scratch/all.csv")" -eq $((${#files[@]} - ${#unfinished[@]}))
for file in "${unfinished[@]}"; do
    [[ $("$LOA" inspect "$file" --json) == *'"ending":"unfinished"'* ]]
done

for format in parquet pgn sgf txt; do
    "$LOA" convert "$scratch/all.csv" --out "$scratch/all.$format"
    "$LOA" convert "$scratch/all.$format" --out "$scratch/back.csv" --force
    cmp "$scratch/all.csv" "$scratch/back.csv"
done

GAMES=$(grep ',connection$' "$scratch/all.csv" | cut -d, -f9) WEIGHTS=$PWD/data/net.safetensors \
    cargo test --quiet --release --workspace --test engine real_games -- --ignored --nocapture
