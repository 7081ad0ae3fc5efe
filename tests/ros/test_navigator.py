"""Tests the real navigator node against a mock of Nav2. Results are the test's own, except in the last test."""

import json
import signal
import time
from contextlib import contextmanager
from uuid import uuid4

import pytest
from geometry_msgs.msg import Point, Pose, PoseStamped
from ground3d_msgs.msg import Grounding
from rclpy.duration import Duration
from rclpy.qos import DurabilityPolicy, QoSProfile
from std_msgs.msg import Header, String
from support.mock_nav2 import MockNav2
from support.ros_client import RosClient, auxiliary_node, tf_message

from ground3d.demo.room import TABLE_FILE, load_room
from ground3d.geometry.cloud import Cloud

GOAL_POSE = PoseStamped(header=Header(frame_id="map"), pose=Pose(position=Point(x=1.5, y=-2.0)))


class Robot:
    def __init__(self, client, navigator):
        self.client, self.navigator, self.nav2, self._statuses = client, navigator, MockNav2(client), []
        statuses = client.node.create_subscription(
            String, "ground3d_navigator/status", lambda each: self._statuses.append(json.loads(each.data)), 100
        )
        client.wait_for(lambda: statuses.get_publisher_count() and "Ready" in navigator.log())

    def connect(self, send_refusable):
        """Wait until both ends have discovered each other, since what is published before that is lost."""
        self.client.wait_for(lambda: (send_refusable(), self.client.pause(0.2)) and self._statuses)

    def result(self, age=0.0, **fields):
        received = (self.client.node.get_clock().now() - Duration(seconds=age)).to_msg()
        go = {"command": "go to the sofa", "intent": Grounding.INTENT_GO, "outcome": Grounding.FOUND}
        go |= {"has_approach_pose": True, "approach_pose": GOAL_POSE}
        return Grounding(request_id=uuid4().hex, received=received, **go | fields)

    def send(self, result=None, **fields):
        result = result or self.result(**fields)
        self.client.publish("ground3d/result", result)
        return result

    def say(self, command):
        self.client.publish("command", String(data=command))

    def status(self, result):
        """Return the next state and detail of this result."""
        status = self.client.wait_for(lambda: [s for s in self._statuses if s["request_id"] == result.request_id])[0]
        self._statuses.remove(status)
        return status["state"], status["detail"]

    def drive(self, send=None):
        """Start a goal and return its result, trying again until the navigator has discovered Nav2."""
        for _ in range(100):
            result = (send or self.send)()
            state, detail = self.status(result)
            if "Is Nav2 running" not in detail:
                break
            time.sleep(0.1)
        assert state == "driving", detail
        return result


@contextmanager
def robot_of(client):
    with auxiliary_node(client, "navigator") as navigator:
        robot = Robot(client, navigator)
        try:
            yield robot
        finally:
            robot.nav2.close()


@pytest.fixture(scope="module")
def shared_robot():
    with RosClient() as client, robot_of(client) as robot:
        robot.connect(lambda: robot.send(outcome=Grounding.NOT_FOUND))
        robot.drive()
        robot.nav2.end("succeed")
        yield robot


@pytest.fixture
def robot(shared_robot):
    nav2 = shared_robot.nav2
    nav2.goals, nav2.accepts, nav2.cancels, nav2.on_goal = [], True, True, lambda: None
    return shared_robot


def test_a_late_listener_learns_how_a_trip_ended(robot):
    trip = robot.drive()
    robot.nav2.end("succeed")
    assert robot.status(trip) == ("arrived", "")

    def ends_the_trip(status):
        return trip.request_id in status.data and "driving" not in status.data

    latched = QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL)
    status = robot.client.next(String, "ground3d_navigator/status", ends_the_trip, latched)
    assert json.loads(status.data)["state"] == "arrived"


def test_it_sends_the_place_to_stand_and_reports_the_outcome(robot):
    trip = robot.drive()
    robot.nav2.end("succeed")
    assert (robot.nav2.goals, robot.status(trip)) == ([GOAL_POSE], ("arrived", ""))

    trip = robot.drive()
    robot.nav2.end("abort", error_code=208, error_msg="No path.")
    assert robot.status(trip) == ("failed", "Nav2 gave up, with error code 208. No path.")

    robot.nav2.accepts = False
    assert robot.status(robot.send()) == ("failed", "Nav2 rejected the goal.")


