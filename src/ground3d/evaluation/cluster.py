"""Spreads a run over a Ray cluster. Each machine has an Evaluator, and takes the next room when it is idle."""

import os
import socket
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any
from urllib.parse import urlsplit

from ground3d.errors import Ground3dError, InputError, MissingExtraError, one_line
from ground3d.evaluation.episode import Job
from ground3d.evaluation.evaluator import Evaluator, ParseSource
from ground3d.evaluation.result import Result
from ground3d.evaluation.run_folder import code_digest
from ground3d.settings import Settings


class _Worker:
    """Runs an Evaluator as a Ray actor."""

    _evaluator: Evaluator

    def start(self, settings: Settings, parses: ParseSource, workers: int | None) -> tuple[str, str | None]:
        self._evaluator = Evaluator(settings, parses, workers)
        return code_digest(), self._evaluator.model

    def results(self, job: Job) -> Iterator[Result]:
        yield from self._evaluator.results([job])


class Cluster:
    """Gives results as an Evaluator does, from one worker on each node. All must have the same code and VLM."""

    def __init__(self, ray: Any, settings: Settings, parses: ParseSource, workers: int | None) -> None:
        self._ray = ray
        self._workers = [_worker_on(ray, node) for node in ray.nodes() if node["Alive"] and "CPU" in node["Resources"]]
        if not self._workers:
            raise InputError("The Ray cluster has no node that offers a CPU.")
        codes, models = zip(*ray.get([w.start.remote(settings, parses, workers) for w in self._workers]), strict=True)
        if set(codes) != {code_digest()}:
            raise InputError("The cluster's machines have another ground3d than this one. Install the same on all.")
        if len(set(models)) > 1:
            raise InputError(f"The cluster's machines have different VLMs: {', '.join(sorted(set(models)))}.")
        self.model: str | None = models[0]
        print(f"Working on {len(self._workers)} Ray nodes.", file=sys.stderr)

    def results(self, jobs: Iterable[Job]) -> Iterator[Result]:
        waiting = sorted(jobs, key=lambda job: len(job.numbers))  # the largest goes first, so that all end together
        idle = list(self._workers)
        busy: dict[Any, Any] = {}  # workers by their streams of results
        while waiting or busy:
            while waiting and idle:
                worker = idle.pop()
                busy[worker.results.remote(waiting.pop())] = worker
            (stream,), _ = self._ray.wait(list(busy))
            if (result := next(stream, None)) is None:
                idle.append(busy.pop(stream))
            else:
                yield self._ray.get(result)


@contextmanager
def open_cluster(address: str, settings: Settings, parses: ParseSource, workers: int | None) -> Iterator[Cluster]:
    """Connect to a running Ray cluster, and turn Ray's errors into ours."""
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    try:
        ray = import_module("ray")
    except ImportError:
        raise MissingExtraError("--ray", "ray") from None
    try:
        _check_reachable(address)
        ray.init(address=address, logging_level="ERROR")
    except (OSError, ValueError, RuntimeError) as error:
        raise Ground3dError(f"No Ray cluster answers at {address!r}: {one_line(error)}") from None
    try:
        yield Cluster(ray, settings, parses, workers)
    except ray.exceptions.RayError as error:
        if isinstance(cause := getattr(error, "cause", None), Ground3dError):
            raise cause from None
        raise Ground3dError(f"A Ray worker failed: {one_line(cause or error)} The same command goes on.") from None
    finally:
        ray.shutdown()


def _check_reachable(address: str) -> None:
    """Raise OSError if nothing listens at the address, which Ray would go on trying for minutes."""
    head = urlsplit(address if "//" in address else f"//{address}")
    if head.port:
        socket.create_connection((head.hostname, head.port), timeout=10).close()


def _worker_on(ray: Any, node: dict[str, Any]) -> Any:
    """Start a worker on a node. It asks for all of the node's GPUs, since Ray hides the others."""
    here = ray.util.scheduling_strategies.NodeAffinitySchedulingStrategy(node["NodeID"], soft=False)
    return ray.remote(num_cpus=0, num_gpus=node["Resources"].get("GPU", 0), scheduling_strategy=here)(_Worker).remote()
