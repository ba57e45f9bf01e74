"""altgrad's defaults beside scikit-learn's MLP on the same splits."""

import tempfile
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import program
from sklearn import datasets
from sklearn.compose import TransformedTargetRegressor
from sklearn.model_selection import train_test_split
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

PIPELINE = 'data = { train = "train.csv", test = "test.csv" }\nstage = [{ trainer = "bp" }]\n'


def ours(train: Any, test: Any) -> float:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        train.to_csv(folder / "train.csv", index=False)
        test.to_csv(folder / "test.csv", index=False)
        figures = program.run_pipeline(folder, PIPELINE)[0]["test"]
    return float(figures.get("accuracy", figures.get("r2")))


def theirs(model: Any, train: Any, test: Any) -> float:
    scaled = make_pipeline(StandardScaler(), model).fit(train.iloc[:, :-1], train.target)
    return float(scaled.score(test.iloc[:, :-1], test.target))


def main() -> None:
    warnings.simplefilter("ignore")  # its default 200 epochs end with a warning
    for name in ("wine", "breast_cancer", "diabetes"):
        table = getattr(datasets, f"load_{name}")(as_frame=True).frame
        scores = []
        for seed in range(10):
            model, strata = MLPClassifier(random_state=seed), table.target
            if name == "diabetes":
                regressor = MLPRegressor(random_state=seed)
                model = TransformedTargetRegressor(regressor, transformer=StandardScaler())
                strata = None
            parts = train_test_split(table, test_size=0.2, random_state=seed, stratify=strata)
            scores.append((ours(*parts), theirs(model, *parts)))
        mine, peer = np.transpose(scores)
        print(
            f"{name}: altgrad {mine.mean():.4f}, scikit-learn {peer.mean():.4f},"
            f" worst split {(mine - peer).min():+.4f}"
        )


if __name__ == "__main__":
    main()
