"""Typing a kernel or a feature map, and the kernel matrix, in the window."""

import numpy as np
import pytest
from sklearn.svm import SVC

from svmviz.analysis.explain.kernel_matrix import MOST_POINTS, kernel_matrix
from svmviz.analysis.fit import fit_scene
from svmviz.analysis.picture import view3d
from svmviz.cli.dispatch import run
from svmviz.formats.exports.typeset import as_markdown
from svmviz.scene.datasets import catalog
from svmviz.scene.scene import Scene
from svmviz.scene.settings import configure
from tests.support import built


def typed_field(user):
    user.load(built("moons"))
    panel = user.window.model
    assert not panel.typed.isVisible()
    user.choose(panel.kernel, "formula")
    return panel.typed.field


def test_a_formula_trains_as_it_is_typed_and_can_be_undone(user):
    typed_field(user)
    user.type("exp(-gamma dist)")
    user.wait(lambda: user.scene.settings.formula == "exp(-gamma dist)")
    assert user.fit.model.verdict.status == "optimal"
    assert user.window.model.parameters["gamma"].isVisible()
    user.document.undo()
    assert user.window.model.typed.field.text() == "(dot + 1)^2"


@pytest.mark.parametrize(
    ("text", "mistake", "words"),
    [("1 + dott", (4, 8), "Did you mean"), ("log(dot)", None, "not a number")],
)
def test_a_mistake_is_marked_and_the_last_good_model_stays(user, text, mistake, words):
    field = typed_field(user)
    before = user.fit.model
    user.enter(field, text)
    assert field.mistake == mistake
    assert field.complaint.isVisible() and words in field.complaint.text()
    assert user.fit.model is before


def test_sigma_stands_beside_gamma_for_the_rbf_kernel_alone(user):
    sigma = user.window.model.parameters["gamma"].sigma
    user.load(built("moons", gamma=0.125))
    assert sigma.isVisible() and sigma.text() == "σ = 2"
    user.load(built("moons", kernel="laplacian"))
    assert not sigma.isVisible()


def test_the_status_and_the_command_line_say_why_sigmoid_is_only_local(user, capsys):
    user.load(built("moons", kernel="sigmoid"))
    assert "not positive semidefinite" in user.window.statusBar().help.text()
    run(["fit", "moons", "--kernel", "sigmoid"])
    assert "not positive semidefinite" in capsys.readouterr().out


def test_a_typed_map_trains_the_linear_svm_of_the_mapped_points(user):
    user.load(built("moons"))
    mine, controls = user.scene, user.area.view3d.map_controls
    user.document.change_view(view="lift")
    user.choose(controls.choice, "typed-map")
    user.enter(controls.field, "(x, y, x^3)")
    x, y = mine.xy.T
    features = np.column_stack([x, y, x**3])
    theirs = SVC(kernel="linear", C=mine.settings.C, tol=1e-8).fit(features, mine.places)
    assert user.fit.values == pytest.approx(theirs.decision_function(features), abs=1e-3)
    assert "(x₁, x₂, x₁³)" in user.area.view3d.caption.text()
    user.enter(controls.field, "x, y")
    assert "three terms" in controls.field.complaint.text()
    assert user.document.view.feature_map == "(x, y, x^3)" and user.scene is mine


def test_a_map_that_has_no_value_beside_the_points_is_still_drawn():
    scene = built("moons")
    edge = scene.xy[:, 0].min() - 0.01
    geometry = view3d.lift(fit_scene(scene), f"x1, x2, log(x1 - {edge})")
    assert geometry.planes and geometry.strokes
    assert all(np.isfinite(stroke.line).all() for stroke in geometry.strokes)
    assert np.isfinite(geometry.places).all() and np.isnan(geometry.mesh).any()


def test_the_matrix_page_follows_the_kernel(user):
    user.load(built("moons"))
    tab = user.tab("matrix")
    user.wait(lambda: "is positive semidefinite" in tab.view.toPlainText())
    user.choose(user.window.model.kernel, "sigmoid")
    user.wait(lambda: "is not positive semidefinite" in tab.view.toPlainText())
    assert "negative" in tab.chart.key.text()


def test_the_rank_is_the_number_of_features_and_a_sample_is_stated():
    scene = configure.with_settings(catalog.build("moons", 1000), kernel="formula")
    matrix = kernel_matrix(fit_scene(scene))
    assert len(matrix.eigenvalues) == MOST_POINTS
    assert np.count_nonzero(matrix.eigenvalues) == 6
    assert "a sample of 200" in as_markdown(matrix.blocks)


def test_the_matrix_explains_a_refused_hard_margin_and_copes_with_no_kernel():
    refused = fit_scene(built("moons", kernel="formula", formula="(dot - 1)^2", C=np.inf))
    assert refused.model is None and kernel_matrix(refused).eigenvalues[-1] < 0
    assert "no kernel" in as_markdown(
        kernel_matrix(fit_scene(built("moons", type="logistic"))).blocks
    )
    assert "Add points" in as_markdown(kernel_matrix(fit_scene(Scene())).blocks)
