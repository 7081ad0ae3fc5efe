"""From what the user asked for to the work to do. Whatever is missing is found here, before a model is loaded."""

import logging
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import Field

from ground3d.errors import InputError
from ground3d.evaluation.bag import bag_episode
from ground3d.evaluation.episode import Episode
from ground3d.evaluation.evaluator import PAPER_MODES, Job, Parses
from ground3d.evaluation.perturbations import Altered
from ground3d.evaluation.queries import query_files, read_queries, read_rooms
from ground3d.evaluation.record import Record
from ground3d.evaluation.rooms import find_rooms, some_of
from ground3d.io.bag_files import is_bag
from ground3d.settings import BagSettings, Declaration, SceneSettings, Settings


class RunOptions(Declaration):
    limit: int | None = Field(None, ge=1)
    parses: Parses = "cached"
    turn: float = 0.0
    without_target: bool = False


@dataclass(frozen=True)
class Sources:
    queries: Path
    objects: Path | None = None
    truth: Path | None = None
    scans: Path | None = None
    rooms: Path | None = None


@dataclass(frozen=True)
class Plan:
    jobs: tuple[Job, ...]
    settings: Settings
    options: RunOptions
    record: Record

    def __len__(self) -> int:
        return sum(len(job.numbers) for job in self.jobs)


def make_plan(sources: Sources, keywords: dict[str, Any], scene_settings: BagSettings, options: RunOptions) -> Plan:
    """`keywords` are the grounder's."""
    settings = _strict(Settings.of(**keywords))
    if is_bag(sources.queries):
        episodes, files = _recording(sources, scene_settings, options)
    else:
        episodes, files = _benchmark(sources, settings, scene_settings, options)
    files += [file for episode in episodes for file in episode.files]
    if settings.prompt_template:
        files.append(Path(settings.prompt_template))
    jobs = tuple(
        Job(Altered(episode, options.turn, options.without_target), frozenset(range(len(episode))[: options.limit]))
        for episode in episodes
    )
    described = settings.model_dump() | scene_settings.model_dump() | options.model_dump()
    return Plan(jobs, settings, options, Record.of(described | {"mode": settings.chosen_mode}, files))


def _strict(settings: Settings) -> Settings:
    if settings.chosen_mode not in PAPER_MODES:
        return settings
    if settings.fallback and "fallback" in settings.model_fields_set:
        raise InputError(f"Nothing may fall back in '{settings.chosen_mode}': geometry would raise the paper's score.")
    return settings.model_copy(update={"fallback": False})


def _recording(sources: Sources, settings: BagSettings, options: RunOptions) -> tuple[list[Episode], list[Path]]:
    if sources.truth or sources.scans or sources.rooms or options.parses == "stored":
        raise InputError("--truth, --scans, --rooms and '--parses stored' are for query files, not for a bag.")
    if sources.objects and sources.objects.is_dir():
        raise InputError(f"{sources.objects}: With a bag, --objects is one table, used in place of its detections.")
    episode = bag_episode(sources.queries.absolute(), settings, sources.objects and sources.objects.absolute())
    if not len(episode):
        raise InputError(f"{sources.queries}: The bag holds no commands.")
    return [episode], []


def _benchmark(
    sources: Sources, settings: Settings, scene_settings: SceneSettings, options: RunOptions
) -> tuple[list[Episode], list[Path]]:
    queries = read_queries(sources.queries, read_rooms(sources.rooms) if sources.rooms else None)[: options.limit]
    if not sources.objects or not sources.truth:
        raise InputError("A query file needs --objects and --truth: the tables to choose from, and the true ones.")
    if options.parses == "stored" and not all(query.parse for query in queries):
        raise InputError(
            f"{sources.queries}: '--parses stored' needs a 'parsed_query' in each row, as SeeGround's have."
        )
    rooms = find_rooms(queries, sources.objects, sources.truth, sources.scans, scene_settings)
    if missing := [room.name for room in rooms if room.scan is None]:
        lack = f"The scan is missing for {some_of(missing, len(rooms))}"
        if settings.chosen_mode == "rdt" or (settings.chosen_mode == "seeground" and settings.show_image):
            raise InputError(f"{lack}, and '{settings.chosen_mode}' draws its view from it. Give them with --scans.")
        if sources.scans:
            logging.getLogger(__name__).warning("%s. They are scored from their tables alone.", lack)
    for room in rooms:
        room.load()
    return [*rooms], query_files(sources.queries) + ([sources.rooms] if sources.rooms else [])
