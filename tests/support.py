"""Scenes from coordinates, and checks that share no code with the solver."""

from dataclasses import replace

import numpy as np

from svmviz.analysis.fit import fit_scene
from svmviz.scene import edits
from svmviz.scene.datasets import catalog
from svmviz.scene.inputs.columns import Choice
from svmviz.scene.scene import Scene
from svmviz.scene.settings import configure
from svmviz.scene.table import with_choice
from svmviz.svm.settings import Settings
from svmviz.svm.types.catalog import TYPES

SVM_TYPES = [name for name in TYPES if Settings(type=name).is_svm]


def scene_of(*classes, **settings):
    """The first list of points is class −1 and the second +1. The kernel is linear unless said."""
    scene = Scene(settings=Settings(**{"kernel": "linear", **settings}))
    for key, points in enumerate(classes):
        scene = scene if key < 2 else edits.add_class(scene)
        scene = edits.add_points(scene, np.array(points, float), key)
    return scene


def fit_of(*classes, **settings):
    return fit_scene(scene_of(*classes, **settings))


def built(name, count=None, noise=None, **settings):
    scene = catalog.build(name, count, noise)
    if "type" in settings:
        scene = configure.with_type(scene, settings.pop("type"))
    return configure.with_settings(scene, **settings)


def wine_pair(**settings):
    """Alcohol and flavanoids: far from the origin, with classes that overlap."""
    scene = with_choice(catalog.build("wine"), Choice((0, 6)))
    return configure.with_settings(scene, **settings)


def reversed_rows(scene):
    points = scene.points.take(np.arange(len(scene.points))[::-1])
    return replace(scene, points=replace(points, ids=scene.points.ids))


def f_at(fit, *places):
    return fit.decide(np.array(places, float))


def kernel_matrix(settings, a, b):
    a, b = np.asarray(a, np.longdouble), np.asarray(b, np.longdouble)
    if settings.kernel == "rbf":
        return np.exp(-settings.gamma * ((a[:, None] - b[None]) ** 2).sum(axis=2))
    if settings.kernel not in ("linear", "poly", "sigmoid"):  # Its compiled form is not used here.
        return np.array([settings.kernel_function.row(b, point) for point in a])
    inner = settings.gamma * (a @ b.T) + settings.coef0
    return {
        "linear": a @ b.T,
        "poly": inner**settings.degree if settings.kernel == "poly" else None,
        "sigmoid": np.tanh(inner),
    }[settings.kernel]


def checked_gap(machine, x, y, weights=1.0):
    """Asserts feasibility, and returns the relative gap, from the textbook's primal."""
    settings, n = machine.settings, len(x)
    beta = machine.coefficients.astype(np.longdouble)
    weights = np.broadcast_to(weights, n)
    sums = kernel_matrix(settings, x, x) @ beta
    f, norm, size = sums + machine.function.intercept, beta @ sums, np.abs(beta).sum()
    bound = weights * (settings.C if "C" in settings.parameters else machine.scale)
    assert (np.abs(beta) <= bound * (1 + 1e-12)).all()
    total = settings.nu * weights.sum()
    assert abs(beta.sum() - (total if settings.type == "one-class" else 0)) <= 1e-9 * size
    if settings.classifies:
        assert (beta * y >= 0).all()
    if settings.hard:
        primal, dual = norm / 2 / (y * f).min() ** 2, size - norm / 2
    elif settings.type == "c-svc":
        primal, dual = norm / 2 + bound @ np.maximum(0, 1 - y * f), size - norm / 2
        if (y * f).min() > 0:
            primal = min(primal, norm / 2 / (y * f).min() ** 2)
    elif settings.type == "nu-svc":
        assert np.isclose(float(size), total * machine.scale)
        primal, dual = norm / 2 - size + bound @ np.maximum(0, 1 - y * f), -norm / 2
    elif settings.type == "one-class":
        assert (beta >= 0).all()
        primal, dual = (
            norm / 2 + total * machine.function.intercept + bound @ np.maximum(0, -f),
            -norm / 2,
        )
    else:
        primal = norm / 2 + bound @ np.maximum(0, np.abs(y - f) - machine.epsilon)
        dual = y @ beta - norm / 2
        if settings.type == "svr":
            dual -= settings.epsilon * size
        else:
            assert size <= settings.C * total * (1 + 1e-9)
            primal += settings.C * total * machine.epsilon
    return float((primal - dual) / max(abs(primal), 1e-7 * size, 1e-300))


# A name, a label in the middle, words, dates, a gap, a row without a label, and one that is wrong.
PLANTS = """\
name,height,species,soil,sown,width
Aster,0.5,herb,sand,2021-03-01,0.25
Birch,,tree,clay,2021-03-04,4
Cedar,20,tree,clay,2021-03-02,6
Daisy,0.125,herb,clay,2021-03-09 14:30:00,0.1
Elm,25,,sand,2021-03-05,8
"Fir, red",30,tree,sand,2021-03-07,5
=1+1,0.75,herb,sand,2021-03-03,0.5
Hazel,24,herb,clay,2021-03-05,6.5
Ivy,22,tree,clay,2021-03-06,7
Juniper,26,tree,clay,2021-03-04,6.25
"""
