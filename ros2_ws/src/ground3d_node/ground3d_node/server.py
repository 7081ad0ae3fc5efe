"""Joins the node's parts. A callback only hands its message to a thread, so none ever blocks."""

from rclpy.node import Node
from std_msgs.msg import String

from ground3d import Grounder
from ground3d_node.action import GroundAction
from ground3d_node.answerer import Answerer
from ground3d_node.desk import Desk
from ground3d_node.diagnostics import Diagnostics
from ground3d_node.inlet import Inlet
from ground3d_node.lane import Refusals
from ground3d_node.outlets import BURST, Outlets
from ground3d_node.parameters import Parameters
from ground3d_node.questions import OpenQuestions
from ground3d_node.rehearsal import Rehearsals
from ground3d_node.request import Outcome, Request
from ground3d_node.scene_feed import SceneFeed
from ground3d_node.scene_outlets import SceneOutlets
from ground3d_node.services import SceneServices, first_scene
from ground3d_node.waiting import steady_timer

_MATCH_SECONDS = 0.1
_CLOSING_PATIENCE_SECONDS = 1.0


class Server:
    def __init__(self, node: Node, parameters: Parameters) -> None:
        self._node, settings = node, parameters.node
        # All that can fail or be slow comes before the first topic, so whoever sees one can use them all.
        refusals, questions = Refusals(node.get_logger().warning), OpenQuestions(settings.reply_timeout)
        builder = first_scene(parameters, refusals)
        if (path := settings.scene_path) and not path.exists():
            node.get_logger().warning(f"There is no {path} ('scene_file') yet. ~/save_scene will write it.")
        answerer = Answerer(Grounder(**parameters.grounding.model_dump()), questions)
        if trouble := answerer.warm_up():
            node.get_logger().warning(trouble)

        self._outlets = Outlets(node, builder.map_frame)
        self._scene_outlets = SceneOutlets(node, builder.map_frame, lambda: builder.scene)
        self._feed = SceneFeed(node, builder, refusals, parameters)
        self._rehearsals = Rehearsals(self._feed, answerer.rehearse)
        self._services = SceneServices(node, self._feed, questions, settings.scene_path)
        self.desk = Desk(node, settings, answerer, questions, self._feed.moment, self._publish)
        self._diagnostics = Diagnostics(node, parameters, self._feed, self.desk)
        self.action = GroundAction(node, self.desk)
        # A command latched before the node started is stale.
        self._commands = Inlet(node, String, "command", self._on_command, depth=BURST, history=False)
        self._timer = steady_timer(node, _MATCH_SECONDS, self._match_publishers)

    def finish_commands(self) -> None:
        """Give every command that has arrived its result."""
        self._commands.drain()
        self.desk.close(_CLOSING_PATIENCE_SECONDS)

    def close(self) -> None:
        self.finish_commands()
        self._node.destroy_timer(self._timer)
        inward = self._commands, self.action, self._services, self._rehearsals, self._feed
        for part in (*inward, self._diagnostics, self._scene_outlets, self._outlets):
            part.close()

    def _on_command(self, command: String) -> None:
        self.desk.take(command.data)

    def _publish(self, request: Request, outcome: Outcome) -> None:
        self._diagnostics.note(self._outlets.publish(request, outcome))

    def _match_publishers(self) -> None:
        for inlet in (*self._feed.inlets, self._commands):
            inlet.match_publishers()
