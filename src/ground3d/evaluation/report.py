"""The HTML report. It is written as a stream, and holds each scene once; the browser draws the pictures."""

import logging
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import jinja2

from ground3d.evaluation.evaluator import Job
from ground3d.evaluation.folder import Journal, read_record
from ground3d.evaluation.result import Result
from ground3d.evaluation.tables import tables_of
from ground3d.evaluation.thumbnail import footprint, photograph

_MOST_PHOTOGRAPHS = 400  # of about 20 kB each


def write_report(path: Path, summary: dict[str, Any], jobs: Iterable[Job], journal: Journal) -> None:
    pages = jinja2.Environment(
        loader=jinja2.PackageLoader("ground3d.evaluation", "page"), autoescape=True, undefined=jinja2.StrictUndefined
    )
    pages.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    page = pages.get_template("report.html").stream(
        summary=summary, tables=tables_of(summary), record=read_record(journal.folder), data=_data(jobs, journal)
    )
    logging.disable(logging.WARNING)  # the scenes are read again, and the run has given their warnings
    try:
        with path.open("wb") as file:
            page.dump(file, "utf-8", "replace")
    finally:
        logging.disable(logging.NOTSET)


def _data(jobs: Iterable[Job], journal: Journal) -> Iterator[dict[str, Any]]:
    """The cases, each after the cloud and the objects that it is drawn on, where those have changed."""
    cloud, objects, photographs = None, None, 0
    for job in jobs:
        for number, trial in job.trials():
            if trial.scene.cloud is not cloud:
                cloud = trial.scene.cloud
                photographs += bool(cloud)
                yield {"photograph": photograph(cloud) if cloud and photographs <= _MOST_PHOTOGRAPHS else None}
            if trial.scene.objects is not objects:
                objects = trial.scene.objects
                yield {"objects": [footprint(item) for item in objects]}
            yield {"case": _case(journal.result(job.episode.name, number))}


def _case(result: Result) -> dict[str, Any]:
    score = result.score
    return {
        **result.model_dump(exclude={"chosen", "candidates", "score", "cost"}),
        "candidates": [[item.id, item.probability and round(item.probability, 3)] for item in result.candidates[:5]],
        "chosen": result.chosen and footprint(result.chosen),
        "truth": score and footprint(score.truth),
        "iou": score and round(score.iou, 2),
        "outcome": (score.cause or "right") if score else "unscored",
    }
