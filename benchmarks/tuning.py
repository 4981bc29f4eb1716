"""The search on all of a table's features, beside GridSearchCV over a pipeline on all cores."""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the svmviz command does

import statistics

import numpy as np
import pandas as pd
from sklearn.datasets import load_breast_cancer, load_digits, make_classification
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from benchmarks.measure import heading, line, ms, seconds, typical
from svmviz.analysis.scoring.folds import fold_rows
from svmviz.analysis.tuning.search import Search
from svmviz.arrays import Floats, Ints
from svmviz.formats.options import Options
from svmviz.formats.source import open_table
from svmviz.scene.scene import Scene


def scene_of(x: Floats, y: Ints) -> Scene:
    table = pd.DataFrame(x).add_prefix("x").assign(label=y)
    return open_table(table.to_csv(index=False), "Table", Options(label="label")).scene


def searched(scene: Scene, folds: int) -> Search:
    search = Search(scene, folds, "accuracy")
    search.run()
    return search


def peer_of(search: Search) -> GridSearchCV:
    """On the grid as it was when our search ended, and on the same folds."""
    grid = {f"svc__{axis.name}": axis.values for axis in search.grid.axes}
    folds = fold_rows(search.scene, search.fold_count)
    # Like ours, it then settles a tied vote by f, and not by the order of the classes.
    pipeline = make_pipeline(StandardScaler(), SVC(break_ties=True))
    return GridSearchCV(pipeline, grid, cv=folds, n_jobs=-1, refit=False)


def compare(name: str, scene: Scene, folds: int) -> float:
    search = searched(scene, folds)
    ours = typical(lambda: searched(scene, folds), budget=2)
    peer = peer_of(search)
    theirs = seconds(lambda: peer.fit(scene.variables, scene.places))

    scores = search.score_map().scores
    rows, columns = scores.shape
    their_scores = peer.cv_results_["mean_test_score"].reshape(columns, rows).T
    difference = np.abs(their_scores - scores).max()
    times = ms(theirs), ms(ours), f"{theirs / ours:.1f}×"
    line(name, f"{columns} × {rows}", folds, *times, f"{difference:.4f}")
    return theirs / ours


heading(
    "Tuning",
    *("Data", "C × γ", "Folds", "GridSearchCV", "Ours", "Ratio", "Largest difference in a score"),
)
cancer = scene_of(*load_breast_cancer(return_X_y=True))
peer_of(searched(cancer, 2)).fit(cancer.variables, cancer.places)  # This starts its workers.
generated = make_classification(5000, 20, n_informative=10, random_state=0)
ratios = [
    compare("Breast cancer, 569 × 30", cancer, folds=5),
    compare("Digits, 1,797 × 64", scene_of(*load_digits(return_X_y=True)), folds=5),
    # With five folds, GridSearchCV alone would take minutes.
    compare("Generated, 5,000 × 20", scene_of(*generated), folds=3),
]
line("Geometric mean", "", "", "", "", f"{statistics.geometric_mean(ratios):.1f}×", "")
