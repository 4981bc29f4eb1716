import threading

import pytest
from PySide6.QtCore import QObject

from svmviz.gui.common import jobs


@pytest.fixture
def runner(qapp):
    owner = QObject()
    yield jobs.JobRunner(owner)


def finish(runner):
    assert jobs.all_ended(30)
    runner.flush()


def test_only_the_newest_jobs_answer_arrives_and_none_after_a_drop(runner):
    latest, answers = jobs.LatestJob(runner), []
    latest.start(lambda: "old", answers.append, answers.append)
    latest.start(lambda: "new", answers.append, answers.append)
    finish(runner)
    latest.start(lambda: "dropped", answers.append, answers.append)
    latest.drop()
    finish(runner)
    assert answers == ["new"] and not latest.running


def test_of_a_stream_of_jobs_the_running_one_and_the_last_answer(runner):
    latest, answers, release = jobs.LatestJob(runner), [], threading.Event()
    for job in (release.wait, lambda: "skipped", lambda: "last"):
        latest.start_next(job, answers.append, answers.append)
    release.set()
    finish(runner)
    finish(runner)
    assert answers == [True, "last"]
