"""Finds out when another node has discovered this one, since what it publishes or responds before that is lost."""

from time import monotonic

from rcl_interfaces.srv import GetParameters
from rclpy.node import Node
from rclpy.task import Future

_RETRY_SECONDS = 0.5


class DiscoveryCheck:
    """Passes once the named node knows every publisher, subscription and client that `node` has made so far.

    Seeing the other node's publishers does not show that. But DDS announces endpoints in the order of their creation,
    so a response to a new client does.
    """

    def __init__(self, node: Node, other_name: str) -> None:
        self._client = node.create_client(GetParameters, f"{other_name}/get_parameters")
        self._calls: list[Future] = []
        self._next_try = 0.0

    def has_passed(self) -> bool:
        """Call the other node again if that is due, and return whether it has responded. Spin between calls."""
        if any(call.done() for call in self._calls):
            return True
        if monotonic() > self._next_try and self._client.service_is_ready():
            self._next_try = monotonic() + _RETRY_SECONDS
            self._calls.append(self._client.call_async(GetParameters.Request()))
        return False
