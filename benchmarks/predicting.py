"""Predicting 100,000 raw rows beside a scikit-learn pipeline, its memory, and the whole command."""

import subprocess
import sys
import tempfile
import tracemalloc
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.datasets import load_breast_cancer, load_digits, make_classification, make_moons
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

from benchmarks.measure import heading, line, ms, seconds, typical
from svmviz.analysis.fit import fit_scene
from svmviz.analysis.prediction import predict
from svmviz.formats.exports.predictions import predicted_table
from svmviz.formats.options import Options
from svmviz.formats.source import configured, open_table
from svmviz.formats.tables.new_rows import rows_in_file

ROWS = 100_000
DATA = {
    "Moons, 2,000 × 2": make_moons(2000, noise=0.3, random_state=0),
    "Breast cancer, 569 × 30": load_breast_cancer(return_X_y=True),
    "Digits, 1,797 × 64, 10 classes": load_digits(return_X_y=True),
    "5,000 × 20": make_classification(5000, 20, n_informative=10, random_state=0),
}
PEER_COMMAND = """
import sys, pandas as pd
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
training, new = pd.read_csv(sys.argv[1]), pd.read_csv(sys.argv[2])
model = make_pipeline(StandardScaler(), SVC()).fit(training[new.columns], training["class"])
new.assign(predicted=model.predict(new)).to_csv(sys.argv[3], index=False)
"""


def table_of(x):
    return pd.DataFrame(x).add_prefix("v")


def training_text(x, y):
    return table_of(x).assign(**{"class": y}).to_csv(index=False)


def trained(x, y):
    options = Options(label="class", features=f"1-{x.shape[1]}", standardize=True)
    scene = open_table(training_text(x, y), "", options).scene
    return fit_scene(configured(scene, options))


def rows_like(x, count):
    random = np.random.default_rng(0)
    noise = 0.1 * x.std(axis=0) * random.normal(size=(count, x.shape[1]))
    return (x[random.integers(len(x), size=count)] + noise).round(5)


def peak_megabytes(job):
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def compare_models():
    heading(
        f"Predicting {ROWS:,} rows, RBF", "Model", "scikit-learn", "Ours", "Ratio", "Same class"
    )
    for name, (x, y) in DATA.items():
        fit, new = trained(x, y), rows_like(x, ROWS)
        # StandardScaler divides by n, so this γ makes the two models the same.
        gamma = fit.scene.settings.gamma * (len(x) - 1) / len(x)
        peer = make_pipeline(StandardScaler(), SVC(gamma=gamma)).fit(x, y)
        answers = []
        theirs = typical(lambda peer=peer, new=new, kept=answers: kept.append(peer.predict(new)), 3)
        with threadpool_limits(1):  # as in the app, whose own threads use the cores
            same = np.mean(predict(fit, new).places == answers[0])
            ours = typical(partial(predict, fit, new), 1.5)
        line(name, ms(theirs), ms(ours), f"{theirs / ours:.1f}×", f"{same:.2%}")


def compare_files(folder):
    x, y = DATA["5,000 × 20"]
    fit = trained(x, y)
    training, new, output = (folder / f"{name}.csv" for name in ("training", "new", "output"))
    training.write_text(training_text(x, y))
    heading("Peak memory while predicting, 20 features", "Rows", "The model", "From file to CSV")
    for count in (ROWS // 10, ROWS):
        rows = rows_like(x, count)
        table_of(rows).to_csv(new, index=False)
        model = peak_megabytes(partial(predict, fit, rows))
        whole = peak_megabytes(
            lambda: predicted_table(fit, rows_in_file(fit.scene, new, Options()))
        )
        line(f"{count:,}", f"{model:.1f} MB", f"{whole:.1f} MB")

    def run(*words):
        return seconds(partial(subprocess.run, [sys.executable, *words], check=True))

    title = f"The whole command: train on 5,000 × 20, and predict a file of {ROWS:,} rows"
    heading(title, "pandas and scikit-learn", "svmviz predict", "Ratio")
    theirs = run("-c", PEER_COMMAND, training, new, output)
    ours = run("-m", "svmviz", "predict", training, new, "--label", "class", "-o", output)
    line(ms(theirs), ms(ours), f"{theirs / ours:.1f}×")


compare_models()
with tempfile.TemporaryDirectory() as scratch:
    compare_files(Path(scratch))
