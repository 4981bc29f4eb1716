from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from pytest import approx

from svmviz.analysis.checking.line_score import best_score, score_line
from svmviz.analysis.fit import fit_scene
from svmviz.analysis.scoring.summary import linear_form
from svmviz.gui.plot import legend
from tests.support import built


@pytest.mark.parametrize("balanced", [False, True])
@pytest.mark.parametrize("C", [0.01, 1, 100])
def test_the_svms_own_line_scores_the_optimum_and_no_other_does(C, balanced):
    scene = replace(built("two-lines", 31, kernel="linear", C=C), balanced=balanced)
    fit = fit_scene(scene)
    w, b = linear_form(fit)
    ends = np.array([(x, -(w[0] * x + b) / w[1]) for x in (0, 1)])
    for line in (ends, ends[::-1]):
        score = score_line(scene, line)
        assert score.size + score.cost == approx(fit.machine.dual_objective)
    other = score_line(scene, ends + np.array([(0, 0.5), (0, -0.5)]))
    assert other.size + other.cost > best_score(fit)


def test_with_any_kernel_the_legend_gives_the_best_line_until_the_answer_is_hidden(user):
    user.document.toggle_overlay("line")
    user.settle()
    assert legend.entries(user.canvas.picture)[-1].text.endswith("Best line: 7.382")
    user.document.toggle_overlay("no-model")
    text = legend.entries(user.canvas.picture)[-1].text
    assert text.startswith("½‖w‖² + C Σξ = ") and "Best" not in text


def test_slack_labels_cover_no_point_and_no_other_label(user):
    user.load(built("two-lines", 30, 2.0, kernel="linear"))
    user.document.change_view(overlays=frozenset({"slack", "numbers"}))
    slacks = user.fit.slacks
    picture, port = user.canvas.picture, user.canvas.port
    crowding = picture.crowding(port)
    numbers = picture.labels(port, crowding)
    labels = picture.labels_of_slack(port, crowding, numbers)
    assert len(labels) >= 3
    assert {each.text for each in labels} <= {f"ξ = {slack:.3g}" for slack in slacks}
    assert not any(a.box.intersects(b.box) for a, b in combinations(labels, 2))
    assert not any(each.box.contains(*at) for each in labels for at in numbers.circles[0])
