import numpy as np
import pytest

from svmviz.errors import InputError
from svmviz.formats.pasting import split_cells, write_cells
from tests.support import built

NEW = np.empty(0, np.int64)


def test_a_regressions_alpha_is_no_class():
    scene = built("sine")
    pasted = write_cells(scene, NEW, 0, split_cells("1.5\t2\t0.37\t1.9\t0"), 0)
    assert pasted.classes == scene.classes and pasted.points.xy[-1].tolist() == [1.5, 2]


def test_bare_commas_are_decimal_only_where_they_cannot_be_pairs():
    scene, cells = built("moons"), split_cells("1,2\n3,4")
    over = write_cells(scene, scene.points.ids[:2], 0, cells, 0)
    assert over.points.xy[:2, 0].tolist() == [1.2, 3.4]
    with pytest.raises(InputError, match="one number or two"):
        write_cells(scene, NEW, 0, cells, 0)
    pairs = write_cells(scene, NEW, 0, split_cells("1, 2\n3, 4"), 0)
    assert pairs.points.xy[-2:].tolist() == [[1, 2], [3, 4]]
