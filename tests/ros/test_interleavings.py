"""Tests the navigator's invariant on seeded random interleavings: after a stop, nothing said before it moves the robot.

The dispatcher, the dialogue, the result messages and the motion gate are the real ones. The network, the threads and
the clocks are simulated, so that any step may be delayed for any time.
"""

import random
from collections import deque
from concurrent.futures import Future
from functools import cache
from types import SimpleNamespace

import pytest
from rclpy.time import Time
from std_msgs.msg import Header

from ground3d.demo.room import load_room
from ground3d.integration.command_handler import CommandHandler, OpenQuestions
from ground3d.integration.live_scene import SceneState
from ground3d.settings import Settings
from ground3d_node import dispatcher
from ground3d_node.messages import result_message
from ground3d_node.motion_gate import Clocks, MotionGate

ORDERS = ("go to the sofa", "go to the desk", "go to the armchair", "go to the door upstairs")
REPLIES = ("the yellow one", "yes")
STOPS = ("stop", "watch out!", "don't go to the armchair")
CORRECTION = "no, the desk"
MAX_AGE = 10.0


@cache
def handler():
    """Return a handler that grounds each distinct command and earlier answer once."""
    handler, answers = CommandHandler(Settings.of(mode="geometric"), reply_timeout=3000), {}
    ground = handler._grounder.ground

    def cached_ground(scene, command, reply_to, trace, **keywords):
        key = command, reply_to and (reply_to.command, reply_to.intent, reply_to.status, reply_to.question)
        if key not in answers:
            answers[key] = ground(scene, command, reply_to=reply_to, trace=trace, **keywords), trace.approach
        answer, trace.approach = answers[key]
        return answer

    handler._grounder = SimpleNamespace(ground=cached_ground, settings=handler._grounder.settings)
    return handler


@cache
def scene_state():
    state = Future()
    state.set_result(SceneState(load_room(), (0.9, 1.1, 0.0)))
    return state


class ManualQueue:
    """Stands in for the command queue, and works only when the simulation says so."""

    def __init__(self, finish, _limit):
        self.finish, self.waiting = finish, deque()

    def submit(self, request, prepare):
        self.waiting.append((request, prepare()))

    def cancel_all(self, reason):
        while self.waiting:
            self.finish(self.waiting.popleft()[0], dispatcher.CanceledError(reason))

    def work(self):
        if self.waiting:
            request, work = self.waiting[0]
            try:
                outcome = work()
            except dispatcher.InputError as error:
                outcome = error
            if self.waiting and self.waiting[0][0] is request:
                self.waiting.popleft()
                self.finish(request, outcome)


