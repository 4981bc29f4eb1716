"""Small inputs whose right answers are known."""

from dataclasses import replace
from math import inf

import numpy as np
import pytest
from pytest import approx
from sklearn.datasets import make_classification

from svmviz import SVC, NuSVC, OneClassSVM
from svmviz.analysis.fit import fit_scene
from svmviz.analysis.records import Role
from svmviz.analysis.scoring.summary import line_equation, linear_form, score
from svmviz.scene import edits
from svmviz.scene.datasets import catalog
from svmviz.scene.settings import configure
from tests.support import built, checked_gap, f_at, fit_of, reversed_rows, scene_of

XOR = [(0, 2), (2, 0)], [(0, 0), (2, 2)]


@pytest.fixture(params=["auto", "smo", "qp"])
def solver(request):
    return request.param


def solved(*classes, **settings):
    fit = fit_of(*classes, **settings)
    assert fit.model.verdict.status == "optimal"
    return fit


def test_two_lines_has_the_reference_points():
    xy = catalog.build("two-lines").xy
    assert xy[[0, -1]] == approx(np.array([(0.50213203, 0.02111114), (-0.03738171, 3.11209202)]))


@pytest.mark.parametrize(
    ("kernel", "support", "bound", "dual", "b", "accuracy", "values"),
    [
        ("rbf", 39, 9, 12.606643, 0.038448, 1.0, (-1.186129, -0.333398, 0.075562)),
        ("linear", 11, 9, 7.381992, -2.319525, 0.99, (-2.319525, -1.034200, 7.146989)),
    ],
)
def test_two_lines_matches_the_table(solver, kernel, support, bound, dual, b, accuracy, values):
    fit = fit_scene(built("two-lines", kernel=kernel, solver=solver))
    close = 1e-4 if solver == "smo" else 1e-6  # Only the others are polished.
    assert fit.model.verdict.status == "optimal"
    assert (len(fit.model.support), fit.machine.at_bound.sum()) == (support, bound)
    assert fit.machine.dual_objective == approx(dual, abs=1e-6)
    assert linear_form(fit)[1] == approx(b, abs=close)
    assert score(fit, np.ones(100, bool)) == accuracy
    assert f_at(fit, (0, 0), (1, 2), (-2, 4)) == approx(values, abs=close)
    if kernel == "linear":
        assert linear_form(fit)[0] == approx((-1.723966, 1.504645), abs=close)


def test_five_points_stars_all_four_on_the_margin(solver):
    fit = fit_scene(built("five-points", solver=solver))
    w, b = linear_form(fit)
    assert (*w, b, fit.machine.margin_width, fit.machine.dual_objective) == approx(
        (1, -1, 1, 2**0.5, 1)
    )
    assert line_equation(w, b) == "x₂ = x₁ + 1"
    t = fit.alphas[0]
    assert fit.alphas == approx((t, 1 - t, (1 - t) / 2, 0, (1 + t) / 2))
    assert (fit.roles != Role.PLAIN).tolist() == [True, True, True, False, True]
    assert len(fit.model.support) == (4 if solver == "qp" else 2)


def test_a_polynomial_far_from_the_origin(solver):
    fit = solved([(3, 70000)], [(5, 70000)], kernel="poly", degree=2, solver=solver)
    assert fit.alphas == approx([5.102e-11] * 2, rel=1e-4, abs=0)
    assert f_at(fit, (3, 70000), (5, 70000)) == approx((-1, 1), abs=1e-5)


def test_a_line_far_from_the_origin(solver):
    fit = solved([(50001, 7)], [(50002, 7)], C=10, solver=solver)
    assert linear_form(fit)[0] == approx((2, 0))
    assert f_at(fit, (50001, 7), (50002, 7)) == approx((-1, 1))


@pytest.mark.parametrize("t", [0, 1.7e9])
def test_rbf_at_timestamps(solver, t):
    fit = solved([(t, 0)], [(t + 2, 0)], kernel="rbf", gamma=0.25, C=10, solver=solver)
    assert (*fit.alphas, linear_form(fit)[1]) == approx((1.581977, 1.581977, 0), abs=1e-6)


