"""Figures for print, and the charts in the tabs."""

from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from pypdfium2 import PdfDocument
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QWidget

from svmviz import cli
from svmviz.formats.scenes import scene_file
from svmviz.gui.common import dialogs
from svmviz.scene.scene import Saved, Split
from svmviz.scene.settings import configure
from svmviz.scene.view_state import ViewState
from tests.gui.drawing import Drawing
from tests.support import built


@pytest.fixture
def render(qapp, tmp_path):
    def run(name, *options, source="moons"):
        assert cli.main(["render", str(source), "-o", str(tmp_path / name), *options]) == 0
        return tmp_path / name

    return run


def pdf_of(path):
    return PdfDocument(path)[0]


def pixels_of(path):
    if path.suffix == ".pdf":
        return np.array(pdf_of(path).render(3).to_pil().convert("RGB")).astype(int)
    image = QImage(str(path))
    image = image.convertToFormat(QImage.Format.Format_RGB32)
    pixels = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), -1, 4)
    return pixels[..., :3].astype(int)


def test_each_format_states_its_size_in_millimetres(render):
    size = "--size", "85x60mm", "--dpi", "600"
    with Image.open(render("f.png", *size)) as png:
        assert png.size == (2008, 1417) and png.info["dpi"] == pytest.approx((600, 600), abs=0.2)
    svg = ElementTree.parse(render("f.svg", *size)).getroot()
    assert (svg.get("width"), svg.get("height")) == ("85mm", "60mm")
    points = pdf_of(render("f.pdf", *size)).get_size()
    assert np.array(points) * 25.4 / 72 == pytest.approx((85, 60), abs=0.2)


@pytest.mark.parametrize("points", [7, 11])
def test_a_label_has_its_font_size_in_points(render, points):
    options = "--size", "120x90mm", "--font-size", str(points), "--xlabel", "HHHH"
    svg = ElementTree.parse(render("f.svg", *options)).getroot()
    label = next(node for node in svg.iter() if node.text == "HHHH")
    mm = float(label.get("font-size")) * 120 / float(svg.get("viewBox").split()[2])
    assert mm * 72 / 25.4 == pytest.approx(points, rel=0.001)
    text = pdf_of(render("f.pdf", *options)).get_textpage()
    _, bottom, _, top = text.get_charbox(text.search("HHHH").get_next()[0])
    capitals = top - bottom
    assert 0.65 < capitals / points < 0.78  # the height of a capital in any usual typeface


def test_limits_may_be_negative_and_are_the_ends_of_the_axes(render):
    texts = Drawing(render("f.svg", "--xlim", "-30,-20", "--ylim", "-70,-60").read_bytes()).texts
    ticks = [float(text.replace("−", "-")) for text in texts if text[1:].isdecimal()]
    ticks = [tick for tick in ticks if abs(tick) > 1]  # The classes are −1 and +1.
    assert {-30, -70} <= set(ticks)
    assert all(-30 <= tick <= -20 or -70 <= tick <= -60 for tick in ticks)


def test_the_users_text_stays_text_and_the_caption_states_the_settings(render):
    words = "--title", "<b>A & B</b>", "--ylabel", "$y_1$", "--caption", "--no-legend", "-C", "7"
    texts = Drawing(render("f.svg", *words).read_bytes()).texts
    assert {"<b>A & B</b>", "$y_1$"} <= set(texts) and "f = 0" not in texts
    assert "RBF kernel, C = 7, γ = 2" in " ".join(texts)  # Qt starts a new text at a Greek letter.


@pytest.mark.parametrize("suffix", ["png", "svg", "pdf"])
@pytest.mark.parametrize("more", [[], ["--view", "height"], ["--points", "20000"]])
def test_a_grey_figure_has_no_colour(render, suffix, more):
    pixels = pixels_of(render(f"f.{suffix}", "--grey", "--size", "85x60mm", *more))
    assert np.ptp(pixels, axis=2).max() <= 2 and pixels.min() < 90


@pytest.mark.parametrize(
    "options",
    ["--size 85mmx60", "--xlim 3,-2", "--xlim 1", "--ylim 0,inf", "--dpi 0", "--size 15x10mm"],
)
def test_a_bad_option_is_refused_and_writes_nothing(qapp, tmp_path, options):
    assert cli.main(["render", "moons", "-o", str(tmp_path / "f.png"), *options.split()]) == 2
    assert not (tmp_path / "f.png").exists()


def test_render_draws_the_saved_solver_step(render, tmp_path):
    pictures = []
    for step in (1, 5):
        view = ViewState(tab="steps", solver_step=step)
        scene_file.save(tmp_path / "s.svmviz", Saved(built("moons", 20), view))
        pictures.append(render("f.svg", source=tmp_path / "s.svmviz").read_bytes())
    assert pictures[0] != pictures[1] and "Violates KKT" in Drawing(pictures[0]).texts


def test_the_dialog_previews_complains_and_saves(user, monkeypatch, tmp_path):
    user.window.exporter.figure()
    dialog = user.window.exporter.dialog
    dialog.fields["size"].setText("85x")
    assert "Size" in dialog.complaint.text() and not dialog.save.isEnabled()
    dialog.fields["size"].setText("80x40mm")
    user.wait(lambda: not dialog.job.running)
    assert dialog.preview.pixmap().width() == 2 * dialog.preview.pixmap().height()
    monkeypatch.setattr(dialogs, "ask_save_path", lambda *_: tmp_path / "f.svg")
    user.press(dialog.save)
    user.wait((tmp_path / "f.svg").exists)
    assert ElementTree.parse(tmp_path / "f.svg").getroot().get("width") == "80mm"


@pytest.mark.parametrize("name", ["steps", "scores"])
def test_each_chart_in_a_tab_can_be_copied_and_saved(user, monkeypatch, tmp_path, name):
    user.document.edit("Hold out", lambda scene: configure.with_split(scene, Split(0.3)))
    tab = user.tab(name)
    if name == "steps":
        tab.go_to(3)
    else:
        user.wait(tab.chart.isVisible)
    user.settle()
    charts = [
        each
        for each in tab.findChildren(QWidget)
        if each.isVisible() and "Copy the chart" in [action.text() for action in each.actions()]
    ]
    assert len(charts) >= 2
    paths = []
    monkeypatch.setattr(dialogs, "ask_save_path", lambda *_: paths[-1])
    for number, chart in enumerate(charts):
        copy, save = chart.actions()
        copy.trigger()
        assert QGuiApplication.clipboard().image().size() == 3 * chart.size()
        for suffix in ("png", "svg", "pdf"):
            paths.append(tmp_path / f"{name}{number}.{suffix}")
            save.trigger()
            assert np.ptp(pixels_of(paths[-1])) > 100
        assert Drawing(paths[-2].read_bytes()).texts
        assert pdf_of(paths[-1]).get_textpage().count_chars()
