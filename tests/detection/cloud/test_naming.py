import numpy as np
import pytest
from scipy import ndimage
from support.furnished import HALF_X, HALF_Y, block, chair, nearest_to, scan, table, things_of

from ground3d import Grounder, Scene
from ground3d.detection.cloud import objects_in_cloud
from ground3d.detection.cloud.naming import likely_labels
from ground3d.detection.cloud.size_priors import known_kinds
from ground3d.detection.detector import Detection
from ground3d.geometry.cloud import Cloud

GREEN, BLUE = (30, 190, 40), (40, 70, 200)
TABLE, NEAR, FAR = table(-0.6, -0.6), chair(0.2, 1.2), chair(1.6, -1.2)
CRATE = block((-2.0, 0.8, 0), (-1.1, 1.5, 1.25), GREEN)  # of no kind's build
WINDOW = block((-0.4, HALF_Y, 0.9), (0.8, HALF_Y, 2.0), BLUE)
ROOM = scan([TABLE, NEAR, FAR, CRATE, WINDOW], ceiling=True)


def seeing(color, label, score=0.95):
    """A detector that takes each patch of one colour for such a thing."""

    def detect(image):
        regions = ndimage.label(np.abs(image.astype(int) - color).max(axis=2) < 40)[0]
        frames = ndimage.find_objects(regions)
        return [Detection((x.start, y.start, x.stop, y.stop), ((label, score),)) for y, x in frames]

    return detect


def labels(objects, *pieces):
    return [nearest_to(piece.box, objects)[0].label for piece in pieces]


def test_build_names_plain_furniture_and_the_rest_stays_object():
    objects = objects_in_cloud(ROOM, lambda image: [])

    assert labels(objects, TABLE, NEAR, FAR, CRATE) == ["table", "chair", "chair", "object"]
    assert [item.id for item in objects] == list(range(len(objects)))
    for item in objects:
        names, scores = zip(*item.scores, strict=True)
        assert (names[0], scores) == (item.label, tuple(sorted(scores, reverse=True)))


@pytest.mark.parametrize(
    ("said", "score", "label"),
    [
        ("lab centrifuge", 0.95, "lab centrifuge"),
        ("lab centrifuge", 0.15, "object"),
        ("cake", 0.99, "object"),
        ("keyboard", 0.95, "object"),
    ],
    ids=["the user's own word", "unsure", "a mirage", "the wrong size"],
)
def test_the_detector_names_what_it_sees_if_that_is_credible(said, score, label):
    objects = objects_in_cloud(ROOM, seeing(GREEN, said, score))

    assert labels(objects, CRATE, TABLE, NEAR) == [label, "table", "chair"]


def test_a_box_around_the_whole_picture_names_nothing():
    def everything(image):
        return [Detection((0, 0, image.shape[1], image.shape[0]), (("lab centrifuge", 0.99),))]

    assert not any("lab centrifuge" in dict(item.scores) for item in objects_in_cloud(ROOM, everything))


def test_the_chair_by_the_window():
    objects = objects_in_cloud(ROOM, seeing(BLUE, "window"))
    best = Grounder().ground(Scene(ROOM, objects), "the chair by the window").candidates[0]

    assert labels(objects, WINDOW) == ["window"]
    assert best.center == pytest.approx(NEAR.box.center, abs=0.1)


def test_a_thing_in_a_cramped_room_is_seen_from_inside():
    crate = block((-0.3, -0.3, 0), (0.3, 0.3, 1.25), GREEN)
    wide = scan([block((-0.3 * HALF_X, -0.3 * HALF_Y, 0), (0.3 * HALF_X, 0.3 * HALF_Y, 1.25), GREEN)], ceiling=True)
    cramped = Cloud(wide.xyz / np.float32((HALF_X, HALF_Y, 1)), wide.rgb)  # 2 m each way

    assert labels(objects_in_cloud(cramped, seeing(GREEN, "boiler")), crate) == ["boiler"]


@pytest.mark.parametrize("cloud", [ROOM, Cloud(ROOM.xyz)], ids=["colour", "none"])
def test_pictures_are_few_without_blanks_and_the_same_each_time(cloud):
    shown = []
    for _ in range(2):
        objects = objects_in_cloud(cloud, lambda image: shown.append(image) or [])
    first, again = np.split(np.array(shown), 2)

    assert 1 <= len(first) <= len(things_of(objects)) / 2
    assert np.array_equal(first, again)
    assert first.dtype == np.uint8
    assert np.mean((first.max(axis=3) < 5) | (first.min(axis=3) > 250)) < 0.001


def test_two_kinds_of_table_make_a_table():
    chances = {"desk": 0.35, "coffee table": 0.3, "table": 0.1, "bed": 0.2, "object": 0.05}
    by_build = np.array([chances.get(kind, 0) for kind in known_kinds().names])

    assert likely_labels(by_build, 1.0, {})[:2] == (("table", 0.75), ("desk", 0.35))
    assert likely_labels(by_build, 1.0, {"desk": 0.9})[0][0] == "desk"
    assert likely_labels(by_build, 1.0, {"dining table": 0.9})[0][0] == "table"
    assert likely_labels(by_build, 0.3, {})[0][0] == "object"
