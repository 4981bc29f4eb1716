"""The Laplacian kernel, beside scikit-learn's."""

import numpy as np
import pytest
from pytest import approx
from sklearn import svm
from sklearn.metrics.pairwise import laplacian_kernel

import svmviz


@pytest.mark.parametrize("dimensions", [2, 5, 30])
@pytest.mark.parametrize("solver", ["auto", "smo", "qp"])
def test_it_gives_the_model_of_scikit_learns_precomputed_kernel(dimensions, solver):
    random = np.random.default_rng(0)
    x, new = random.normal(size=(150, dimensions)), random.normal(size=(40, dimensions))
    y = x[:, 0] * x[:, 1] > 0
    gamma = 1 / dimensions
    ours = svmviz.SVC(kernel="laplacian", gamma=gamma, C=5, tol=1e-8, solver=solver).fit(x, y)
    theirs = svm.SVC(kernel="precomputed", C=5, tol=1e-8).fit(laplacian_kernel(x, gamma=gamma), y)
    expected = theirs.decision_function(laplacian_kernel(new, x, gamma=gamma))
    assert ours.decision_function(new) == approx(expected, abs=1e-5)
    assert set(ours.support_) == set(theirs.support_)
