"""Every number in a caption is either a setting of its step or checked here against the solver.

Formulas only define things, so their digits are no claims.
"""

import re
from functools import cache

import numpy as np
import pytest
from pytest import approx

from svmviz.analysis.explain.kernel_matrix import kernel_matrix
from svmviz.analysis.explain.stepping import SceneSteps
from svmviz.analysis.fit import fit_scene
from svmviz.analysis.picture import geometry, view3d
from svmviz.analysis.records import Cursor, Role
from svmviz.analysis.scoring.summary import line_equation, linear_form, score
from svmviz.errors import InputError
from svmviz.formats import lesson_file
from svmviz.formats.exports.typed_formulas import typed_outline
from svmviz.scene.lessons.captions import parts_of
from svmviz.scene.lessons.lesson import BUILT_IN
from svmviz.scene.queries import query_features
from svmviz.scene.settings import panes


@cache
def step(lesson, number):
    return lesson_file.load(BUILT_IN[lesson - 1]).steps[number - 1]


def fit(lesson, number, pane=0):
    return fit_scene(panes.seen_from(step(lesson, number).scene, pane))


def stars(f):
    return len(f.model.support)


def accuracy(f, test=False):
    return 100 * score(f, f.scene.points.test == test)


def duels_won(f):
    wins = [m.pair[int(m.function(np.array([[5.0, 5]]))[0] > 0)] for m in f.model.machines]
    return np.bincount(wins).tolist()


def half_norm(f):
    return (linear_form(f)[0] ** 2).sum() / 2


def clearance(f):
    return np.abs(f.values).min() / np.linalg.norm(linear_form(f)[0])


def degrees(f):
    return np.degrees(np.arctan2(*linear_form(f)[0]))


def held_out_malignant(f):
    assert f.scene.classes[1].name == "malignant"
    return f.scene.points.test & (f.scene.places == 1)


def query_inputs(f):
    return f.scene.inputs_of(query_features(f.scene))


# The numbers in each caption, in order, as the solver gives them. Signs are left out.
CLAIMS = {
    (1, 2): lambda f: [f.machine.margin_width],
    (1, 3): lambda f: [
        *np.abs(f.values[f.model.support]),
        abs(f.values[f.model.support[0]]),
        f.machine.margin_width / 2,
    ],
    (2, 1): lambda f: [len(f.scene.points), stars(f), np.sort(f.alphas)[-3]],
    (2, 3): lambda f: [
        (f.roles[f.wrong] == Role.BOUND).sum() * (f.roles[f.wrong] == Role.BOUND).all()
    ],
    (3, 2): lambda f: [
        *np.abs(linear_form(f)[0]),
        linear_form(f)[1],
        float(line_equation(*linear_form(f)).removeprefix("x₂ = x₁ + ")),
    ],
    (3, 3): lambda f: [(f.roles > 0).sum(), stars(f)],
    (4, 1): lambda f: [f.machine.margin_width],
    (4, 3): lambda f: [f.scene.settings.C, f.machine.margin_width],
    (5, 1): lambda f: [f.scene.settings.C, stars(f)],
    (5, 2): lambda f: [
        value for k in (1, 2) for value in (stars(fit(5, 2, k)), f.scene.compare_settings[k - 1].C)
    ],
    (5, 3): lambda f: [f.scene.settings.C, accuracy(f)],
    (6, 1): lambda f: [
        SceneSteps(f.scene).at(Cursor())[0].alphas.max(),
        len(SceneSteps(f.scene).at(Cursor())[1].violators),
    ],
    (6, 2): lambda f: [SceneSteps(f.scene).at(Cursor(step=1), 5)[0].machine.coefficients.sum()],
    (7, 1): lambda f: [accuracy(f)],
    (7, 3): lambda f: [f.scene.settings.degree, accuracy(f)],
    (8, 2): lambda f: [f.scene.settings.gamma, accuracy(f), accuracy(f, test=True)],
    (9, 1): lambda f: [
        round(f.scene.xy[:, 1].std() / f.scene.xy[:, 0].std(), -2),
        accuracy(f),
    ],
    (9, 2): lambda f: [accuracy(f)],
    (10, 1): lambda f: [len(f.scene.classes), len(f.model.machines)],
    (10, 3): lambda f: [5, 5, *set(duels_won(f))],
    (11, 1): lambda f: [len(f.scene.points), (f.slacks < 1e-9).sum()],
    (11, 2): lambda f: [f.scene.settings.C, half_norm(f), f.slacks.sum()],
    (11, 3): lambda f: [f.slacks.sum(), f.wrong.sum()],
    (11, 4): lambda f: [stars(f)],
    (12, 1): lambda f: [
        min(accuracy(fit(12, 1, pane)) for pane in range(3)),
        clearance(fit(12, 1, 2)),
        clearance(f),
    ],
    (12, 2): lambda f: [len(f.scene.points), stars(fit(12, 1))],
    (12, 3): lambda f: [
        abs(degrees(f) - degrees(fit(12, 3, 1))),
        accuracy(f, test=True),
        accuracy(fit(12, 3, 1), test=True),
    ],
    (13, 1): lambda f: [accuracy(f)],
    (13, 2): lambda f: [accuracy(f)],
    (13, 3): lambda f: [(kernel_matrix(f).eigenvalues > 0).sum()],
    (13, 4): lambda f: [(kernel_matrix(f).eigenvalues < 0).sum()],
    (14, 1): lambda f: [len(f.scene.points), (f.roles == 0).sum(), stars(f)],
    (14, 2): lambda f: [
        value for each in (f, fit(14, 2, 1)) for value in (stars(each), each.scene.settings.epsilon)
    ],
    (14, 3): lambda f: [f.scene.settings.nu, len(f.scene.points), f.wrong.sum()],
    (14, 4): lambda f: [f.scene.settings.nu, stars(f), f.wrong.sum()],
    (15, 1): lambda f: [*f.scene.x.shape, f.scene.points.test.sum()],
    (15, 2): lambda f: [accuracy(f)],
    (15, 4): lambda f: [
        f.scene.settings.C,
        accuracy(f, test=True),
        (f.wrong & held_out_malignant(f)).sum(),
        held_out_malignant(f).sum(),
    ],
    (15, 5): lambda f: f.machine.function(query_inputs(f)),
}


