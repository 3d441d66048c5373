#!/usr/bin/env bash
# Holds the fit of a user's table against scikit-learn's weights and statsmodels' standard errors.
set -euo pipefail
source .ci/env.sh
python_with scikit-learn statsmodels pandas
python tests/against_scikit_learn.py "$LOA"
