from concurrent.futures import Future
from math import inf, nan
from threading import Event

import pytest

from ground3d.errors import InputError, ModelTimeoutError
from ground3d.timing import CommandCanceled, ModelLock, Stopwatch, observe_stages, run_with_timeout


@pytest.mark.parametrize("timeout", [0, -1, nan])
def test_a_timeout_must_be_positive(timeout):
    with pytest.raises(InputError, match="timeout"):
        Stopwatch(timeout)


@pytest.mark.parametrize("seconds", [60, inf])
def test_results_and_errors_reach_the_caller(seconds):
    assert run_with_timeout(seconds, "Work", lambda: 3) == 3
    with pytest.raises(ZeroDivisionError):
        run_with_timeout(seconds, "Work", lambda: 1 / 0)


def test_work_that_was_given_up_on_while_it_queued_is_never_begun():
    lock, release, begun = ModelLock(), Event(), Event()
    for work in (release.wait, begun.set):
        with pytest.raises(ModelTimeoutError):
            lock.take(0.3, "Work", work)
    release.set()
    assert lock.take(60, "Work", lambda: "free") == "free"
    assert not begun.wait(0.1)


def test_an_observer_hears_of_each_stage_and_ends_a_wait():
    stages, canceled, release, watch = [], Future(), Event(), Stopwatch()

    def work():
        canceled.set_result(None)
        release.wait(60)

    with observe_stages(stages.append, canceled):
        with pytest.raises(CommandCanceled), watch.stage("first"):
            run_with_timeout(60, "The work", work)
        with pytest.raises(CommandCanceled), watch.stage("second"):
            pass
    release.set()
    with watch.stage("third"):
        assert stages == ["first"]
