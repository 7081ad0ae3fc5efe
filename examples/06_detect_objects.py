"""Detect the objects in a bare cloud, with no table, no GPU and no download."""

from ground3d import Scene
from ground3d.demo.room import load_room

cloud = load_room().cloud
scene = Scene.from_arrays(cloud.xyz, cloud.rgb).detected()

# Expect mistakes among these. 05_correct_and_save.py shows how to edit a scene.
for item in scene.objects:
    x, y, z = item.center
    print(f"{item.label} {item.id} at ({x:.1f}, {y:.1f}, {z:.1f})")
