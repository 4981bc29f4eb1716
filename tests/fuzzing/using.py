"""What a user would do with a scene that has opened. Each part may refuse, with a message."""

import json
from contextlib import suppress
from dataclasses import replace

from svmviz.analysis.explain.worked import worked_solution
from svmviz.analysis.scoring import model_table, report
from svmviz.cli.common import trained
from svmviz.errors import InputError
from svmviz.formats.exports import point_files
from svmviz.formats.exports.figure_options import FigureOptions, Size
from svmviz.formats.exports.script import sklearn_script
from svmviz.formats.exports.typeset import as_markdown
from svmviz.formats.scenes import scene_file
from svmviz.gui.common import theme
from svmviz.gui.export import animations, figure_files, figures
from svmviz.scene.scene import Saved
from svmviz.scene.settings import panes

_MOST_STEPS = 300  # A damaged C or γ may rightly take the solver very long.


def _with_few_steps(scene):
    limited = [replace(each, max_iter=_MOST_STEPS) for each in panes.all_settings(scene)]
    return panes.with_panes(scene, tuple(limited))


def _as_json(fit):
    return json.dumps(report.as_json(fit), allow_nan=False)


def _explained(fit):
    return as_markdown(worked_solution(fit))


def _drawn(fit, view):
    options = FigureOptions(Size(400, 300))
    content = figures.FigureContent(fit.scene, theme.LIGHT, view, fits={0: fit}, options=options)
    content = animations.at_saved_step(content)
    return not figures.image(content, figure_files.page_for(content)).isNull()


def use(scene, view):
    scene_file.decode(scene_file.encode(Saved(scene, view)))  # What opened can be saved.
    model_table.table(scene)
    scene = _with_few_steps(scene)
    view = panes.view_for(scene, view)
    try:
        fit = trained(panes.shown_in(scene, view, 0))
    except InputError:
        return
    for output in (report.as_text, _as_json, _explained, point_files.points_csv, sklearn_script):
        with suppress(InputError):
            assert output(fit)
    with suppress(InputError):
        assert _drawn(fit, view)
