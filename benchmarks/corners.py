"""Every corner of the sliders on 2,000 noisy points, and then the slowest large fits that we know.

The sliders' corners are timed beside LIBSVM, which is cut off at 2 million steps.
"""

import itertools
import warnings
from collections import Counter

import numpy as np
from sklearn import svm

from benchmarks.measure import heading, line, ms, seconds
from svmviz.analysis.fit import fit_scene, training_data
from svmviz.scene.datasets import catalog
from svmviz.scene.settings import configure
from svmviz.svm.settings import Settings
from svmviz.svm.train import train

warnings.simplefilter("ignore")
base = catalog.build("moons", 2000, 0.35, seed=3)
fit_scene(configure.with_settings(base, C=1e4))
kernels = [{"kernel": "linear"}] + [
    {"kernel": kernel, "gamma": gamma, "degree": degree, "coef0": float(kernel == "poly")}
    for kernel, degree in (("rbf", 3), ("sigmoid", 3), ("poly", 2), ("poly", 6))
    for gamma in (1e-3, 1, 30, 1e3)
]
statuses, times, races = Counter(), [], []
for kernel, cost in itertools.product(kernels, (1e-3, 1, 1e3, 1e6)):
    scene, fits = configure.with_settings(base, C=cost, **kernel), []
    times.append(seconds(lambda scene=scene, fits=fits: fits.append(fit_scene(scene))))
    statuses[fits[0].model.verdict.status] += 1
    peer = svm.SVC(C=cost, max_iter=2_000_000, **kernel)
    try:
        theirs = seconds(lambda peer=peer: peer.fit(base.xy, base.places))
    except ValueError:  # Its coefficients overflowed.
        continue
    if peer.n_iter_[0] >= 2_000_000:
        races.append(theirs / times[-1])
heading(
    "Slider corners",
    "Corners",
    "Statuses",
    "Slowest",
    "Where LIBSVM needs over 2 million steps",
    "Its time for them over ours, at worst",
)
line(
    len(times),
    ", ".join(f"{n} {status}" for status, n in statuses.items()),
    ms(max(times)),
    len(races),
    f"{min(races):.0f}×",
)


def dataset(name: str, kind: str) -> tuple[np.ndarray, np.ndarray]:
    scene = configure.with_type(catalog.build(name, 20_000), kind)
    return training_data(scene, scene.training_rows)[:2]


def five_features(count: int) -> tuple[np.ndarray, np.ndarray]:
    """Two classes that overlap along a curved boundary."""
    random = np.random.default_rng(0)
    x = random.normal(size=(count, 5))
    score = x[:, 0] * x[:, 1] + x[:, 2] + 0.5 * random.normal(size=count)
    return x, (score > 0).astype(np.int64)


def time_fit(title: str, settings: Settings, x: np.ndarray, y: np.ndarray) -> None:
    models = []
    time_taken = seconds(lambda: models.append(train(settings, x, y)))
    line(title, f"{len(x):,}", ms(time_taken), models[0].verdict.status)


heading("Slow corners", "Fit", "Points", "It takes", "Status")
time_fit("QP on two-lines", Settings(solver="qp"), *dataset("two-lines", "c-svc"))
for name, gamma in itertools.product(("moons", "two-lines"), (30.0, 1000.0)):
    regression = Settings("svr", C=1e6, gamma=gamma)
    time_fit(f"SVR on {name}, C = 1e6, γ = {gamma:g}", regression, *dataset(name, "svr"))
for count in (5000, 10_000):
    time_fit("Five features, C = 1e6, γ = 0.2", Settings(C=1e6, gamma=0.2), *five_features(count))
