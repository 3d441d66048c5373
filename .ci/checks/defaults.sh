#!/usr/bin/env bash
# Cases in which default settings once gave a wrong number or lost a file. Each exits with 0 when loa is right.
set -euo pipefail
source .ci/env.sh

cases=$SHARED/cases/defaults
if [[ ! -d $cases ]]; then
    echo "skipped: $cases is missing"
    exit 0
fi

failures=0
for script in "$cases"/*/run.sh; do
    name=$(basename "$(dirname "$script")")
    if output=$(bash "$script" 2>&1); then
        echo "ok: $name"
    else
        printf 'FAILED: %s\n%s\n' "$name" "$output"
        failures=$((failures + 1))
    fi
done
test "$failures" -eq 0
