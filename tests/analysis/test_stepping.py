"""The steps shown are checked against calculations written out here."""

from math import inf

import numpy as np
import pytest
from pytest import approx

from svmviz.analysis.explain.stepping import SceneSteps
from svmviz.analysis.fit import fit_scene
from svmviz.analysis.records import Cursor
from svmviz.analysis.scoring.summary import linear_form
from svmviz.svm.solvers.stepper import Stepper
from tests.support import built


def test_two_updates_on_five_points():
    stepping = SceneSteps(built("five-points"))
    # From α = 0 and b = 0, E = −y. Point 3 (0, 0) is the first +; its nearest − is point 2 (0, 2).
    # η = 0 + 4 − 2·0 = 4, and α₂ = 0 + (−1)(−1 − 1)/4 = 1/2 = α₃. So w = (0, −1) and b = 1.
    fit, report = stepping.at(Cursor(step=1), seconds=5)
    step = report.update
    assert step.rows == (2, 1) and step.limits == (0, inf)
    assert (*step.errors, *step.kernel, step.eta, *step.new, step.b) == approx(
        (-1, 1, 0, 4, 0, 4, 0.5, 0.5, 1)
    )
    assert linear_form(fit)[0] == approx((0, -1))
    assert report.violators.tolist() == [4]
    # Point 5 (2, 2) now has f = −1, so E₅ = −2 while E₂ = 0. η = 8 + 4 − 2·4 = 4, L = α₂ − α₅ =
    # 1/2,
    # and α₂ = 1/2 + (−1)(−2 − 0)/4 = 1, α₅ = 1/2. So w = (1, −1), which is the optimum.
    fit, report = stepping.at(Cursor(step=2))
    step = report.update
    assert step.rows == (4, 1) and step.limits == (0.5, inf)
    assert (*step.errors, *step.kernel, step.eta, *step.new, step.b) == approx(
        (-2, 0, 8, 4, 4, 4, 0.5, 1, 1)
    )
    assert fit.model.verdict.status == "optimal" and (report.length, report.ended) == (2, True)


@pytest.mark.parametrize("variant", ["smo", "simplified"])
def test_a_chosen_pair_is_clipped_to_the_box(variant):
    # Points 1 (1, 3), − and 5 (2, 2), +: η = 10 + 8 − 2·8 = 2, so α₅ = (1 + 1)/2 = 1, above C =
    # 0.6.
    stepping = SceneSteps(built("five-points", C=0.6))
    step = stepping.at(Cursor(variant, 1, ((0, 0, 4),)), seconds=5)[1].update
    assert step.chosen
    assert (step.eta, step.unclipped, *step.limits, *step.new) == approx((2, 1, 0, 0.6, 0.6, 0.6))
    # w = 0.6·(1, −1), so b₁ = −1 − w·x₁ = 0.2 and b₂ = 1 − w·x₅ = 1. Neither α is free.
    assert step.offsets == approx((0.2, 1))
    assert variant == "smo" or step.b == approx(0.6)


@pytest.mark.parametrize("variant", ["smo", "simplified"])
@pytest.mark.parametrize("kind", ["c-svc", "nu-svc", "one-class", "svr", "nu-svr"])
def test_going_back_is_exact_and_the_dual_never_falls(variant, kind):
    stepping = SceneSteps(built("two-lines", type=kind))
    stepping.at(Cursor(variant), seconds=20)
    forward = [stepping.at(Cursor(variant, step))[0].machine for step in range(40)]
    for step in (33, 2, 17, 16, 0):
        assert (
            stepping.at(Cursor(variant, step))[0].machine.state.table == forward[step].state.table
        ).all()
    assert (np.diff([machine.verdict.certificate.dual for machine in forward]) >= 0).all()


def test_the_last_step_is_the_real_solvers_result():
    scene = built("two-lines", solver="simplified")
    end = SceneSteps(scene).at(Cursor("simplified", 10**9), seconds=20)[0]
    assert (end.alphas == fit_scene(scene).alphas).all()


def test_a_million_steps_keep_a_bounded_history():
    problem = fit_scene(built("moons", 60, 0.5, kernel="linear", C=1e6)).machine.state.problem
    stepper = Stepper(problem, "smo")
    while stepper.length < 1_000_000:
        stepper.explore()
        assert not stepper.ended
    assert len(stepper._checkpoints) <= 512 and len(stepper.curve) < 600
    late = stepper.at(999_999)[1].state.table
    stepper.at(5)
    assert (stepper.at(999_999)[1].state.table == late).all()
