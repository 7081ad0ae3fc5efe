"""The time that one command has taken, and the time that it has left."""

from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import contextmanager
from contextvars import ContextVar
from math import inf
from threading import TIMEOUT_MAX, Lock, Thread
from time import perf_counter
from typing import Any, TypeVar

from ground3d.errors import InputError, ModelTimeoutError

_Result = TypeVar("_Result")
_OVERSEER: ContextVar[tuple[Callable[[str], object], Future[Any]] | None] = ContextVar("overseer", default=None)


class CommandCanceled(BaseException):
    """Nobody waits for this work any more. It is no Exception, so that nothing falls back on something else."""


@contextmanager
def observe_stages(on_stage: Callable[[str], object], unwanted: Future[Any]) -> Iterator[None]:
    """Report each stage that this thread begins. Once `unwanted` is done, its next stage or wait raises Abandoned."""
    token = _OVERSEER.set((on_stage, unwanted))
    try:
        yield
    finally:
        _OVERSEER.reset(token)


def wait_for(outcome: Future[Any], seconds: float | None = None) -> bool:
    """Whether `outcome` was done in time."""
    overseer = _OVERSEER.get()
    wait([outcome, overseer[1]] if overseer else [outcome], seconds, FIRST_COMPLETED)
    if overseer and overseer[1].done():
        raise CommandCanceled
    return outcome.done()


class Stopwatch:
    def __init__(self, timeout: float | None = None) -> None:
        if timeout is not None and not timeout > 0:
            raise InputError(f"A timeout can't be {timeout!r}. Give seconds above 0, or None.")
        self._start = perf_counter()
        self._deadline = self._start + (inf if timeout is None else timeout)
        self._stages: dict[str, float] = {}

    @property
    def seconds_left(self) -> float:
        return self._deadline - perf_counter()

    @property
    def timings(self) -> dict[str, float]:
        return {**self._stages, "total": perf_counter() - self._start}

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        if overseer := _OVERSEER.get():
            on_stage, unwanted = overseer
            if unwanted.done():
                raise CommandCanceled
            on_stage(name)
        start = perf_counter()
        try:
            yield
        finally:
            self._stages[name] = self._stages.get(name, 0.0) + perf_counter() - start


def run_with_timeout(seconds: float, what: str, work: Callable[[], _Result], *, daemon: bool = False) -> _Result:
    """The result of `work`, or ModelTimeoutError on time. Late work is left to end by itself.

    Python waits for it at exit unless `daemon` is set, since exiting in the middle of a torch call aborts the process.
    """
    if seconds > TIMEOUT_MAX:
        return work()
    if seconds <= 0:
        raise ModelTimeoutError(f"{what} timed out: no time was left for it.")
    outcome: Future[_Result] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    Thread(target=run, name="ground3d-deadline", daemon=daemon).start()
    if not wait_for(outcome, seconds):
        raise ModelTimeoutError(f"{what} timed out after {seconds:.3g} s.")
    return outcome.result()


class ModelLock:
    """Lets one caller at a time use a model. Work whose caller has given up waiting is never begun."""

    def __init__(self) -> None:
        self._lock = Lock()

    def take(self, seconds: float, what: str, work: Callable[[], _Result]) -> _Result:
        deadline = perf_counter() + seconds

        def in_turn() -> _Result:
            with self._lock:
                if perf_counter() > deadline:
                    raise ModelTimeoutError(f"{what} timed out while busy with another command.")
                return work()

        return run_with_timeout(seconds, what, in_turn)
