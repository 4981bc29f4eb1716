"""A table's rows keep their numbers, names and cells through edits and exports."""

import csv
import io
import tracemalloc

import numpy as np
import pytest
from pytest import approx

from svmviz.analysis.explain.prose import Formula, Paragraph
from svmviz.analysis.explain.step_text import describe_step
from svmviz.analysis.explain.stepping import SceneSteps
from svmviz.analysis.explain.worked import worked_solution
from svmviz.analysis.fit import fit_scene
from svmviz.analysis.picture.inspection import about_point
from svmviz.analysis.records import Cursor
from svmviz.analysis.row_results import row_results
from svmviz.analysis.scoring.report import as_json
from svmviz.errors import InputError
from svmviz.formats.exports import point_files
from svmviz.formats.options import Options
from svmviz.formats.scenes import scene_file
from svmviz.formats.source import open_source
from svmviz.formats.tables.pasting import cells_for, write_cells
from svmviz.formats.tables.spreadsheet import count_results
from svmviz.scene import edits, rows
from svmviz.scene.inputs.columns import Choice, Column
from svmviz.scene.scene import Saved, Scene, Split
from svmviz.scene.settings import configure
from svmviz.scene.table import with_choice, with_table
from tests.support import PLANTS, built

NEW = np.empty(0, np.int64)


def opened(path, **options):
    return open_source(str(path), Options(**options)).scene


@pytest.fixture
def plants(tmp_path):
    (tmp_path / "plants.csv").write_text(PLANTS, encoding="utf-8")
    return opened(tmp_path / "plants.csv")


def typed(scene, number, column, text):
    names = [rows.field_name(scene, field) for field in rows.shown_fields(scene)]
    return write_cells(scene, np.array([number - 1]), names.index(column), [[text]], 0)


def exported(scene):
    data = point_files.points_csv(fit_scene(scene))
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"))))


def test_numbers_count_skipped_and_deleted_rows(plants):
    scene = edits.remove_points(plants, np.array([0]))
    assert scene.points.numbers.tolist() == [3, 4, 6, 7, 8, 9, 10]
    fit = fit_scene(scene)
    assert about_point(fit, 0)[0].startswith("Point 3 (Cedar)")
    report = as_json(fit)
    assert report["support"] == fit.model.support.tolist()
    assert report["support_rows"] == [[3, 4, 6, 7, 8, 9, 10][k] for k in report["support"]]


def test_steps_and_the_worked_solution_use_the_same_numbers():
    scene = edits.remove_points(built("five-points"), np.array([0]))
    _, report = SceneSteps(scene).at(Cursor(step=1), seconds=5)
    i, j = (row + 2 for row in report.update.rows)
    assert f"Point {i} asks" in describe_step(report)[-1].text and report.update.numbers == (i, j)
    headers = [getattr(block, "header", None) for block in worked_solution(fit_scene(scene))]
    assert ("$i$", "2", "3", "4", "5") in headers


def test_the_first_point_after_clear_is_number_one():
    scene = edits.add_points(edits.clear(built("moons")), np.zeros(2), 0)
    assert scene.points.numbers.tolist() == [1]


def test_a_gap_sets_a_row_aside_and_a_value_brings_it_back(plants):
    assert plants.set_aside.numbers.tolist() == [2, 5]
    assert plants.skipped_by_column == {"species": 1, "height": 1}
    saved = scene_file.decode(scene_file.encode(Saved(plants))).scene
    mended = typed(typed(saved, 2, "height", "1,5"), 5, "species", "tree")
    assert mended.points.numbers.tolist() == list(range(1, 11)) and not mended.skipped
    assert typed(mended, 3, "soil", "").set_aside.numbers.tolist() == [3]


def test_edits_survive_a_change_of_columns(plants):
    scene = typed(typed(plants, 1, "species", "tree"), 3, "sown", "2020-02-29")
    scene = edits.remove_points(scene, np.array([3, 4]))
    scene = with_choice(with_choice(scene, Choice((2, 4))), plants.choice)
    table = exported(scene)
    assert [row[0] for row in table[1:5]] == ["Aster", "Birch", "Cedar", "Fir, red"]
    assert table[1][2] == "tree" and table[3][4] == "2020-02-29"


def test_a_new_word_gets_a_variable_and_another_spelling_does_not(plants):
    assert typed(plants, 1, "soil", "CLAY").columns == plants.columns
    scene = typed(plants, 1, "soil", "peat")
    assert "soil = peat" in scene.encoding.names(scene.columns)


@pytest.mark.parametrize(
    ("column", "text", "error"),
    [("sown", "3/4/2020", "month"), ("sown", "soon", "not a date"), ("height", "tall", "number")],
)
def test_a_cell_of_the_wrong_kind_is_refused(plants, column, text, error):
    with pytest.raises(InputError, match=error):
        typed(plants, 1, column, text)


