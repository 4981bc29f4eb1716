"""What Windows and macOS do differently, staged so that it can be checked on any system."""

import subprocess
import sys
from pathlib import Path

import pytest

TABLE = "a,b,kind\n0,0,p\n0,1,p\n3,3,q\n3,4,q\n"


@pytest.mark.parametrize("line", ["export data.csv", "predict blobs data.csv"])
def test_an_input_is_not_replaced_under_another_spelling_of_its_name(run, line):
    Path("data.csv").write_text(TABLE)
    if not Path("DATA.csv").exists():  # This file system tells capitals apart.
        Path("DATA.csv").hardlink_to("data.csv")
    status, _, errors = run(f"{line} -o DATA.csv")
    assert status == 2 and "would replace" in errors
    assert Path("DATA.csv").read_text() == TABLE


def test_a_command_with_a_progress_bar_runs_without_a_console(run, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", None)
        patch.setattr(sys, "stderr", None)
        status, _, _ = run("render five-points --sweep C --size 240x240 -o sweep.gif")
    assert status == 0 and Path("sweep.gif").exists()


def test_a_notebooks_child_takes_its_requests_off_standard_input():
    """Otherwise importing SciPy hangs on Windows, while the child waits for a request."""
    code = """
import os, stat
from svmviz.notebook.child import _Caller
caller = _Caller(on_leaving=lambda: None)
os._exit(stat.S_ISFIFO(os.fstat(0).st_mode))
"""
    assert subprocess.run([sys.executable, "-c", code], input=b"").returncode == 0
