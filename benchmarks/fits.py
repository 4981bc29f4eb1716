"""Cold fits through the estimators at the default tolerance, beside LIBSVM and Intel's."""

import itertools
import statistics
import warnings

from sklearn import datasets, svm

import svmviz
from benchmarks.measure import heading, line, typical
from svmviz.scene.datasets.catalog import build

try:
    from sklearnex import svm as intel
except ImportError:
    intel = None
warnings.simplefilter("ignore")

KINDS = ("SVC", "NuSVC", "OneClassSVM", "SVR", "NuSVR")


def data(kind: str, count: int, features: int, classes: int):
    if kind.endswith("SVR"):
        x, y = datasets.make_friedman1(count, max(features, 5), noise=1.0, random_state=11)
        x = x[:, :features]
        y = (y - y.mean()) / y.std()
    else:
        x, y = datasets.make_classification(
            count,
            features,
            n_informative=max(2, features * 2 // 3),
            n_redundant=0,
            n_classes=classes,
            n_clusters_per_class=1,
            flip_y=0.03,
            random_state=11,
        )
    return (x - x.mean(axis=0)) / x.std(axis=0), y


def ratios(kind: str, x, y, peers=(svm, intel), **parameters) -> list[float]:
    def timed(module) -> float:
        return typical(lambda: getattr(module, kind)(**parameters).fit(x, y), budget=0.25, most=9)

    ours = timed(svmviz)
    return [timed(module) / ours for module in peers if hasattr(module, kind)]


def summary(title: str, found: dict[str, float]) -> None:
    worst = sorted(found, key=found.get)[:3]
    line(
        title,
        len(found),
        f"{statistics.geometric_mean(found.values()):.1f}×",
        "; ".join(f"{found[case]:.1f}× ({case})" for case in worst),
    )


def across(counts, features, kernels=("rbf", "linear", "poly", "sigmoid")) -> dict[str, float]:
    found = {}
    for kind, count, width, kernel in itertools.product(KINDS, counts, features, kernels):
        for classes in (2, 4) if kind.endswith("SVC") else (2,):
            case = f"{kind}, {kernel}, {count:,} × {width}" + f", {classes} classes" * (classes > 2)
            try:
                found[case] = min(ratios(kind, *data(kind, count, width, classes), kernel=kernel))
            except svmviz.NotSeparableError:  # ν-SVC has no margin here. The peers do not notice.
                continue
    return found


if __name__ == "__main__":
    for module in filter(None, (svmviz, svm, intel)):
        for classes in (2, 4):
            module.SVC(C=100).fit(*data("SVC", 3000, 24, classes))
    heading(
        "Cold fits, as the peer's time over ours",
        "Cases",
        "Count",
        "Geometric mean",
        "The three worst",
    )
    shapes = {}
    for name, count, kernel, cost in itertools.product(
        ("two-lines", "moons", "checkerboard"),
        (2000, 20_000),
        ("rbf", "linear", "poly"),
        (0.1, 1, 10),
    ):
        points = build(name, count, seed=5).points
        shapes[f"{name}, {kernel}, C = {cost}, {count:,}"] = ratios(
            "SVC", points.features, points.labels, (svm,), kernel=kernel, C=cost
        )[0]
    summary("SVC on 2-D shapes, beside LIBSVM", shapes)
    peer = "the faster of LIBSVM and Intel's" if intel else "LIBSVM"
    summary(f"Every type and kernel, beside {peer}", across((2000, 20_000), (2, 12)))
    summary("The same at 200 points", across((200,), (2, 12)))
    summary("The same at 64 features", across((2000, 8000), (64,)))
