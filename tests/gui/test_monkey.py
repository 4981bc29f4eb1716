"""The real window is used at random, in seeded batches. The actions are in `monkey/`.

SVMVIZ_ACTIONS sets their number, and SVMVIZ_SEED the first batch's seed. With `pytest -s`, each
failure is shown as it happens.
"""

import gc
import os

import pytest
from PySide6.QtCore import QTimer

from svmviz.gui.common import jobs
from tests.gui.monkey import controls, files, plot, tables
from tests.gui.monkey.monkey import Monkey

ACTIONS = int(os.environ.get("SVMVIZ_ACTIONS", "1000"))
FIRST_SEED = int(os.environ.get("SVMVIZ_SEED", "0"))
BATCH = 1000  # actions in one window
BATCHES = {
    FIRST_SEED + number: min(BATCH, ACTIONS - done)
    for number, done in enumerate(range(0, ACTIONS, BATCH))
}
WEIGHTS = plot.WEIGHTS | tables.WEIGHTS | files.WEIGHTS | controls.WEIGHTS


@pytest.fixture
def monkey(qtbot, monkeypatch, tmp_path, seed):
    gc.collect()
    gc.disable()  # as in the app, where a worker must not destroy a Qt object
    yield Monkey(qtbot, monkeypatch, tmp_path, seed)
    gc.enable()


@pytest.mark.parametrize("seed", BATCHES)
def test_no_action_fails_and_the_window_ends_where_a_cold_fit_does(monkey, seed):
    monkey.run(WEIGHTS, BATCHES[seed])
    monkey.attempt(Monkey.check_against_a_cold_fit)
    monkey.leave()
    print(f"Seed {seed}: {monkey.done} actions. Checks against a cold fit: {dict(monkey.checks)}")
    assert not monkey.failures, monkey.failures[0]
    assert monkey.checks["made"] > monkey.checks["too slow"]


@pytest.mark.parametrize("seed", [0])
def test_an_error_in_an_action_a_slot_or_a_thread_is_noted_and_the_run_goes_on(monkey):
    def faulty(_):
        QTimer.singleShot(0, lambda: {}["slot"])
        jobs.start_thread(lambda: {}["thread"]).join()
        raise KeyError("action")

    monkey.run({faulty: 1}, 2)
    monkey.leave()
    errors = [failure.splitlines()[-1] for failure in monkey.failures]
    assert errors == 2 * [f"KeyError: '{place}'" for place in ("thread", "action", "slot")]
