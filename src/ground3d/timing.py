"""Times a command's stages, holds work to a deadline, and lets a caller cancel it."""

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
_OBSERVER: ContextVar[tuple[Callable[[str], object], Future[Any]] | None] = ContextVar("observer", default=None)


class CommandCanceled(BaseException):
    """Ends a command that nobody waits for any more. It is no Exception, so that no fallback catches it."""


@contextmanager
def observe_stages(on_stage: Callable[[str], object], canceled: Future[Any]) -> Iterator[None]:
    """Report each stage that this thread begins. Once `canceled` is done, the next stage or wait raises."""
    token = _OBSERVER.set((on_stage, canceled))
    try:
        yield
    finally:
        _OBSERVER.reset(token)


def wait_for(outcome: Future[Any], seconds: float | None = None) -> bool:
    """Wait for `outcome`, and return whether it was done in time. Raises CommandCanceled if the command is."""
    observer = _OBSERVER.get()
    wait([outcome, observer[1]] if observer else [outcome], seconds, FIRST_COMPLETED)
    if observer and observer[1].done():
        raise CommandCanceled
    return outcome.done()


class Stopwatch:
    """Keeps the time that each stage of one command has taken, and the time that is left until its deadline."""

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
        """Add the time that the block takes to the stage `name`."""
        if observer := _OBSERVER.get():
            on_stage, canceled = observer
            if canceled.done():
                raise CommandCanceled
            on_stage(name)
        start = perf_counter()
        try:
            yield
        finally:
            self._stages[name] = self._stages.get(name, 0.0) + perf_counter() - start


def run_with_timeout(seconds: float, what: str, work: Callable[[], _Result], *, daemon: bool = False) -> _Result:
    """Return the result of `work`, or raise ModelTimeoutError on time. Late work is left to end by itself.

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
        """Run `work` once the model is free, within `seconds` in all."""
        deadline = perf_counter() + seconds

        def locked() -> _Result:
            with self._lock:
                if perf_counter() > deadline:
                    raise ModelTimeoutError(f"{what} timed out while busy with another command.")
                return work()

        return run_with_timeout(seconds, what, locked)
