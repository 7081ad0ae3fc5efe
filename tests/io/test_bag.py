import shutil
import sqlite3
import tracemalloc
from contextlib import closing

import numpy as np
import pytest
from rosbags import rosbag1
from support.bags import FORMATS, detections, patrol, points, record, shift, text

from ground3d.errors import InputError
from ground3d.io.bag import DETECTIONS, open_bag
from ground3d.io.bag_topics import find_topics
from ground3d.settings import BagSettings

COMMANDS = ["the chair", "that chair", "the sofa"]


def commands(path):
    with open_bag(path) as bag:
        return [each.message.data for each in bag.records({"/robot/command"})]


def storage_file(path):
    return next(path.glob("*.[md][cb]*")) if path.is_dir() else path


def chosen(tmp_path, topics, **settings):
    with open_bag(record(tmp_path / "bag", [(1, *entry) for entry in topics.items()])) as bag:
        return find_topics(bag, BagSettings.of(**settings), ("points", "objects", "command", "truth"))


@pytest.mark.parametrize(
    ("storage", "compression"),
    [*((storage, "none") for storage in FORMATS), ("mcap", "storage"), ("sqlite3", "file"), ("mcap", "message")],
)
def test_every_kind_of_bag_gives_the_same_messages(tmp_path, storage, compression):
    assert commands(record(tmp_path / "my run", patrol(), storage, compression)) == COMMANDS


@pytest.mark.parametrize("storage", ["mcap", "sqlite3"])
def test_a_split_bag_is_read_without_its_metadata(tmp_path, storage):
    (folder := tmp_path / "run").mkdir()
    for name, part in (("run_2", patrol()[:9]), ("run_10", patrol()[9:])):
        shutil.move(storage_file(record(tmp_path / name, part, storage)), folder)

    assert commands(folder) == COMMANDS
    assert commands(next(folder.glob("run_2.*"))) == COMMANDS[:1]
    shutil.move(storage_file(record(tmp_path / "other", patrol(), storage)), folder)
    with pytest.raises(InputError, match="several bags"):
        commands(folder)


def test_a_humble_bag_is_read_though_it_defines_no_types(tmp_path):
    file = storage_file(record(tmp_path / "run", patrol(), "sqlite3"))
    with closing(sqlite3.connect(file)) as database:
        database.executescript("DROP TABLE message_definitions; UPDATE schema SET schema_version = 3")

    with open_bag(file) as bag:
        assert next(bag.records({"/detector/boxes"})).message.detections[0].results[0].hypothesis.class_id == "chair"


def test_an_mcap_without_an_index_is_scanned(tmp_path):
    file = storage_file(record(tmp_path / "run", patrol()))
    whole = file.read_bytes()
    summary = int.from_bytes(whole[-28:-20], "little")
    file.write_bytes(whole[:summary] + whole[-37:-28] + bytes(20) + whole[-8:])

    assert commands(file) == COMMANDS


@pytest.mark.parametrize(
    ("storage", "cure"), [("mcap", "mcap recover"), ("sqlite3", r"\.recover"), ("ros1", "rosbag reindex")]
)
def test_a_bag_cut_anywhere_gets_one_line_with_the_cure(tmp_path, storage, cure):
    path = record(tmp_path / "run", patrol(), storage)
    whole = storage_file(path).read_bytes()
    for length in np.linspace(0, 0.95 * len(whole), 20, dtype=int):
        storage_file(path).write_bytes(whole[:length])
        with pytest.raises(InputError, match=rf"\A.*truncated.*{cure}.*\Z"):
            commands(path)


@pytest.mark.parametrize(("compression", "message"), [("file", "unzstd"), ("message", "parted from its metadata")])
def test_a_compressed_bag_needs_its_metadata(tmp_path, compression, message):
    path = record(tmp_path / "run", patrol(), "sqlite3", compression)
    (path / "metadata.yaml").unlink()

    with pytest.raises(InputError, match=message):
        commands(path)


def test_messages_left_in_a_write_ahead_log_are_not_lost_in_silence(tmp_path):
    file = storage_file(record(tmp_path / "run", patrol(), "sqlite3"))
    with closing(sqlite3.connect(file)) as recorder:
        recorder.executescript("PRAGMA journal_mode = WAL; UPDATE messages SET timestamp = timestamp + 1")
        with pytest.raises(InputError, match="wal_checkpoint"):
            commands(file)
        recorder.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        assert commands(file) == COMMANDS


def test_a_path_that_sqlite_would_misread_is_refused(tmp_path):
    path = record(tmp_path / "run", patrol(), "sqlite3").rename(tmp_path / "run #2")

    with pytest.raises(InputError, match="can't hold '#'"):
        commands(path)


def test_detections_of_an_older_layout_are_named_as_such(tmp_path):
    with rosbag1.Writer(tmp_path / "old.bag") as writer:
        writer.write(writer.add_connection("/boxes", DETECTIONS, msgdef="int64 id", md5sum="0" * 32), 1, bytes(8))

    with open_bag(tmp_path / "old.bag") as bag, pytest.raises(InputError, match="before vision_msgs 4"):
        next(bag.records({"/boxes"}))


@pytest.mark.parametrize("storage", FORMATS)
def test_a_bag_is_streamed(tmp_path, storage):
    cloud = points(np.zeros((20_000, 3)))
    path = record(tmp_path / "long", [(time, "/points", cloud) for time in range(200)], storage)
    tracemalloc.start()
    with open_bag(path) as bag:
        count = sum(1 for _ in bag.records({"/points"}))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()

    assert count == 200
    assert peak < storage_file(path).stat().st_size / 5


def test_topics_are_found_by_type_and_name(tmp_path):
    topics = {"/map_cloud": points(), "/r/boxes": detections(), "/r/truth": detections(), "/r/command": text("a")}
    topics |= {"/robot_description": text("<robot/>"), "/r/tf_static": shift("base", 1.0)}

    assert chosen(tmp_path, topics) == {
        "points": "/map_cloud",
        "objects": "/r/boxes",
        "command": "/r/command",
        "truth": "/r/truth",
        "tf": "/r/tf",
        "tf_static": "/r/tf_static",
    }


def test_the_nodes_own_name_or_a_setting_settles_a_choice(tmp_path):
    topics = {"/points": points(), "/camera/points": points(), "/a": detections(), "/b": detections()}

    assert chosen(tmp_path, topics, truth_topic="b") == {"points": "/points", "objects": "/a", "truth": "/b"}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({}, "Set 'points_topic' to one of: /camera/points, /cloud_map"),
        ({"points_topic": "/speech"}, "can't be '/speech'.*are: /camera/points, /cloud_map"),
    ],
)
def test_an_open_choice_lists_the_topics(tmp_path, settings, message):
    with pytest.raises(InputError, match=message):
        chosen(tmp_path, {"/cloud_map": points(), "/camera/points": points(), "/speech": text("a")}, **settings)
