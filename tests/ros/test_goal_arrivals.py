"""Tests the order of goals and halts with the node in this process, so that the test decides how a race ends."""

import time
from types import SimpleNamespace
from uuid import uuid4

import pytest
import rclpy
from ground3d_msgs.action import Ground, Interpret
from ground3d_msgs.msg import Grounding
from rclpy.action import ActionClient
from rclpy.signals import SignalHandlerOptions
from std_msgs.msg import String
from support.ros_client import TIMEOUT_SECONDS, parameter_arguments

from ground3d_node.grounding_node import GroundingNode
from ground3d_node.ros_release import executor_for


@pytest.fixture
def rig(furniture_file):
    parameters = parameter_arguments({"objects_file": furniture_file, "detect": False})
    arguments = ["--ros-args", "-r", f"__ns:=/client_{uuid4().hex[:8]}", *parameters]
    rclpy.init(args=arguments, signal_handler_options=SignalHandlerOptions.NO)
    node, client = GroundingNode(), rclpy.create_node("client")
    executor = executor_for(node)
    executor.add_node(client)
    node.trigger_configure()
    node.trigger_activate()

    def spin_until(condition):
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while not condition():
            assert time.monotonic() < deadline
            executor.spin_once(timeout_sec=0.02)

    yield SimpleNamespace(server=node.server, client=client, spin_until=spin_until)
    node.server.close()
    executor.shutdown()
    client.destroy_node()
    node.destroy_node()
    rclpy.shutdown()


@pytest.mark.parametrize("action", [Ground, Interpret])
@pytest.mark.parametrize("halt", ["stop", "don't go there"])
def test_a_halt_overtakes_goals_that_were_in_transit_when_the_node_last_looked(rig, action, halt):
    results = []
    subscription = rig.client.create_subscription(Grounding, "ground3d/result", results.append, 100)
    topic = rig.client.create_publisher(String, "command", 10)
    goals = ActionClient(rig.client, action, f"ground3d/{action.__name__.lower()}")
    rig.spin_until(lambda: goals.server_is_ready() and topic.get_subscription_count())
    rig.spin_until(subscription.get_publisher_count)

    for _ in range(5):  # the executor takes one a round, so the halt is read before the last of them
        goals.send_goal_async(action.Goal(command="go to the desk"))
    topic.publish(String(data=halt))
    for server in rig.server._actions:
        server.arrivals.none_waiting_at = time.time()  # as after a short stall, with the goals still in a socket
    rig.spin_until(lambda: len(results) == 6)
    assert [each.outcome for each in results if each.command != halt] == [Grounding.CANCELED] * 5

    goals.send_goal_async(action.Goal(command="go to the desk"))
    rig.spin_until(lambda: len(results) == 7)
    assert results[-1].outcome == Grounding.FOUND
    goals.destroy()
