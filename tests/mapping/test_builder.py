import numpy as np
import pytest
from support.sensor_messages import cloud_message, detection, detections_message, tf_message

from ground3d.errors import FrameError, InputError
from ground3d.io.tables import read_table
from ground3d.mapping.builder import SceneBuilder
from ground3d.settings import SceneSettings

OPTICAL = (-0.5, 0.5, -0.5, 0.5)


@pytest.fixture
def builder():
    return SceneBuilder("map", SceneSettings())


def detect(builder, *sightings):
    """Each sighting is (source id, label, x). Gives {id: (label, x)}."""
    builder.add_detections(detections_message(*(detection(label, (x, 0, 0), id=id) for id, label, x in sightings)))
    return {item.id: (item.label, item.center[0]) for item in builder.scene.objects}


def test_messages_in_an_optical_frame_wait_for_their_transform_and_move_at_their_stamp(builder):
    cloud = cloud_message([[1, 0.5, 3]], "/camera", time=10.5)  # right, down, ahead
    boxes = detections_message(detection(center=(1, 0.5, 3), size=(1, 2, 3)), frame="camera", time=10.5)
    builder.add_transforms(tf_message("base", "camera", (0, 0, 1), OPTICAL), static=True)
    builder.add_transforms(tf_message("map", "base", time=10), static=False)
    for add, message in [(builder.set_map, cloud), (builder.add_detections, boxes)]:
        with pytest.raises(FrameError):
            add(message)
    assert builder.scene.version == 0

    builder.add_transforms(tf_message("map", "base", (2, 0, 0), time=11), static=False)
    builder.set_map(cloud)
    builder.add_detections(boxes)

    np.testing.assert_allclose(builder.scene.cloud.xyz, [[4, -1, 0.5]], atol=1e-6)
    np.testing.assert_allclose(np.ptp(builder.scene.objects[0].corners, axis=0), [3, 1, 2])
    assert builder.scene.objects[0].center == pytest.approx((4, -1, 0.5))


def test_a_map_replaces_the_cloud_and_leaves_old_snapshots_alone(builder):
    builder.set_map(cloud_message([[1, 1, 1]]))
    detect(builder, ("", "chair", 0))
    before = builder.scene
    builder.set_map(cloud_message([[2, 2, 2]]))
    assert (before.version, before.cloud.xyz.tolist()) == (2, [[1, 1, 1]])
    assert (builder.scene.version, builder.scene.cloud.xyz.tolist(), len(builder.scene.objects)) == (3, [[2, 2, 2]], 1)


def test_bad_or_empty_messages_keep_the_scene():
    builder = SceneBuilder("map", SceneSettings(max_objects=1))
    detect(builder, ("", "chair", 0))
    before = builder.scene
    builder.add_detections(detections_message(frame=""))
    for add, message, cause in [
        (builder.set_map, cloud_message([[np.nan] * 3]), "empty"),
        (builder.set_map, cloud_message([[1, 1, 1]], frame=""), "frame_id"),
        (builder.add_detections, detections_message(detection(size=(-1, 1, 1))), "negative"),
        (builder.add_detections, detections_message(detection("desk")), "max_objects"),
    ]:
        with pytest.raises(InputError, match=cause) as caught:
            add(message)
        assert not isinstance(caught.value, FrameError)
    assert builder.scene is before


def test_no_map_frame_adopts_that_of_the_first_good_message():
    builder = SceneBuilder("", SceneSettings())
    with pytest.raises(InputError, match="empty"):
        builder.set_map(cloud_message([], "junk"))
    builder.set_map(cloud_message([[1, 1, 1]], "/odom"))
    assert builder.map_frame == "odom"
    with pytest.raises(FrameError):
        builder.set_map(cloud_message([[1, 1, 1]], "map"))


def test_one_bad_transform_does_not_cost_the_others(builder):
    message = tf_message("map", "map")
    message.transforms += tf_message("map", "base").transforms
    with pytest.raises(InputError, match="two different"):
        builder.add_transforms(message, static=True)
    assert builder.transforms.frames == ["base", "map"]


@pytest.mark.parametrize(
    ("second", "expected"),
    [
        pytest.param([("1", "chair", 9)], {1: ("chair", 9)}, id="moved"),
        pytest.param([("1", "stool", 2.1)], {1: ("stool", 2.1)}, id="relabelled"),
        pytest.param([("", "chair", 2.1)], {1: ("chair", 2.1)}, id="no id"),
        pytest.param([("8", "chair", 2.1)], {1: ("chair", 2.1)}, id="new number"),
        pytest.param([("1", "chair", 0.1), ("0", "chair", 2.1)], {0: ("chair", 0.1), 1: ("chair", 2.1)}, id="swapped"),
        pytest.param([("1", "chair", 0), ("2", "chair", 7)], {3: ("chair", 7)}, id="shifted"),
        pytest.param([("0", "chair", 9), ("1", "desk", 4)], {3: ("chair", 9)}, id="reused beside a renumbered one"),
        pytest.param([("0", "lamp", 9)], {3: ("lamp", 9)}, id="reused for another thing"),
        pytest.param([("", "pillow", 2)], {3: ("pillow", 2)}, id="other label in the same place"),
        pytest.param([("", "chair", 2.45)], {3: ("chair", 2.45)}, id="touching neighbour"),
        pytest.param([("", "chair", 2.1), ("", "chair", 2)], {3: ("chair", 2.1)}, id="two in one message"),
        pytest.param([("a", "bed", 7), ("3", "bed", 9)], {4: ("bed", 7), 3: ("bed", 9)}, id="integer ids first"),
    ],
)
def test_a_second_sighting(builder, second, expected):
    first = detect(builder, ("0", "chair", 0), ("1", "chair", 2), ("2", "desk", 4))
    assert detect(builder, *second) == first | expected


def test_a_detector_that_renumbers_every_frame_never_doubles_or_loses_an_object(builder):
    rng = np.random.default_rng(0)
    room = detect(builder, *(("", ("chair", "desk")[index % 3 == 0], 0.6 * index) for index in range(20)))
    for _ in range(50):
        in_view = enumerate(rng.permutation(20)[: rng.integers(1, 8)])
        now = detect(builder, *((str(n), room[id][0], room[id][1] + rng.uniform(-0.1, 0.1)) for n, id in in_view))
        assert now == {id: (label, pytest.approx(x, abs=0.1)) for id, (label, x) in room.items()}


@pytest.mark.parametrize("kind", ["truth", "mask3d"])
@pytest.mark.parametrize("from_file_first", [False, True])
def test_a_real_table_sent_twice_is_the_table_in_its_file(builder, data, kind, from_file_first):
    table = read_table(data / "objects" / kind / "scene0011_00.json", 1000)
    if from_file_first:
        builder.set_objects(table)
    message = detections_message(*(detection(item.label, item.center, item.size, str(item.id)) for item in table))
    builder.add_detections(message)
    builder.add_detections(message)
    got, expected = ([(o.id, o.label, o.center, o.size, o.scores) for o in t] for t in (builder.scene.objects, table))
    assert got == expected
