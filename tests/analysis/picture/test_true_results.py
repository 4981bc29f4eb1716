"""What is drawn and said agrees with the model, at the far ends of the view and of the sliders."""

import itertools
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from sklearn.svm import NuSVC

from svmviz.analysis.explain.worked import worked_solution
from svmviz.analysis.fit import fit_scene
from svmviz.analysis.picture.surface import surface, values_on
from svmviz.analysis.records import Frame
from svmviz.analysis.scoring import report
from svmviz.analysis.scoring.summary import summarize
from svmviz.formats.exports.typeset import as_markdown
from svmviz.scene.settings import configure, switches
from svmviz.scene.settings.remedies import REMEDIES
from svmviz.scene.settings.scales import scale_for
from svmviz.svm.kernels.catalog import KERNELS
from tests.support import built, scene_of, wine_pair


@cache
def circles(kernel, degree, gamma):
    return fit_scene(built("circles", kernel=kernel, degree=degree, gamma=gamma, coef0=1.0))


@pytest.mark.parametrize("kernel", KERNELS)
@given(
    degree=st.sampled_from([2, 6, 11, 30]),
    gamma=st.sampled_from([0.05, 0.5, 4.0]),
    reach=st.floats(-3, 6).map(lambda power: 10**power),
    centre=st.tuples(st.floats(-3, 3), st.floats(-3, 3)),
)
def test_the_drawn_sign_agrees_with_f_in_any_view(kernel, degree, gamma, reach, centre):
    fit = circles(kernel, degree, gamma)
    xs, ys = (middle + np.linspace(-reach, reach, 121) for middle in centre)
    drawn = values_on(fit, fit.machine.function, xs, ys).ravel()
    f = fit.decide(np.column_stack([np.tile(xs, len(ys)), np.repeat(ys, len(xs))]))
    clear = np.abs(f) > 1e-6
    assert (np.sign(drawn[clear]) == np.sign(f[clear])).all()
    assert np.tanh(drawn) == approx(np.tanh(f), abs=0.02)


@pytest.mark.parametrize(("degree", "reach"), [(30, 5), (6, 250)])
def test_a_polynomial_seen_from_afar_has_the_right_tint(degree, reach):
    fit = circles("poly", degree, 0.5)
    tint = surface(fit, Frame(-reach, reach, -reach, reach, 1001, 1001), "#ffffff").tint
    cells = np.rint((fit.scene.xy * (1, -1) / reach + 1) * 500).astype(int)
    f = fit.decide((cells / 500 - 1) * reach * (1, -1))
    colours = tint[cells[:, 1], cells[:, 0]]
    orange = (colours >> 16 & 255) > (colours & 255)
    assert (orange == (f > 0))[np.abs(f) > 0.1].all()


@pytest.mark.parametrize("name", ["wine", "wine-pair", "checkerboard", "moons"])
@pytest.mark.parametrize("kind", ["c-svc", "svr", "nu-svr", "one-class"])
def test_no_corner_of_the_polynomial_sliders_leaves_the_plot_blank(name, kind):
    data = wine_pair() if name == "wine-pair" else built(name)
    scene = switches.to_kernel(switches.to_type(data, kind), "poly")
    names = [name for name in ("gamma", "degree", "C") if name in scene.settings.parameters]
    ends = [(scale_for(name, scene).low, scale_for(name, scene).high) for name in names]
    for values in itertools.product(*ends):
        fit = fit_scene(configure.with_settings(scene, **dict(zip(names, values, strict=True))))
        assert fit.drawable, values


def test_a_stand_in_model_says_so_and_its_remedy_helps():
    scene = wine_pair(kernel="poly", degree=6, coef0=1.0, gamma=1000.0)
    fit = fit_scene(configure.with_settings(configure.standardized(scene, True), gamma=1000.0))
    assert fit.model.verdict.status == "beyond-precision"
    assert report.as_json(fit)["train_accuracy"] > 0.9
    assert "this is the model for C =" in fit.notice.text and "Lower γ" in fit.notice.text
    assert "tandardiz" not in fit.notice.text
    assert fit_scene(REMEDIES[fit.notice.remedy].apply(fit.scene)).model.verdict.status == "optimal"


def test_a_nu_too_small_to_resolve_still_has_a_picture():
    fit = fit_scene(built("moons", 200, 0.4, type="nu-svc", nu=0.01, gamma=0.001))
    assert fit.drawable and "this is the model for ν =" in fit.notice.text


def test_standardizing_is_advised_only_where_it_is_off():
    scene = scene_of([(300, 400)], [(-200, 100)], kernel="poly", degree=100, gamma=50.0)
    assert fit_scene(scene).notice.remedy == "standardize"
    notice = fit_scene(
        configure.with_settings(configure.standardized(scene, True), gamma=50)
    ).notice
    assert notice.remedy is None and notice.text.endswith("Lower the degree or γ.")


@pytest.mark.parametrize("gamma", [0.1, 1.0])
def test_sigmoid_nu_svc_with_a_negative_rho_classifies_as_libsvm_does(gamma):
    scene = built("xor", type="nu-svc", kernel="sigmoid", gamma=gamma)
    fit = fit_scene(scene)
    peer = NuSVC(kernel="sigmoid", gamma=gamma, coef0=1.0).fit(scene.xy, scene.places)
    assert fit.model.verdict.status == "local" and "ρ is negative" in fit.notice.text
    assert fit.predicted.tolist() == peer.predict(scene.xy).tolist() == scene.places.tolist()
    assert "They hold at all 120 points" in as_markdown(worked_solution(fit))


def test_w_and_the_margin_width_are_in_the_same_units():
    scene = scene_of([(1, 100), (2, 300)], [(4, 150), (5, 400)], C=np.inf)
    fit = fit_scene(configure.standardized(scene, True))
    figures = report.as_json(fit)
    assert figures["margin_width"] == approx(2 / np.linalg.norm(figures["w"]))
    shown = {figure.label: figure.value for figure in summarize(fit).headline}
    assert float(shown["margin width"]) == approx(figures["margin_width"], rel=5e-3)
