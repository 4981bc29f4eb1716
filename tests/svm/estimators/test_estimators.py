import os
import pickle
import signal
import subprocess
import sys
import warnings

import numpy as np
import pytest
from pytest import approx
from sklearn import datasets, svm
from sklearn.exceptions import ConvergenceWarning, NotFittedError
from sklearn.utils.estimator_checks import check_estimator

import svmviz

NAMES = ("SVC", "NuSVC", "SVR", "NuSVR", "OneClassSVM")
X, Y = datasets.make_classification(
    300, 6, n_informative=4, n_classes=3, class_sep=1.5, random_state=0
)
X = (X - X.mean(axis=0)) / X.std(axis=0)


def failures(estimator):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        results = check_estimator(estimator, on_fail=None)
    assert len(results) > 30
    return {each["check_name"] for each in results if each["status"] == "failed"}


@pytest.mark.parametrize("name", NAMES)
def test_it_passes_every_check_that_scikit_learns_own_passes(name):
    assert failures(getattr(svmviz, name)()) <= failures(getattr(svm, name)())


@pytest.mark.parametrize("name", NAMES)
def test_it_has_scikit_learns_defaults(name):
    theirs, ours = getattr(svm, name)().get_params(), getattr(svmviz, name)().get_params()
    theirs.pop("probability", None)
    assert theirs.items() <= ours.items()


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
@pytest.mark.parametrize(
    ("name", "classes"), [(name, 2) for name in NAMES] + [("SVC", 3), ("NuSVC", 3)]
)
def test_it_agrees_with_libsvm(name, classes, kernel):
    x = X / 4 + 0.5 if name == "OneClassSVM" else X
    y = np.sin(X[:, 0] * X[:, 1]) + X[:, 2] if "SVR" in name else Y
    x, y = (x[classes > Y], y[classes > Y]) if "SVC" in name else (x, y)
    options = {
        "kernel": kernel,
        "degree": 2,
        "coef0": 1.0,
        **({"nu": 0.62} if name == "NuSVC" else {}),
        **({"decision_function_shape": "ovo"} if "SVC" in name else {}),
    }
    ours = getattr(svmviz, name)(tol=None, **options).fit(x, y)
    theirs = getattr(svm, name)(tol=1e-6, max_iter=10**6, **options).fit(x, y)
    method = "predict" if "SVR" in name else "decision_function"
    expected = getattr(theirs, method)(x)
    close = 2e-3 * max(1, np.abs(expected).max())
    assert getattr(ours, method)(x) == approx(expected, abs=close)
    assert ours.support_.tolist() == theirs.support_.tolist()
    assert ours.n_support_.tolist() == theirs.n_support_.tolist()
    assert ours.dual_coef_ == approx(theirs.dual_coef_, abs=0.02 * np.abs(theirs.dual_coef_).max())
    assert ours.intercept_ == approx(theirs.intercept_, abs=close)
    if kernel == "linear":
        assert ours.coef_ == approx(theirs.coef_, abs=close)


def test_one_vs_rest_scores_are_scikit_learns():
    ours, theirs = svmviz.SVC(tol=None).fit(X, Y), svm.SVC(tol=1e-7, break_ties=True).fit(X, Y)
    assert ours.decision_function(X) == approx(theirs.decision_function(X), abs=1e-3)
    assert (ours.predict(X) == theirs.predict(X)).all()


def test_a_weight_is_a_scaled_c_and_a_zero_weight_a_missing_row():
    def values(model, x=X, y=Y, **options):
        return model.fit(x, y, **options).decision_function(X)

    scaled = values(svmviz.SVC(C=3, gamma=0.2, tol=None))
    assert values(svmviz.SVC(gamma=0.2, tol=None), sample_weight=np.full(300, 3)) == approx(scaled)
    assert values(
        svmviz.SVC(gamma=0.2, tol=None, class_weight=dict.fromkeys(range(3), 3))
    ) == approx(scaled)
    weights = 3.0 * (np.arange(300) >= 50)
    assert values(svmviz.SVC(gamma=0.2, tol=None), sample_weight=weights) == approx(
        values(svmviz.SVC(C=3, gamma=0.2, tol=None), X[50:], Y[50:])
    )


