"""The worker's protocol, on real processes where a crash or a hang is the point."""

import os
import time
from pathlib import Path

import pytest
from support import calls
from support.desktop import wait_until

from citewell.desktop.lane import CRASH, Lane, Task, WorkerThread, worker_process
from citewell.desktop.widgets.job_bar import time_left
from citewell.desktop.worker import Event
from citewell.engine.base.jobs import Progress


@pytest.fixture
def lane(qapp):
    lane = Lane(WorkerThread)
    yield lane
    lane.close()
    lane.deleteLater()


@pytest.fixture
def process(qapp, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(calls.__file__).parents[1]), prepend=os.pathsep)
    lane = Lane(worker_process, grace_ms=100)
    yield lane
    lane.close()
    lane.deleteLater()


def submit(lane, function, urgent=False, patience=0, **arguments):
    task = Task(function, arguments, urgent=urgent, patience=patience)
    task.heard = []
    for signal in (task.succeeded, task.failed, task.streamed):
        signal.connect(task.heard.append)
    return lane.submit(task)


def ended(task):
    wait_until(lambda: not task.active)
    return task


def test_a_question_is_answered_between_the_rows_of_a_long_job(lane):
    job = submit(lane, calls.rows_without_end)
    wait_until(lambda: job.progress.done)
    other_job, question = submit(lane, calls.echo, text="later"), submit(lane, calls.echo, urgent=True, text="now")
    assert ended(question).heard == ["n", "o", "w", "now"]
    assert (job.state, other_job.state) == ("running", "waiting")
    job.cancel()
    assert (ended(job).state, ended(other_job).state) == ("cancelled", "done")


def test_a_question_waits_for_a_job_that_it_depends_on(lane):
    order = []
    for task in (
        submit(lane, calls.needed_first, patience=600),
        submit(lane, calls.echo, urgent=True, text="question"),
    ):
        task.succeeded.connect(order.append)
    ended(task)
    assert order == ["read", "question"]


def test_only_a_fault_of_ours_carries_a_traceback(lane):
    [told] = ended(submit(lane, calls.refuse)).heard
    [fault] = ended(submit(lane, calls.echo, text=None)).heard
    assert (told.message, told.trace) == ("Mend the file.", "")
    assert "TypeError" in fault.trace


def test_a_crash_fails_the_call_at_work_and_the_job_around_it_starts_again(process):
    job = submit(process, calls.rows_without_end)
    wait_until(lambda: job.progress.done)
    first_worker = job.progress.item
    assert ended(submit(process, calls.crash, urgent=True)).heard[0].kind == CRASH
    wait_until(lambda: job.progress.item != first_worker)
    assert job.state == "running"


def test_a_worker_that_ignores_a_stop_is_replaced(process):
    hung, next_one = submit(process, calls.hang), submit(process, calls.echo, text="ok")
    wait_until(lambda: hung.state == "running")
    hung.cancel()
    assert (ended(hung).state, ended(next_one).heard[-1]) == ("cancelled", "ok")


def test_time_left_ignores_rows_that_were_resumed(qapp, monkeypatch):
    task = Task(calls.hang, {})
    for now, done in ((0, 0), (0.01, 50), (60, 60)):
        monkeypatch.setattr(time, "monotonic", lambda now=now: now)
        task.handle(Event(0, "progress", Progress("Answering", done, 100)))
    assert time_left(task.seconds_left) == "about 4 min left"
    assert (time_left(12), time_left(3900)) == ("about 10 s left", "about 1 h 5 min left")
