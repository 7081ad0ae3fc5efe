"""Reads the cloud and true objects of a ScanNet scan's folder, in the aligned frame that the benchmarks use."""

from pathlib import Path
from typing import TypeVar

import numpy as np
from pydantic import BaseModel, Field, ValidationError

from ground3d.errors import InputError, one_line
from ground3d.geometry.arrays import Indices, Matrix, vector
from ground3d.geometry.cloud import Cloud
from ground3d.io.files import reading
from ground3d.io.ply_pcd import read_ply
from ground3d.io.rows import object_from_row
from ground3d.io.tables import normalize_label
from ground3d.world.objects import ObjectTable, SceneObject

_MESH = "_vh_clean_2.ply"
_INFO = ".txt"
_SEGMENTS = "_vh_clean_2.0.010000.segs.json"
_AGGREGATION = ".aggregation.json"
_MAX_TEXT_BYTES = 200_000_000

_Model = TypeVar("_Model", bound=BaseModel)


class _Segmentation(BaseModel):
    segment_of_vertex: list[int] = Field(alias="segIndices")


class _Group(BaseModel):
    id: int = Field(alias="objectId")
    label: str
    segments: list[int]


class _Aggregation(BaseModel):
    groups: list[_Group] = Field(alias="segGroups")


def is_scan(path: Path) -> bool:
    return any(path.glob(f"*{_MESH}"))


def scan_files(folder: Path, objects: bool) -> list[Path]:
    """Return the files that the scan's cloud, or also its objects, are read from. They may be missing."""
    return [_file(folder, suffix) for suffix in (_MESH, _INFO, *((_SEGMENTS, _AGGREGATION) if objects else ()))]


def read_scan_cloud(folder: Path, max_points: int) -> Cloud:
    """Return the mesh's vertices, in the file's order."""
    with reading(_file(folder, _MESH)) as file:
        cloud = read_ply(file, max_points)
        if not cloud:
            raise InputError("The mesh has no vertices.")
    return cloud.moved(read_alignment(_file(folder, _INFO)))


def read_scan_objects(folder: Path, max_points: int) -> ObjectTable:
    """Return the true objects, each with the axis-aligned box and the mean colour of its vertices."""
    cloud = read_scan_cloud(folder, max_points)
    segments = np.array(_read_json(_file(folder, _SEGMENTS), _Segmentation).segment_of_vertex)
    if len(segments) != len(cloud):
        raise InputError(
            f"{_file(folder, _SEGMENTS)}: It segments {len(segments):,} vertices and the mesh has {len(cloud):,}. "
            "Both must be of one scan, as downloaded."
        )
    objects = []
    for group in _read_json(_file(folder, _AGGREGATION), _Aggregation).groups:
        rows = np.flatnonzero(np.isin(segments, group.segments))
        if len(rows):
            objects.append(object_of_points(group.id, normalize_label(group.label), cloud, rows))
    return ObjectTable(objects)


def read_alignment(info: Path) -> Matrix:
    """Return the (4, 4) `axisAlignment` in a scan's text file, or the identity for a test scan that has none."""
    with reading(info, _MAX_TEXT_BYTES) as file:
        lines = (line.partition("=") for line in file.read().decode("utf-8-sig", errors="replace").splitlines())
        values = {name.strip(): value for name, equals, value in lines if equals}
        if not values:
            raise InputError("The file has none of ScanNet's 'name = value' lines.")
        if "axisAlignment" not in values:
            return np.eye(4)
        try:
            return np.asarray_chkfinite(values["axisAlignment"].split(), np.float64).reshape(4, 4)
        except ValueError:
            raise InputError("'axisAlignment' must be 16 numbers.") from None


def _file(folder: Path, suffix: str) -> Path:
    """Return a file's path from the mesh's name, so that the folder itself may be renamed."""
    meshes = sorted(folder.glob(f"*{_MESH}"))
    if len(meshes) != 1:
        raise InputError(f"{folder}: A ScanNet scan's folder holds one *{_MESH}, and this holds {len(meshes)}.")
    return folder / (meshes[0].name.removesuffix(_MESH) + suffix)


def _read_json(path: Path, model: type[_Model]) -> _Model:
    with reading(path, _MAX_TEXT_BYTES) as file:
        try:
            return model.model_validate_json(file.read().decode("utf-8-sig", errors="replace"))
        except ValidationError as error:
            first_error = error.errors()[0]
            cause = " ".join([*map(str, first_error["loc"]), first_error["msg"]])
            raise InputError(f"The file is truncated or not ScanNet's: {one_line(cause)}.") from None


def object_of_points(number: int, label: str, cloud: Cloud, rows: Indices) -> SceneObject:
    """Return an object with the axis-aligned box and the mean colour of the cloud's `rows`."""
    points = cloud.xyz[rows].astype(np.float64)
    low, high = points.min(axis=0), points.max(axis=0)
    color = None
    if cloud.rgb is not None:
        red, green, blue = map(round, cloud.rgb[rows].mean(axis=0).tolist())
        color = red, green, blue
    return object_from_row(
        id=number, label=label, center=vector((low + high) / 2), size=vector(high - low), color=color
    )