def test_a_new_row_invents_no_values(plants):
    scene = write_cells(plants, NEW, 0, [["Kale"]], 0)
    assert scene.points.same_as(plants.points) and scene.set_aside.numbers[-1] == 11


@pytest.mark.parametrize("delimiter", ["\t", ","])
@pytest.mark.parametrize("header", [False, True])
def test_whole_rows_paste_as_they_were_copied(plants, delimiter, header):
    ids, fields = np.arange(10), rows.copied_fields(plants)
    text = point_files.points_table(plants, ids, fields, fit_scene(plants), delimiter, header)
    table = exported(write_cells(plants, NEW, 0, cells_for(plants, text), 0))
    assert [row[:6] for row in table[11:]] == [row[:6] for row in table[1:11]]


def test_the_csv_has_every_row_and_column_of_the_file(plants):
    table, original = exported(plants), list(csv.reader(io.StringIO(PLANTS)))
    original[7][0] = "'=1+1"
    assert [row[:6] for row in table] == original
    assert table[0][6:] == ["alpha", "f", "slack", "predicted"] and table[2][6:] == [""] * 4


@pytest.mark.parametrize(
    "options", [{}, {"type": "logistic"}, {"type": "svr", "y": "width"}, {"label": "soil"}]
)
def test_an_exported_csv_gives_the_same_model_and_the_same_file(plants, tmp_path, options):
    fit = fit_scene(opened(tmp_path / "plants.csv", **options))
    (tmp_path / "out.csv").write_bytes(point_files.points_csv(fit))
    back = fit_scene(opened(tmp_path / "out.csv", **options))
    assert np.array_equal(back.scene.x, fit.scene.x) and back.values == approx(fit.values)
    assert point_files.points_csv(back) == point_files.points_csv(fit)


def test_a_feature_called_f_is_not_taken_for_a_result():
    assert count_results(["class", "e", "f", "alpha", "f", "slack", "predicted"]) == 4


def test_libsvm_holds_all_that_the_model_uses(plants, tmp_path):
    [(path, data)] = point_files.libsvm_files(plants, tmp_path / "out").items()
    path.write_bytes(data)
    back = opened(path)
    assert back.points.features.shape == (8, 4)
    assert np.array_equal(back.points.features, plants.variables)
    assert np.array_equal(back.places, plants.places)


def test_a_long_w_is_abridged_and_its_features_are_named():
    blocks = worked_solution(
        fit_scene(configure.with_settings(built("breast-cancer"), kernel="linear"))
    )
    assert r"\dots" in blocks[1].latex and "30 entries" in blocks[2].text
    assert len(blocks[2].names) == 8 and set(blocks[2].names) <= set(
        built("breast-cancer").column_names
    )
    assert max(len(block.latex) for block in blocks if isinstance(block, Formula)) < 700
    assert any(
        "mean radius" in b.names[0] for b in blocks[3:] if isinstance(b, Paragraph) and b.names
    )


def test_with_many_classes_a_row_shows_its_worst_pair():
    fit = fit_scene(configure.with_split(built("iris"), Split(0.3)))
    scene, results = fit.scene, row_results(fit)
    for row in range(len(scene.points)):
        own = [m for m in fit.model.machines if scene.places[row] in m.pair]
        signs = [1 if scene.places[row] == m.pair[1] else -1 for m in own]
        margins = [y * m.function(scene.x[[row]])[0] for y, m in zip(signs, own, strict=True)]
        assert results.f[row] == approx(min(margins), abs=1e-6)
    assert np.array_equal(np.flatnonzero(results.support), scene.training_rows[fit.model.support])


def test_a_gene_tables_worked_solution_needs_no_matrix_of_genes_by_genes():
    genes, labels = 3000, np.arange(20) % 2
    values = np.random.default_rng(0).normal(size=(20, genes)) + labels[:, None]
    columns = tuple(Column(f"gene {k}") for k in range(genes))
    empty = configure.with_settings(Scene(), kernel="linear")
    fit = fit_scene(with_table(empty, columns, values, labels, Choice(tuple(range(genes)))))
    tracemalloc.start()
    blocks = worked_solution(fit)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 8 * genes**2 / 2 and "not unique" not in repr(blocks)


def test_a_column_of_decimal_commas_is_not_split_into_rows(tmp_path):
    (tmp_path / "line.csv").write_text("size,class\n1.25,a\n2.5,a\n3.5,b\n4.75,b\n")
    assert cells_for(opened(tmp_path / "line.csv"), "1,5\n2,5") == [["1,5"], ["2,5"]]
