"""The calls in a real Jupyter kernel, which each test starts."""

import base64
import os
import sys
from pathlib import Path

import nbformat
import pytest
from jupyter_client import KernelManager
from jupyter_client.kernelspec import KernelSpecManager
from nbclient import NotebookClient

ROOT = Path(__file__).parents[2]
# On Windows, the library that talks to the kernel warns that it starts a thread of its own.
pytestmark = pytest.mark.filterwarnings("ignore:Proactor event loop:RuntimeWarning")

# Python runs this as it starts. In a window's process it adds a point, and closes the window.
USER = """
import sys

if sys.orig_argv[-1] == "show":
    from PySide6.QtCore import QPoint, Qt, QTimer
    from PySide6.QtTest import QTest

    from svmviz.gui import session

    def start(*arguments, start=session.start, **keywords):
        window = start(*arguments, **keywords)

        def work():
            window.area.set_tool("Add")
            canvas = window.area.active.canvas
            for button, step in ((Qt.LeftButton, -37), (Qt.RightButton, 41)):
                QTest.mouseClick(canvas, button, pos=canvas.rect().center() + QPoint(step, step))
            window.close()

        QTimer.singleShot(200, work)
        return window

    session.start = start
"""


@pytest.fixture
def run(tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(USER, encoding="utf-8")
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(tmp_path), str(ROOT)]))
    for name in ("IPYTHONDIR", "JUPYTER_RUNTIME_DIR"):
        monkeypatch.setenv(name, str(tmp_path / name))
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)

    def run(notebook):
        """With no folders of kernels to search, the kernel is this very Python."""
        manager = KernelManager(
            kernel_spec_manager=KernelSpecManager(kernel_dirs=[]),
            client_class="jupyter_client.asynchronous.AsyncKernelClient",
        )
        place = {"metadata": {"path": str(tmp_path)}}
        NotebookClient(notebook, manager, timeout=240, resources=place).execute(cleanup_kc=True)
        return [
            each.data
            for cell in notebook.cells
            for each in cell.get("outputs", [])
            if "data" in each
        ]

    return run


def cells(*sources):
    return nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(each) for each in sources])


def test_the_example_notebook_runs(run, tmp_path):
    shown = run(nbformat.read(ROOT / "docs" / "example.ipynb", 4))
    pictures = [base64.b64decode(each["image/png"]) for each in shown if "image/png" in each]
    assert len(set(pictures)) == 2
    assert all(picture.startswith(b"\x89PNG") for picture in pictures)
    assert any("Worked solution" in each.get("text/markdown", "") for each in shown)
    assert (tmp_path / "wine.pdf").exists()


def test_show_returns_the_edits_each_time_beside_the_users_own_qt(run):
    shown = run(
        cells(
            "import pandas as pd, svmviz\nsvmviz.plot('moons');",
            "from PySide6.QtWidgets import QApplication\nown = QApplication([])",
            "drawn = svmviz.show(kernel='linear')\n"
            "drawn.X.shape, drawn.y.tolist(), drawn.model.predict(drawn.X).tolist()",
            "X = pd.DataFrame({'a': [0, 1, 9, 8], 'b': [9, 0, 1, 9]}, index=[5, 6, 7, 20])\n"
            "left = svmviz.show(X, [True, True, False, False])\n"
            "list(left.X), list(left.X.index), left.y.tolist()[4:], QApplication.instance() is own",
        )
    )
    assert [each["text/plain"] for each in shown] == [
        "((2, 2), [-1, 1], [-1, 1])",
        "(['a', 'b'], [5, 6, 7, 20, 21, 22], [False, True], True)",
    ]


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems always have a display.")
def test_with_no_display_show_is_an_error_and_plot_still_draws(run, monkeypatch):
    monkeypatch.delenv("QT_QPA_PLATFORM")
    monkeypatch.delenv("XDG_RUNTIME_DIR", raising=False)
    attempt = "import svmviz\ntry: svmviz.show()\nexcept ValueError as error: display(str(error))"
    refusal, figure = run(cells(attempt, "svmviz.plot('xor')"))
    assert "no display" in refusal["text/plain"]
    assert "svmviz.plot(" in refusal["text/plain"] and "render" not in refusal["text/plain"]
    assert "image/png" in figure


@pytest.mark.skipif(sys.platform == "win32", reason="It has no interrupt that a thread can send.")
def test_an_interrupted_figure_is_never_taken_for_the_next(run):
    interrupted = (
        "import os, signal, threading\n"
        "threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()\n"
        "try: svmviz.plot('spirals', points=20_000, C=1e6, sweep='gamma')\n"
        "except KeyboardInterrupt: display('stopped')"
    )
    first = "import svmviz\nsvmviz.plot('xor')"
    before, stopped, after = run(cells(first, interrupted, "svmviz.plot('xor')"))
    assert "stopped" in stopped["text/plain"]
    assert before["image/png"] == after["image/png"]
