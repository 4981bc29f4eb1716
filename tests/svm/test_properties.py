"""What must hold for any data, each type and each convex kernel."""

import itertools
from dataclasses import replace

import numpy as np
import piqp
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from pytest import approx

from svmviz.analysis.fit import fit_scene
from svmviz.errors import InputError
from svmviz.scene import edits
from svmviz.scene.settings import configure
from svmviz.svm.dual.state import State
from svmviz.svm.numerics import simd
from svmviz.svm.settings import Settings
from svmviz.svm.solvers import interior_point
from svmviz.svm.solvers.auto.plans import is_narrow
from svmviz.svm.train import problems, train
from tests.support import SVM_TYPES, built, checked_gap, kernel_matrix

CONVEX = ("linear", "poly", "rbf")
every_kind = pytest.mark.parametrize(("kind", "kernel"), list(itertools.product(SVM_TYPES, CONVEX)))


@st.composite
def tasks(draw, kind, kernel):
    random = np.random.default_rng(draw(st.integers(0, 2**32 - 1)))
    n, d = draw(st.sampled_from([4, 9, 40, 150, 420])), draw(st.sampled_from([1, 2, 5, 24]))
    labels = np.arange(n) % 2
    x = random.normal(size=(n, d)) + 1.5 * labels[:, None] + 1
    x = np.round(x) if draw(st.booleans()) and n > 9 else x  # duplicates and ties
    settings = Settings(
        kind,
        kernel,
        C=10.0 ** draw(st.integers(-2, 3)),
        gamma=draw(st.sampled_from([0.2, 1])) / d,
        degree=draw(st.integers(2, 3)),
        coef0=draw(st.sampled_from([0.0, 1.0])),
        nu=draw(st.sampled_from([0.3, 0.55, 0.8])),
    )
    y = np.sin(x[:, 0]) + random.normal(0, 0.3, n) if settings.regresses else labels
    return settings, x, y


def signed(settings, y):
    return 2.0 * y - 1 if settings.classifies else y


def usable(settings, x, y, weights=None):
    """The machine, unless ν has no margin or is infeasible for this draw."""
    try:
        machine = train(settings, x, y, weights).machines[0]
    except InputError as error:
        assert str(error).startswith("ν can be")
        assume(False)
    has_margin = machine.verdict.usable and not machine.verdict.substitute and machine.scale < 1e3
    assume(settings.type != "nu-svc" or has_margin)
    return machine


@every_kind
@given(data=st.data(), solver=st.sampled_from(["auto", "auto", "qp"]), weighted=st.booleans())
def test_the_gap_recomputed_from_alpha_certifies_the_result(kind, kernel, data, solver, weighted):
    settings, x, y = data.draw(tasks(kind, kernel))
    weights = 1 + weighted * np.arange(len(x)) % 3 * 0.5
    machine = usable(replace(settings, solver=solver), x, y, weights)
    assert machine.verdict.status == "optimal"
    assert checked_gap(machine, x, signed(settings, y), weights) <= 1e-6
    assert machine.function(x) == approx(machine.values, abs=1e-6)


@every_kind
@given(data=st.data())
def test_row_order_and_shifts_change_nothing(kind, kernel, data):
    settings, x, y = data.draw(tasks(kind, kernel))
    shift = 1e4 * (kernel == "rbf" or (kernel == "linear" and kind != "one-class"))
    first, second = usable(settings, x, y), usable(settings, x[::-1] + shift, y[::-1])
    assert second.dual_objective == approx(first.dual_objective, rel=1e-6, abs=1e-8)
    assert second.function(x + shift) == approx(
        first.function(x), abs=1e-3 * max(1, np.abs(first.values).max())
    )