class World:
    """Holds a speaker, the grounding node, the navigator and Nav2, with a queue of messages between each two."""

    def __init__(self, seed, monkeypatch):
        self.rng, self.wall = random.Random(seed), 1e6
        self.is_simulated, self.ros = self.rng.random() < 0.5, 100.0
        self.topic, self.action, self.heard, self.results, self.published = (deque() for _ in range(5))
        self.said, self.trips, self.driving, self.none_waiting_at = {}, [], None, self.wall
        self.known_stop = 0.0  # when the latest stop was said of which the navigator, or the node, has had news
        monkeypatch.setattr(dispatcher, "time", lambda: self.wall)
        monkeypatch.setattr(dispatcher, "CommandQueue", ManualQueue)
        handler().questions = OpenQuestions(3000)
        node = SimpleNamespace(get_clock=lambda: SimpleNamespace(now=self.ros_time))
        settings = SimpleNamespace(command_timeout=3000.0, max_queued_commands=100)
        inputs = SimpleNamespace(state_for=lambda _: scene_state(), live=None)
        self.node = dispatcher.Dispatcher(node, settings, handler(), inputs, self.publish, self.read_all)
        self.node.activate()
        self.gate = self.new_gate()

    def ros_time(self):
        return Time(seconds=self.ros if self.is_simulated else self.wall)

    def new_gate(self):
        return MotionGate(self, lambda *_: None, MAX_AGE, started=self.wall)

    def say(self, command=None):
        command = command or self.rng.choice([*ORDERS, *ORDERS, *REPLIES, *REPLIES, *STOPS, CORRECTION])
        said = SimpleNamespace(command=command, at=self.wall, id=str(len(self.said)), reply_to="", arrived=None)
        self.said[said.id] = said
        if self.rng.random() < 0.5:
            self.topic.append(said)
            self.heard.append(said)
        else:
            questions = [result.request_id for result in self.published if result.question]
            said.reply_to = questions[-1] if questions and command in REPLIES else ""
            self.action.append(said)
        return said

    def read_topic(self):
        if self.topic:
            said = self.topic.popleft()
            said.arrived = self.wall
            self.node.submit(said.command, (said.at, said.at), id=said.id)

    def read_action(self):
        if self.action:
            said = self.action.popleft()
            said.arrived = self.wall
            self.node.submit(said.command, (self.none_waiting_at, self.wall), id=said.id, reply_to=said.reply_to)
        else:
            self.none_waiting_at = self.wall

    def read_all(self):
        while self.topic or self.action:
            self.rng.choice([self.read_topic, self.read_action])()
        self.read_action()

    def work(self):
        self.node.queue.work()

    def publish(self, request, outcome):
        result = result_message(Header(stamp=self.ros_time().to_msg()), request, outcome)
        (total,) = (timing for timing in result.timings if timing.stage == "total")
        total.seconds = self.wall - self.said[request.id].arrived + request.delivery
        self.published.append(result)
        self.results.append((result, self.wall))

    def navigate(self):
        """Do as the navigator's poll does."""
        while self.heard or self.results:
            if self.heard:
                said = self.heard.popleft()
                self.gate.on_command(said.command, said.at)
            else:
                result, published = self.results.popleft()
                said = self.said[result.request_id]
                clocks = Clocks(self.wall, self.ros_time().nanoseconds / 1e9, self.is_simulated)
                self.gate.on_result(result, published, clocks)
            self.known_stop = max(self.known_stop, said.at * halts(said))
        self.gate.release(self.wall)

    def replay(self):
        if self.published:
            self.results.append((self.rng.choice(self.published), self.wall))

    def stall(self):
        seconds = self.rng.choice([0.05, 0.4, 3, 15])
        self.wall, self.ros = self.wall + seconds, self.ros + seconds * self.rng.choice([0, 1])

    def jump_clock(self):
        self.ros = max(self.ros + self.rng.choice([-5, -100, 5]), 0)

    def restart_navigator(self):
        """Lose what it knew, and cancel its trip as its successor would. Simulated time can't date what is replayed."""
        if not self.is_simulated:
            self.gate, self.driving = self.new_gate(), None
            self.heard.clear()
            self.results.clear()

    def cancel(self):
        self.driving = None

    def send_goal(self, result):
        said = self.said[result.request_id]
        assert said not in self.trips, "A request drove twice."
        assert self.wall - said.at <= MAX_AGE + 0.5, "An old order drove."
        assert self.first_said(result) >= self.known_stop or halts(said), "What was said before a stop drove."
        assert said.at >= self.known_stop, "What was said before a stop drove."
        self.trips.append(said)
        self.driving = result

    def first_said(self, result):
        """Return when the order was said that a result goes back to, through any replies."""
        earlier = next((each for each in self.published if each.request_id == result.reply_to), None)
        is_own_order = result.command in (*ORDERS, CORRECTION)
        return self.said[result.request_id].at if is_own_order else self.first_said(earlier)

    def step(self, action):
        self.wall, self.ros = self.wall + 0.001, self.ros + 0.001
        return action()

    def settle(self):
        self.step(self.read_all)
        while self.node.queue.waiting:
            self.step(self.work)
        self.step(self.navigate)
        self.step(self.read_all)


def halts(said):
    return said.command in (*STOPS, CORRECTION)


@pytest.mark.parametrize("first_seed", range(0, 1000, 250))
def test_after_a_stop_nothing_said_before_it_moves_the_robot(first_seed, monkeypatch):
    trips = 0
    for seed in range(first_seed, first_seed + 250):
        world = World(seed, monkeypatch)
        common = [world.say, world.read_topic, world.read_action, world.work, world.navigate] * 5
        for _ in range(60):
            world.step(
                world.rng.choice([*common, world.stall, world.replay, world.jump_clock, world.restart_navigator])
            )
        world.settle()
        last_stop = max((said.at for said in world.said.values() if said.command in STOPS), default=0)
        assert not world.driving or world.first_said(world.driving) > last_stop, seed
        trips += len(world.trips)

        order = world.step(lambda world=world: world.say("go to the sofa"))
        world.settle()
        assert world.driving, f"A new order was refused, with seed {seed}."
        assert world.driving.request_id == order.id
    assert trips > 100
