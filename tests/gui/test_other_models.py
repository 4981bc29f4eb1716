import numpy as np
import pytest

from svmviz.scene.view_state import TABS
from tests.gui.user import SHIFT
from tests.support import built


def test_logistic_regression_retrains_on_a_click_and_hides_the_kernel(user):
    panel = user.window.model
    user.choose(panel.type, "logistic")
    before = user.fit.predictor.line.w
    user.click((-2, 4), keys=SHIFT)
    assert not np.allclose(user.fit.predictor.line.w, before)
    assert panel.kernel.isHidden() and panel.parameters["gamma"].isHidden()


@pytest.mark.parametrize("name", TABS)
def test_every_tab_opens_on_a_model_without_alpha(user, name):
    user.load(built("blobs", type="logistic"))
    tab = user.tab(name)
    if name == "steps":
        user.wait(lambda: "has no α" in tab.text.toPlainText())
    elif name == "worked":
        user.wait(lambda: "has no α" in tab.view.toPlainText())
    assert user.window.status.status.text() in ("Optimal", "No model")
