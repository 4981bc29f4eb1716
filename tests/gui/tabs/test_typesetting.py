import re
import subprocess
import sys
import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter

from svmviz.analysis.explain.prose import Formula, Grid, Heading, Paragraph, common_writer
from svmviz.analysis.explain.worked import worked_solution
from svmviz.analysis.fit import fit_scene
from svmviz.cli import main
from svmviz.formats.exports.formula_breaks import pieces
from svmviz.formats.exports.formulas import outline, plain_formula
from svmviz.formats.exports.typeset import as_text
from svmviz.gui.common.theme import DARK, LIGHT
from svmviz.gui.tabs.solution import worked
from svmviz.gui.typesetting import boxes
from svmviz.gui.typesetting.layout import Style, block_box
from svmviz.gui.typesetting.pdf import paginate
from svmviz.svm.kernels.catalog import KERNELS
from tests.support import built

PANE = Style(LIGHT, 18, 560)


def leaves(box, y=0.0):
    """Each word and formula, with the height of its baseline."""
    if not isinstance(box.content, tuple):
        return [(box.content, y)]
    return [leaf for part in box.content for leaf in leaves(part.box, y + part.y)]


def opened(user):
    user.load(built("five-points"))
    tab = user.tab("worked")
    user.wait(lambda: "n = 5" in tab.view.toPlainText())
    return tab


def test_fractions_stack_and_sums_have_limits_below():
    assert outline(r"\frac{10}{20}", True).width < outline("1020", True).width
    assert outline(r"\frac{10}{20}", True).descent > 0.5
    below, beside = outline(r"\sum_{i,j}", True), outline(r"\sum_{i,j}", False)
    assert below.descent > beside.descent + 0.5 and below.width < beside.width


def test_a_negative_number_is_not_spaced_as_a_difference():
    assert outline("(1, -1)", True).width == pytest.approx(outline("(1, {-1})", True).width)
    assert plain_formula(r"b = -1 - (-\frac{1}{2})") == "b = −1 − (−1/2)"


def test_a_formula_breaks_only_between_terms():
    latex = r"f = -2 \cdot (a - b) + \frac{c + d}{2} - \| x - z \|^2 \quad g"
    assert [piece.latex.removeprefix("{} ") for piece in pieces(latex)] == [
        "f",
        r"= -2 \cdot (a - b)",
        r"+ \frac{c + d}{2}",
        r"- \| x - z \|^2",
        "g",
    ]


def test_a_name_is_not_left_alone_on_the_first_line(qapp):
    right_side = "= a + b + c + d"
    narrow = Style(LIGHT, 18, boxes.math_box("{}" + right_side, 18, display=True).width + 5)
    name, first_term, *_, last_term = leaves(block_box(Formula("f(x)" + right_side), narrow))
    assert name[1] == first_term[1] < last_term[1]


def test_inline_mathematics_shares_the_baseline_of_its_words(qapp):
    found = leaves(block_box(Paragraph(r"So $\frac{1}{2} y_j$ is $x^2$."), PANE))
    assert len(found) == 5 and len({y for _, y in found}) == 1


def test_a_class_name_is_never_typeset(qapp):
    block = Paragraph("Class @.", (r"$\frac{a}$@<b>",))
    words = [content.text for content, _ in leaves(block_box(block, PANE))]
    assert words == ["Class", r"$\frac{a}$@<b>."]
    assert as_text([block]) == r"Class $\frac{a}$@<b>."


@pytest.mark.parametrize("kernel", KERNELS)
def test_the_answer_comes_first_and_every_formula_and_table_fits_the_pane(qapp, kernel):
    blocks = worked_solution(fit_scene(built("moons", kernel=kernel, C=1.0)))
    assert blocks[0].section == "The answer" and blocks[1].highlighted
    for block in blocks:
        if isinstance(block, Formula | Grid | Paragraph):
            assert block_box(block, PANE).width <= PANE.width + 1e-6, block


def test_formulas_take_the_colour_of_the_text(qapp):
    image = QImage(200, 100, QImage.Format.Format_RGB32)
    image.fill(Qt.GlobalColor.black)
    with QPainter(image) as painter:
        boxes.paint(painter, boxes.Placed(boxes.math_box("x + 1", 60), 0, 70), DARK)
    colours = {image.pixelColor(x, y).name() for x in range(200) for y in range(100)}
    assert DARK.ink in colours


