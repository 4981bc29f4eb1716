"""Every corner of the sliders on 2,000 noisy points, beside LIBSVM cut off at 2 million steps."""

import itertools
import warnings
from collections import Counter

from sklearn import svm

from benchmarks.measure import heading, line, ms, seconds
from svmviz.analysis.fit import fit_scene
from svmviz.scene.datasets import catalog
from svmviz.scene.settings import configure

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
