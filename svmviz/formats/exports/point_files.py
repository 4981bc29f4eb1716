"""The points in forms that other programs read."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from svmviz.arrays import Floats, Ints
from svmviz.formats.tables.spreadsheet import as_cell, count_results
from svmviz.numerals import exact
from svmviz.scene.points import NO_LABEL, Points
from svmviz.scene.rows import LABEL, field_name, file_fields, is_plain, rows_with
from svmviz.scene.scene import Scene
from svmviz.svm.multiclass import REST

if TYPE_CHECKING:
    from svmviz.analysis.fit import Fit

# A column that follows the file's own: its title, a value for each point, and any words that the
# values stand for.
_Result: TypeAlias = tuple[str, NDArray[Any], tuple[str, ...]]

_BATCH = 2048  # rows written before the window gets a turn


def _text_cell(text: str, delimiter: str) -> str:
    cell = as_cell(text)
    # A spreadsheet may split a file at ; or a tab as well, so its names are always quoted.
    needs_quotes = delimiter == "," or any(mark in cell for mark in '"\t\r\n')
    return '"' + cell.replace('"', '""') + '"' if needs_quotes else cell


def _number_cells(values: Floats) -> list[str]:
    """Finite numbers in full, others as nothing. A JSON writer is ten times faster than `repr`."""
    from pydantic_core import to_json  # The launch can spare it.

    text = to_json(values.tolist(), inf_nan_mode="null")[1:-1].decode() + ","
    return text.replace("null", "").replace(".0,", ",").split(",")[:-1]


def _cells_by(write: Callable[[Any], str], values: NDArray[Any]) -> list[str]:
    """Each different value is written once. NaN is an empty cell."""
    distinct, which = np.unique(values, return_inverse=True)
    texts = ["" if np.isnan(value) else write(value) for value in distinct.tolist()]
    return [texts[k] for k in which.tolist()]


def _word_cells(words: tuple[str, ...], places: Floats, delimiter: str) -> list[str]:
    return _cells_by(lambda place: _text_cell(words[int(place)], delimiter), places)


def _field_cells(scene: Scene, rows: Points, field: int, delimiter: str) -> list[str]:
    if field == LABEL:
        names = {each.key: _text_cell(each.name, delimiter) for each in scene.classes}
        return _cells_by((names | {NO_LABEL: ""}).__getitem__, rows.labels)
    column, values = scene.columns[field], rows.features[:, field]
    if column.has_words:
        return _word_cells(column.words, values, delimiter)
    return _cells_by(column.written, values) if column.kind == "date" else _number_cells(values)


def _results(fit: "Fit") -> list[_Result]:
    scene, model = fit.scene, fit.model
    results: list[_Result] = []
    if model and model.usable:
        names = tuple(each.name for each in scene.classes)
        for predictor in model.predictors:
            one = fit.focused(fit.keys_of(predictor))
            negative, positive = predictor.pair
            if negative == REST:
                first, second = names[positive], "rest"
            else:
                first, second = names[negative], names[positive]
            pair = f" ({first} vs {second})" if len(model.predictors) > 1 else ""
            named = {"f": one.values}
            if one.machine:
                named = {"alpha": one.alphas, "f": one.values, "slack": one.slacks}
            results += [(title + pair, values, ()) for title, values in named.items()]
        if scene.settings.classifies and not (is_plain(scene) and model.machines):
            results.append(("predicted", fit.predicted, names))
    if scene.points.test.any():
        results.append(("set", scene.points.test, ("train", "test")))
    return results


def points_table(
    scene: Scene,
    ids: Ints,
    fields: list[int],
    fit: "Fit | None" = None,
    delimiter: str = ",",
    header: bool = True,
) -> str:
    """Those fields of those rows, and then what the model says about each."""
    results = _results(fit) if fit else []
    lines = []
    if header:
        titles = [field_name(scene, field) for field in fields]
        titles += [title for title, _, _ in results]
        lines.append(delimiter.join(_text_cell(title, delimiter) for title in titles))
    for start in range(0, len(ids), _BATCH):
        rows = rows_with(scene, ids[start : start + _BATCH])
        if not len(rows):
            continue
        cells = [_field_cells(scene, rows, field, delimiter) for field in fields]
        places, is_point = scene.points.locate(rows.ids)
        for _, by_point, words in results:
            values = np.where(is_point, by_point[places], np.nan)
            cells.append(_word_cells(words, values, delimiter) if words else _number_cells(values))
        lines.append("\n".join(map(delimiter.join, zip(*cells, strict=True))))
    return "\n".join([*lines, ""])


def _without_old_results(scene: Scene, fields: list[int]) -> list[int]:
    """A table that was itself exported ends in an earlier fit's columns, which give way."""
    names = [field_name(scene, field) for field in fields]
    old = set(fields[len(fields) - count_results(names) :])
    old -= {LABEL, *scene.choice.used}
    return [field for field in fields if field not in old]


def points_csv(fit: "Fit") -> bytes:
    """With a byte-order mark, without which Excel misreads UTF-8."""
    scene = fit.scene
    ids = np.union1d(scene.points.ids, scene.set_aside.ids)
    fields = _without_old_results(scene, file_fields(scene))
    return points_table(scene, ids, fields, fit).encode("utf-8-sig")


def _libsvm_labels(scene: Scene) -> list[str]:
    """Labels must be numbers: the names if they all are, else ±1 for two classes, else 1, 2, 3…"""
    names = [category.name for category in scene.classes]
    numeric = all(re.fullmatch(r"[+-]?[0-9]{1,9}", name) for name in names)
    if numeric and sorted(set(map(int, names))) == list(map(int, names)):
        return names
    return ["-1", "+1"] if len(names) == 2 else [str(k + 1) for k in range(len(names))]


def _points_libsvm(scene: Scene, rows: Ints) -> bytes:
    """The model's variables before they are scaled, so a word has become a 0 or a 1."""
    variables = scene.variables[rows]
    if scene.settings.regresses:
        labels = [exact(target) for target in variables[:, -1].tolist()]
        variables = variables[:, :-1]
    else:
        names = _libsvm_labels(scene)
        labels = [names[place] for place in scene.places[rows].tolist()]
    lines = []
    for label, values in zip(labels, variables, strict=True):
        entries = (f"{k}:{cell}" for k, cell in enumerate(_number_cells(values), 1))
        lines.append(f"{label} {' '.join(entries)}\n")
    return "".join(lines).encode()


def libsvm_rows(scene: Scene, path: Path) -> dict[Path, Ints]:
    """The rows that each file gets. The format cannot mark a test point, so those go apart."""
    files = {path: scene.training_rows}
    if scene.points.test.any():
        files[path.with_stem(path.stem + ".test")] = np.flatnonzero(scene.points.test)
    return files


def libsvm_files(scene: Scene, path: Path) -> dict[Path, bytes]:
    """The training points for `path`, and any test points for a second file beside it."""
    return {file: _points_libsvm(scene, rows) for file, rows in libsvm_rows(scene, path).items()}
