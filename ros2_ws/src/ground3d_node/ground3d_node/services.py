"""The services ~/save_scene and ~/clear_scene, and the files that a scene starts from."""

from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.node import Node
from std_srvs.srv import Trigger

from ground3d.errors import one_line
from ground3d.io.clouds import read_cloud
from ground3d.io.tables import read_table
from ground3d.scene.builder import SceneBuilder
from ground3d.scene.scene import Scene
from ground3d.scene.snapshot import is_saved_scene
from ground3d_node.lane import Refusals
from ground3d_node.parameters import Parameters, path_of
from ground3d_node.questions import OpenQuestions
from ground3d_node.scene_feed import SceneFeed
from ground3d_node.waiting import awaitable


def first_scene(parameters: Parameters, refusals: Refusals) -> SceneBuilder:
    """A scene file that can't be read raises, since carrying on would end in saving over it."""
    builder = SceneBuilder(parameters.node.map_frame, parameters.scene)
    if (path := parameters.node.scene_path) and path.exists():
        if is_saved_scene(path) or path.suffix.lower() not in (".ply", ".pcd"):
            builder.load(path)
        else:
            builder.restore(Scene(read_cloud(path, parameters.scene)))
    if table := path_of(parameters.node.objects_file):
        with refusals.of("objects_file"):
            builder.set_objects(read_table(table, parameters.scene.max_objects))
    return builder


class SceneServices:
    def __init__(self, node: Node, feed: SceneFeed, questions: OpenQuestions, path: Path | None) -> None:
        self._node, self._feed, self._questions, self._path = node, feed, questions, path
        self._disk = ThreadPoolExecutor(1, "disk")
        group = ReentrantCallbackGroup()  # in the node's own, a waiting service would hold up every other callback
        self._services = (
            node.create_service(Trigger, "~/save_scene", self._on_save, callback_group=group),
            node.create_service(Trigger, "~/clear_scene", self._on_clear, callback_group=group),
        )

    def close(self) -> None:
        """A save that has begun is finished."""
        self._disk.shutdown()
        for service in self._services:
            self._node.destroy_service(service)

    async def _on_save(self, *_: object) -> Any:
        return await awaitable(self._node, self._disk.submit(self._save, self._feed.settled()))

    async def _on_clear(self, *_: object) -> Any:
        self._questions.close_all()  # their ids will be other objects'
        await awaitable(self._node, self._feed.clear())
        return Trigger.Response(success=True, message="The cloud and the objects are forgotten. No file was changed.")

    def _save(self, settled: Future[None]) -> Any:
        if self._path is None:
            return Trigger.Response(message="There is no file to save to. Start the node with 'scene_file' set.")
        try:
            settled.result()
            scene = self._feed.builder.save(self._path)
        except Exception as error:
            return Trigger.Response(message=one_line(error, limit=1000))
        saved = f"Saved {len(scene.cloud):,} points and {len(scene.objects):,} objects to {self._path}."
        return Trigger.Response(success=True, message=saved)
