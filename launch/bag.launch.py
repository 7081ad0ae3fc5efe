"""Plays a recording into the node and shows it in RViz. It takes the arguments of robot.launch.py too."""

from pathlib import Path, PurePosixPath

from ament_index_python.packages import get_package_share_directory
from launch import Action, LaunchContext, LaunchDescription
from launch.actions import (
    DeclareLaunchArgument,
    ExecuteProcess,
    IncludeLaunchDescription,
    OpaqueFunction,
    RegisterEventHandler,
)
from launch.event_handlers import OnProcessIO
from launch.launch_description_sources import PythonLaunchDescriptionSource

ROBOT = Path(get_package_share_directory("ground3d_bringup")) / "launch" / "robot.launch.py"
END_WITH_LAUNCH = "setpriv --pdeathsig TERM"  # as in robot.launch.py
READY = b"Ready, in "  # in the node's log
INPUTS = ("color", "depth", "camera_info", "map", "points", "scan_points", "objects", "tf")


def generate_launch_description() -> LaunchDescription:
    fixed = [("use_sim_time", "true"), ("navigator", "false")]
    return LaunchDescription(
        [
            DeclareLaunchArgument("bag", description="A rosbag2 folder or file."),
            DeclareLaunchArgument("rate", default_value="1.0", description="Times as fast as it was recorded."),
            DeclareLaunchArgument("delay", default_value="3.0", description="Seconds to wait once the node is ready."),
            DeclareLaunchArgument("rviz", default_value="true", description="Start RViz."),
            IncludeLaunchDescription(PythonLaunchDescriptionSource(str(ROBOT)), launch_arguments=fixed),
            OpaqueFunction(function=player),
        ]
    )


def player(context: LaunchContext) -> list[Action]:
    """Play only the node's inputs, since a recorded cmd_vel or ~/result could move a robot that hears it."""
    given = context.launch_configurations
    names = [*(given[f"{name}_topic"] for name in INPUTS), given["tf_topic"] + "_static", "command"]
    topics = [str(PurePosixPath("/", given["namespace"], name)) for name in names]
    play = ["ros2", "bag", "play", str(Path(given["bag"]).expanduser()), "--clock", "--disable-keyboard-controls"]
    pace = ["--rate", given["rate"], "--delay", given["delay"]]
    waiting = [
        ExecuteProcess(cmd=[*play, *pace, "--topics", *topics], name="bag", output="screen", prefix=END_WITH_LAUNCH)
    ]

    def on_output(event: object) -> Action | None:
        """Start once the node says that it is ready, since commands that are played before that are lost."""
        return waiting.pop() if waiting and READY in event.text else None

    return [RegisterEventHandler(OnProcessIO(on_stdout=on_output, on_stderr=on_output))]
