"""A bounded queue of commands, grounded in turn in a thread of their own. Each gets exactly one result, on time."""

from collections.abc import Callable
from threading import Condition, Thread

from ground3d.timing import CommandCanceled, observe_stages
from ground3d_node.request import BusyError, CanceledError, DeadlineError, Finding, Outcome, Request

Work = Callable[[], Finding]

_DELIVERY_SECONDS = 0.03  # a result leaves this long before its deadline, so that it has arrived by then


class CommandQueue:
    """`finish` is called once for each request. It must not raise, and it sets the request's `result`."""

    def __init__(self, finish: Callable[[Request, Outcome], None], limit: int) -> None:
        self._finish, self._limit = finish, limit
        self._unfinished: dict[Request, Work] = {}  # in order of arrival; the first is being worked on
        self._changed = Condition()
        self._closed = False
        self._worker = Thread(target=self._work, name="grounding", daemon=True)
        self._worker.start()
        Thread(target=self._keep_deadlines, name="deadlines", daemon=True).start()

    def __len__(self) -> int:
        return len(self._unfinished)

    def submit(self, request: Request, prepare: Callable[[], Work]) -> None:
        """`prepare` is called at once, if there is room."""
        with self._changed:
            if len(self._unfinished) < self._limit:
                self._unfinished[request] = prepare()
                self._changed.notify_all()
            else:
                busy = f"The queue is full: 'max_queued_commands' is {self._limit}. Send the command again later."
                self._finish(request, BusyError(busy))

    def end(self, request: Request, outcome: Outcome) -> None:
        """Give a request its result now, unless it has one. Work on it stops at its next stage or wait."""
        with self._changed:
            if self._unfinished.pop(request, None):
                self._finish(request, outcome)
                self._changed.notify_all()

    def cancel_all(self, why: str) -> None:
        with self._changed:
            for request in list(self._unfinished):
                self.end(request, CanceledError(why))

    def close(self, patience: float) -> None:
        """Cancel what is not answered within `patience` seconds."""
        with self._changed:
            self._changed.wait_for(lambda: not self._unfinished, patience)
            self.cancel_all("The node is stopping.")
            self._closed = True
            self._changed.notify_all()
        self._worker.join(patience)

    def _work(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._unfinished or self._closed)
                if self._closed:
                    return
                request, work = next(iter(self._unfinished.items()))
            try:
                with observe_stages(request.on_stage, request.result):
                    self.end(request, work())
            except CommandCanceled:
                continue
            except Exception as error:
                self.end(request, error)

    def _keep_deadlines(self) -> None:
        with self._changed:
            while not self._closed:
                first = min(self._unfinished, key=lambda request: request.watch.seconds_left, default=None)
                if first is None:
                    self._changed.wait()
                elif (left := first.watch.seconds_left - _DELIVERY_SECONDS) > 0:
                    self._changed.wait(left)
                else:
                    self.end(first, DeadlineError("No answer was ready in time. Allow more: see 'command_timeout'."))
