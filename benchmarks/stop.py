"""How long a fit of 250,000 points can go without hearing Stop, and how soon it then returns."""

import os
import time
from itertools import pairwise

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the svmviz command does

from benchmarks.measure import heading, line, ms
from svmviz.analysis.fit import fit_scene
from svmviz.analysis.warm_up import warm_up
from svmviz.scene.datasets import catalog
from svmviz.scene.settings import configure

LONGEST = float(os.environ.get("SVMVIZ_FIT_SECONDS", 60))  # after which a fit is stopped
POLYNOMIAL = {"kernel": "poly", "degree": 6, "coef0": 1.0}
CASES = {
    "C-SVC": ("c-svc", {}),
    "C-SVC, sigmoid": ("c-svc", {"kernel": "sigmoid"}),
    "C-SVC, γ = 300": ("c-svc", {"gamma": 300.0}),
    "C-SVC, QP, degree 6": ("c-svc", {"solver": "qp", **POLYNOMIAL}),
    "Hard margin, degree 6": ("c-svc", {"C": float("inf"), **POLYNOMIAL}),
    "ν-SVC": ("nu-svc", {}),
    "One-class": ("one-class", {}),
    "ε-SVR": ("svr", {}),
    "ν-SVR": ("nu-svr", {}),
}


def gaps(scene, seconds: float) -> tuple[float, float, str]:
    """The longest gap between two questions to the watcher, the time taken, and the status."""
    beats = [time.perf_counter()]

    def watch(progress) -> bool:
        beats.append(time.perf_counter())
        return beats[-1] - beats[0] > seconds

    fit = fit_scene(scene, watch=watch)
    beats.append(time.perf_counter())
    return max(b - a for a, b in pairwise(beats)), beats[-1] - beats[0], fit.model.verdict.status


warm_up()
for _, changes in CASES.values():  # Load what each needs, as the window has by then.
    fit_scene(configure.with_settings(catalog.build("two-lines", 50), **changes))
base = catalog.build("two-lines", 250_000)
heading("Stop at 250,000 points", "Fit", "Longest gap", "Ran for", "Status")
for title, (kind, changes) in CASES.items():
    scene = configure.with_settings(configure.with_type(base, kind), **changes)
    early = gaps(scene, 0.3)[0]
    longest, taken, status = gaps(scene, LONGEST)
    line(title, ms(max(early, longest)), f"{taken:.1f} s", status)
