"""Fits on data of many shapes, beside LIBSVM and Intel's: their time, and their peak memory.

Each fit is measured in a process of its own, so that its peak is its own. A fit that takes longer
than the budget is timed only once.
"""

import importlib
import importlib.util
import os
import signal
import statistics
import subprocess
import sys
import warnings
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn import datasets, preprocessing

from benchmarks.measure import heading, line, ms, typical

BUDGET = 2  # seconds for the timed runs of one fit
CACHE_MB = 200  # scikit-learn's default, and ours
LIMIT = 20  # seconds after which a peer's fit is ended
OURS = "svmviz"
MODULES = {"Ours": OURS, "LIBSVM": "sklearn.svm"}
if importlib.util.find_spec("sklearnex"):
    MODULES["Intel's"] = "sklearnex.svm"


def clouds(count: int, features: int, classes: int):
    """Gaussian classes whose centres are about five standard deviations apart."""
    random = np.random.default_rng(0)
    y = random.permutation(count) % classes
    centres = random.normal(size=(classes, features)) * 5 / np.sqrt(2 * features)
    x = random.normal(size=(count, features))
    for each, centre in enumerate(centres):  # No second array of this size raises the peak.
        x[y == each] += centre
    return x, y


def text(count: int, words: int, classes: int):
    """Documents of 100 words by Zipf's law. A fifth of the words depend on the class."""
    random = np.random.default_rng(0)
    y = random.permutation(count) % classes
    frequencies = 1 / np.arange(10, words + 10)
    drawn = random.choice(words, size=(count, 100), p=frequencies / frequencies.sum())
    drawn[:, :20] = (drawn[:, :20] + 97 * y[:, None]) % words
    rows = np.arange(count, dtype=np.int32).repeat(100)
    places = rows, drawn.ravel().astype(np.int32)
    counts = sparse.csr_matrix((np.ones(len(rows)), places), shape=(count, words))
    return preprocessing.normalize(counts), y


def shape(make, count: int, features: int, classes: int, kernel="rbf", kind="SVC"):
    notes = ["sparse"] * (make is text) + [kernel] * (kernel != "rbf") + [kind] * (kind != "SVC")
    title = ", ".join([f"{count:,} × {features:,}", f"{classes} classes", *notes])
    return title, (partial(make, count, features, classes), kind, kernel)


SHAPES = dict(
    [
        ("digits", (partial(datasets.load_digits, return_X_y=True), "SVC", "rbf")),
        shape(clouds, 6000, 784, 10),
        shape(clouds, 5000, 512, 100),
        shape(clouds, 3000, 5, 300),
        shape(clouds, 15_000, 16, 26),
        shape(clouds, 4000, 16, 40, "linear"),
        shape(clouds, 4000, 128, 20, "poly"),
        shape(clouds, 2000, 2000, 10, "linear"),
        shape(clouds, 3000, 64, 50, kind="NuSVC"),
        shape(text, 3000, 20_000, 2, "linear"),
        shape(text, 3000, 20_000, 20, "linear"),
    ]
)


class Measured(NamedTuple):
    seconds: float
    peak: float  # MB, of the whole process
    ended: bool  # It ran into the limit, so both figures are too low.

    def cells(self) -> tuple[str, str]:
        prefix = "over " * self.ended
        return prefix + ms(self.seconds), f"{prefix}{self.peak:.0f} MB"


def seconds_to_fit(title: str, module: str) -> float:
    warnings.simplefilter("ignore")
    make, kind, kernel = SHAPES[title]
    x, y = make()
    estimator = partial(getattr(importlib.import_module(module), kind), kernel=kernel)
    few = np.concatenate([np.flatnonzero(y == each)[:30] for each in range(6)])
    estimator().fit(x[few], y[few])  # This loads the libraries.
    if module == OURS:
        estimator().fit(x, y)  # A large fit may need compiled code that a small one does not.
    else:
        signal.alarm(LIMIT)  # With no handler, it ends the process even inside compiled code.
    return typical(lambda: estimator().fit(x, y), BUDGET, most=9)


def in_own_process(title: str, module: str) -> Measured:
    command = [sys.executable, "-m", "benchmarks.shapes", title, module]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as child:
        printed = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
    ended = os.waitstatus_to_exitcode(status) == -signal.SIGALRM
    return Measured(LIMIT if ended else float(printed), usage.ru_maxrss / 1024, ended)


def compare(title: str) -> float:
    """Print a shape's line, and return the faster peer's time over ours."""
    fits = [in_own_process(title, module) for module in MODULES.values()]
    ours, libsvm = fits[:2]
    ratio = min(peer.seconds for peer in fits[1:]) / ours.seconds
    times, peaks = zip(*(fit.cells() for fit in fits), strict=True)
    line(title, *times, f"{ratio:.1f}×", *peaks, f"{2 * libsvm.peak + CACHE_MB:.0f} MB")
    return ratio


if __name__ == "__main__" and len(sys.argv) > 1:
    print(seconds_to_fit(*sys.argv[1:]))
elif __name__ == "__main__":
    for title in ("digits", *list(SHAPES)[-2:]):  # Compiling would count in a time or a peak.
        in_own_process(title, OURS)
    peaks = (f"Peak: {name}" for name in MODULES)
    columns = *MODULES, "Faster peer over ours", *peaks, "Peak allowed"
    heading("Fits of many shapes", "Data", *columns)
    ratios = [compare(title) for title in SHAPES]
    print(f"\nGeometric mean {statistics.geometric_mean(ratios):.1f}×, least {min(ratios):.1f}×.")
    print(f"A fit of over {BUDGET} s is timed once. Otherwise it is the median of up to nine.")
    print(f"A peer's fit is ended after {LIMIT} s, and then counts as having taken that long.")
    print("A peak is of the whole process. Twice LIBSVM's is allowed, plus the cache.")
