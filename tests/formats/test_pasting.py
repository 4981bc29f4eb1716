import numpy as np
import pytest

from svmviz.errors import InputError
from svmviz.formats.tables.pasting import split_cells, write_cells
from svmviz.scene.scene import Scene
from tests.support import built

NEW = np.empty(0, np.int64)


def test_a_regressions_alpha_is_no_class():
    scene = built("sine")
    pasted = write_cells(scene, NEW, 0, split_cells("1.5\t2\t0.37\t1.9\t0"), 0)
    assert pasted.classes == scene.classes and pasted.xy[-1].tolist() == [1.5, 2]


def test_bare_commas_are_decimal_only_where_they_cannot_be_pairs():
    scene, cells = built("moons"), split_cells("1,2\n3,4")
    over = write_cells(scene, scene.points.ids[:2], 0, cells, 0)
    assert over.xy[:2, 0].tolist() == [1.2, 3.4]
    with pytest.raises(InputError, match="one number or two"):
        write_cells(scene, NEW, 0, cells, 0)
    pairs = write_cells(scene, NEW, 0, split_cells("1, 2\n3, 4"), 0)
    assert pairs.xy[-2:].tolist() == [[1, 2], [3, 4]]


@pytest.mark.parametrize(
    ("typed", "classes"),
    [
        (["Oak", "Elm", "Oak"], ["Oak", "Elm"]),
        (["Oak", "Elm", "Fir"], ["Oak", "Elm", "Fir"]),
        (["Red", "Blue", "Green"], ["Blue", "Red", "Green"]),  # Red gets the warm colour of +1.
        (["Red", "-1"], ["-1", "Red"]),
        (["Red", "", "Blue"], ["-1", "Red", "Blue"]),
    ],
)
def test_pasted_names_replace_the_signs_that_no_point_has(typed, classes):
    scene = write_cells(Scene(), NEW, 0, [["1", "2", name] for name in typed], 0)
    assert [category.name for category in scene.classes] == classes
    labels = [scene.category(key).name for key in scene.points.labels]
    assert labels == [name or "-1" for name in typed]


def test_a_new_name_never_renames_the_class_of_other_points():
    scene = built("five-points")
    typed = write_cells(scene, scene.points.ids[:1], 2, [["Red"]], 0)
    assert [category.name for category in typed.classes] == ["-1", "+1", "Red"]
