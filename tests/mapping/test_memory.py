"""Tests that a name stays on its object, a deletion lasts and nothing doubles, whatever is seen next."""

from pathlib import Path
from textwrap import dedent

import numpy as np
import pytest
from support.color_models import CABINET, ColorModels, detect_in_frames, find_in_cloud, only_detector
from support.sensor_messages import cloud_message, detection, detections_message, tf_message
from support.world import CHAIR, DESK, misplaced, scan_of, tour

from ground3d import Scene
from ground3d.errors import InputError
from ground3d.geometry.box import Box
from ground3d.mapping import edits
from ground3d.mapping.builder import SceneBuilder
from ground3d.settings import SceneSettings
from ground3d.world.objects import ObjectTable, SceneObject

SIZES = {"chair": (0.5, 0.5, 0.9), "cup": (0.1, 0.1, 0.1), "picture": (0.02, 0.6, 0.4), "sofa": (2, 0.9, 0.8)}
IDS = {
    "tracked": lambda row, place, message: str(100 + row),
    "from zero": lambda row, place, message: str(place),
    "from one": lambda row, place, message: str(place + 1),
    "with a prefix": lambda row, place, message: f"box_{place}",
    "ever new": lambda row, place, message: str(100 * message + place),
    "none": lambda row, place, message: "",
}


class Room:
    """Holds things that stand still in odometry's frame, and a builder that a detector reports them to."""

    def __init__(self, things, ids="none", seed=0):
        self.things, self.ids, self.rng = things, IDS[ids], np.random.default_rng(seed)
        self.builder, self.messages = SceneBuilder("map", SceneSettings()), 0
        self.jump(0, 0)

    @property
    def objects(self):
        return self.builder.scene.objects

    def jump(self, x, y, yaw=0.0):
        rotation = (0, 0, np.sin(yaw / 2), np.cos(yaw / 2))
        self.builder.add_transforms(tf_message("map", "odom", (x, y, 0), rotation), static=True)

    def place(self, row):
        """Return where a thing now lies in the map."""
        return (self.builder.transforms.lookup("map", "odom") @ (*self.things[row][1], 1))[:3]

    def see(self, rows=None):
        self.messages += 1
        seen = []
        for place, row in enumerate(range(len(self.things)) if rows is None else rows):
            label, center = self.things[row]
            center = center + self.rng.normal(0, 0.02, 3)
            seen.append(detection(label, center, SIZES[label], self.ids(row, place, self.messages)))
        self.builder.add_detections(detections_message(*seen, frame="odom", time=self.messages))

    def edit(self, change, *arguments):
        return self.builder.edit(lambda scene: change(scene, *arguments))

    def near(self, row):
        return [item for item in self.objects if np.linalg.norm(item.center - self.place(row)) < 0.15]


@pytest.mark.parametrize("ids", IDS)
def test_a_name_does_not_follow_a_reused_id(ids):
    room = Room([("chair", (2, -1, 0.45)), ("chair", (-8, 6, 0.45))], ids)
    room.see([0])
    room.edit(edits.rename, room.objects[0].id, "Bertha")
    room.see([1])

    assert [[item.label for item in room.near(row)] for row in (0, 1)] == [["Bertha"], ["chair"]]


def test_a_name_follows_a_trackers_id():
    room = Room([("chair", (2, -1, 0.45))], "tracked")
    room.see()
    room.edit(edits.rename, 100, "Bertha")
    room.things = [("chair", (5, 0, 0.45))]
    room.see()

    assert [item.label for item in room.near(0)] == [item.label for item in room.objects] == ["Bertha"]


@pytest.mark.parametrize("ids", ["tracked", "from zero", "none"])
@pytest.mark.parametrize("label", ["cup", "picture", "chair"])
def test_a_deleted_object_does_not_return_under_jitter_drift_or_a_jump(label, ids):
    room = Room([(label, (3, 0, 1.5)), ("sofa", (0, 2, 0.4))], ids)
    room.see()
    room.edit(edits.delete, room.objects[0].id)
    for number in range(100):
        room.jump(0.01 * number, 0.6 * (number > 70))
        room.see()
        assert [item.label for item in room.objects] == ["sofa"]