@pytest.mark.parametrize("solver", ["auto", "qp"])
@pytest.mark.parametrize("cost", [1, 1e3, 1e5, 1e7])
def test_the_steps_do_not_grow_with_c(solver, cost):
    fit = solved([(1, 0)], [(0, 0), (3, 0)], C=cost, solver=solver)
    w, b = linear_form(fit)
    assert (*w, b) == approx((0, 0, 1), abs=1e-7)
    assert fit.alphas == approx((cost, 2 * cost / 3, cost / 3))
    assert fit.machine.state.steps < 40


def test_a_hard_margin(solver):
    fit = solved([(0, 0), (1, 1)], [(4, 5), (6, 6)], C=inf, solver=solver)
    w, b = linear_form(fit)
    assert (*w, b) == approx((0.24, 0.32, -1.56))
    assert f_at(fit, (0, 7 / 4), (0, 19.5 / 4), (0, 8)) == approx((-1, 0, 1))


def test_xor_is_not_separable_at_once(solver):
    fit = fit_of(*XOR, C=inf, solver=solver)
    assert (fit.model.verdict.status, fit.machine.state.steps) == ("not-separable", 0)
    assert fit.conflict.tolist() == [0, 1, 2, 3]
    assert fit.notice.remedy == "soft-margin"


def test_xor_with_a_quadratic_kernel(solver):
    fit = solved(
        [(1, -1), (-1, 1)],
        [(1, 1), (-1, -1)],
        kernel="poly",
        degree=2,
        coef0=1,
        C=inf,
        solver=solver,
    )
    assert fit.alphas == approx([1 / 8] * 4, abs=1e-6)
    assert f_at(fit, (2, 3), (0.5, -4)) == approx((6, -2), abs=1e-4)


def test_an_overflowing_kernel_is_refused_with_a_remedy():
    fit = fit_of([(-200, 100), (100, -300)], [(300, 400)], kernel="poly", gamma=5, degree=60)
    assert fit.model is None
    assert "overflows" in fit.notice.text and "degree" in fit.notice.text


def test_one_spot_with_both_labels(solver):
    fit = solved([(1, 2)], [(1, 2)], C=2, solver=solver)
    w, b = linear_form(fit)
    assert (*fit.alphas, *w, b) == approx((2, 2, 0, 0, 0))
    for kernel in ("linear", "rbf"):
        assert (
            fit_of([(1, 2)], [(1, 2)], C=inf, kernel=kernel).model.verdict.status == "not-separable"
        )


def test_too_few_classes_give_a_hint():
    assert fit_of().notice.hint
    assert "second class" in fit_of([(0, 0), (1, 1)]).notice.text


def test_standardizing_a_constant_column():
    fit = fit_scene(configure.standardized(scene_of([(0, 7)], [(2, 7)]), True))
    assert line_equation(*linear_form(fit)) == "x₁ = 1"


def test_auto_gamma_on_one_spot(solver):
    scene = configure.with_auto_gamma(
        scene_of([(3, 3)] * 2, [(3, 3)] * 2, kernel="rbf", solver=solver)
    )
    assert scene.settings.gamma == 1
    assert f_at(fit_scene(scene), (3, 3), (0, 9)) == approx((0, 0))


@pytest.mark.parametrize(("factor", "shift"), [(1, (0, 1000)), (100, (0, 0))])
def test_auto_gamma_gives_the_same_picture_in_other_units(factor, shift):
    scene = catalog.build("moons")
    moved = edits.move_points(scene, scene.points.ids, scene.xy * factor + shift)
    first, second = (fit_scene(configure.with_auto_gamma(each)) for each in (scene, moved))
    assert second.values == approx(first.values, abs=1e-7)


def test_b_is_the_middle_of_its_interval(solver):
    fit = solved([(0, 0)], [(1, 0), (5, 0)], C=0.1, solver=solver)
    assert (*fit.alphas, linear_form(fit)[1]) == approx((0.1, 0.1, 0, 0.7))


