"""scikit-learn's own SVM tests, run from the installed package against our estimators."""

import os
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import sklearn

# The tests that fail on purpose, under their names in this release. docs/python.md has the reasons.
LISTED_RELEASE = "1.9."
DIFFERENCES = {
    "A negative weight is an error": [
        "test_negative_sample_weights_mask_all_samples",
        "test_negative_weights_svc_leave_just_one_label",
        "test_negative_weights_svc_leave_two_labels",
        "test_negative_weight_equal_coeffs",
    ],
    "Ties are always broken": ["test_svc_ovr_tie_breaking", "test_svc_invalid_break_ties_param"],
    "Probabilities are not deprecated": [
        "test_probability_raises_futurewarning",
        "test_svc_nusvc_probA_probB_deprecated",
    ],
    "A kernel function is checked, and predicts from the support vectors": [
        "test_svr_errors",
        "test_custom_kernel_not_array_input",
    ],
    "A model of dense rows predicts sparse ones": ["test_bad_input"],
    "A ν that leaves no margin is an error": ["test_n_iter_libsvm"],
    "A fit that is solved within the step limit does not warn": [
        "test_timeout",
        "test_libsvm_convergence_warnings",
    ],
    "Messages and private attributes are our own": [
        "test_svc_nonfinite_params",
        "test_tweak_params",
        "test_svc_raises_error_internal_representation",
    ],
}
MOST_FAILURES = 41  # in that release. A listed test may have other cases, which must go on passing.
LEAST_SHARE = 0.8  # that must pass in any release, whatever the tests are called


def run_their_tests(folder):
    """The names of the cases that passed, and of those that failed."""
    here, report = Path(__file__).parent, folder / "report.xml"
    paths = os.pathsep.join([str(here), str(here.parents[1])])
    command = [sys.executable, "-m", "pytest", "-q", "--tb=line", f"--junitxml={report}"]
    command += ["-p", "sklearn_plugin", "--pyargs", "sklearn.svm.tests", "-k", "not test_bounds"]
    environment = os.environ | {"PYTHONPATH": paths, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    subprocess.run(command, cwd=folder, env=environment, check=False)
    passed, failed = [], []
    for case in ElementTree.parse(report).iter("testcase"):
        endings = {child.tag for child in case}
        if endings & {"failure", "error"}:
            failed.append(case.get("name"))
        elif "skipped" not in endings:
            passed.append(case.get("name"))
    return passed, failed


def test_scikit_learns_tests_fail_only_for_the_deliberate_differences(tmp_path):
    passed, failed = run_their_tests(tmp_path)
    assert len(passed) > 100
    assert len(passed) >= LEAST_SHARE * (len(passed) + len(failed))
    if sklearn.__version__.startswith(LISTED_RELEASE):
        listed = {name for names in DIFFERENCES.values() for name in names}
        assert {name.partition("[")[0] for name in failed} <= listed
        assert len(failed) <= MOST_FAILURES
