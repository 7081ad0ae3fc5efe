"""Saves a scene as one zip file of its objects, cloud and photographs, and reads it back."""

import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import Any, BinaryIO
from zipfile import BadZipFile, ZipFile

import numpy as np
import PIL.Image
from pydantic import BaseModel, ValidationError

from ground3d.errors import InputError, one_line
from ground3d.geometry.arrays import Image
from ground3d.geometry.cloud import Cloud
from ground3d.io.columns import check_point_count
from ground3d.io.files import reading, replacing
from ground3d.io.images import open_picture
from ground3d.io.tables import parse_table, table_text
from ground3d.scene.snapshot import ObjectSource, Snapshot, check_replaceable
from ground3d.settings import SceneSettings

_FORMAT = 1
_MANIFEST, _TABLE, _XYZ, _RGB = "scene.json", "objects.json", "xyz.float32", "rgb.uint8"
_MAX_MEMBER_BYTES = 50_000_000  # of the manifest or a photograph


class _Manifest(BaseModel):
    ground3d_format: int
    frame: str = ""
    objects_from: ObjectSource = "table"
    # A zip's index has no checksum, so a damaged one could hide a member.
    has_color: bool = False
    photographs: list[int] = []


def write_scene(path: Path, scene: Snapshot, frame: str = "") -> None:
    """Write the scene atomically: if the program dies, the file is either the earlier one or the new one."""
    check_replaceable(path)
    manifest = _Manifest(
        ground3d_format=_FORMAT,
        frame=frame,
        objects_from=scene.objects_from,
        has_color=scene.cloud.rgb is not None,
        photographs=list(scene.photographs),
    )
    with replacing(path) as file, ZipFile(file, "w") as archive:
        archive.writestr(_MANIFEST, manifest.model_dump_json())
        archive.writestr(_TABLE, table_text(scene.objects))
        archive.writestr(_XYZ, scene.cloud.xyz.astype("<f4").tobytes())
        if scene.cloud.rgb is not None:
            archive.writestr(_RGB, scene.cloud.rgb.tobytes())
        for object_id, photograph in scene.photographs.items():
            png = BytesIO()
            PIL.Image.fromarray(photograph).save(png, "PNG", compress_level=1)
            archive.writestr(_photograph_name(object_id), png.getvalue())


def read_scene(path: Path, settings: SceneSettings, frame: str = "") -> Snapshot:
    """Read a saved scene, and refuse one that was saved in another frame than `frame`."""
    with reading(path) as file, _open_zip(file) as archive:
        manifest = _read_manifest(archive)
        if frame and manifest.frame and frame != manifest.frame:
            raise InputError(f"The scene was saved in the frame {manifest.frame!r}. Set 'map_frame' to that.")
        with archive.open(_TABLE) as table:
            objects = parse_table(table, archive.getinfo(_TABLE).file_size, settings.max_objects)
        return Snapshot(
            _read_cloud(archive, manifest.has_color, settings.max_points),
            objects,
            photographs={n: _read_photograph(archive, n) for n in manifest.photographs if objects.with_id(n)},
            objects_from=manifest.objects_from,
        )


@contextmanager
def _open_zip(file: BinaryIO) -> Iterator[ZipFile]:
    try:
        with ZipFile(file) as archive:
            yield archive
    except (BadZipFile, EOFError, KeyError, RuntimeError, ValueError, zlib.error) as error:
        raise InputError(f"The file is truncated, damaged or not a saved scene: {one_line(error)}.") from None


def _read_manifest(archive: ZipFile) -> _Manifest:
    values: Any = json.loads(_read_member(archive, _MANIFEST, _MAX_MEMBER_BYTES))
    if isinstance(values, dict) and (version := values.get("ground3d_format")) != _FORMAT:
        raise InputError(f"The scene has format {version!r:.20}, and this ground3d reads {_FORMAT}. Upgrade ground3d.")
    try:
        return _Manifest.model_validate(values)
    except ValidationError as error:
        raise InputError(f"Its {_MANIFEST} is damaged: {error.errors()[0]['msg']}.") from None


def _read_cloud(archive: ZipFile, has_color: bool, max_points: int) -> Cloud:
    check_point_count(count := archive.getinfo(_XYZ).file_size // 12, max_points)
    xyz = np.frombuffer(archive.read(_XYZ), "<f4").reshape(count, 3)
    if not has_color:
        return Cloud.from_finite(xyz)
    return Cloud.from_finite(xyz, np.frombuffer(_read_member(archive, _RGB, 3 * count), np.uint8).reshape(count, 3))


def _read_photograph(archive: ZipFile, object_id: int) -> Image:
    return np.asarray(
        open_picture(_read_member(archive, _photograph_name(object_id), _MAX_MEMBER_BYTES)).convert("RGB")
    )


def _read_member(archive: ZipFile, name: str, max_bytes: int) -> bytes:
    if archive.getinfo(name).file_size > max_bytes:
        raise ValueError(f"{name} is too large")
    return archive.read(name)


def _photograph_name(object_id: int) -> str:
    return f"photographs/{object_id}.png"