def test_a_jump_of_the_map_after_an_edit_doubles_nothing():
    room = Room([("sofa", (0, -1.5, 0.4)), ("chair", (2, -1, 0.45)), ("cup", (1, 1, 0.8))])
    room.see()
    room.edit(edits.rename, 0, "Bertha")
    room.jump(0.6, 0)
    room.see()

    assert [(item.id, item.label) for item in room.objects] == [(0, "Bertha"), (1, "chair"), (2, "cup")]


def test_a_jump_by_one_seat_leaves_a_name_on_its_own_chair():
    room = Room([("chair", (0.6 * seat, 0, 0.45)) for seat in range(4)])
    room.see()
    room.edit(edits.rename, 1, "Bertha")
    room.jump(0.6, 0)
    room.see()

    assert [item.label for seat in range(4) for item in room.near(seat)] == ["chair", "Bertha", "chair", "chair"]
    assert len(room.objects) == 4


@pytest.mark.parametrize("ids", IDS)
@pytest.mark.parametrize("seed", range(3))
def test_names_stay_deletions_last_and_nothing_doubles_in_any_order_of_events(seed, ids):
    rng = np.random.default_rng(seed)
    labels = rng.choice(list(SIZES), 12).tolist()
    places = [(4 * (row % 4) + rng.uniform(0, 0.5), 4 * (row // 4) + rng.uniform(0, 0.5), 0.5) for row in range(12)]
    room = Room(list(zip(labels, places, strict=True)), ids, seed)
    id_of, label_of, drawn, deleted = {}, {}, {}, set()  # by row

    for step in range(100):
        event = rng.choice(["see", "jump", "name", "delete", "resize", "restart"], p=[0.7, 0.1, 0.08, 0.04, 0.04, 0.04])
        row = rng.choice(list(id_of)) if id_of else None
        rows = []
        if event == "see" or row is None:
            rows = rng.permutation(12)[: rng.integers(1, 9)].tolist()
            room.see(rows)
        elif event == "jump":
            room.jump(*rng.uniform(-0.6, 0.6, 2), rng.uniform(-0.02, 0.02))
        elif event == "name":
            label_of[row] = f"Name{step}"
            room.edit(edits.rename, id_of[row], label_of[row])
        elif event == "delete":
            room.edit(edits.delete, id_of.pop(row))
            deleted.add(row)
        elif event == "resize" and row not in drawn:
            size = np.multiply(SIZES[labels[row]], 1.1)
            drawn[row] = room.edit(edits.move, id_of[row], None, size, None).objects.with_id(id_of[row]).center
        elif event == "restart":  # a saved scene has no odometry, so all must be seen since the last jump
            room.see(rows := list(range(12)))
            room.builder.restore(room.builder.scene)
            room.see(rows)

        for row in set(rows) - deleted - drawn.keys():
            (item,) = room.near(row)
            assert id_of.setdefault(row, item.id) == item.id
        expected = {id_of[row]: label_of.get(row, labels[row]) for row in id_of}
        assert {item.id: item.label for item in room.objects} == expected
        assert all(room.objects.with_id(id_of[row]).center == drawn[row] for row in drawn.keys() - deleted)


@pytest.mark.parametrize("searches", [False, True])
def test_edits_of_what_frames_showed_outlast_a_jump_of_the_map(searches):
    builder = SceneBuilder("map", SceneSettings(voxel_size=0.04))
    models = ColorModels(SceneSettings()) if searches else only_detector()
    builder.add_transforms(tf_message("map", "odom"), static=True)
    ids = {item.label: item.id for item in detect_in_frames(tour([CHAIR, DESK]), models, builder).objects}
    builder.edit(lambda scene: edits.rename(edits.delete(scene, ids["chair"]), ids["desk"], "Bob"))

    builder.add_transforms(tf_message("map", "odom", (0.7, 0, 0)), static=True)
    scene = detect_in_frames([misplaced(frame, (0.7, 0, 0)) for frame in tour([CHAIR, DESK], 10)], models, builder)
    furniture = [item for item in scene.objects if item.label not in ("wall", "floor")]
    assert [(item.id, item.label) for item in furniture] == [(ids["desk"], "Bob")]


@pytest.mark.parametrize("searches", [False, True])
def test_an_object_from_frames_has_its_points_and_the_stamp_of_its_last_frame(searches):
    models = ColorModels(SceneSettings()) if searches else only_detector()
    frames = tour([CHAIR, CABINET], start=1000)
    scene = detect_in_frames(frames, models, SceneBuilder("map", SceneSettings(voxel_size=0.04)))

    (chair,) = (item for item in scene.objects if item.label == "chair")
    assert chair.last_seen == frames[-1].stamp
    assert len(chair.points) > 100
    assert Box(center=CHAIR.center, size=CHAIR.size).contains(chair.points, 0.08).mean() > 0.95


def test_a_detection_has_the_stamp_of_the_last_message_that_showed_it():
    room = Room([("chair", (2, -1, 0.45)), ("cup", (1, 1, 0.8))])
    for rows in ([0, 1], [0, 1], [0]):
        room.see(rows)

    assert [item.last_seen for item in room.objects] == [3, 2]


def test_an_object_found_in_the_cloud_has_the_clouds_stamp():
    builder = SceneBuilder("map", SceneSettings())
    chair = SceneObject(id=0, detected_label="chair", center=CHAIR.center, size=CHAIR.size)
    for stamp in (12.5, 40):
        builder.set_map(cloud_message([CHAIR.center], time=stamp))
        find_in_cloud(builder, ObjectTable([chair]))
        assert builder.scene.objects[0].last_seen == stamp


@pytest.mark.parametrize("jump", [0, 0.7])
def test_a_named_object_whose_place_was_seen_empty_has_its_name_when_it_is_back(jump):
    room = Room([("chair", CHAIR.center)])
    room.see()
    room.edit(edits.rename, 0, "Bertha")
    room.jump(jump, 0)
    room.builder.add_transforms(tf_message("map", "lidar", eye := (1.2, -1.2, 1)), static=True)
    room.builder.add_scan(cloud_message(scan_of([], eye), "lidar"))
    assert not room.objects

    room.see()
    assert [(item.id, item.label) for item in room.objects] == [(0, "Bertha")]


def test_a_message_with_too_many_objects_changes_none():
    builder = SceneBuilder("map", SceneSettings(max_objects=2))
    first = [detection("chair"), detection("cup", (3, 0, 0))]
    builder.add_detections(detections_message(*first))
    with pytest.raises(InputError, match="max_objects"):
        builder.add_detections(detections_message(detection("chair", (0.1, 0, 0)), detection("bed", (9, 0, 0))))
    builder.add_detections(detections_message(first[1]))

    assert [item.center[0] for item in builder.scene.objects] == [0, 3]


def test_the_detector_that_the_docs_show_serves_a_scene(monkeypatch):
    page = (Path(__file__).parents[2] / "docs/architecture.md").read_text()
    code = page.split("## Add a detector")[1].split("```")[1].removeprefix("python")
    exec(dedent(code), names := {})
    monkeypatch.setattr("ground3d.detection.detectors.search_bare_cloud", names["find_one_box"])
    points = np.random.default_rng(0).uniform((0, 0, 0.2), (1, 1, 1), (500, 3))
    scene = Scene.from_arrays(points).detected()

    assert [(item.label, len(scene.points_of(item.id))) for item in scene.objects] == [("box", 500)]
