#!/usr/bin/env bash
# polars, pandas and DuckDB open our files, and we read theirs.
set -euo pipefail
source .ci/env.sh

python_with duckdb pandas polars pyarrow
python tests/dataframes.py "$LOA"
