"""Tests steps, sets and follow-ups through the real node, and the navigator's trips of several steps."""

import pytest
from ground3d_msgs.action import Interpret
from ground3d_msgs.msg import Grounding, Step, Steps
from support.robot import connected, robot_of, room_of

from ground3d.demo.room import TABLE_FILE


@pytest.fixture(scope="module")
def shared():
    with room_of(TABLE_FILE) as client, robot_of(client) as robot:
        published = []
        client.node.create_subscription(Steps, "ground3d/steps", published.append, 100)
        client.wait_until_discovered()
        yield connected(robot), published


@pytest.fixture
def robot(shared):
    robot, _ = shared
    robot.client.stop_and_settle()
    robot.client.wait_for(lambda: not robot.nav2.is_driving)
    robot.nav2.goals = []
    return robot


@pytest.fixture
def steps_of(shared):
    robot, published = shared
    return lambda result: (
        robot.client.wait_for(lambda: [s for s in published if s.request_id == result.request_id])[0].steps
    )


def test_the_action_tells_an_order_from_a_remark(robot):
    client = robot.client
    action = client.action_client(Interpret)

    def steps(command):
        handle = client.wait_for(action.send_goal_async(Interpret.Goal(command=command)).result)
        return client.wait_for(handle.get_result_async().result).result.steps

    carry, go = steps("take the red cup to the sofa, then come to the door")
    assert (carry.action, carry.object.candidates[0].id, carry.destination.candidates[0].id) == (Step.CARRY, 33, 11)
    assert (go.action, go.object.has_approach_pose, go.has_destination) == (Step.GO, True, False)
    assert [steps(text)[0].action for text in ("bring me the red cup", "I like the red cup")] == [
        Step.CARRY,
        Step.OTHER,
    ]
    assert (steps("stop"), robot.nav2.goals) == ([], [])
    action.destroy()


def test_a_set_is_counted_and_marked(robot, steps_of):
    result = robot.client.ask("how many lamps are there?")
    targets = [marker for marker in robot.client.markers_of(result) if marker.ns == "target"]
    assert (result.outcome, len(result.candidates), steps_of(result)[0].count, len(targets)) == (
        Grounding.FOUND,
        3,
        3,
        3,
    )


def test_on_the_topic_it_means_the_last_object(robot):
    asked = robot.client.ask("where is the bookshelf?")
    result = robot.client.ask("the lamp next to it")
    assert (result.outcome, result.candidates[0].id, result.reply_to) == (Grounding.FOUND, 18, asked.request_id)


def test_consecutive_go_steps_are_driven_in_turn(robot, steps_of):
    trip = robot.drive(lambda: robot.client.ask("go to the desk, then the door, and open it, then go to the sofa"))
    first, second, *_ = (step.object for step in steps_of(trip))
    assert robot.nav2.goals == [first.approach_pose]
    robot.nav2.end("succeed")
    assert robot.status(second) == ("driving", "")
    robot.nav2.end("succeed")
    assert robot.status(second) == ("arrived", "")
    robot.client.pause(0.4)
    assert robot.nav2.goals == [first.approach_pose, second.approach_pose]


@pytest.mark.parametrize("ending", ["stop", "abort", "stop too late"])
def test_a_stop_or_a_failure_drops_the_rest(robot, ending):
    trip = robot.drive(lambda: robot.client.ask("go to the desk, then the door"))
    robot.nav2.cancels = ending != "stop too late"
    if ending != "abort":
        robot.client.ask("stop")
        robot.status(trip)
    if ending != "stop":
        robot.nav2.end("abort" if ending == "abort" else "succeed")
    robot.client.pause(0.5)
    robot.nav2.cancels = True
    assert len(robot.nav2.goals) == 1


def test_a_later_step_needs_proof_too(robot, steps_of):
    trip = robot.drive(lambda: robot.client.ask("go to the desk, then the purple chair"))
    robot.nav2.end("succeed")
    state, detail = robot.status(steps_of(trip)[1].object)
    assert (state, "purple" in detail, len(robot.nav2.goals)) == ("refused", True, 1)