def test_tiny_multipliers_still_get_their_stars(solver):
    bound = solved([(0, 0)], [(2, 0)], C=1e-8, solver=solver)
    assert bound.roles.tolist() == [Role.BOUND] * 2
    assert line_equation(*linear_form(bound)) == "x₁ = 1"
    free = solved([(0, 0)], [(20000, 0)], solver=solver)
    assert free.roles.tolist() == [Role.FREE] * 2
    assert free.alphas == approx([5e-9] * 2, rel=1e-6, abs=0)


def test_only_support_vectors_matter():
    fit = fit_scene(catalog.build("two-lines"))
    pruned = fit_scene(edits.remove_points(fit.scene, fit.scene.points.ids[fit.alphas == 0]))
    assert pruned.decide(fit.scene.xy) == approx(fit.values, abs=1e-9)


def test_row_order_and_label_names_leave_the_regions_alone():
    scene = catalog.build("two-lines")
    xy, expected = scene.xy, fit_scene(scene).values
    assert fit_scene(reversed_rows(scene)).decide(xy) == approx(expected, abs=1e-9)
    for names in ((0, 1), (1, 2), ("no", "yes")):
        model = SVC(gamma=1).fit(xy, np.array(names)[scene.places])
        assert model.decision_function(xy) == approx(expected, abs=1e-9)


def test_nu_svc_and_its_largest_nu(solver):
    classes = [(x, y) for x in (4, 5, 6) for y in (0, 1)], [(0, 0), (0, 1)]
    w, b = linear_form(solved(*classes, type="nu-svc", nu=0.4, solver=solver))
    assert (*w, b) == approx((-0.5, 0, 1), abs=1e-6)
    assert "0.5 at most" in fit_of(*classes, type="nu-svc", nu=0.6).notice.text


def test_nu_svc_without_a_margin(solver):
    fit = fit_of(*XOR, type="nu-svc", nu=0.5, solver=solver)
    assert fit.model.verdict.status == "not-separable"
    assert "No margin exists for this ν and kernel" in fit.notice.text


@pytest.mark.parametrize("nu", [1e-4, 0.5, 1])
def test_one_class_on_two_points(solver, nu):
    points = [(0, 0), (2, 0)]
    fit = solved(points, type="one-class", kernel="rbf", gamma=0.25, nu=nu, solver=solver)
    assert np.array([-linear_form(fit)[1], *f_at(fit, (1, 0))]) / (2 * nu) == approx(
        (0.683940, 0.094861), abs=1e-6
    )
    assert not fit.wrong.any()
    model = OneClassSVM(gamma=0.25, nu=nu, solver=solver).fit(points)
    assert model.offset_[0] / (2 * nu) == approx(0.683940, abs=1e-6)
    assert model.predict(points).tolist() == [1, 1]


def test_a_tube_that_holds_every_point(solver):
    fit = solved([(0, 1), (1, 1), (2, 1), (3, 4)], type="svr", epsilon=2, solver=solver)
    assert len(fit.model.support) == 0
    assert f_at(fit, (-5, 0), (9, 0)) == approx((2.5, 2.5))


def test_summed_values_break_a_tie():
    fit = fit_of([(0, 0), (4, 0)], [(8, 0), (8, 8)], [(0, 6)], C=1000)
    spot = np.array([[5.0, 5.0]])
    ab, ad, bd = (machine.function(spot)[0] for machine in fit.model.machines)
    assert (-ab - ad, ab - bd, ad + bd) == approx((-0.167, -0.25, 0.417), abs=1e-3)
    assert fit.model.predict(spot).tolist() == [2]
    model = SVC(kernel="linear", C=1000).fit(fit.scene.xy, list("AABBD"))
    assert model.predict(spot).tolist() == ["D"]


