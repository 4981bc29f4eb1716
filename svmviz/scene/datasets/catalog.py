"""The built-in datasets, each with settings that suit it."""

import math
from dataclasses import dataclass, replace

import numpy as np

from svmviz.errors import InputError
from svmviz.scene.datasets import shapes
from svmviz.scene.inputs.columns import Choice, Column
from svmviz.scene.points import MAX_POINTS, Points
from svmviz.scene.scene import SIGNS, Category, Recipe, Scene
from svmviz.scene.settings import configure
from svmviz.scene.table import with_table
from svmviz.svm.settings import Settings

MAX_SEED = 2**32 - 1
MAX_NOISE = 1000.0


@dataclass(frozen=True)
class Generated:
    title: str
    shape: shapes.Shape
    settings: Settings
    count: int = 100
    noise: float | None = None  # None: the points are fixed
    classes: tuple[Category, ...] = SIGNS


@dataclass(frozen=True)
class Bundled:
    """One of the small public datasets that scikit-learn ships."""

    title: str
    loader: str
    features: tuple[int, ...] | None = None  # None: all of them
    positive: str | None = None  # of two classes
    regression: Settings | None = None  # if its target is a number


_LINEAR = Settings(kernel="linear")
_LETTERS = tuple(Category(key, name) for key, name in enumerate("ABC"))

DATASETS: dict[str, Generated | Bundled] = {
    "two-lines": Generated("Two lines", shapes.two_lines, Settings(), 100, 0.7),
    "five-points": Generated("Five points", shapes.five_points, replace(_LINEAR, C=math.inf), 5),
    "blobs": Generated("Blobs", shapes.blobs, _LINEAR, 60, 0.7),
    "moons": Generated("Moons", shapes.moons, Settings(gamma=2.0), 200, 0.2),
    "circles": Generated("Circles", shapes.circles, Settings(gamma=0.5), 160, 0.15),
    "xor": Generated("XOR", shapes.xor, Settings(kernel="poly", degree=2, coef0=1.0), 120, 0.4),
    "spirals": Generated("Spirals", shapes.spirals, Settings(C=10.0, gamma=1.5), 300, 0.1),
    "checkerboard": Generated(
        "Checkerboard", shapes.checkerboard, Settings(C=100.0, gamma=2.0), 600, 0.0
    ),
    "outlier": Generated("One outlier", shapes.outlier, _LINEAR, 40, 0.45),
    "imbalanced": Generated("Imbalanced", shapes.imbalanced, _LINEAR, 240, 0.9),
    "three-classes": Generated(
        "Three classes", shapes.three_classes, Settings(gamma=0.25), 150, 0.85, _LETTERS
    ),
    "sine": Generated(
        "Noisy sine", shapes.sine, Settings("svr", C=configure.REGRESSION_C, epsilon=0.3), 100, 0.2
    ),
    "iris": Bundled("Iris", "load_iris", features=(2, 3)),
    "wine": Bundled("Wine", "load_wine"),
    "breast-cancer": Bundled("Breast cancer", "load_breast_cancer", positive="malignant"),
    "digits": Bundled("Digits", "load_digits"),
    "diabetes": Bundled("Diabetes", "load_diabetes", regression=Settings("svr", epsilon=0.5)),
}


def is_adjustable(name: str) -> bool:
    """Whether the dataset takes a count, noise and a seed."""
    dataset = DATASETS.get(name)
    return isinstance(dataset, Generated) and dataset.noise is not None


def check_recipe(recipe: Recipe) -> None:
    if not 2 <= recipe.count <= MAX_POINTS:
        raise InputError(
            f"The number of points must be from 2 to {MAX_POINTS:,}, not {recipe.count}."
        )
    if not 0 <= recipe.noise <= MAX_NOISE:
        raise InputError(f"The noise must be from 0 to {MAX_NOISE:g}, not {recipe.noise}.")
    if not 0 <= recipe.seed <= MAX_SEED:
        raise InputError(f"The seed must be from 0 to {MAX_SEED}, not {recipe.seed}.")


def resampled(scene: Scene, recipe: Recipe) -> Scene:
    """New points from a generator, under the scene's present settings."""
    check_recipe(recipe)
    dataset = DATASETS[recipe.name]
    assert isinstance(dataset, Generated)
    points = Points.of(
        *dataset.shape(np.random.RandomState(recipe.seed), recipe.count, recipe.noise)
    )
    same_keys = [c.key for c in scene.classes] == [c.key for c in dataset.classes]
    classes = scene.classes if same_keys else dataset.classes
    scene = replace(
        scene,
        points=points,
        classes=classes,
        recipe=recipe,
        next_id=len(points),
        numbering=object(),
    )
    return configure.with_split(scene, scene.split)


def _bundled(dataset: Bundled) -> Scene:
    import sklearn.datasets  # A second to import.

    load = getattr(sklearn.datasets, dataset.loader)
    data = load(scaled=False) if dataset.regression else load()
    columns = tuple(Column(str(name)) for name in data.feature_names)
    features = dataset.features or tuple(range(len(columns)))
    if dataset.regression:
        return with_table(
            Scene(title=dataset.title, settings=dataset.regression),
            (*columns, Column("target")),
            np.column_stack([data.data, data.target]),
            np.zeros(len(data.target), np.int64),
            Choice(features, target=len(columns)),
        )
    given = [str(name) for name in data.target_names]
    names = sorted(given, key=lambda name: name == dataset.positive)
    keys = np.array([names.index(name) for name in given])
    classes = tuple(Category(key, name) for key, name in enumerate(names))
    empty = Scene(classes=classes, title=dataset.title, label_name="class")
    return with_table(empty, columns, data.data, keys[data.target], Choice(features))


def build(
    name: str, count: int | None = None, noise: float | None = None, seed: int | None = None
) -> Scene:
    dataset = DATASETS[name]
    if not is_adjustable(name) and (count, noise, seed) != (None, None, None):
        raise InputError(f"{name} has fixed points, so it takes no count, noise or seed.")
    if isinstance(dataset, Bundled):
        return _bundled(dataset)
    recipe = Recipe(
        name,
        dataset.count if count is None else count,
        (dataset.noise or 0.0) if noise is None else noise,
        1 if seed is None else seed,
    )
    scene = resampled(Scene(settings=dataset.settings, title=dataset.title), recipe)
    return configure.standardized(scene, True) if dataset.settings.regresses else scene
