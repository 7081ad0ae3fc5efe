"""A run: answer what is still unanswered, then sum it all up."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ground3d.evaluation.cluster import Cluster, open_cluster
from ground3d.evaluation.evaluator import Evaluator, Job
from ground3d.evaluation.folder import Journal, open_journal
from ground3d.evaluation.plan import Plan
from ground3d.evaluation.report import write_report
from ground3d.evaluation.spreadsheet import write_csv
from ground3d.evaluation.summary import summarise

SUMMARY, REPORT, SPREADSHEET = "summary.json", "report.html", "results.csv"


def run(
    plan: Plan, out: Path, progress: Callable[[int], None], workers: int | None = None, ray: str | None = None
) -> dict[str, Any]:
    """Returns the summary. `progress` is told how many results are stored."""
    with open_journal(out) as journal:
        journal.check(plan.record)
        progress(len(journal))
        if jobs := _unfinished(plan, journal):
            with _examiner(plan, workers, ray) as examiner:
                record = plan.record.model_copy(update={"model": examiner.model})
                for _ in journal.extend(record, examiner.results(jobs)):
                    progress(len(journal))
        summary = summarise(journal)
        (out / SUMMARY).write_text(json.dumps(summary, indent=2) + "\n", encoding="utf-8")
        write_csv(out / SPREADSHEET, journal)
        write_report(out / REPORT, summary, plan.jobs, journal)
    return summary


def _unfinished(plan: Plan, journal: Journal) -> list[Job]:
    jobs = (Job(job.episode, job.numbers.difference(journal.places[job.episode.name])) for job in plan.jobs)
    return [job for job in jobs if job.numbers]


@contextmanager
def _examiner(plan: Plan, workers: int | None, ray: str | None) -> Iterator[Evaluator | Cluster]:
    if ray is None:
        yield Evaluator(plan.settings, plan.options.parses, workers)
    else:
        with open_cluster(ray, plan.settings, plan.options.parses, workers) as cluster:
            yield cluster
