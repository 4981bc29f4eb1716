import math

from svmviz.scene.settings.configure import with_settings
from tests.support import scene_of


def opened(user):
    user.load(scene_of([(1, 3), (0, 2)], [(0, 0), (2, 0), (2, 2)], C=math.inf))
    user.document.toggle_overlay("no-model")
    return user.tab("check")


def answer(user, page, vector, b):
    page.b.setText(b)
    user.enter(page.vectors[page.form.value], vector)
    user.wait(lambda: not page.job.running)
    return page.feedback


def test_an_answer_is_checked_while_the_right_one_stays_hidden(user):
    page = opened(user)
    assert not answer(user, page, "0, -1", "1").correct
    assert list(user.document.selection) == [4]
    assert answer(user, page, "1, -1", "1").correct
    assert answer(user, page, "1, x", "1") is None
    assert "not a number" in page.detail.text()
    assert page.isVisible() and user.document.view.hides_answer


def test_an_edit_takes_the_verdict_away_and_a_kernel_asks_for_alpha(user):
    page = opened(user)
    assert answer(user, page, "1, -1", "1").correct
    user.document.edit("Change kernel", lambda scene: with_settings(scene, kernel="rbf"))
    assert page.feedback is None and not page.headline.isVisible()
    assert page.form.value == "alpha"


def test_a_solver_step_can_be_copied(user, qapp):
    steps = user.tab("steps")
    steps.step_by(1)
    user.wait(lambda: "Step 1 " in steps.place.text())
    for action in steps.copy.menu().actions():
        qapp.clipboard().clear()
        action.trigger()
        assert "the limits for" in qapp.clipboard().text()
