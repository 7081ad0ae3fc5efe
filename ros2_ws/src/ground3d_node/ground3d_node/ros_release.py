"""Holds all that differs between Humble, Jazzy and Kilted. The last two agree on what the nodes use."""

from importlib import import_module
from importlib.util import find_spec
from inspect import signature
from typing import Any

from rclpy.executors import SingleThreadedExecutor, await_or_execute

_IS_HUMBLE = find_spec("rclpy.event_handler") is None

SubscriptionEventCallbacks = import_module(
    "rclpy.qos_event" if _IS_HUMBLE else "rclpy.event_handler"
).SubscriptionEventCallbacks


class _HumbleExecutor(SingleThreadedExecutor):  # type: ignore[misc]
    """Gives a callback of two arguments its message's info, as later releases do. Humble takes it, and drops it."""

    def _take_subscription(self, sub: Any) -> Any:
        with sub.handle:
            return sub.handle.take_message(sub.msg_type, sub.raw)

    async def _execute_subscription(self, sub: Any, taken: Any) -> None:
        if taken:
            await await_or_execute(sub.callback, *taken[: len(signature(sub.callback).parameters)])


def executor_for(node: Any) -> SingleThreadedExecutor:
    """Return an executor that spins the node, and tells its subscriptions when each message was sent."""
    executor = _HumbleExecutor() if _IS_HUMBLE else SingleThreadedExecutor()
    executor.add_node(node)
    return executor


def nav2_failure(result: Any) -> str:
    """Say why Nav2 aborted a goal. Humble's result is empty."""
    if not hasattr(result, "error_code"):
        return "Nav2 gave up."
    return f"Nav2 gave up, with error code {result.error_code}. {result.error_msg}".strip()
