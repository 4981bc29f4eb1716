"""An RBF slice of 300 × 300 places, beside scikit-learn's `decision_function` on the same grid."""

from dataclasses import replace

import numpy as np
from sklearn.datasets import load_breast_cancer, load_digits, make_classification
from sklearn.svm import SVC

from benchmarks.measure import heading, line, ms, typical
from svmviz.analysis.fit import fit_scene
from svmviz.analysis.picture.surface import MOVING_GRID, values_on
from svmviz.arrays import Floats, Ints
from svmviz.scene.inputs.columns import Choice, Column
from svmviz.scene.scene import Scene
from svmviz.scene.settings import configure
from svmviz.scene.table import with_table

TARGET = 200


def compare(name: str, values: Floats, labels: Ints) -> None:
    count, width = values.shape
    columns = tuple(Column(str(place)) for place in range(width))
    scene = with_table(Scene(), columns, values, labels, Choice(tuple(range(width))))
    scene = configure.with_settings(scene, kernel="rbf")
    fit = fit_scene(scene)
    assert fit.predictor
    function = fit.predictor.function
    xs, ys = np.linspace(scene.xy.min(axis=0), scene.xy.max(axis=0), MOVING_GRID).T
    # The peer is given its rows ready made. Our time includes finding the plane and projecting.
    rows = scene.inputs(np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2))
    peer = SVC(C=scene.settings.C, gamma=scene.settings.gamma).fit(scene.x, labels)

    def our_slice() -> Floats:
        uncached = replace(scene, points=replace(scene.points))
        return values_on(replace(fit, scene=uncached), function, xs, ys)

    error = np.abs(our_slice().ravel() - function(rows)).max()
    theirs, ours = typical(lambda: peer.decision_function(rows), budget=2), typical(our_slice)
    size = f"{name}, {count:,} × {width}"
    line(size, ms(theirs), ms(ours), f"{theirs / ours:,.0f}×", f"{TARGET}×", f"{error:.0e}")


heading("An RBF slice", "Data", "scikit-learn", "Ours", "Ratio", "Target", "Largest error in f")
compare("Breast cancer", *load_breast_cancer(return_X_y=True))
pixels, digits = load_digits(return_X_y=True)
compare("Digits, odd against even", pixels, digits % 2)
compare("Generated", *make_classification(5000, 20, n_informative=10, random_state=0))