def test_a_warm_start_saves_steps_and_survives_pickling():
    model = svmviz.SVC(warm_start=True).fit(X, Y)
    cold = model.n_iter_.sum()
    copy = pickle.loads(pickle.dumps(model))
    assert (copy.predict(X) == model.predict(X)).all()
    assert copy.set_params(C=1.01).fit(X, Y).n_iter_.sum() < cold / 2


def test_an_impossible_hard_margin_raises():
    with pytest.raises(svmviz.NotSeparableError):
        svmviz.SVC(kernel="linear", C=float("inf")).fit(X, Y)
    assert issubclass(svmviz.NotSeparableError, ValueError)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"C": -1}, "C must"),
        ({"C": "1"}, "C must"),
        ({"gamma": "big"}, "gamma must"),
        ({"gamma": np.nan}, "γ must"),
        ({"kernel": "gaussian"}, "kernel must"),
        ({"kernel": "precomputed"}, "square"),
        ({"probability": "yes"}, "probability must"),
        ({"degree": 2.5}, "degree"),
        ({"solver": "x"}, "solver must"),
        ({"tol": 0}, "tolerance"),
    ],
)
def test_bad_parameters_are_named(options, words):
    with pytest.raises(ValueError, match=words):
        svmviz.SVC(**options).fit(X, Y)


def test_bad_data_is_named():
    for x, y, words in (
        (X * np.nan, Y, "NaN"),
        (X + np.inf, Y, "infinity"),
        (X, Y[1:], "inconsistent"),
        (X, Y * 0, "two classes"),
    ):
        with pytest.raises(ValueError, match=words):
            svmviz.SVC().fit(x, y)


def test_stopping_early_warns():
    with pytest.warns(ConvergenceWarning):
        assert svmviz.SVC(max_iter=3).fit(X, Y).fit_status_ == 1
    with pytest.warns(ConvergenceWarning):
        assert svmviz.SVC().fit(X, Y, progress=lambda _: True).status_ == "stopped"


@pytest.mark.skipif(os.name != "posix", reason="needs to send SIGINT")
def test_ctrl_c_interrupts_a_long_fit():
    code = (
        "import signal, numpy as np, svmviz; signal.signal(signal.SIGINT, "
        "signal.default_int_handler); r = np.random.default_rng(0)\n"
        "svmviz.SVC(solver='smo', kernel='linear', C=1e6, max_iter=10**12)"
        ".fit(r.normal(size=(2000, 2)), r.integers(2, size=2000), "
        "progress=lambda p: p.steps > 1e4 and print(flush=True))"
    )
    with subprocess.Popen(
        [sys.executable, "-c", code], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert b"KeyboardInterrupt" in process.communicate(timeout=30)[1]


def test_importing_the_package_loads_nothing_heavy():
    code = "import sys, svmviz; print({'PySide6', 'numba', 'sklearn'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_a_failed_refit_leaves_no_model_behind():
    model = svmviz.SVC().fit(X[:, :2], Y)
    with pytest.raises(ValueError, match="two classes"):
        model.fit(X, Y * 0)
    with pytest.raises(NotFittedError):
        model.predict(X)


def test_machines_trained_side_by_side_equal_those_trained_in_turn():
    random = np.random.default_rng(3)
    x, y = random.normal(size=(1200, 3)), random.integers(4, size=1200)
    together, in_turn = svmviz.SVC().fit(x, y), svmviz.SVC().fit(x, y, progress=lambda _: False)
    assert np.array_equal(together.dual_coef_, in_turn.dual_coef_)
