#!/usr/bin/env bash
# Builds and installs the Python wheel, checks its types, runs its tests, and runs the scikit-learn notebook.
set -euo pipefail
source scripts/bindings.sh

scripts/python.sh
python_with pytest mypy scikit-learn pandas pyarrow nbconvert ipykernel
pip install --quiet --disable-pip-version-check --force-reinstall target/python/*.whl

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp notebooks/scikit-learn.ipynb "$scratch"
cd "$scratch"
# The installed package, as only it has the generated module that the source imports.
mypy --strict --follow-imports silent --cache-dir "$LOA_CACHE/mypy" --module loa --module loa.ugi
pytest --quiet -p no:cacheprovider "$BINDINGS/python/tests"
jupyter nbconvert --log-level WARN --to notebook --execute --inplace scikit-learn.ipynb
