"""How much each feature matters, and the pairs that separate best."""

import numpy as np
import pytest

from svmviz.analysis import features
from svmviz.analysis.fit import fit_scene
from svmviz.formats import lesson_file
from svmviz.scene.datasets import catalog
from svmviz.scene.inputs.columns import Choice, Column
from svmviz.scene.scene import Scene
from svmviz.scene.table import with_table


def table(values, labels):
    places = tuple(range(values.shape[1]))
    columns = tuple(Column(f"c{place}") for place in places)
    return with_table(Scene(), columns, values, labels.astype(int), Choice(places))


def crossed():
    """Only columns 1 and 4 tell the class, and neither does alone."""
    values = np.random.default_rng(0).normal(size=(400, 6))
    return table(values, values[:, 1] * values[:, 4] > 0)


def largest(found, count):
    return set(sorted(found.by_column, key=found.by_column.get)[-count:])


def test_features_that_matter_only_together_are_found():
    found = features.importance(fit_scene(crossed()))
    assert (found.method, largest(found, 2)) == (features.SHUFFLING, {1, 4})


def test_the_best_pair_need_not_hold_a_column_that_separates_alone():
    best, second, *_ = features.best_pairs(crossed(), list(range(6)))
    assert best.columns == (1, 4)
    assert best.score > 0.9 > 0.7 > second.score


def test_a_gene_table_is_ranked_by_its_trend():
    labels = np.arange(80) % 2
    values = np.random.default_rng(0).normal(size=(80, 20_000))
    values[:, [7, 12_345]] += 3 * labels[:, None]
    found = features.importance(fit_scene(table(values, labels)))
    assert (found.method, largest(found, 2)) == (features.TREND, {7, 12_345})


@pytest.mark.parametrize(
    ("name", "shape"),
    [
        ("iris", (150, 2)),
        ("wine", (178, 13)),
        ("breast-cancer", (569, 30)),
        ("digits", (1797, 64)),
        ("diabetes", (442, 10)),
    ],
)
def test_public_datasets_open_with_their_features(name, shape):
    assert catalog.build(name).x.shape == shape


def test_malignant_is_the_positive_class():
    scene = catalog.build("breast-cancer")
    assert (scene.classes[-1].name, scene.places.sum()) == ("malignant", 212)


def test_a_lesson_of_format_1_keeps_its_two_features_and_its_classes(tmp_path):
    path = tmp_path / "lesson.toml"
    steps = [f'[[step]]\ncaption = ""\ndata = "{name}"\n' for name in ("wine", "breast-cancer")]
    path.write_text('title = ""\n' + "".join(steps))
    wine, cancer = (step.scene for step in lesson_file.load(path).steps)
    assert (wine.axes, wine.x.shape) == (("alcohol", "flavanoids"), (178, 2))
    assert [(each.key, each.name) for each in cancer.classes] == [(0, "malignant"), (1, "benign")]
    assert (cancer.x.shape, cancer.places.sum()) == ((569, 2), 357)
    path.write_text("version = 2\n" + path.read_text())
    assert [step.scene.x.shape[1] for step in lesson_file.load(path).steps] == [13, 30]
