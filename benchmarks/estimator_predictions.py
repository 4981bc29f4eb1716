"""Predicting with the estimators, a batch and one row, beside LIBSVM and Intel's.

Each library trains its own model, and then predicts rows that none of them has seen.
"""

import importlib
import importlib.util
import pickle
import statistics
import sys
import warnings
from functools import partial

from sklearn import datasets

from benchmarks.measure import heading, line, ms, typical
from benchmarks.shapes import clouds, text

BATCH = 1000  # rows
LIBRARIES = ["svmviz", "sklearn.svm"]
if importlib.util.find_spec("sklearnex"):
    LIBRARIES.append("sklearnex.svm")
# Intel's is left out from this many classes on, so that the whole part takes about two minutes.
TOO_MANY_FOR_INTEL = 100


def digits():
    x, y = datasets.load_digits(return_X_y=True)
    mirrored = x[:BATCH].reshape(-1, 8, 8)[:, :, ::-1].reshape(-1, 64)
    return x, y, mirrored


def split(make, count, *arguments, **options):
    x, y = make(count + BATCH, *arguments, **options)
    return x[:count], y[:count], x[count:]


MODELS = {
    "2,000 × 2": (partial(split, datasets.make_moons, 2000, noise=0.3, random_state=0), "rbf"),
    "5,000 × 12": (partial(split, datasets.make_classification, 5000, 12, random_state=0), "rbf"),
    "digits": (digits, "rbf"),
    "6,000 × 784, 10 classes": (partial(split, clouds, 6000, 784, 10), "rbf"),
    "5,000 × 512, 100 classes": (partial(split, clouds, 5000, 512, 100), "rbf"),
    "3,000 × 5, 300 classes": (partial(split, clouds, 3000, 5, 300), "rbf"),
    "3,000 × 20,000, sparse, linear": (partial(split, text, 3000, 20_000, 2), "linear"),
}


def measure(library, kernel, x, y, new):
    """The seconds for a batch and for one row, the predictions, and the size of the pickle."""
    model = importlib.import_module(library).SVC(kernel=kernel).fit(x, y)
    model.predict(new[:20])  # This loads the compiled code.
    answers = []
    batch = typical(lambda: answers.append(model.predict(new)), 0.5)
    one_row = typical(partial(model.predict, new[:1]), 0.3, most=101)
    return batch, one_row, answers[0], len(pickle.dumps(model))


def cells(times):
    """Each library's time, and the faster peer's over ours."""
    ratio = min(times[1:]) / times[0]
    shown = [ms(each) if each > 0.001 else f"{1e6 * each:.0f} µs" for each in times]
    return [*shown, *["–"] * (3 - len(times)), f"{ratio:.1f}×"], ratio


def compare(title):
    make, kernel = MODELS[title]
    x, y, new = make()
    libraries = LIBRARIES if y.max() + 1 < TOO_MANY_FOR_INTEL else LIBRARIES[:2]
    results = [measure(library, kernel, x, y, new) for library in libraries]
    batches, rows, answers, sizes = zip(*results, strict=True)
    (batch_cells, batch_ratio), (row_cells, row_ratio) = cells(batches), cells(rows)
    same = f"{(answers[0] == answers[1]).mean():.1%}"
    line(title, *batch_cells, *row_cells, same, f"{sizes[0] / sizes[1]:.2f}")
    return batch_ratio, row_ratio


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    names = ("Ours", "LIBSVM", "Intel's", "Ratio")
    heading(
        f"The estimators predict {BATCH:,} rows, and one row",
        "Model",
        *names,
        *(f"One row: {name}" for name in names),
        "Same class as LIBSVM",
        "Pickle over LIBSVM's",
    )
    batches, rows = zip(*map(compare, sys.argv[1:] or MODELS), strict=True)
    print(f"\nA batch: geometric mean {statistics.geometric_mean(batches):.1f}×.")
    print(f"One row: least {min(rows):.1f}×. A ratio is the faster peer's time over ours.")
    print("A dash is a peer that is not installed, or was not run.")
    print("LIBSVM gives a tied vote to the first class, and we to the highest score.")
