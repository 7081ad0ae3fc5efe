"""Starts the paper's system: Qwen2-VL-7B in vLLM, and the node in `rdt` mode."""

from pathlib import Path

from ament_index_python.packages import get_package_share_directory
from launch import Action, LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, IncludeLaunchDescription, Shutdown
from launch.launch_description_sources import PythonLaunchDescriptionSource
from launch.substitutions import LaunchConfiguration
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

LOOPBACK = "127.0.0.1"
END_WITH_LAUNCH = "setpriv --pdeathsig TERM"  # as in robot.launch.py
ARGUMENTS = {
    "objects_file": ("", "An object table in the map frame. Without one, publish on 'objects'."),
    "map_frame": ("map", "The fixed, z-up frame of scene and answers."),
    "vllm": ("vllm", "The vllm command, which usually has an environment of its own."),
    "port": ("8000", "The port that vLLM listens on."),
}


def generate_launch_description() -> LaunchDescription:
    config = Path(get_package_share_directory("ground3d_bringup")) / "config"
    given = {name: LaunchConfiguration(name) for name in ARGUMENTS}

    serving = {"vllm_command": given["vllm"], "vllm_config": str(config / "vllm_paper.yaml"), "vllm_respawn": "false"}
    server = IncludeLaunchDescription(
        PythonLaunchDescriptionSource(str(config.parent / "launch" / "vllm.launch.py")),
        launch_arguments=[*serving.items(), ("port", given["port"])],
    )

    # Without a type, launch reads each value as YAML, in which 1 or on is no string.
    parameters = {
        "objects_file": ParameterValue(given["objects_file"], value_type=str),
        "map_frame": ParameterValue(given["map_frame"], value_type=str),
        "vlm": ParameterValue([f"http://{LOOPBACK}:", given["port"], "/v1"], value_type=str),
    }
    node = Node(
        package="ground3d_node",
        executable="ground3d",
        exec_name="ground3d",
        output="screen",
        parameters=[str(config / "paper.yaml"), parameters],
        prefix=END_WITH_LAUNCH,
        on_exit=end_launch,
    )

    arguments = [
        DeclareLaunchArgument(name, default_value=default, description=description)
        for name, (default, description) in ARGUMENTS.items()
    ]
    return LaunchDescription([*arguments, server, node])


def end_launch(event: object, context: LaunchContext) -> Action:
    """End the launch with the node. Raising is the only way to give `ros2 launch` a failing exit code."""
    if event.returncode and not context.is_shutdown:
        raise RuntimeError(f"The node stopped, with the exit code {event.returncode}.")
    return Shutdown(reason="The node stopped")
