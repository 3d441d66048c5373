#!/usr/bin/env bash
# polars, pandas and DuckDB open our files, and we read theirs.
set -euo pipefail
cd "$(dirname "$0")/../.."
# shellcheck source=.ci/env.sh
source .ci/env.sh

python_with duckdb pandas polars pyarrow
python tests/dataframes.py "$LOA"
