"""Overlays reach a figure from the command line, and the window from a lesson."""

import pytest

from svmviz.cli import main
from svmviz.formats import lesson_file
from svmviz.gui.common.theme import LIGHT
from tests.gui.drawing import Drawing


@pytest.mark.parametrize(("more", "segments", "boundaries"), [([], 1, 51), (["no-model"], 0, 0)])
def test_render_draws_the_overlays_that_it_is_given(qapp, tmp_path, more, segments, boundaries):
    path = tmp_path / "figure.svg"
    overlays = [f"--overlay={name}" for name in ("hulls", "resampled", "no-legend", *more)]
    assert main(["render", "two-lines", "--kernel", "linear", "-o", str(path), *overlays]) == 0
    drawing = Drawing(path.read_bytes())
    assert len(drawing.lines(LIGHT.good)) == segments
    assert len(drawing.lines(LIGHT.ink)) == boundaries


def test_a_lesson_takes_the_overlays_and_the_paths(tmp_path):
    path = tmp_path / "lesson.toml"
    path.write_text(
        'title = "T"\n[[step]]\ncaption = "C"\ndata = "blobs"\n'
        'overlays = ["hulls", "resampled"]\ntab = "paths"\n'
    )
    [step] = lesson_file.load(path).steps
    assert (step.view.overlays, step.view.tab) == ({"hulls", "resampled"}, "paths")
