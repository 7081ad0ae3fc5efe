"""Find an object in the demo room, and a place for the robot to stand."""

from ground3d import Grounder
from ground3d.demo.room import load_room

scene = load_room()
robot_pose = (0.8, 1.1, 0.0)  # x, y and yaw: just inside the door

answer = Grounder().ground(scene, "go to the lamp on the desk", robot_pose=robot_pose)
print(answer.explanation)

# This is the one condition on which an answer may move a robot.
if answer.intent == "go" and answer.status == "found" and answer.approach:
    target = answer.candidates[0]
    x, y, yaw = answer.approach
    print(f"For {target.label} {target.id}, stand at ({x:.1f}, {y:.1f}) with a yaw of {yaw:.1f}.")
