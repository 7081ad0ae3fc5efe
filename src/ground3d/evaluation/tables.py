"""Lays a run's summary out as tables of text, for the terminal and the HTML report."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ground3d.evaluation.accuracy import METRICS

_HEADINGS = dict(zip(METRICS, ("Acc@0.25", "Acc@0.5", "by id"), strict=True))


@dataclass(frozen=True)
class Table:
    """Holds a titled table of text. `str` aligns its columns."""

    title: str
    headings: tuple[str, ...]
    rows: Sequence[Sequence[str]]

    def __str__(self) -> str:
        rows = [self.headings, *self.rows] if self.headings else self.rows
        first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
        lines = ("   ".join([name.ljust(first), *map(str.rjust, cells, widths)]) for name, *cells in rows)
        return "\n  ".join([self.title, *lines])


def accuracy_table(figures: dict[str, Any], title: str = "Accuracy in percent", spec: str = ".1f") -> Table:
    """Tabulate `AccuracyTally.figures` by subset, with the format `spec` for each number."""

    def cell(part: dict[str, Any], name: str) -> str:
        interval = part["intervals"][name]
        return f"{part[name]:{spec}}" + (f" ({interval[0]:{spec}} to {interval[1]:{spec}})" if interval else "")

    metrics = [name for name in METRICS if figures[name] is not None]
    parts = {"all": figures | {"queries": figures.get("scored", figures["queries"])}, **figures["subsets"]}
    rows = [
        (_spaced(subset), f"{part['queries']:,}", *(cell(part, name) for name in metrics))
        for subset, part in parts.items()
    ]
    intervals = ", with 95 % intervals" if figures["intervals"]["acc_at_25"] else ""
    return Table(f"{title}{intervals}", ("", "queries", *(_HEADINGS[name] for name in metrics)), rows)


def summary_tables(summary: dict[str, Any]) -> list[Table]:
    tables = [_motion_table(summary["motion"])] if summary["motion"] else []
    if sets := summary["sets"]:
        scores = [
            (name, f"{of['queries']:,}", f"{of['f1_at_25']:.1f}", f"{of['f1_at_50']:.1f}") for name, of in sets.items()
        ]
        tables.append(Table("Sets, in percent", ("", "queries", "F1@0.25", "F1@0.5"), scores))
    if summary["scored"]:
        causes = [(_spaced(cause), f"{count:,}") for cause, count in summary["causes"].items()]
        tables += [accuracy_table(summary), Table("Wrong answers", ("cause", "queries"), causes)]
    tables.append(_answers_table(summary))
    if fit := summary["fit"]:
        fitted = [(name, str(fit[name])) for name in ("vlm_weight", "letter_bias")]
        fitted += [(_spaced(name), f"{fit[name]:.1f} %") for name in ("right_without_votes", "right_with_votes")]
        tables.append(Table(f"Settings that fit the VLM's {fit['votes']:,} votes", (), fitted))
    stages = sorted(summary["stages"].items(), key=lambda stage: stage[0] == "total")
    rows = [(stage, *(f"{1000 * times[name]:,.1f}" for name in ("mean", "median", "p95"))) for stage, times in stages]
    tables.append(Table("Milliseconds a query", ("stage", "mean", "median", "95th centile"), rows))
    return [*tables, _cost_table(summary)]


def _motion_table(counts: dict[str, dict[str, int]]) -> Table:
    rows = [(_spaced(name), *(f"{part[name]:,}" for part in counts.values())) for name in counts["go"]]
    return Table("Motion", ("the robot should", *counts), rows)


def _answers_table(summary: dict[str, Any]) -> Table:
    shares = {
        **{_spaced(status): share for status, share in summary["statuses"].items()},
        "right when found": summary["acc_when_found"],
        "target in the first 3": summary["recall_at_3"],
        "target in the first 5": summary["recall_at_5"],
        "target in the table": summary["ceiling_at_25"],
    }
    rows = [(name, f"{share:.1f} %") for name, share in shares.items() if share is not None]
    rows += [(_spaced(name), f"{summary[name]:,}") for name in ("failed", "fell_back")]
    return Table("Answers", (), rows)


def _cost_table(summary: dict[str, Any]) -> Table:
    vlm, gpu = summary["vlm"], summary["peak_gpu_memory_mb"]
    rows = [("time", f"{summary['seconds']:,.1f} s"), ("peak memory", f"{summary['peak_memory_mb']:,} MiB")]
    if gpu:
        rows.append(("peak GPU memory", f"{gpu:,} MiB"))
    if vlm["calls"]:
        rows += [("VLM calls" if name == "calls" else _spaced(name), f"{count:,}") for name, count in vlm.items()]
    return Table("Cost", (), rows)


def _spaced(name: str) -> str:
    return name.replace("_", " ")