@pytest.mark.parametrize("lesson", range(1, len(BUILT_IN) + 1))
def test_each_captions_numbers_are_the_solvers(lesson):
    for number, each in enumerate(lesson_file.load(BUILT_IN[lesson - 1]).steps, 1):
        parts = parts_of(each.caption)
        assert all(isinstance(part, str) or typed_outline(part.latex) for part in parts)
        words = " ".join(part for part in parts if isinstance(part, str))
        written = re.findall(r"[0-9]+(?:\.[0-9]+)?", words)
        computed = CLAIMS.get((lesson, number), lambda _: [])(fit(lesson, number))
        assert len(written) == len(computed), each.caption
        assert written == [
            f"{value:.{len(text.partition('.')[2])}f}"
            for text, value in zip(written, computed, strict=True)
        ], each.caption


def test_the_claims_made_in_words():
    assert fit(2, 2).decide(fit(2, 1).scene.xy) == approx(fit(2, 1).values)
    assert linear_form(fit(3, 3))[0] == approx(linear_form(fit(3, 2))[0])
    assert fit(4, 2).model.verdict.status == "not-separable" and fit(4, 3).wrong.nonzero()[
        0
    ].tolist() == [39]
    assert geometry.widest_margin(fit(5, 3)) > 0
    assert "no errors" in view3d.lift(fit(7, 2), "bowl").caption
    low, middle, high = (accuracy(fit(8, 1, pane), test=True) for pane in range(3))
    assert low < middle > high
    assert step(10, 3).scene.classes[fit(10, 3).model.predict(np.array([[5.0, 5]]))[0]].name == "D"
    assert SceneSteps(step(6, 3).scene).at(Cursor(), 5)[1].length > step(6, 3).view.solver_step
    assert ((fit(11, 4).roles > 0) == (fit(11, 4).alphas > 0)).all()
    assert fit(11, 3).slacks[fit(11, 3).wrong].min() >= 1
    assert kernel_matrix(fit(13, 3)).eigenvalues.min() == 0
    for f in (fit(14, 3), fit(14, 4)):
        assert f.wrong.sum() <= f.scene.settings.nu * len(f.scene.points) <= stars(f)
    table = fit(15, 5)
    is_the_query = (table.scene.points.features == query_features(table.scene)).all(axis=1)
    assert (is_the_query & held_out_malignant(table)).any() and table.scene.scaling
    assert table.classify(query_inputs(table)).tolist() == [1]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("title = ", "not TOML"),
        ('[[step]]\ncaption = "a"', "needs data or points"),
        ('[[step]]\ncaption = "a"\ndata = "moons"\ngama = 1', "Step 1, gama"),
        ('[[step]]\ncaption = "a"\ndata = "moons"\nselect = [900]', "no point 900"),
    ],
)
def test_a_mistake_in_a_lesson_is_named(tmp_path, text, words):
    (tmp_path / "mine.toml").write_text(f'title = "Mine"\n{text}')
    with pytest.raises(InputError, match=words):
        lesson_file.load(tmp_path / "mine.toml")


def test_a_comparison_leaves_the_next_step_alone(tmp_path):
    (tmp_path / "mine.toml").write_text(
        'title = "Mine"\n'
        '[[step]]\ncaption = "a"\ndata = "moons"\nC = 3\ncompare = [{ C = 0.1 }, { C = 10 }]\n'
        '[[step]]\ncaption = "b"\ngamma = "auto"\n'
    )
    scene = lesson_file.load(tmp_path / "mine.toml").steps[1].scene
    assert (scene.settings.C, scene.settings.gamma, scene.compare_settings) == (
        3,
        scene.auto_gamma,
        (),
    )
