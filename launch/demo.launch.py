"""Shows the demo room in RViz, with a robot that stands inside its door. It needs no GPU and no download."""

from pathlib import Path

from ament_index_python.packages import get_package_share_directory
from launch import LaunchDescription
from launch.actions import DeclareLaunchArgument, IncludeLaunchDescription
from launch.launch_description_sources import PythonLaunchDescriptionSource
from launch.substitutions import LaunchConfiguration
from launch_ros.actions import Node

ROBOT = Path(get_package_share_directory("ground3d_bringup")) / "launch" / "robot.launch.py"
END_WITH_LAUNCH = "setpriv --pdeathsig TERM"  # as in robot.launch.py


def generate_launch_description() -> LaunchDescription:
    namespace = LaunchConfiguration("namespace")
    return LaunchDescription(
        [
            DeclareLaunchArgument("rviz", default_value="true", description="Start RViz."),
            # A real robot must not drive to a place in this room.
            IncludeLaunchDescription(
                PythonLaunchDescriptionSource(str(ROBOT)), launch_arguments=[("navigator", "false")]
            ),
            Node(
                package="ground3d_node",
                executable="publish_scene",
                exec_name="publish_scene",
                namespace=namespace,
                output="screen",
                prefix=END_WITH_LAUNCH,
            ),
            Node(
                package="tf2_ros",
                executable="static_transform_publisher",
                exec_name="static_transform_publisher",
                namespace=namespace,
                arguments=["--frame-id", "map", "--child-frame-id", "base_link", "--x", "0.8", "--y", "1.1"],
                remappings=[("/tf_static", [LaunchConfiguration("tf_topic"), "_static"])],
                prefix=END_WITH_LAUNCH,
            ),
        ]
    )