@pytest.mark.parametrize("kernel", CONVEX)
@given(data=st.data())
def test_an_independent_qp_solver_agrees(kernel, data):
    settings, x, y = data.draw(tasks("c-svc", kernel))
    x, y, settings = x[:40], y[:40], replace(settings, C=min(settings.C, 10))
    signs, n = 2.0 * y - 1, len(x)
    oracle = piqp.DenseSolver()
    q = np.asfortranarray(kernel_matrix(settings, x, x).astype(float) * np.outer(signs, signs))
    oracle.setup(
        q, -np.ones(n), signs[None], np.zeros(1), x_l=np.zeros(n), x_u=np.full(n, settings.C)
    )
    assert oracle.solve() == piqp.PIQP_SOLVED
    assert train(settings, x, y).machines[0].dual_objective == approx(
        -oracle.result.info.primal_obj, rel=1e-5, abs=1e-7
    )


CHANGES = st.sampled_from(
    ["add", "remove", "move", "relabel", "C", "gamma", "nu", "epsilon", "balance"]
)


@every_kind
@given(changes=st.lists(CHANGES, min_size=1, max_size=5), seed=st.integers(0, 999))
def test_a_warm_start_ends_where_a_cold_one_does(kind, kernel, changes, seed):
    random = np.random.default_rng(seed)
    fit = fit_scene(
        built(
            "moons",
            int(random.choice([30, 330])),
            type=kind,
            kernel=kernel,
            coef0=1.0,
            gamma=0.7,
            nu=0.6,
        )
    )
    for change in changes:
        scene = fit.scene
        ids = np.sort(
            random.choice(scene.points.ids[fit.model.support], random.integers(1, 3), replace=False)
        )
        if change == "add":
            scene = edits.add_points(scene, random.normal(size=(2, 2)), int(random.integers(2)))
        elif change == "remove":
            scene = edits.remove_points(scene, ids)
        elif change == "move":
            scene = edits.move_points(scene, ids, random.normal(size=(len(ids), 2)))
        elif change == "relabel":
            scene = edits.relabel_points(scene, ids[:1], int(random.integers(2)))
        elif change == "balance":
            scene = replace(scene, balanced=not scene.balanced)
        else:
            value = {
                "C": 10 ** random.uniform(-1, 2),
                "nu": random.uniform(0.55, 0.65),
                "epsilon": random.uniform(0, 0.4),
            }
            scene = configure.with_settings(
                scene, **{change: value.get(change, random.uniform(0.3, 2))}
            )
        fit, cold = fit_scene(scene, fit.warm_starts()), fit_scene(scene)
        assume(cold.drawable and len(cold.model.support) > 2)
        assert fit.model.verdict.status == cold.model.verdict.status == "optimal"
        assert fit.machine.dual_objective == approx(cold.machine.dual_objective, rel=1e-7, abs=1e-9)
        assert fit.values == approx(cold.values, abs=1e-5)


@pytest.mark.parametrize(
    ("kernel", "gamma", "degree"),
    [
        ("linear", 1, 1),
        *(("rbf", g, 1) for g in (1e-3, 1, 1e3)),
        *(("poly", g, d) for g in (1e-3, 1, 1e3) for d in (2, 6)),
    ],
)
@pytest.mark.parametrize("cost", [1e-3, 1, 1e3, 1e6, np.inf])
def test_no_slider_corner_is_wrongly_called_optimal(kernel, gamma, degree, cost):
    scene = built("moons", 600, 0.35, kernel=kernel, gamma=gamma, degree=degree, coef0=1.0, C=cost)
    machine = fit_scene(scene).machine
    assert machine.state.steps < 200_000
    if machine.verdict.status == "optimal":
        assert checked_gap(machine, scene.xy, 2.0 * scene.places - 1) <= 1e-6
    elif machine.verdict.status == "not-separable":
        assert cost == np.inf and kernel != "rbf"
    else:
        assert machine.verdict.status == "beyond-precision"
        assert cost == np.inf or (kernel == "poly" and gamma >= 1)


def test_shrinking_and_threads_give_a_certified_result_on_many_points():
    scene = built("moons", 3000, 0.3, C=10.0)
    machine = fit_scene(scene).machine
    assert checked_gap(machine, scene.xy, 2.0 * scene.places - 1) <= 1e-6


