"""Defines the percentages of a run's figures."""


class Percent(float):
    """A percentage, rounded to two decimals for JSON. Its text uses the exact value, to avoid rounding twice."""

    _exact: float

    def __new__(cls, exact: float) -> "Percent":
        rounded = super().__new__(cls, round(float(exact), 2))
        rounded._exact = float(exact)
        return rounded

    def __format__(self, spec: str) -> str:
        return format(self._exact, spec) if spec else str(self)


def percent(part: float, whole: float) -> Percent | None:
    return Percent(100 * part / whole) if whole else None
