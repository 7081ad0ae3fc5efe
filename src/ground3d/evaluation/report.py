"""Writes a run's results as an HTML report and as a CSV file for spreadsheets."""

import csv
import logging
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import jinja2

from ground3d.evaluation.episode import Job
from ground3d.evaluation.result import Result
from ground3d.evaluation.run_folder import ResultLog, read_record
from ground3d.evaluation.tables import summary_tables
from ground3d.evaluation.thumbnail import footprint, photograph

_MAX_PHOTOGRAPHS = 400  # of about 20 kB each
_COLUMNS = (
    *("room", "number", "command", "subsets", "status", "chosen_id", "chosen_label", "probability"),
    *("true_id", "true_label", "iou", "cause", "decided_by", "fallback", "seconds", "explanation"),
)


def write_report(path: Path, summary: dict[str, Any], jobs: Iterable[Job], log: ResultLog) -> None:
    """Stream the HTML report to a file. It holds each scene once, and the browser draws the pictures."""
    pages = jinja2.Environment(
        loader=jinja2.PackageLoader("ground3d.evaluation", "page"), autoescape=True, undefined=jinja2.StrictUndefined
    )
    pages.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    page = pages.get_template("report.html").stream(
        summary=summary, tables=summary_tables(summary), record=read_record(log.folder), data=_page_data(jobs, log)
    )
    logging.disable(logging.WARNING)  # the scenes are read again, and the run has given their warnings
    try:
        with path.open("wb") as file:
            page.dump(file, "utf-8", "replace")
    finally:
        logging.disable(logging.NOTSET)


def _page_data(jobs: Iterable[Job], log: ResultLog) -> Iterator[dict[str, Any]]:
    """Yield each case, after the cloud and the objects that it is drawn on where those have changed."""
    cloud, objects, photographs = None, None, 0
    for job in jobs:
        for number, trial in job.trials():
            if trial.scene.cloud is not cloud:
                cloud = trial.scene.cloud
                photographs += bool(cloud)
                yield {"photograph": photograph(cloud) if cloud and photographs <= _MAX_PHOTOGRAPHS else None}
            if trial.scene.objects is not objects:
                objects = trial.scene.objects
                yield {"objects": [footprint(item) for item in objects]}
            yield {"case": _case(log.result(job.episode.name, number))}


def _case(result: Result) -> dict[str, Any]:
    score = result.score
    return {
        **result.model_dump(by_alias=True, exclude={"chosen", "candidates", "score", "cost"}),
        "candidates": [[item.id, item.probability and round(item.probability, 3)] for item in result.candidates[:5]],
        "chosen": result.chosen and footprint(result.chosen),
        "truth": score and footprint(score.truth),
        "iou": score and round(score.iou, 2),
        "outcome": (score.cause or "right") if score else "unscored",
    }


def write_csv(path: Path, results: Iterable[Result]) -> None:
    with path.open("w", encoding="utf-8-sig", newline="") as file:  # Excel needs the mark to read UTF-8
        # Quoted, or a spreadsheet that splits at semicolons would start a cell in the middle of a sentence.
        writer = csv.DictWriter(file, _COLUMNS, quoting=csv.QUOTE_NONNUMERIC)
        writer.writeheader()
        writer.writerows({name: _escape_formula(cell) for name, cell in _cells(result).items()} for result in results)


def _cells(result: Result) -> dict[str, object]:
    cells = result.model_dump(include=set(_COLUMNS))
    cells |= {"subsets": " ".join(result.subsets), "seconds": result.cost.timings["total"]}
    if chosen := result.chosen:
        cells |= {"chosen_id": chosen.id, "chosen_label": chosen.label, "probability": result.candidates[0].probability}
    if score := result.score:
        truth = score.truth
        cells |= {"true_id": truth.id, "true_label": truth.label, "iou": round(score.iou, 4), "cause": score.cause}
    return cells


def _escape_formula(cell: object) -> object:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    if not isinstance(cell, str):
        return cell
    text = cell.replace("\0", " ")
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
