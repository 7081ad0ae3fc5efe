"""Runs the process of a small node beside the grounding node: the navigator, the voice or the scene publisher."""

import os
import signal
from collections.abc import Callable
from threading import Event
from typing import Protocol

import rclpy
from rclpy.executors import Executor
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions

from ground3d.errors import Ground3dError, InputError
from ground3d_node.ros_release import executor_for

# SIGHUP comes when the terminal closes. Under nohup it is ignored, and stays so.
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, *[signal.SIGHUP] * (signal.getsignal(signal.SIGHUP) != signal.SIG_IGN))


class AuxiliaryNode(Protocol):
    """Defines what `run` needs of such a node."""

    def poll(self) -> bool:
        """Return False once the work is done. It is called between messages, and at least ten times a second."""

    def close(self) -> None: ...


def run(name: str, start: Callable[[Node], AuxiliaryNode]) -> int:
    """Spin a node until its work is done or a signal comes, and return the exit code."""
    # While it starts there is nothing to save, and a model may take minutes to download.
    for number in STOP_SIGNALS:
        signal.signal(number, lambda *_: os._exit(0))
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    node = Node(name, automatically_declare_parameters_from_overrides=True)
    executor = executor_for(node)
    try:
        _serve(executor, start(node))
    except Ground3dError as error:
        node.get_logger().fatal(str(error))
        return 2 if isinstance(error, InputError) else 1
    finally:
        node.destroy_node()
        rclpy.shutdown()
    return 0


def _serve(executor: Executor, auxiliary: AuxiliaryNode) -> None:
    stop = Event()
    for number in STOP_SIGNALS:
        signal.signal(number, lambda *_: stop.set())
    try:
        while not stop.is_set() and auxiliary.poll():
            executor.spin_once(timeout_sec=0.1)
    finally:
        auxiliary.close()
