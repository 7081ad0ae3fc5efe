"""Subscribes to a topic whatever its publishers' QoS, and holds the QoS values that the nodes share."""

from collections import deque
from collections.abc import Callable, Mapping
from time import monotonic, time
from typing import Any

from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from rclpy.serialization import deserialize_message
from rclpy.subscription import Subscription

from ground3d_node.ros_release import SubscriptionEventCallbacks

BURST = 1000  # commands, and so results, that may come at once without one being lost
LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)

_RELIABLE = (ReliabilityPolicy.RELIABLE, DurabilityPolicy.VOLATILE)
_TRANSIENT_LOCAL = (ReliabilityPolicy.RELIABLE, DurabilityPolicy.TRANSIENT_LOCAL)
_BEST_EFFORT = (ReliabilityPolicy.BEST_EFFORT, DurabilityPolicy.VOLATILE)


class AdaptiveSubscription:
    """Receives a topic from reliable, best-effort and latched publishers alike, and each message once.

    No single QoS does: reliable does not match a sensor, best-effort loses large clouds, and only latched gets history.
    So there is always a reliable subscription, and one of each other kind once a publisher of that kind shows up.
    The type changes to `other_type` if that is all that is published on the topic. A `raw` callback gets each message
    as bytes.
    """

    def __init__(
        self,
        node: Node,
        message_type: type,
        topic: str,
        callback: Callable[[Any], None],
        depth: int,
        history: bool = True,
        other_type: type | None = None,
        raw: bool = False,
    ) -> None:
        self._node, self._type, self.topic = node, message_type, topic
        self._callback, self._depth, self._history, self._raw = callback, depth, history, raw
        self.types = {type_name(each): each for each in (message_type, other_type) if each}
        self.offered: set[str] = set()  # the types that are being published
        self.offered_since = 0.0  # these two are on the monotonic clock
        self.last_received: float | None = None
        self.last_sent = 0.0  # by its publisher's wall clock, when the message being delivered was sent
        self._subscriptions: dict[tuple[Any, Any], Subscription] = {}
        self._delivered: deque[tuple[int, int | None]] = deque(maxlen=max(4 * depth, 100))
        self._subscribe(_RELIABLE)
        self.match_publishers()

    def match_publishers(self) -> None:
        """Add the subscriptions that the topic's current publishers need. Call it regularly."""
        publishers = self._node.get_publishers_info_by_topic(self.topic)
        if not self.offered:
            self.offered_since = monotonic()
        self.offered = {publisher.topic_type for publisher in publishers}
        if type_name(self._type) not in self.offered and (accepted := self.offered & self.types.keys()):
            self.close()
            self._type = self.types[accepted.pop()]
            self._subscribe(_RELIABLE)
        for publisher in publishers:
            if publisher.qos_profile.reliability == ReliabilityPolicy.BEST_EFFORT:
                self._subscribe(_BEST_EFFORT)
            elif self._history and publisher.qos_profile.durability == DurabilityPolicy.TRANSIENT_LOCAL:
                self._subscribe(_TRANSIENT_LOCAL)

    def drain(self) -> None:
        """Deliver all that has arrived now. The executor takes topics in turn, whichever message came first."""
        for subscription in self._subscriptions.values():
            with subscription.handle:
                for _ in range(self._depth):
                    taken = subscription.handle.take_message(self._type, True)
                    if taken is None:
                        break
                    self._receive(*taken)

    def close(self) -> None:
        while self._subscriptions:
            self._node.destroy_subscription(self._subscriptions.popitem()[1])

    def _subscribe(self, policies: tuple[Any, Any]) -> None:
        if policies not in self._subscriptions:
            self._subscriptions[policies] = self._node.create_subscription(
                self._type,
                self.topic,
                self._receive,
                QoSProfile(reliability=policies[0], durability=policies[1], depth=self._depth),
                # The default callback would warn of a QoS mismatch, though another of these
                # subscriptions matches that publisher.
                event_callbacks=SubscriptionEventCallbacks(use_default_callbacks=False),
                raw=True,  # so that a message that comes twice is deserialised once
            )

    def _receive(self, serialized: bytes, info: Mapping[str, Any]) -> None:
        # A publisher that matches two of the subscriptions sends each of them a copy.
        identity = info["source_timestamp"], info.get("publication_sequence_number")
        if len(self._subscriptions) == 1 or identity not in self._delivered:
            self._delivered.append(identity)
            self.last_received = monotonic()
            self.last_sent = min(info["source_timestamp"] / 1e9 or time(), time())
            self._callback(serialized if self._raw else deserialize_message(serialized, self._type))


def type_name(message_type: type) -> str:
    """Return a message class's ROS name, such as "std_msgs/msg/String"."""
    return f"{message_type.__module__.split('.')[0]}/msg/{message_type.__name__}"
