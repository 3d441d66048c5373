"""Compares `loa train --target` with unpenalised logistic regressions. Usage: against_scikit_learn.py LOA"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import statsmodels.api as sm
from sklearn.linear_model import LogisticRegression

# Weights must agree to this share of a standard error, and standard errors to this share of themselves.
TOLERANCE = 0.002


def make_table(rows: int, draws: float) -> pd.DataFrame:
    """Correlated columns of very different sizes, in games of 20 rows that share a hidden advantage."""
    rng = np.random.default_rng(rows)
    game = rng.permutation(rows) // 20
    mobility = rng.poisson(30, rows)
    table = pd.DataFrame(
        {
            "game": game,
            "mobility": mobility,
            "captures": rng.binomial(mobility, 0.2),
            "spread": rng.normal(5000, 900, rows),
            "tempo": rng.normal(0, 0.01, game.max() + 1)[game],
            "threat": (rng.random(rows) < 0.1).astype(int),
        }
    )
    logit = table.drop(columns="game") @ [0.05, 0.2, -0.0006, 40, 1] + rng.normal(0, 1, game.max() + 1)[game]
    won = rng.random(rows) < 1 / (1 + np.exp(-logit))
    return table.assign(result=np.where(rng.random(rows) < draws, 0.5, won))


def check(loa: str, table: pd.DataFrame, by_game: bool, path: Path) -> None:
    (table if by_game else table.drop(columns="game")).to_csv(path)
    command = [loa, "train", str(path), "--model", "linear", "--target", "result", "--scale", "1e6", "--json"]
    fit = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    ours = pd.DataFrame(fit["weights"]).set_index("name")
    features, result = table.drop(columns=["game", "result"]), table["result"]
    assert list(ours.index) == [*features, "intercept"] and not fit["warnings"], fit

    # scikit-learn has no draws, so each row is a win and a loss, weighted by its points.
    model = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-12)
    model.fit(pd.concat([features, features]), np.repeat([1, 0], len(table)), pd.concat([result, 1 - result]))
    weights = np.append(model.coef_, model.intercept_)
    clusters = {"cov_type": "cluster", "cov_kwds": {"groups": table["game"]}} if by_game else {}
    errors = sm.GLM(result, features.assign(intercept=1), family=sm.families.Binomial()).fit(**clusters).bse

    weight_gap = ((ours["weight"] - weights) / errors).abs().max(skipna=False)
    error_gap = (ours["standard_error"] / errors - 1).abs().max(skipna=False)
    print(f"{len(table)} rows: weights within {weight_gap:.1e} standard errors, errors within {error_gap:.1e}")
    assert weight_gap < TOLERANCE and error_gap < TOLERANCE


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for rows, draws, by_game in [(300, 0.0, False), (20_000, 0.2, False), (20_000, 0.1, True), (300_000, 0, True)]:
            check(sys.argv[1], make_table(rows, draws), by_game, Path(folder) / "table.csv")


if __name__ == "__main__":
    main()
