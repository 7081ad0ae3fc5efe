"""Publishes the demo room to the real node, gives it commands, and saves the pictures that it sends back."""

import sys
from pathlib import Path

from ground3d_msgs.msg import Grounding
from PIL import Image
from support.ros_client import RosClient

from ground3d.demo.room import COMMANDS, load_room


def describe_approach(result: Grounding) -> str:
    position = result.approach_pose.pose.position
    return f"({position.x:.2f}, {position.y:.2f}) m" if result.has_approach_pose else result.no_approach_reason


def main(out: Path) -> None:
    room = load_room()
    out.mkdir(parents=True, exist_ok=True)
    with RosClient(labels="exact") as client:
        client.start(views=True)
        client.publish_cloud(room.cloud)
        client.publish_objects(room.objects)
        print(f"Published {len(room.cloud):,} points and {len(room.objects)} objects to the node.")
        for number, command in enumerate(COMMANDS, start=1):
            result = client.ask(command)
            print(f"\n> {command}\n  {result.explanation}")
            if not result.decided_by:
                sys.exit("The node could not ground that.")
            if result.outcome == Grounding.FOUND:
                target, pose = result.candidates[0], client.pose_of(result)
                x, y, z = pose.pose.position.x, pose.pose.position.y, pose.pose.position.z
                print(f"  ~/target_pose: {target.label} {target.id}, at ({x:.2f}, {y:.2f}, {z:.2f}) m")
                print(f"  ~/approach_pose: {describe_approach(result)}")
            else:
                if result.question:
                    print(f"  {result.question}")
                print("  ~/target_pose: nothing, so a robot stays where it is")
            view, path = client.view_of(result), out / f"{number}.png"
            Image.frombytes("RGB", (view.width, view.height), bytes(view.data)).save(path)
            print(f"  ~/view: {path}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