@pytest.mark.parametrize("kind", ["c-svc", "nu-svc", "one-class"])
def test_a_narrow_kernel_with_a_crowd_of_free_multipliers_is_solved_patch_by_patch(kind):
    scene = configure.with_type(built("two-lines", 3000), kind)
    machine = fit_scene(configure.with_settings(scene, gamma=50.0, nu=0.2)).machine
    assert np.count_nonzero(machine.coefficients * ~machine.at_bound) > 1000
    assert checked_gap(machine, scene.xy, 2.0 * scene.places - 1) <= 1e-6


@pytest.mark.parametrize(("gamma", "local"), [(0.2, False), (3.0, True)])
def test_only_a_narrow_kernel_has_neighbourhoods(gamma, local):
    x = np.random.default_rng(0).normal(size=(1500, 5))
    state = State.zero(problems(Settings(gamma=gamma), x, np.arange(1500) % 2, None)[0][2])
    state.beta[:] = (state.lower + state.upper) / 2
    assert is_narrow(state) == local


def test_nu_svr_does_not_crawl_at_the_largest_cost_and_gamma():
    x, y = built("moons", 2000).xy.T
    x = (x[:, None] - x.mean()) / x.std()
    machine = train(Settings("nu-svr", C=1e6, gamma=1000.0), x, y).machines[0]
    assert machine.verdict.status == "optimal" and checked_gap(machine, x, y) <= 1e-6
    assert machine.state.steps < 600_000


def test_wide_data_is_solved_in_small_rounds():
    x = np.random.default_rng(0).normal(size=(2600, 30))
    y = (x[:, 0] * x[:, 1] > 0).astype(int)
    machine = train(Settings(kernel="poly", gamma=1 / 30, C=10.0), x, y).machines[0]
    assert checked_gap(machine, x, 2.0 * y - 1) <= 1e-6


def test_a_stopped_fit_is_feasible_and_says_so():
    scene, seen = built("moons", 3000, 0.3), []
    fit = fit_scene(scene, watch=lambda progress: seen.append(progress.fraction) or len(seen) == 4)
    assert fit.model.verdict.status == "stopped"
    assert checked_gap(fit.machine, scene.xy, 2.0 * scene.places - 1) == approx(
        fit.model.verdict.certificate.gap
    )
    assert seen == sorted(seen)


def test_the_sigmoid_kernel_reaches_only_a_local_optimum():
    fit = fit_scene(built("moons", kernel="sigmoid"))
    assert fit.model.verdict.status == "local" and fit.machine.margin_width is None
    assert "not convex" in fit_scene(built("moons", kernel="sigmoid", C=np.inf)).notice.text
    assert "not convex" in fit_scene(built("moons", kernel="sigmoid", solver="qp")).notice.text


def test_the_qp_solver_logs_a_closing_gap():
    log = fit_scene(built("two-lines", solver="qp")).machine.state.log
    assert 3 < len(log) < 30 and log[-1].gap < 1e-8
    assert all(line.dual <= 12.606644 and line.primal >= 12.606642 for line in log)


def test_slow_solvers_refuse_past_their_limits(monkeypatch):
    assert (
        "at most 5,000 points" in fit_scene(built("moons", 5001, solver="simplified")).notice.text
    )
    monkeypatch.setattr(interior_point, "MAX_ENTRIES", 2000)
    notice = fit_scene(built("moons", solver="qp")).notice
    assert "rank" in notice.text and notice.remedy == "auto-solver"


@given(st.floats(-299, 0))
def test_our_exp_is_good_to_the_last_digits(x):
    assert simd.exp2(x) == approx(np.exp2(x), rel=6e-16, abs=0)


def test_an_edit_retrains_only_the_machines_of_its_class():
    before = fit_scene(built("three-classes"))
    scene = edits.add_points(before.scene, np.zeros(2), 2)
    after, cold = fit_scene(scene, before.warm_starts()), fit_scene(scene)
    pairs = zip(before.model.machines, after.model.machines, strict=True)
    assert [old.state is new.state for old, new in pairs] == [True, False, False]
    for ours, theirs in zip(after.model.machines, cold.model.machines, strict=True):
        assert ours.values == approx(theirs.values, abs=1e-7)
