"""Reads query files and object tables into the labelled rooms that the scorer is fitted on."""

from collections.abc import Sequence
from pathlib import Path

from ground3d.errors import InputError
from ground3d.evaluation.queries import BenchmarkQuery, read_queries
from ground3d.evaluation.rooms import Room as RoomFiles
from ground3d.evaluation.rooms import find_rooms
from ground3d.io.tables import read_table
from ground3d.scene.scene import Scene
from ground3d.scoring.fitting.label_stats import LabelledRoom
from ground3d.settings import SceneSettings

_MAX_QUERIES_PER_FILE = 2500  # or the many sentences that a template makes would drown those that people wrote


def labelled_rooms(queries: Sequence[Path], truth: Path, detectors: Sequence[Path]) -> list[LabelledRoom]:
    """Load the rooms that the queries name. A detector's folder need not hold every room."""
    commands = [query for path in queries for query in _subsample(read_queries(path))]
    rooms = sorted(find_rooms(commands, truth, truth, None, SceneSettings.of()), key=lambda room: room.name)
    for folder in detectors:
        if not any((folder / f"{room.name}.json").is_file() for room in rooms):
            raise InputError(f"{folder}: There is no table, as ROOM.json, for any room of the queries.")
    return [_labelled(room, detectors) for room in rooms]


def _subsample(queries: list[BenchmarkQuery]) -> list[BenchmarkQuery]:
    count = min(len(queries), _MAX_QUERIES_PER_FILE)
    return [queries[number * len(queries) // count] for number in range(count)]


def _labelled(room: RoomFiles, detectors: Sequence[Path]) -> LabelledRoom:
    _, truth = room.load()
    paths = [path for folder in detectors if (path := folder / f"{room.name}.json").is_file()]
    tables = [read_table(path, room.settings.max_objects) for path in paths]
    return LabelledRoom(
        truth=Scene(objects=truth),
        detected=[Scene(objects=table) for table in tables if len(table)],
        commands=[(query.text, query.target_id) for query in room.queries],
    )
