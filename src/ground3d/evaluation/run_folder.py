"""Reads and writes a run's folder: its settings and inputs in run.json, and its results in results.jsonl.

Results are only ever appended, a line each, so a run that is killed can be resumed.
"""

import fcntl
import hashlib
import platform
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from time import monotonic
from typing import Any, BinaryIO, Literal

from pydantic import BaseModel, ValidationError

from ground3d.errors import InputError
from ground3d.evaluation.result import Result
from ground3d.io.files import reading, refuse_to_replace

RECORD_FILE, RESULTS_FILE = "run.json", "results.jsonl"

_MAX_RECORD_BYTES = 50_000_000
_PACKAGES = ("ground3d", "numpy", "scipy", "numba", "pillow", "openai", "rosbags", "torch", "transformers", "ray")
# These may differ when a run is resumed. A run that timed out needs a longer timeout, which changes no
# answer.
_IGNORED_SETTINGS = ("vlm_timeout",)


class RunRecord(BaseModel):
    """Holds what a run was made from: its settings, model, code and inputs."""

    version: Literal[1] = 1
    settings: dict[str, Any]
    model: str | None = None  # the VLM, as its server names it
    code: str  # SHA-256 of ground3d's own files, since a checkout changes under one version number
    versions: dict[str, str]
    inputs: dict[str, str]  # SHA-256 by path
    fitting_note: str = ""  # says so if the weights were fitted on these rooms

    @classmethod
    def of(cls, settings: dict[str, Any], files: Iterable[Path]) -> "RunRecord":
        inputs = {str(path): _digest(path) for path in dict.fromkeys(path.resolve() for path in files)}
        versions = {"python": platform.python_version()}
        for name in _PACKAGES:
            with suppress(metadata.PackageNotFoundError):
                versions[name] = metadata.version(name)
        return cls(settings=settings, code=code_digest(), versions=versions, inputs=inputs)

    def changes_since(self, earlier: "RunRecord") -> list[str]:
        """List what could make the two runs answer differently. A setting that only one of them has is not listed."""
        then, now = (
            {**record.settings, **{f"{name}'s version": number for name, number in record.versions.items()}}
            for record in (earlier, self)
        )
        changes = [
            f"{name} was {then[name]!r} and is {now[name]!r}"
            for name in now
            if name in then and name not in _IGNORED_SETTINGS and then[name] != now[name]
        ]
        if self.model and earlier.model and self.model != earlier.model:
            changes.append(f"the VLM was {earlier.model!r} and is {self.model!r}")
        if list(self.inputs.values()) != list(earlier.inputs.values()):  # by content, so that data may be moved
            paths = self.inputs | earlier.inputs
            differing = (path for path in paths if self.inputs.get(path) != earlier.inputs.get(path))
            changes.append(f"the input {next(differing, 'order')} differs")
        if self.code != earlier.code:
            changes.append("ground3d's code differs")
        return changes


def code_digest() -> str:
    """Return one SHA-256 of all the package's files."""
    package = Path(__file__).parents[1]
    files = sorted(path for path in package.rglob("[!.]*.*") if "__pycache__" not in path.parts)
    return hashlib.sha256("".join(map(_digest, files)).encode()).hexdigest()


def _digest(path: Path) -> str:
    digest = hashlib.sha256()
    try:
        with path.open("rb") as file:
            while block := file.read(1 << 20):
                digest.update(block)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}.") from None
    return digest.hexdigest()


def read_record(folder: Path) -> RunRecord:
    if not (folder / RECORD_FILE).is_file():
        raise InputError(
            f"{folder}: There is no {RECORD_FILE} here, so this is not a folder that 'ground3d eval' wrote."
        )
    with reading(folder / RECORD_FILE, _MAX_RECORD_BYTES) as file:
        try:
            return RunRecord.model_validate_json(file.read())
        except ValidationError:
            raise InputError("The file is damaged, or is from a newer ground3d.") from None


def check_own_folder(folder: Path, names: Iterable[str]) -> None:
    """Refuse a folder that holds a run.json, or a file with one of the `names`, unless it is that of a run."""
    taken = [folder / name for name in (*names, RECORD_FILE) if (folder / name).is_file()]
    if taken and not (folder / RESULTS_FILE).exists():
        with suppress(InputError):
            read_record(folder)
            return
        refuse_to_replace(taken[0])


def read_results(folder: Path) -> Iterator[Result]:
    with reading(folder / RESULTS_FILE) as file:
        yield from (result for _, _, result in _parse_lines(file))


@dataclass
class ResultLog:
    """Appends results to results.jsonl and reads them back. Only their offsets are held in memory."""

    folder: Path
    file: BinaryIO
    offsets: dict[str, dict[int, int]]  # in bytes, by room and number
    seconds: float  # the run's clock at the last result

    def __len__(self) -> int:
        return sum(map(len, self.offsets.values()))

    def check_resumable(self, record: RunRecord) -> None:
        """Refuse to add to results that came from other settings, inputs or code."""
        if self and (changes := record.changes_since(read_record(self.folder))):
            raise InputError(
                f"{self.folder} holds a run under other settings or inputs: {'; '.join(changes[:3])}. "
                "Give another --out, or delete that folder."
            )

    def extend(self, record: RunRecord, results: Iterable[Result]) -> Iterator[Result]:
        """Store the results, and yield each once it is written."""
        self.check_resumable(record)
        if not self:
            (self.folder / RECORD_FILE).write_text(record.model_dump_json(indent=2) + "\n", encoding="utf-8")
        start = monotonic() - self.seconds
        for result in results:
            self.seconds = result.cost.run_seconds = round(monotonic() - start, 3)
            self.offsets[result.room][result.number] = self.file.seek(0, 2)
            self.file.write(result.model_dump_json(by_alias=True).encode() + b"\n")
            self.file.flush()
            yield result

    def result(self, room: str, number: int) -> Result:
        self.file.seek(self.offsets[room][number])
        return Result.model_validate_json(self.file.readline())

    def __iter__(self) -> Iterator[Result]:
        """Yield the results by room and number, whatever order they came in."""
        for room in sorted(self.offsets):
            yield from (self.result(room, number) for number in sorted(self.offsets[room]))


@contextmanager
def open_result_log(folder: Path) -> Iterator[ResultLog]:
    """Lock a run's results and index them. A last line that a kill cut off is removed."""
    with (folder / RESULTS_FILE).open("a+b") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"Another run is writing to {folder}. Wait for it, or give another --out.") from None
        if file.tell():
            # This raises if the folder holds no run of ours, before another program's file is
            # truncated.
            read_record(folder)
        log, end = ResultLog(folder, file, defaultdict(dict), 0.0), 0
        file.seek(0)
        try:
            for start, end, result in _parse_lines(file):  # noqa: B007
                log.offsets[result.room][result.number] = start
                log.seconds = result.cost.run_seconds
        except InputError as error:
            raise InputError(f"{folder / RESULTS_FILE}: {error}") from None
        file.truncate(end)
        yield log


def _parse_lines(file: BinaryIO) -> Iterator[tuple[int, int, Result]]:
    """Yield each result with its start and end offsets, but not a last line that lacks its line break."""
    start = 0
    for number, line in enumerate(file, start=1):
        if not line.endswith(b"\n"):
            return
        try:
            yield start, start + len(line), Result.model_validate_json(line)
        except ValidationError:
            raise InputError(
                f"Line {number} is damaged. Delete it, and 'ground3d eval' will answer it again."
            ) from None
        start += len(line)
