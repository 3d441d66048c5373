#!/usr/bin/env bash
# The notebooks about datasets, runs and evaluators run from top to bottom.
set -euo pipefail
source .ci/env.sh

python_with ipykernel matplotlib mypy nbconvert numpy polars ruff safetensors
notebooks=(notebooks/{dataset,run,evaluators}.ipynb)
ruff check "${notebooks[@]}" notebooks/loa_notebooks.py
mypy --strict --cache-dir "$LOA_CACHE/mypy" notebooks/loa_notebooks.py

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
jupyter nbconvert --log-level WARN --to notebook --execute --output-dir "$scratch" "${notebooks[@]}"
