"""Computes accuracy by subset, with 95 % bootstrap intervals. Rooms are resampled, as their queries are correlated."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any

import numpy as np

from ground3d.evaluation.percent import Percent, percent
from ground3d.evaluation.queries import SUBSETS
from ground3d.evaluation.result import Result

METRICS = ("acc_at_25", "acc_at_50", "acc_by_id")

_RESAMPLES = 2000


class AccuracyTally:
    """Sums hits by subset and room, so that memory does not grow with the number of queries."""

    def __init__(self) -> None:
        self._sums: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))

    def add(self, result: Result, points: Mapping[str, int], true_ids: bool) -> None:
        for subset in ("", *result.subsets):
            self._sums[subset][result.room].update({**points, "queries": 1, "true_ids": int(true_ids)})

    def figures(self) -> dict[str, Any]:
        """Return each metric in percent with its interval, overall and under "subsets"."""
        whole = sum(self._sums[""].values(), Counter())
        # Accuracy by id needs the true ids. A detector's ids match them only by chance.
        metrics = METRICS if 2 * whole["true_ids"] > whole["queries"] else METRICS[:2]
        subsets = {name: _figures(self._sums[name], metrics) for name in SUBSETS if name in self._sums}
        return {**_figures(self._sums[""], metrics), "subsets": subsets}


def _figures(rooms: Mapping[str, Counter[str]], metrics: tuple[str, ...]) -> dict[str, Any]:
    columns = {name: np.array([rooms[room][name] for room in sorted(rooms)], int) for name in ("queries", *metrics)}
    queries = int(columns["queries"].sum())
    intervals: dict[str, list[float] | None] = dict.fromkeys(METRICS)
    if len(rooms) > 1:
        draws = np.random.default_rng(0).integers(len(rooms), size=(_RESAMPLES, len(rooms)))
        for name in metrics:
            shares = 100 * columns[name][draws].sum(axis=1) / columns["queries"][draws].sum(axis=1)
            intervals[name] = list(map(Percent, np.percentile(shares, (2.5, 97.5))))
    means = {name: percent(int(columns[name].sum()), queries) if name in metrics else None for name in METRICS}
    return {"queries": queries, **means, "intervals": intervals}
