"""What is wrong with the node's topics and with TF, and how to mend it."""

from collections.abc import Iterator
from time import monotonic

from rclpy.node import Node

from ground3d.errors import FrameError, one_line
from ground3d.scene.builder import SceneBuilder
from ground3d.scene.robot_pose import locate_robot
from ground3d_node.health import OK, WARN, Health
from ground3d_node.inlet import Inlet
from ground3d_node.scene_feed import SceneFeed

_SILENCE_SECONDS = 5.0
_CAMERA = ("color", "depth", "camera_info")
_STREAMS = ("scan_points", "color", "depth")
_MOST_SUGGESTED = 6


def topics_health(node: Node, feed: SceneFeed) -> Health:
    in_use = {inlet.topic for inlet in feed.inlets if inlet.offered or inlet.last_heard}
    wanted = set(_CAMERA) if in_use & {"color", "depth"} else set()
    if not feed.builder.scene.version and not in_use & {"points", "objects", *_STREAMS}:
        wanted = {"points", "objects"}
    faults = [fault for inlet in feed.inlets for fault in _faults(inlet, feed)]
    faults += [_unpublished(node, inlet) for inlet in feed.inlets if inlet.topic in wanted - in_use]
    values: dict[str, object] = {
        inlet.topic: f"heard {monotonic() - inlet.last_heard:.1f} s ago" if inlet.last_heard else "never heard"
        for inlet in feed.inlets
    }
    return Health(WARN if faults else OK, " ".join(faults) or "All that is published is being used.", values)


def tf_health(builder: SceneBuilder, robot_frame: str, now: float) -> Health:
    values: dict[str, object] = {"frames": len(builder.transforms.frames)}
    if not robot_frame:
        return Health(OK, "There is no robot: 'robot_frame' is empty.", values)
    try:
        pose = locate_robot(builder.transforms, builder.map_frame, robot_frame)
        stamp = builder.transforms.latest(builder.map_frame, robot_frame) if pose else 0.0
    except FrameError as error:
        return Health(WARN, str(error), values)
    if pose is None:
        advice = "Publish /tf, or remap it. If there is no robot, set 'robot_frame' to ''."
        return Health(WARN, f"No transform has come, so the robot's pose is unknown. {advice}", values)
    values["robot (x, y, yaw)"] = ", ".join(f"{value:.2f}" for value in pose)
    if stamp and abs(now - stamp) > _SILENCE_SECONDS:
        advice = "Check that localisation is running, and that every node has the same 'use_sim_time'."
        return Health(WARN, f"The robot's pose is {now - stamp:.0f} s old by this node's clock. {advice}", values)
    return Health(OK, f"{robot_frame!r} is joined to {builder.map_frame!r}.", values)


def _faults(inlet: Inlet, feed: SceneFeed) -> Iterator[str]:
    topic, now = inlet.topic, monotonic()
    refusal, when = feed.refusals.latest.get(topic, (None, 0.0))
    if inlet.offered and not inlet.offered & inlet.kinds.keys():
        yield f"'{topic}' carries {min(inlet.offered)}, and must carry {next(iter(inlet.kinds))}. Remap it."
    elif refusal and (topic in feed.refusals.last or now < when + _SILENCE_SECONDS):
        yield f"Input from '{topic}' was ignored. {one_line(refusal, limit=1000)}"
    elif topic in _STREAMS and inlet.last_heard and now > inlet.last_heard + _SILENCE_SECONDS:
        yield f"'{topic}' has been silent for {now - inlet.last_heard:.0f} s. Check its sensor."
    elif inlet.offered and not inlet.last_heard and now > inlet.offered_since + _SILENCE_SECONDS and topic[0] != "/":
        yield (
            f"'{topic}' has a publisher, but nothing has come. What is sent once must be latched (transient local), "
            "and what is large must be sent reliably."
        )


def _unpublished(node: Node, inlet: Inlet) -> str:
    topics = [name for name, kinds in node.get_topic_names_and_types() if inlet.kinds.keys() & kinds]
    own = node.get_fully_qualified_name() + "/"
    fitting = sorted(name for name in topics if not name.startswith(own) and node.count_publishers(name))
    advice = f" Remap it (-r {inlet.topic}:=...) to one of: {', '.join(fitting[:_MOST_SUGGESTED])}." if fitting else ""
    return f"Nobody publishes {node.resolve_topic_name(inlet.topic)}.{advice}"