def test_nothing_but_a_sure_and_fresh_order_moves_the_robot(robot):
    for intent in (Grounding.INTENT_REFER, Grounding.INTENT_ASK, Grounding.INTENT_NEGATED, Grounding.INTENT_STOP):
        robot.send(intent=intent)
    for fields, cause in (
        ({"outcome": Grounding.AMBIGUOUS, "question": "Which one?"}, "Which one?"),
        ({"outcome": Grounding.NOT_FOUND, "explanation": "No sofa."}, "No sofa."),
        ({"outcome": 0}, "not found"),
        ({"has_approach_pose": False, "no_approach_reason": "No floor."}, "No floor."),
        ({"age": 11.0}, "'max_age'"),
        ({"age": -1000.0}, "'use_sim_time'"),
    ):
        state, detail = robot.status(robot.send(**fields))
        assert (state, cause in detail) == ("refused", True)
    assert robot.nav2.goals == []


@pytest.mark.parametrize("command", ["Stop!", "don't go to the sofa"])
def test_a_stop_needs_no_grounding_node(robot, command):
    trip = robot.drive()
    robot.say(command)
    assert robot.status(trip) == ("canceled", "")


def test_a_stop_may_come_by_the_action(robot):
    trip, earlier = robot.drive(), robot.result()
    robot.send(command="stop", intent=Grounding.INTENT_STOP, outcome=Grounding.STOPPED)
    assert robot.status(trip) == ("canceled", "")
    assert robot.status(robot.send(earlier)) == ("refused", "A stop came after the command.")


def test_a_stop_overtakes_a_command_that_the_grounding_node_has_yet_to_read(robot):
    trip = robot.drive()
    robot.say("go to the desk")
    robot.say("stop")
    assert robot.status(trip) == ("canceled", "")
    assert robot.status(robot.send(command="go to the desk")) == ("refused", "A stop came after the command.")

    robot.say("go to the desk")
    robot.drive(lambda: robot.send(command="go to the desk"))
    robot.nav2.end("succeed")


def test_a_stop_reaches_a_goal_that_is_not_yet_accepted(robot):
    robot.nav2.on_goal = lambda: (robot.client.send("stop"), time.sleep(0.5))
    robot.client.publisher(String, "command")
    assert robot.status(robot.drive()) == ("canceled", "")


def test_a_refusal_to_cancel_is_reported_and_a_second_stop_tries_again(robot):
    trip, robot.nav2.cancels = robot.drive(), False
    robot.say("stop")
    assert robot.status(trip) == ("driving", "Nav2 refused to cancel the goal.")
    robot.nav2.cancels = True
    robot.say("stop")
    assert robot.status(trip) == ("canceled", "")


def test_a_new_order_replaces_the_last(robot):
    first, second = robot.drive(), robot.drive()
    assert robot.status(first) == ("canceled", "A newer command took its place.")
    robot.nav2.end("succeed")
    assert robot.status(second) == ("arrived", "")


def test_no_goal_waits_for_a_nav2_that_has_gone(robot):
    trip = robot.drive()
    robot.nav2.close()
    assert robot.status(trip) == ("failed", "Nav2 has gone away.")
    assert "Is Nav2 running?" in robot.status(robot.send())[1]

    robot.nav2 = MockNav2(robot.client)
    trip = robot.drive()
    robot.nav2.end("succeed")
    assert (robot.status(trip), len(robot.nav2.goals)) == (("arrived", ""), 1)


def test_with_the_real_grounding_node_until_it_is_shut_down():
    with RosClient(objects_file=TABLE_FILE) as client:
        client.start()
        client.publish("tf_static", tf_message("base_link", (0.8, 1.1, 0)))
        client.publish_cloud(Cloud(load_room().cloud.xyz[::5]))
        with robot_of(client) as robot:
            robot.connect(lambda: client.ask("go to the piano"))
            trip = robot.drive(lambda: client.ask("go to the sofa"))
            client.send("stop")
            assert robot.status(trip) == ("canceled", "")

            for command in ("where is the sofa?", "do not go to the sofa", "the sofa", "go to the sofa later"):
                client.ask(command)
            assert robot.status(client.ask("go to the armchair"))[0] == "refused"
            assert robot.nav2.goals == [trip.approach_pose]

            trip = robot.drive(lambda: client.ask("the yellow one"))
            robot.navigator.process.send_signal(signal.SIGINT)
            assert robot.status(trip) == ("canceled", "")
            assert robot.navigator.process.wait(20) == 0
