"""One command's work, in the grounding thread: its scene, its answer and the place to stand."""

from concurrent.futures import Future
from dataclasses import replace

import numpy as np

from ground3d import Grounder, Scene, Trace
from ground3d.demo.room import load_room
from ground3d.drawing.answer import draw_answer
from ground3d.errors import ModelError
from ground3d.geometry.cloud import Cloud
from ground3d.navigation.approach import find_approach
from ground3d.scene.robot_pose import speaks_of_the_robot
from ground3d.timing import wait_for
from ground3d_node.questions import OpenQuestions
from ground3d_node.request import Finding, Request
from ground3d_node.scene_feed import Moment

_RESERVE_SECONDS = 0.5  # of a deadline, for geometry to answer in if a model does not
_NO_ROBOT = "The robot's pose is unknown, so the command was read as if the speaker could be anywhere."


class Answerer:
    def __init__(self, grounder: Grounder, questions: OpenQuestions) -> None:
        self._grounder, self._questions = grounder, questions
        self._geometric = Grounder(
            **grounder.settings.model_copy(update={"mode": "geometric", "max_command_length": 99}).model_dump()
        )

    def answer(self, request: Request, coming: Future[Moment]) -> Finding:
        with request.watch.stage("scene"):
            wait_for(coming)
            moment = coming.result()
        scene, pose = moment.scene, moment.robot_pose
        reply_to, earlier = self._questions.replied_to(request, scene)
        left = request.watch.seconds_left
        timeout = max(left - _RESERVE_SECONDS, left / 10, 1e-6)
        trace = Trace()
        answer = self._grounder.ground(
            scene, request.command, robot_pose=pose, timeout=timeout, reply_to=earlier, trace=trace
        )
        if pose is None and speaks_of_the_robot(request.command):
            answer = replace(answer, explanation=f"{answer.explanation} {_NO_ROBOT}")
        return Finding(answer, scene, trace.approach, reply_to)

    def rehearse(self, moment: Moment) -> None:
        """The library keeps what it makes of a scene's walls, floor and neighbours for the next command."""
        scene = moment.scene
        self._geometric.ground(scene, "the one in the corner")
        find_approach(scene.objects[0], scene.cloud, scene.objects, self._geometric.settings, None, scene.occupancy)

    def warm_up(self) -> str | None:
        """Load and compile what the first command would wait for. Returns what it would fall back on, if anything."""
        room, pose = _sparse(load_room()), (1.0, 1.0, 0.0)
        asked = self._geometric.ground(room, "the cup", robot_pose=pose)
        answer = self._geometric.ground(room, "the red one by the desk", reply_to=asked if asked.question else None)
        find_approach(answer.candidates[0], room.cloud, room.objects, self._geometric.settings, pose)
        speaks_of_the_robot(answer.command)
        draw_answer(room, answer, (200, 150))  # compiling the renderer would hold up the command after the first
        try:
            return self._grounder.warm_up()
        except ModelError as error:  # no reason to stop: a server that starts beside the node needs minutes
            return str(error)


def _sparse(room: Scene) -> Scene:
    rows, cloud = np.arange(0, len(room.cloud), 100), room.cloud
    return Scene(Cloud(cloud.xyz[rows], None if cloud.rgb is None else cloud.rgb[rows]), room.objects)