def test_simplified_smo_stops_short_but_stays_feasible():
    fit = fit_scene(built("two-lines", kernel="linear", solver="simplified"))
    assert fit.model.verdict.status == "stopped" and fit.notice.remedy == "finish"
    assert 6.4 < fit.machine.dual_objective < 7.38
    assert fit.machine.coefficients.sum() == approx(0, abs=1e-12)
    assert fit.model.verdict.certificate.primal >= 7.381992
    finished = fit_scene(
        replace(fit.scene, settings=replace(fit.scene.settings, solver="auto")), fit.warm_starts()
    )
    assert finished.machine.dual_objective == approx(7.381992)


@pytest.mark.parametrize("degree", [3, 4])
def test_far_outliers_earn_no_false_certificate_and_no_false_proof(degree):
    points = [(1e5, 1e5), (-1e5, -1e5), (4, 0), (5, 1), (6, -1), (5, 0), (4, 1), (6, 0)]
    kernel = {"kernel": "poly", "degree": degree, "coef0": 1, "max_iter": 50_000}
    machine = fit_of(points, type="one-class", **kernel).machine
    assert machine.verdict.status != "optimal" or checked_gap(machine, points, None) <= 1e-6
    cubic = fit_of([(0, 0), (2, 0)], [(1, 0), (3, 0), (1e5, 0)], C=inf, **kernel)
    assert cubic.model.verdict.status != "not-separable"


def test_one_class_around_the_origin_is_flat_and_says_so(solver):
    fit = solved(
        np.random.default_rng(0).normal(size=(200, 2)), type="one-class", nu=0.1, solver=solver
    )
    assert not fit.wrong.any() and not fit.values.any() and "surround the origin" in fit.notice.text


@pytest.mark.parametrize("kind", ["svr", "nu-svr"])
def test_a_constant_is_its_own_regression(solver, kind):
    fit = solved([(0, 3), (1, 3), (2.5, 3), (4, 3)], type=kind, kernel="rbf", solver=solver)
    assert f_at(fit, (2, 0), (9, 0)) == approx((3, 3))


def test_multipliers_that_collapse_leave_no_false_certificate():
    classes = [(-7793.96, 0)], [(6470.38, 0), (-7197.43, 0)]
    fit = fit_of(*classes, kernel="poly", C=0.8, gamma=10, degree=5, coef0=1, solver="qp")
    assert fit.model.verdict.status != "optimal" or not fit.wrong.any()
    assert fit.decide(fit.scene.xy) == approx(fit.values, rel=1e-3)


def test_regression_on_one_x_stays_feasible(solver):
    fit = solved([(1, 0), (1, 1), (1, 5), (1, 2)], type="svr", epsilon=0, solver=solver)
    assert fit.machine.coefficients.sum() == approx(0) and 1 <= f_at(fit, (1, 0))[0] <= 2


@pytest.mark.parametrize("seed", range(1, 9))
def test_rounding_in_a_shrunk_problem_does_not_keep_the_solver_going(seed):
    scene = catalog.build("moons", 2000, 0.35, seed)
    scene = configure.with_settings(scene, kernel="sigmoid", gamma=30.0, C=1e6, max_iter=20_000)
    machine = fit_scene(scene).machine
    assert machine.verdict.status == "local" and machine.state.steps < 10_000


def test_pivots_that_cycle_on_a_sigmoid_give_way_to_smo():
    x, y = make_classification(
        200, 12, n_informative=8, n_redundant=0, n_classes=4, n_clusters_per_class=1,
        flip_y=0.03, random_state=11,
    )  # fmt: skip
    model = NuSVC(kernel="sigmoid").fit((x - x.mean(axis=0)) / x.std(axis=0), y)
    assert model.n_iter_.max() < 5000


def test_a_tiny_c_starts_from_the_bounds_and_ends_where_smo_does():
    guessed, plain = (fit_scene(built("moons", 900, C=1e-3, solver=s)) for s in ("auto", "smo"))
    assert guessed.machine.dual_objective == approx(plain.machine.dual_objective, rel=1e-6)
    assert guessed.machine.state.steps < plain.machine.state.steps / 4
