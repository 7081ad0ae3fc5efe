"""Recognises a bag and lists its files. It is apart from the reader because rosbags is slow to import."""

import re
from pathlib import Path

from ground3d.errors import InputError
from ground3d.io.files import reading

METADATA = "metadata.yaml"
_MAX_METADATA_BYTES = 10_000_000
_STORAGE = (".mcap", ".db3", ".mcap.zstd", ".db3.zstd")
_ROS1 = (".bag", ".bag.active")


def is_bag(path: Path) -> bool:
    if path.is_dir():
        return (path / METADATA).exists() or any(map(_is_storage, path.glob("*")))
    return _is_storage(path) or is_ros1(path)


def is_ros1(path: Path) -> bool:
    return path.name.lower().endswith(_ROS1) and not path.is_dir()


def bag_files(path: Path) -> list[Path]:
    """Return the files that hold the bag's messages."""
    if not path.exists():
        raise InputError(f"{path}: No such file or directory.")
    if not is_bag(path):
        raise InputError(f"{path}: A bag is a rosbag2 folder, or a .mcap, .db3 or .bag file.")
    files = sorted(filter(_is_storage, path.iterdir())) if path.is_dir() else [path]
    recordings = {re.sub(r"_\d+$", "", file.stem) for file in files}
    if len(recordings) > 1 and not (path / METADATA).exists():
        raise InputError(f"{path}: The folder holds several bags and no {METADATA}. Name one of its files.")
    for file in files:
        if file.suffix == ".db3":
            check_sqlite_path(file)
        log = file.with_name(f"{file.name}-wal")
        # The reader would skip the messages in this log, with no error.
        if log.exists() and log.stat().st_size:
            raise InputError(
                f"{file}: The recording was not closed, and its last messages are in {log.name}. Once the recorder "
                f"has stopped, run: sqlite3 {file.name} 'PRAGMA wal_checkpoint(TRUNCATE)'"
            )
    return files


def lacks_storage_name(folder: Path) -> bool:
    """Return whether the metadata leaves the kind of storage blank, as Humble's 'ros2 bag reindex' does."""
    with reading(folder / METADATA, _MAX_METADATA_BYTES) as file:
        return bool(re.search(rb"""^ *storage_identifier: *(""|'')?\s*$""", file.read(), re.MULTILINE))


def check_sqlite_path(path: Path) -> None:
    """Refuse a path that rosbags, which puts it in a URI unquoted, would take for some other file."""
    if special := re.search(r"[?#]|%[0-9a-fA-F]{2}", str(path)):
        raise InputError(f"{path}: The path of a sqlite3 bag can't hold {special[0]!r}. Give it another name.")


def _is_storage(path: Path) -> bool:
    return path.name.endswith(_STORAGE) and not path.is_dir()
