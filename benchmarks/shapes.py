"""Fits on data of many shapes, beside LIBSVM and Intel's: their time, and their peak memory.

Each fit is measured in a process of its own, so that its peak is its own. A fit that takes longer
than the budget is timed only once.
"""

import importlib
import importlib.util
import json
import resource
import statistics
import subprocess
import sys
import warnings
from functools import partial

import numpy as np
from scipy import sparse
from sklearn import datasets, preprocessing

from benchmarks.measure import heading, line, ms, typical

BUDGET = 0.5  # seconds for the timed runs of one fit
CACHE_MB = 200  # scikit-learn's default, and ours
LIMIT = 12  # seconds after which a peer's process is ended
OURS = "svmviz"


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


def peak() -> float:
    """In MB."""
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def measure(title: str, module: str) -> tuple[float, float]:
    """The seconds that a fit takes, and the peak memory of the whole process."""
    warnings.simplefilter("ignore")
    make, kind, kernel = SHAPES[title]
    x, y = make()
    estimator = partial(getattr(importlib.import_module(module), kind), kernel=kernel)
    few = np.concatenate([np.flatnonzero(y == each)[:30] for each in range(6)])
    estimator().fit(x[few], y[few])  # This loads the libraries and the compiled code.
    return typical(lambda: estimator().fit(x, y), BUDGET, most=9), peak()


def in_own_process(title: str, module: str) -> list[float] | None:
    """None if it takes longer than the limit."""
    command = [sys.executable, "-m", "benchmarks.shapes", title, module]
    limit = None if module == OURS else LIMIT
    try:
        done = subprocess.run(command, check=True, stdout=subprocess.PIPE, timeout=limit)
    except subprocess.TimeoutExpired:
        return None
    return json.loads(done.stdout)


def compare(title: str) -> float | None:
    """Print a shape's line, and return the faster peer's time over ours."""
    ours, libsvm = in_own_process(title, OURS), in_own_process(title, "sklearn.svm")
    has_intel = importlib.util.find_spec("sklearnex") is not None
    intel = in_own_process(title, "sklearnex.svm") if has_intel else None
    peer_times = [peer[0] for peer in (libsvm, intel) if peer]
    ratio = min(peer_times) / ours[0] if peer_times else None
    fits = ours, libsvm, intel
    line(
        title,
        *(ms(fit[0]) if fit else "–" for fit in fits),
        f"{ratio:.1f}×" if ratio else "–",
        *(f"{fit[1]:.0f} MB" if fit else "–" for fit in fits),
        f"{2 * libsvm[1] + CACHE_MB:.0f} MB" if libsvm else "–",
    )
    return ratio


if __name__ == "__main__" and len(sys.argv) > 1:
    print(json.dumps(measure(*sys.argv[1:])))
elif __name__ == "__main__":
    names = ("Ours", "LIBSVM", "Intel's")
    peaks = (f"Peak: {name}" for name in names)
    heading("Fits of many shapes", "Data", *names, "Faster peer over ours", *peaks, "Peak allowed")
    ratios = [ratio for ratio in map(compare, SHAPES) if ratio]
    print(f"\nGeometric mean {statistics.geometric_mean(ratios):.1f}×, least {min(ratios):.1f}×.")
    print(f"A fit of over {BUDGET} s is timed once. Otherwise it is the median of up to nine.")
    print(f"A dash is a peer that is not installed, or whose process was ended after {LIMIT} s.")
    print("A peak is of the whole process. Twice LIBSVM's is allowed, plus the cache.")
