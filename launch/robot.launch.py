"""Starts the node on a robot, and optionally vLLM, voice, the navigator and RViz. docs/robot.md is its guide."""

import os
from pathlib import Path

from ament_index_python.packages import get_package_share_directory
from launch import Action, LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, ExecuteProcess, OpaqueFunction, Shutdown
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

CONFIG = Path(get_package_share_directory("ground3d_bringup")) / "config"
LOOPBACK = "127.0.0.1"
# On SIGTERM, launch exits and leaves its processes running. With this, the kernel ends each of them when it does.
END_WITH_LAUNCH = "setpriv --pdeathsig TERM"

ARGUMENTS = {
    "namespace": ("", "Of every node, and so of every topic that does not start with a slash."),
    "params_file": (str(CONFIG / "robot.yaml"), "The parameters of all the nodes."),
    "scene_file": ("", "What ~/save_scene writes, and what is loaded at start."),
    "objects_file": ("", "An object table in the map frame, in place of the built-in detection."),
    "vlm": ("", "The URL of a VLM server that is started elsewhere."),
    "vllm": ("false", "Start vLLM: true, or the path of its command, which usually has an environment of its own."),
    "port": ("8000", "The port that this vLLM listens on."),
    "tf_topic": ("tf", "Transforms, with NAME_static. It is within the namespace, as Nav2's is."),
}
SWITCHES = {
    "voice": "Take commands from the microphone.",
    "navigator": "Send 'go to ...' to Nav2. This MOVES THE ROBOT.",
    "rviz": "Start RViz.",
    "use_sim_time": "Follow /clock.",
}
# The camera's are those of realsense2_camera, started with align_depth.enable:=true.
TOPICS = {
    "color": "camera/camera/color/image_raw",
    "depth": "camera/camera/aligned_depth_to_color/image_raw",
    "camera_info": "camera/camera/color/camera_info",
    "map": "map",
    "points": "points",
    "scan_points": "scan_points",
    "objects": "objects",
}


def generate_launch_description() -> LaunchDescription:
    topics = {f"{name}_topic": (topic, f"Where the node's '{name}' comes from.") for name, topic in TOPICS.items()}
    arguments = [
        DeclareLaunchArgument(name, default_value=default, description=description)
        for name, (default, description) in (ARGUMENTS | topics).items()
    ]
    switches = [
        DeclareLaunchArgument(name, default_value="false", description=text, choices=["true", "false", "True", "False"])
        for name, text in SWITCHES.items()
    ]
    return LaunchDescription([*arguments, *switches, OpaqueFunction(function=processes)])


def processes(context: LaunchContext) -> list[Action]:
    given = context.launch_configurations
    is_on = {name: given[name].lower() == "true" for name in SWITCHES}
    params_file = Path(given["params_file"]).expanduser()
    if not params_file.is_file():  # launch would only warn, and the robot would drive with another's radius
        raise FileNotFoundError(f"params_file: There is no file {params_file}.")
    transforms = [("/tf", given["tf_topic"]), ("/tf_static", given["tf_topic"] + "_static")]
    clock = {"use_sim_time": is_on["use_sim_time"]}

    def node(executable: str, name: str, overrides: dict[str, str], **options: object) -> Node:
        # An argument left empty leaves the file's value. The node's name lets the others win over the file's.
        texts = {key: ParameterValue(value, value_type=str) for key, value in overrides.items() if value}
        return Node(
            package="ground3d_node",
            executable=executable,
            name=name,
            exec_name=executable,
            namespace=given["namespace"],
            parameters=[str(params_file), clock | texts],
            output="screen",
            prefix=END_WITH_LAUNCH,
            **options,
        )

    actions = []
    overrides = {name: given[name] for name in ("scene_file", "objects_file", "vlm")}
    if given["vllm"].lower() != "false":
        if given["vlm"]:
            raise ValueError("Give 'vllm' to start a server, or 'vlm' to use another, but not both.")
        overrides["vlm"] = f"http://{LOOPBACK}:{given['port']}/v1"
        actions.append(vllm("vllm" if given["vllm"].lower() == "true" else given["vllm"], given["port"]))
    remappings = [*transforms, *((name, given[f"{name}_topic"]) for name in TOPICS)]
    actions.append(
        node("ground3d", "ground3d", overrides, remappings=remappings, on_exit=Shutdown(reason="The node stopped"))
    )
    actions += [node(name, f"ground3d_{name}", {}) for name in ("voice", "navigator") if is_on[name]]
    if is_on["rviz"]:
        actions.append(
            Node(
                package="rviz2",
                executable="rviz2",
                exec_name="rviz2",
                namespace=given["namespace"],
                arguments=["-d", str(CONFIG / "ground3d.rviz")],
                parameters=[clock],
                remappings=transforms,
                prefix=END_WITH_LAUNCH,
            )
        )
    return actions


def vllm(command: str, port: str) -> ExecuteProcess:
    """Return the vLLM server's process, which is started again if it dies. Geometry answers meanwhile."""
    serve = [str(Path(command).expanduser()), "serve", "--config", str(CONFIG / "vllm_robot.yaml")]
    environment = {"VLLM_NO_USAGE_STATS": "1", "VLLM_HOST_IP": LOOPBACK, "GLOO_SOCKET_IFNAME": "lo"}
    if key := os.environ.get("GROUND3D_VLM_API_KEY", "").strip():
        environment["VLLM_API_KEY"] = key  # not a flag, which logs and `ps` would show
    return ExecuteProcess(
        cmd=[*serve, "--host", LOOPBACK, "--port", port],
        name="vllm",
        output="screen",
        additional_env=environment,
        prefix=END_WITH_LAUNCH,
        respawn=True,
        respawn_delay=30.0,
    )
