"""Lets a callback of the executor await work that runs in another thread."""

from concurrent.futures import Future
from typing import Any

import rclpy.task
from rclpy.node import Node


def awaitable(node: Node, work: Future[Any]) -> Any:
    """Wrap another thread's work so that a coroutine can await it. The work must not raise."""
    executor = node.executor
    outcome = rclpy.task.Future(executor=executor)

    def on_done(_: object) -> None:
        outcome.set_result(work.result())
        executor.wake()

    work.add_done_callback(on_done)
    return outcome
