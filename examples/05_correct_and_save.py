"""Name an object and an area, save the scene, and use the names after opening it again."""

from pathlib import Path
from tempfile import TemporaryDirectory

from ground3d import Grounder, Scene
from ground3d.demo.room import load_room

# A scene never changes. Each edit returns a new one.
scene = load_room()
scene = scene.rename(40, "Bertha")
scene = scene.add_area("study", center=(5.7, 3.9), size=(2.0, 1.8))

with TemporaryDirectory() as folder:
    path = Path(folder) / "room.scene"
    scene.save(path)
    reopened = Scene.load(path)

for command in ("go to Bertha", "go to the lamp in the study"):
    target = Grounder().ground(reopened, command).candidates[0]
    print(f"{command}: {target.label} {target.id}")
