from dataclasses import replace
from math import inf

import numpy as np
import pytest
from pytest import approx
from sklearn.metrics import confusion_matrix, roc_auc_score
from sklearn.svm import SVC

from svmviz.analysis.explain.worked import worked_solution
from svmviz.analysis.fit import fit_scene
from svmviz.analysis.picture import inspection
from svmviz.analysis.scoring.quality import quality
from svmviz.formats.exports.typeset import as_latex, as_markdown
from svmviz.scene import edits
from svmviz.scene.scene import Split
from svmviz.scene.settings import configure
from tests.support import SVM_TYPES, built, fit_of


def markdown(fit):
    return as_markdown(worked_solution(fit))


def test_five_points_is_worked_to_its_line():
    text = markdown(fit_scene(built("five-points")))
    assert (
        r"P = \begin{bmatrix} 10 & 6 & 0 & -2 & -8 \cr 6 & 4 & 0 & 0 & -4 \cr "
        r"0 & 0 & 0 & 0 & 0 \cr -2 & 0 & 0 & 4 & 4 \cr -8 & -4 & 0 & 4 & 8"
    ) in text
    assert "not unique" in text and r"\sqrt{2}" in text
    assert text.split("\n\n")[2].startswith(r"$$w = (1, -1), \quad b = 1, \quad x_2 = x_1 + 1, ")


def test_xor_is_worked_in_fractions_as_a_kernel_sum():
    # K = (1 + p·q)² is 9 on the diagonal and 1 elsewhere, so each row of Qα = 1 reads 8α = 1.
    text = markdown(
        fit_of([(1, -1), (-1, 1)], [(1, 1), (-1, -1)], kernel="poly", degree=2, coef0=1, C=inf)
    )
    assert r"K = \begin{bmatrix} 9 & 1 & 1 & 1 \cr 1 & 9 & 1 & 1" in text
    assert r"\alpha = (\frac{1}{8}, \frac{1}{8}, \frac{1}{8}, \frac{1}{8})" in text
    assert r"f(x) = -\frac{1}{8} \thinspace K(x^{(1)}, x)" in text and "not unique" not in text


def test_b_has_an_interval_when_no_support_vector_is_free():
    assert r"[\frac{1}{2}, \frac{9}{10}]" in markdown(fit_of([(0, 0)], [(1, 0), (5, 0)], C=0.1))


@pytest.mark.parametrize("kind", SVM_TYPES)
def test_each_type_gets_its_dual_and_a_kkt_check(kind):
    text = markdown(fit_scene(built("moons", type=kind)))
    assert "maximise" in text and "They hold at all 200 points" in text and len(text) < 9000


def test_an_unfinished_solution_admits_it():
    assert "They fail at" in markdown(
        fit_scene(built("two-lines", kernel="linear", solver="simplified"))
    )


def test_class_names_stay_text():
    blocks = worked_solution(
        fit_scene(edits.rename_class(built("five-points"), 0, r"$\input{x}$ <b>@"))
    )
    assert r"\$\textbackslash{}input\{x\}\$" in as_latex(blocks)
    assert r"<span>\$</span>\\input\{x\}<span>\$</span> \<b\>\@" in as_markdown(blocks)


def test_the_inspector_says_why():
    fit = fit_scene(built("two-lines", kernel="linear"))
    reasons = {inspection.about_point(fit, row)[1].split(":")[0] for row in range(100)}
    assert reasons == {
        "Clear of the margin, so α = 0",
        "Exactly on the margin",
        "Inside the margin",
        "On the wrong side",
    }
    assert (
        inspection.about_place(fit, np.zeros(2))
        == "(0, 0)   decision value f = −2.32, predicted class −1"
    )


@pytest.mark.parametrize("name", ["moons", "three-classes"])
def test_test_scores_match_scikit_learns(name):
    scene = configure.with_split(built(name, noise=0.9), Split(0.4))
    test, xy = scene.points.test, scene.xy
    peer = SVC(gamma=scene.settings.gamma, tol=1e-7, break_ties=True).fit(
        xy[~test], scene.places[~test]
    )
    parts = quality(fit_scene(scene)).parts
    for part, among in ((parts["Training"], ~test), (parts["Test"], test)):
        assert (
            part.confusion == confusion_matrix(scene.places[among], peer.predict(xy[among]))
        ).all()
    if name == "moons":
        assert float(parts["Test"].scores["Area under ROC"]) == approx(
            roc_auc_score(scene.places[test], peer.decision_function(xy[test])), abs=1e-3
        )


def test_balancing_finds_the_rare_class():
    plain = built("imbalanced")
    rare = plain.places == 1
    assert (
        fit_scene(replace(plain, balanced=True)).wrong[rare].sum()
        < fit_scene(plain).wrong[rare].sum()
    )
