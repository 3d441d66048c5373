#!/usr/bin/env bash
# Files made as PlayStrategy, Boardspace, cutegames and pandas make them are read with the right values.
set -euo pipefail
source .ci/env.sh

cases=$SHARED/cases
if [[ ! -d $cases/files ]]; then
    echo "skipped: $cases/files is missing"
    exit 0
fi

# holds FILE TEXT... fails unless the file's JSON report holds each text.
holds() {
    local report text
    report=$("$LOA" inspect "$cases/files/$1" --json)
    for text in "${@:2}"; do
        [[ $report == *"$text"* ]] || { echo "$1: $text is not in $report" && return 1; }
    done
}

standard='"start":"1LLLLLL1/l6l/l6l/l6l/l6l/l6l/l6l/1LLLLLL1 w'
holds playstrategy-san.pgn '"moves":["d1b3","a2c2"]' '"result":1'
holds boardspace-setup-with-key.sgf "$standard" '"first":"one"' '"result":1'
holds boardspace-colours-swapped.sgf '"first":"two"' '"result":1'
holds boardspace-scrambled.sgf '"start":"1LlLlLl1/l6L/L6l/l6L/L6l/l6L/L6l/1lLlLlL1 w'
holds cutegames-startpos.pgn "$standard" '"first":"a"'
holds partitioned '"games":40' '"rules":{"olympiad":40}'

for name in boardspace-time-forfeit gzip-book-message list-comment-splits-game pgn-book-split \
    playstrategy-past-threefold; do
    output=$(bash "$cases/outside/$name/run.sh" 2>&1) || { printf 'FAILED: %s\n%s\n' "$name" "$output" && exit 1; }
done
