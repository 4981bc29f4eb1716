"""The 3-D views: their model, their axes and their opening angle."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QRectF
from sklearn.svm import SVC

from svmviz.analysis.explain.worked import worked_solution
from svmviz.analysis.fit import fit_scene
from svmviz.analysis.picture import view3d
from svmviz.formats.exports.script import sklearn_script
from svmviz.formats.exports.typeset import as_markdown
from svmviz.gui.common import theme
from svmviz.gui.export import figure_files, figures
from svmviz.gui.view3d.projection import Projection, opening_camera
from svmviz.scene.inputs.columns import Column
from svmviz.scene.settings import panes
from svmviz.scene.view_state import TABS, Camera, ViewState
from tests.gui.drawing import Drawing
from tests.support import built

MAPPED = {
    "bowl": lambda x, y: [x, y, x**2 + y**2],
    "products": lambda x, y: [x**2, 2**0.5 * x * y, y**2],
}


@pytest.mark.parametrize("name", MAPPED)
def test_the_lifted_model_is_a_linear_svm_of_the_mapped_points(name):
    fit = fit_scene(panes.lifted(built("moons"), name))
    features = np.column_stack(MAPPED[name](*fit.scene.xy.T))
    theirs = SVC(kernel="linear", C=fit.scene.settings.C, tol=1e-8).fit(features, fit.scene.places)
    assert fit.values == pytest.approx(theirs.decision_function(features), abs=1e-3)


def test_the_plot_beside_the_feature_map_shows_the_lifted_model_and_leaves_the_scene(user):
    user.load(built("moons"))
    mine = user.scene
    user.document.change_view(view="lift")
    errors = user.fit.wrong.sum()
    assert errors > fit_scene(mine).wrong.sum()
    assert f"with {errors} errors" in user.area.view3d.caption.text()
    assert not user.window.model.parameters["gamma"].isVisible()
    user.document.change_view(view="plane")
    assert user.scene is mine and user.fit.scene.settings == mine.settings


@pytest.mark.parametrize("name", MAPPED)
@pytest.mark.parametrize("data", ["circles", "moons", "two-lines"])
def test_the_feature_map_opens_nearly_edge_on(data, name):
    geometry = view3d.lift(fit_scene(built(data)), name)
    outline = Projection(opening_camera(geometry), QRectF(0, 0, 600, 400))(geometry.planes[0][1])
    long, short = np.linalg.svd(outline - outline.mean(axis=0), compute_uv=False)
    assert short < 0.2 * long


def test_the_users_own_angle_outlasts_another_picture(user):
    user.document.change_view(view="height", camera=Camera(1.0, 0.7))
    user.settle()
    user.document.change_view(view="lift")
    user.settle()
    assert user.area.view3d.canvas.camera == Camera(1.0, 0.7)


@pytest.mark.parametrize("size", [(600, 600), (700, 450)])
def test_the_cube_fills_its_area(size):
    corners = np.array(np.meshgrid([-1, 1], [-1, 1], [-1, 1])).reshape(3, -1).T
    pixels = Projection(Camera(), QRectF(0, 0, *size))(corners)
    assert np.ptp(pixels, axis=0) == pytest.approx(size)


@pytest.mark.parametrize("view", ["height", "lift"])
def test_the_axes_have_ticks_and_the_columns_names(qapp, tmp_path, view):
    scene = replace(built("circles"), columns=(Column("mass"), Column("span")))
    content = figures.FigureContent(scene, theme.LIGHT, ViewState(view))
    figure_files.export(content, tmp_path / "figure.svg")
    texts = Drawing((tmp_path / "figure.svg").read_bytes()).texts
    assert {"mass", "span"} <= set(texts) and texts.count("0") == 3


@pytest.mark.parametrize("name", MAPPED)
def test_every_tab_and_the_script_take_the_lifted_model(user, name):
    user.load(built("circles", 20))
    user.document.change_view(view="lift", feature_map=name)
    assert "def " in sklearn_script(user.fit).decode()  # It has to define the kernel.
    assert "K(x, z)" in as_markdown(worked_solution(user.fit))
    for tab in TABS:
        user.document.change_view(tab=tab)
        assert user.fit.scene.settings.kernel == name and user.fit.model
