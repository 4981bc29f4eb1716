from dataclasses import replace

import numpy as np
import pytest

from svmviz.analysis.explain.worked import worked_solution
from svmviz.analysis.fit import fit_scene
from svmviz.analysis.picture.inspection import about_place
from svmviz.analysis.scoring import report
from svmviz.analysis.scoring.cross_validation import cross_validate
from svmviz.analysis.scoring.folds import folds
from svmviz.analysis.scoring.metrics import ACCURACY
from svmviz.analysis.tuning.trials import Fold, mean_of
from svmviz.errors import InputError
from svmviz.formats.scenes import scene_file
from svmviz.scene import edits
from svmviz.scene.datasets.catalog import build
from svmviz.scene.scene import Saved, Split
from svmviz.scene.settings import configure
from svmviz.scene.settings.threshold import with_threshold


@pytest.fixture
def scene():
    return with_threshold(configure.with_split(build("moons", noise=0.3), Split(0.3)), 0.6)


@pytest.mark.parametrize("kind", ["c-svc", "nu-svc", "logistic"])
def test_the_positive_class_is_answered_where_f_is_above_the_threshold(scene, kind):
    fit = fit_scene(configure.with_type(scene, kind))
    f = fit.predictor.function(scene.x)
    assert ((f > 0) & (f < 0.6)).any()
    assert np.array_equal(fit.predicted, f > 0.6)
    assert np.array_equal(fit.classify(scene.x), f > 0.6)
    assert np.array_equal(fit.wrong, (f > 0.6) != scene.places)


def test_the_pointer_names_the_class_on_its_side_of_the_threshold(scene):
    fit = fit_scene(scene)
    between = scene.xy[(fit.values > 0) & (fit.values < 0.6)][0]
    assert "predicted class −1" in about_place(fit, between)


def test_a_scene_file_keeps_the_threshold(scene):
    assert scene_file.decode(scene_file.encode(Saved(scene))).scene.threshold == 0.6


def test_another_task_a_third_class_and_an_empty_plane_start_at_0(scene):
    assert configure.with_type(scene, "one-class").threshold == 0
    assert edits.add_class(scene).threshold == 0
    assert edits.clear(scene).threshold == 0


def test_choosing_the_other_positive_class_changes_no_answer(scene):
    before = fit_scene(scene).predicted
    after = fit_scene(edits.make_positive(scene, 0)).predicted
    assert np.array_equal(after, 1 - before)


def test_three_classes_take_no_threshold():
    scene = build("three-classes")
    with pytest.raises(InputError, match="two classes"):
        with_threshold(scene, 0.5)
    fit = fit_scene(replace(scene, threshold=0.5))  # as from a file that was edited by hand
    assert np.array_equal(fit.classify(scene.x), fit.model.predict(scene.x))


def test_a_score_at_a_threshold_says_so(scene):
    fit = fit_scene(scene)
    assert "Scored at threshold" in report.as_text(fit)
    assert report.as_json(fit)["settings"]["threshold"] == 0.6
    assert "threshold" not in report.as_text(fit_scene(with_threshold(scene, 0)))


def test_the_worked_solution_says_that_its_boundary_is_not_the_plots(scene):
    assert "threshold" in worked_solution(fit_scene(scene))[0].text


def test_tuning_scores_a_setting_at_the_threshold_as_cross_validation_does(scene):
    scene = with_threshold(scene, 1.2)
    trials = [Fold.of(fold).trials([scene.settings], ACCURACY)[0] for fold in folds(scene, 5)]
    expected = cross_validate(scene, 5).score(ACCURACY)
    assert expected < cross_validate(with_threshold(scene, 0), 5).score(ACCURACY) - 0.05
    assert mean_of(trials).score == pytest.approx(expected, abs=0.01)
