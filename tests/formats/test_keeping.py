"""Scene files and exports."""

import csv
import errno
import io
import json
import os
from dataclasses import replace
from math import inf
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from svmviz.analysis.fit import fit_scene
from svmviz.errors import InputError
from svmviz.formats.exports import point_files
from svmviz.formats.options import Options
from svmviz.formats.scenes import scene_file
from svmviz.formats.source import open_source
from svmviz.formats.tables.pasting import split_cells, write_cells
from svmviz.formats.tables.spreadsheet import as_cell
from svmviz.scene import edits
from svmviz.scene.datasets import catalog
from svmviz.scene.history import same_content
from svmviz.scene.inputs.columns import Column
from svmviz.scene.scene import Saved, Split
from svmviz.scene.settings import configure, panes
from svmviz.scene.view_state import ViewState
from tests.support import built, scene_of

FIXTURE = Path(__file__).parent / "format-1" / "insects.svmviz"
HOSTILE = ['=cmd|"/c calc"!A1', '"""\nimport os; os._exit(3) # \\', "@sum(1)"]


def hostile(scene):
    scene = edits.rename_class(edits.rename_class(scene, 0, HOSTILE[0]), 1, HOSTILE[1])
    return replace(scene, columns=(Column(HOSTILE[2]), Column(HOSTILE[1])))


@given(
    st.lists(st.tuples(*[st.floats(-1e40, 1e40)] * 2), max_size=9),
    st.floats(1e-30, 1e30) | st.just(inf),
)
def test_a_scene_comes_back_to_the_last_bit(points, cost):
    scene = hostile(
        panes.compared(
            configure.with_split(scene_of(points[::2], points[1::2], C=cost), Split(0.5))
        )
    )
    back = scene_file.decode(
        scene_file.encode(Saved(scene, ViewState(region=(0.1, 0.7, -1 / 3, 2.0))))
    )
    assert same_content(replace(back.scene, numbering=scene.numbering), scene)
    assert back.scene.xy.tobytes() == scene.xy.tobytes() and back.view.region == (
        0.1,
        0.7,
        -1 / 3,
        2.0,
    )


def test_version_1_opens_whole():
    saved = scene_file.load(FIXTURE)
    scene = saved.scene
    assert [(c.key, c.name, c.weight) for c in scene.classes] == [(0, "Käfer", 1), (1, "moth", 2.5)]
    assert scene.points.ids.tolist() == [0, 1, 3, 4] and scene.xy[0].tolist() == [1.5, -0.25]
    assert scene.points.test.sum() == 2 and scene.skipped == 1 and scene.scaling
    assert (
        scene.settings.hard
        and scene.compare_settings[0].kernel == "rbf"
        and saved.view.region == (-1, 6, -2, 7)
    )
    assert scene.column_names == ("length", "width", "mass") and scene.axes == ("length", "width")
    assert scene.set_aside.ids.tolist() == [2] and np.isnan(scene.set_aside.features[0, 0])


def test_a_whole_number_past_any_float_gets_a_message():
    with pytest.raises(InputError, match="The degree must be"):
        configure.with_settings(built("moons"), degree=10**400)


def test_a_newer_version_gets_a_clear_message():
    with pytest.raises(InputError, match="A newer svmviz"):
        scene_file.decode(b'{"format": "svmviz", "version": 3}')


def paths(node, path=()):
    children = (
        node.items()
        if isinstance(node, dict)
        else enumerate(node)
        if isinstance(node, list)
        else ()
    )
    return [path] * bool(path) + [
        each for key, child in children for each in paths(child, (*path, key))
    ]


@settings(max_examples=800)
@given(
    st.sampled_from(paths(json.loads(FIXTURE.read_bytes()))),
    st.sampled_from([None, -1, 0, 7, 99, 1e300, 10**30, "x", "nan", [], {}, True, ...]),
)
def test_a_damaged_scene_gives_a_message_or_a_scene_that_trains(path, value):
    node = content = json.loads(FIXTURE.read_bytes())
    for key in path[:-1]:
        node = node[key]
    if value is ...:
        del node[path[-1]]
    else:
        node[path[-1]] = value
    try:
        scene = scene_file.decode(json.dumps(content).encode()).scene
    except InputError as error:
        assert str(error)
    else:
        fit = fit_scene(scene)
        assert fit.model or fit.notice


@given(st.integers(0, len(FIXTURE.read_bytes()) - 3))
def test_a_cut_off_scene_is_refused(length):
    with pytest.raises(InputError):
        scene_file.decode(FIXTURE.read_bytes()[:length])


def test_a_failed_save_keeps_the_old_file(tmp_path, monkeypatch):
    path = tmp_path / "work.svmviz"
    path.write_bytes(b"old")

    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="No space left"):
        scene_file.save(path, Saved(built("moons")))
    assert path.read_bytes() == b"old" and list(tmp_path.iterdir()) == [path]


def test_names_stay_text_in_a_spreadsheet_and_come_back(tmp_path):
    fit = fit_scene(hostile(built("five-points")))
    (tmp_path / "out.csv").write_bytes(data := point_files.points_csv(fit))
    table = list(csv.reader(io.StringIO(data.decode("utf-8-sig"))))
    assert table[0][0] == "'@sum(1)" and table[1][2] == "'" + HOSTILE[0]
    assert [float(row[3]) for row in table[1:]] == approx(fit.alphas)
    assert as_cell("-1") == "-1" and as_cell("-1+cmd") == "'-1+cmd"
    plain = fit_scene(edits.rename_class(built("moons"), 0, HOSTILE[0]))
    (tmp_path / "out.csv").write_bytes(point_files.points_csv(plain))
    back = open_source(str(tmp_path / "out.csv"), Options(x="x", y="y", label="class")).scene
    assert HOSTILE[0] in [c.name for c in back.classes] and (back.xy == plain.scene.xy).all()


def test_libsvm_export_reads_back(tmp_path):
    scene = built("three-classes")
    [(path, data)] = point_files.libsvm_files(scene, tmp_path / "out").items()
    path.write_bytes(data)
    back = open_source(str(tmp_path / "out"), Options()).scene
    assert (back.xy == scene.xy).all() and (back.places == scene.places).all()


def test_pasted_cells_overwrite_then_add():
    scene = catalog.build("five-points")
    scene = write_cells(
        scene,
        scene.points.ids[4:],
        0,
        split_cells("x\ty\tclass\n1,5\t−2\t−1\n1/4\t7\t1\n8\t9\tnew\n"),
        0,
    )
    assert scene.xy[4:].tolist() == [[1.5, -2], [0.25, 7], [8, 9]]
    assert [scene.category(key).name for key in scene.points.labels[4:]] == ["-1", "+1", "new"]
    with pytest.raises(InputError, match="Row 2"):
        write_cells(scene, scene.points.ids[:0], 0, [["1", "2"], ["x", "3"]], 0)
