"""Puts commands to a Grounder, several at a time, and scores the answers."""

import logging
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from itertools import islice
from time import monotonic
from typing import Any, Literal

from ground3d.answer import Answer
from ground3d.context import Trace
from ground3d.errors import Ground3dError, MissingExtraError, ModelUnavailableError, one_line
from ground3d.evaluation.episode import Episode, Trial
from ground3d.evaluation.memory import GpuGauge, peak_memory_mb
from ground3d.evaluation.parse_cache import ParseCache
from ground3d.evaluation.result import Cost, Result
from ground3d.evaluation.scoring import score
from ground3d.grounding import Grounder
from ground3d.settings import PAPER_VLM, Settings
from ground3d.vlm.noun_parse import NounParse
from ground3d.vlm.session import is_served

PAPER_MODES = ("seeground", "rdt")
Parses = Literal["cached", "fresh", "stored"]

_MOST_CANDIDATES = 10
_SERVER_WORKERS = 8


@dataclass(frozen=True)
class Job:
    episode: Episode
    numbers: frozenset[int]  # of the trials that are wanted

    def trials(self) -> Iterator[tuple[int, Trial]]:
        needed = islice(self.episode.trials(), max(self.numbers, default=-1) + 1)
        return ((number, trial) for number, trial in enumerate(needed) if number in self.numbers)


class Evaluator:
    def __init__(self, settings: Settings, parses: Parses, workers: int | None) -> None:
        self._grounder = Grounder(**settings.model_dump())
        self._grounder.warm_up()
        self.model = _model_name(settings)
        self._parses = parses if settings.chosen_mode in PAPER_MODES else "fresh"
        self._cache = ParseCache(self.model or "", settings)
        self._workers = workers or (_SERVER_WORKERS if self.model and is_served(settings) else 1)
        self._gpu = GpuGauge()

    def results(self, jobs: Iterable[Job]) -> Iterator[Result]:
        """As they come. A fault that ends the run is raised after the answers that were under way."""
        trials = ((job.episode.name, *numbered) for job in jobs for numbered in job.trials())
        if self._workers == 1:
            yield from (self._examine(*trial) for trial in trials)
            return
        running: set[Future[Result]] = set()
        fault = None
        with ThreadPoolExecutor(self._workers) as pool:
            while True:
                room = 0 if fault else self._workers - len(running)
                running |= {pool.submit(self._examine, *trial) for trial in islice(trials, room)}
                if not running:
                    break
                done, running = wait(running, return_when=FIRST_COMPLETED)
                for future in done:
                    fault = fault or future.exception()
                    if not future.exception():
                        yield future.result()
        if fault:
            raise fault

    def _examine(self, room: str, number: int, trial: Trial) -> Result:
        known = self._known_parse(trial)
        trace = Trace(nouns=known)
        answer = self._ask(trial, trace)
        if self._parses == "cached" and trace.nouns and not known:
            self._cache.put(trial.command, trace.nouns)
        parse = trace.nouns or NounParse(None)
        candidates = None if isinstance(answer, str) else answer.candidates
        return Result(
            room=room,
            number=number,
            command=trial.command,
            subsets=trial.subsets,
            target_name=parse.target,
            anchor_names=parse.anchors,
            score=score(candidates, parse.target, trial.scene.objects, trial.truth) if trial.truth else None,
            cost=Cost(
                timings={stage: round(seconds, 6) for stage, seconds in trace.timings.items()},
                vlm_calls=trace.usage.calls,
                prompt_tokens=trace.usage.prompt_tokens,
                reply_tokens=trace.usage.reply_tokens,
                parse_reused=known is not None,
                peak_memory_mb=peak_memory_mb(),
                peak_gpu_memory_mb=self._gpu.peak_mb() if self.model else None,
            ),
            poll=trace.vote,
            **_fields_of(answer),
        )

    def _known_parse(self, trial: Trial) -> NounParse | None:
        if self._parses == "cached":
            return self._cache.get(trial.command)
        return trial.parse if self._parses == "stored" else None

    def _ask(self, trial: Trial, trace: Trace) -> Answer | str:
        """The answer, or why there is none. The grounder is given nothing of the truth."""
        try:
            return self._grounder.ground(trial.scene, trial.command, robot_pose=trial.robot_pose, trace=trace)
        except (ModelUnavailableError, MissingExtraError):
            raise  # every later command would fail too, through no fault of the method
        except Ground3dError as error:
            return str(error)
        except Exception as error:  # a bug on one sentence would otherwise stop every resumption at the same place
            logging.getLogger(__name__).exception("Grounding %r failed.", trial.command)
            return f"{type(error).__name__}: {one_line(error)}"


def _fields_of(answer: Answer | str) -> dict[str, Any]:
    if isinstance(answer, str):
        return {"status": "failed", "explanation": answer}
    return {
        "status": answer.status,
        "explanation": answer.explanation,
        "decided_by": answer.decided_by,
        "fallback": answer.fallback,
        "chosen": next(iter(answer.candidates), None),
        "candidates": answer.candidates[:_MOST_CANDIDATES],
        "anchors": [item.id for item in answer.anchors],
        "depth_text": answer.evidence.depth_text if answer.evidence else "",
    }


def _model_name(settings: Settings) -> str | None:
    """One URL may serve another model tomorrow, so the server is asked."""
    if settings.chosen_mode == "geometric":
        return None
    if not is_served(settings):
        return settings.vlm or PAPER_VLM
    from ground3d.vlm.server import ServerVlm  # openai is slow to import

    return ServerVlm(settings)._served_model(monotonic() + settings.vlm_timeout).id