def test_numbers_written_together_are_all_fractions_or_all_decimals():
    write, exact = common_writer([0.5, 46.7], 0.0)
    assert exact and (write(0.5), write(46.7)) == (r"\frac{1}{2}", r"\frac{467}{10}")
    write, exact = common_writer([0.5, 2**0.5], 0.0)
    assert not exact and write(0.5) == "0.5"


def test_no_step_mixes_fractions_and_decimals(user):
    user.load(built("five-points", kernel="rbf", gamma=0.5, C=0.5))
    tab = user.tab("steps")
    user.press(tab.step)
    user.wait(lambda: "η" in tab.text.toPlainText())
    text = tab.text.toPlainText()
    assert "0.5" in text and "1/2" not in text


def test_a_section_unfolds_by_keyboard_and_stays_open_through_an_edit(user):
    view = opened(user).view
    assert view.toPlainText().startswith("The answer\nw = (1, −1), b = 1, x2 = x1 + 1, width = √2")
    assert "They hold" not in view.toPlainText()
    view.setFocus()
    user.type("\t" * (list(view.fold_buttons).index("The KKT conditions") + 1))
    assert view.fold_buttons["The KKT conditions"].hasFocus()
    user.key(Qt.Key.Key_Space)
    user.wait(lambda: "They hold at all 5" in view.toPlainText())
    user.click((3, 1), Qt.MouseButton.RightButton)
    user.wait(lambda: "They hold at all 6" in view.toPlainText())


def test_typesetting_is_off_the_gui_thread_and_skips_folded_sections(user, monkeypatch):
    calls = []

    def recorded(latex, display):
        calls.append((latex, threading.current_thread()))
        return outline(latex, display)

    monkeypatch.setattr(boxes, "outline", recorded)
    tab = opened(user)
    assert not any(r"\xi" in latex for latex, _ in calls)
    user.press(tab.fold)
    user.wait(lambda: "They hold" in tab.view.toPlainText())
    assert any(r"\xi" in latex for latex, _ in calls)
    assert threading.main_thread() not in {thread for _, thread in calls}


def test_the_solution_waits_for_a_drag_to_rest(user):
    tab = opened(user)
    answer = tab.blocks[1]
    tab._drag_rest.setInterval(60_000)
    user.drag((2, 2), (2.2, 1.8), (2.5, 1.5), release=False)
    user.wait(tab._drag_rest.isActive)
    user.settle()
    assert tab.blocks[1] == answer
    user.release()
    user.wait(lambda: tab.blocks[1] != answer)


def test_pages_break_between_blocks_and_never_after_a_heading():
    blocks = [Paragraph("a"), Heading("b"), Paragraph("c"), Paragraph("d"), Paragraph("e")]
    assert paginate(blocks, [70, 10, 30, 60, 1], 100) == [[0], [1, 2, 3], [4]]


def test_the_tab_saves_a_pdf(user, monkeypatch, tmp_path):
    monkeypatch.setattr(worked, "ask_save_path", lambda *_: tmp_path / "a.pdf")
    opened(user).save.menu().actions()[2].trigger()
    assert len(re.findall(rb"/Type /Page\b", (tmp_path / "a.pdf").read_bytes())) >= 2


@pytest.mark.parametrize(
    ("name", "start"), [("a.md", b"# Worked"), ("a.tex", rb"\documentclass"), ("a.PDF", b"%PDF")]
)
def test_explain_writes_the_format_that_the_name_asks_for(qapp, tmp_path, name, start):
    assert main(["explain", "five-points", "-o", str(tmp_path / name)]) == 0
    assert (tmp_path / name).read_bytes().startswith(start)


@pytest.mark.parametrize("words", [["a.docx"], ["a.pdf", "--latex"]])
def test_explain_refuses_a_format_that_it_cannot_write(tmp_path, capsys, words):
    assert main(["explain", "five-points", "-o", str(tmp_path / words[0]), *words[1:]]) == 2
    assert "must end in" in capsys.readouterr().err and not (tmp_path / words[0]).exists()


def test_the_window_imports_no_typesetting_library():
    code = "import sys, svmviz.gui.session; assert not {'ziamath', 'latex2mathml'} & {*sys.modules}"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_solution_of_earlier_data_is_faded_when_the_tab_opens_again(user):
    tab = opened(user)
    user.document.change_view(tab=None)
    user.load(built("blobs"))
    user.document.change_view(tab="worked")
    assert "n = 5" in tab.view.toPlainText() and tab.view.widget().outdated
    user.wait(lambda: "n = 60" in tab.view.toPlainText())
    assert not tab.view.widget().outdated
