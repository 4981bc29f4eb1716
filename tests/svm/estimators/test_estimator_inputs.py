"""Sparse rows, kernel matrices and kernel functions; probabilities; and predicting many classes."""

import pickle
import tracemalloc

import numpy as np
import pytest
from pytest import approx
from scipy import sparse
from sklearn import datasets, svm
from sklearn.metrics.pairwise import laplacian_kernel, rbf_kernel
from sklearn.model_selection import cross_val_score

import svmviz
from svmviz.svm import shared_sums
from svmviz.svm.estimators.sparse_rows import SparseRows
from svmviz.svm.settings import Settings
from svmviz.svm.train import train

X, Y = datasets.make_blobs(120, 4, centers=3, cluster_std=4, random_state=0)
X = X / 5
WORDS = sparse.csr_array(sparse.random(120, 2000, density=0.02, random_state=0))
WORDS = sparse.hstack([WORDS, X.clip(0)], format="csr")  # A few words are in most texts.


def values(model, x):
    return getattr(model, "decision_function", model.predict)(x)


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf", "laplacian"])
@pytest.mark.parametrize("name", ["SVC", "SVR", "OneClassSVM"])
def test_sparse_rows_give_the_model_of_their_table(name, kernel):
    def fitted(x):
        return getattr(svmviz, name)(kernel=kernel, tol=None).fit(x[:90], Y[:90])

    table = WORDS.toarray()
    of_sparse, of_table = fitted(WORDS), fitted(table)
    expected = approx(values(of_table, table), abs=1e-5)
    assert sparse.issparse(of_sparse.support_vectors_)
    assert values(of_sparse, WORDS) == expected
    assert values(of_sparse, table) == expected
    assert values(of_table, WORDS) == expected
    if kernel == "linear":
        assert of_sparse.coef_.toarray() == approx(of_table.coef_, abs=1e-5)


@pytest.mark.parametrize("kernel", ["rbf", "laplacian"])
def test_any_block_of_sparse_rows_has_the_kernels_own_values(kernel):
    function = Settings(kernel=kernel, gamma=0.1).kernel_function
    expected = function.matrix(WORDS.toarray(), WORDS.toarray())
    source, backwards = SparseRows(function, WORDS), np.arange(120)[::-1].copy()
    for rows, columns in ((backwards, np.array([7, 3, 7])), (np.array([5]), backwards)):
        assert source.between(rows, columns) == approx(expected[np.ix_(rows, columns)])


def test_sparse_rows_may_be_of_any_width():
    wide = sparse.csr_array((WORDS.data, WORDS.indices * 10**6, WORDS.indptr), (120, 21 * 10**8))
    model = svmviz.SVC(kernel="linear", C=10).fit(wide, Y)
    assert model.score(wide, Y) == 1
    assert model.coef_.shape == (3, 21 * 10**8)


def test_a_matrix_a_function_and_a_name_give_the_same_model():
    expected = svmviz.SVC(kernel="laplacian", gamma=0.25, tol=None).fit(X, Y).decision_function(X)
    for kernel, x in (("precomputed", laplacian_kernel(X)), (laplacian_kernel, X)):
        model = pickle.loads(pickle.dumps(svmviz.SVC(kernel=kernel, tol=None).fit(x, Y)))
        assert model.decision_function(x) == approx(expected, abs=1e-5)


def test_cross_validation_cuts_a_precomputed_matrix_both_ways():
    ours = cross_val_score(svmviz.SVC(kernel="precomputed"), rbf_kernel(X), Y)
    assert ours == approx(cross_val_score(svmviz.SVC(gamma="auto"), X, Y))


def test_a_warm_start_notices_another_matrix():
    model = svmviz.SVC(kernel="precomputed", tol=None, warm_start=True).fit(rbf_kernel(X), Y)
    matrix = rbf_kernel(X, gamma=3)
    cold = svmviz.SVC(kernel="precomputed", tol=None).fit(matrix, Y)
    assert values(model.fit(matrix, Y), matrix) == approx(values(cold, matrix), abs=1e-5)


def test_a_kernel_function_may_take_texts():
    def shared_letters(some, others):
        return [[len(set(a) & set(b)) for b in others] for a in some]

    model = svmviz.SVC(kernel=shared_letters).fit(["abc", "abd", "xyz", "xyw"], [0, 0, 1, 1])
    assert model.predict(["ab", "xy"]).tolist() == [0, 1]


@pytest.mark.parametrize("classes", [2, 3])
def test_probabilities_are_as_confident_as_the_model_is_right(classes):
    x, y = datasets.make_blobs(600, centers=classes, cluster_std=1.5, random_state=0)
    ours = svmviz.SVC(probability=True, random_state=0).fit(x, y).predict_proba(x)
    assert ours.sum(axis=1) == approx(1)
    likeliest = ours.argmax(axis=1)
    assert np.mean(likeliest == svm.SVC().fit(x, y).predict(x)) > 0.95
    assert ours.max(axis=1).mean() == approx(np.mean(likeliest == y), abs=0.05)
    assert not hasattr(svmviz.SVC(), "predict_proba")


def test_an_infinite_c_keeps_every_point_in_the_tube_or_raises():
    x = np.linspace(0, 5, 30)[:, None]
    y = np.sin(x[:, 0])
    model = svmviz.SVR(C=np.inf, epsilon=0.05, tol=None).fit(x, y)
    assert np.abs(model.predict(x) - y).max() == approx(0.05, abs=1e-6)
    with pytest.raises(svmviz.NotSeparableError):
        svmviz.SVR(C=np.inf, kernel="linear").fit(x, y)


@pytest.mark.parametrize("features", [3, 30])
@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
@pytest.mark.parametrize("multiclass", ["ovo", "ovr"])
def test_shared_sums_equal_each_machines_own(multiclass, kernel, features):
    x, y = datasets.make_blobs(90, features, centers=6, cluster_std=6, random_state=0)
    x = x / 20
    model = train(Settings(kernel=kernel, multiclass=multiclass), x, y + (y > 2))
    expected = np.array([machine.function(x) for machine in model.machines])
    sums = shared_sums.shared_sums(model.machines)
    assert sums(x) == approx(expected, abs=1e-8)
    assert sums(x[:2]) == approx(expected[:, :2], abs=1e-8)


@pytest.mark.parametrize("most_normals", [0, shared_sums.MOST_NORMALS])
def test_a_linear_model_far_from_the_origin_predicts_as_one_near_it(most_normals, monkeypatch):
    monkeypatch.setattr(shared_sums, "MOST_NORMALS", most_normals)
    near, far = (svmviz.SVC(kernel="linear", tol=None).fit(X + shift, Y) for shift in (0, 1e7))
    assert far.decision_function(X + 1e7) == approx(near.decision_function(X), abs=1e-4)


def test_many_classes_predict_in_little_memory_and_pickle_small():
    x, y = datasets.make_blobs(600, 5, centers=150, random_state=0)
    ours, theirs = svmviz.SVC().fit(x, y), svm.SVC(break_ties=True).fit(x, y)
    assert np.mean(ours.predict(x) == theirs.predict(x)) > 0.99
    assert ours.predict(x[:1]) == ours.predict(x)[0]
    tracemalloc.start()
    ours.predict(np.tile(x, (5, 1)))  # All its values of f would take 270 MB.
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100e6
    # Ours also has a duality gap and an objective for each pair.
    assert len(pickle.dumps(ours)) < 1.5 * len(pickle.dumps(theirs))
