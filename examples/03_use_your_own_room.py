"""Make a scene from your own points and boxes, in metres with z up."""

import numpy as np

from ground3d import Grounder, Scene

# A box is its centre's x, y and z, and then its three sides.
objects = [
    {"bbox_id": 1, "target": "desk", "bbox_3d": [1.0, 3.5, 0.37, 1.4, 0.7, 0.74]},
    {"bbox_id": 2, "target": "chair", "bbox_3d": [1.0, 2.8, 0.45, 0.5, 0.5, 0.9]},
    {"bbox_id": 3, "target": "chair", "bbox_3d": [4.0, 1.0, 0.45, 0.5, 0.5, 0.9]},
]

# Random points on a floor and in the boxes stand in for your cloud. Any (N, 3) array serves.
floor = [2.5, 2.0, 0.0, 5.0, 4.0, 0.0]
boxes = np.array([floor, *(row["bbox_3d"] for row in objects)])
offsets = np.random.default_rng(0).uniform(-0.5, 0.5, size=(20_000, len(boxes), 3))
points = (boxes[:, :3] + offsets * boxes[:, 3:]).reshape(-1, 3)

scene = Scene.from_arrays(points, objects=objects)

answer = Grounder().ground(scene, "go to the chair by the desk")
target = answer.candidates[0]
print(f"It is {target.label} {target.id}. {answer.explanation}")
