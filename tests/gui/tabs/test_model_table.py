"""Pinning models, and the table of them."""

import math

from PySide6.QtGui import QGuiApplication

from svmviz.formats.scenes import scene_file
from svmviz.gui.tabs.scoring.models import pin_models
from svmviz.scene.scene import Saved
from svmviz.scene.settings.configure import with_settings
from tests.support import built


def test_pins_are_copied_saved_restored_and_marked_when_the_data_changes(user):
    user.load(built("blobs", kernel="linear"))
    document = user.area.document
    for cost in (0.01, 1.0, math.inf):
        document.edit("C", lambda scene, cost=cost: with_settings(scene, C=cost))
        user.settle()
        user.window.menus.actions["Pin this model"].trigger()
    page = user.window.tab_pane.tabs["models"]
    page.copies["CSV"].click()
    lines = QGuiApplication.clipboard().text().splitlines()
    assert lines[0] == "Model,w,b,Margin,SVs,Σξ,Training errors" and len(lines) == 4
    assert page.shared.text() == "Every row: C-SVC, Linear kernel"
    assert page.table.item(0, 0).text() == "C = 0.01" and "C-SVC" in lines[1]
    assert document.work.draft.edited
    assert scene_file.decode(scene_file.encode(Saved(user.scene))).scene.pins == user.scene.pins
    page.table.selectRow(0)
    page.restore.click()
    assert user.scene.settings.C == 0.01
    page.remove.click()
    user.click((0, 0))
    assert page.table.rowCount() == 2 and page.table.item(0, 0).text() == "other data"


def test_a_hidden_answer_cannot_be_pinned(user):
    user.load(built("blobs"))
    user.area.document.toggle_overlay("no-model")
    user.settle()
    pin_models(user.area)
    assert not user.scene.pins
