"""A measured ratio against its limit, as a row of a Markdown table."""

import math
from dataclasses import dataclass

HEADER = "| Work | Measured | Against | Ratio | Limit | Holds |\n|---|---:|---:|---:|---:|---|"


@dataclass(frozen=True)
class Ratio:
    work: str
    measured: float
    against: float
    limit: float | None = None  # None for a figure that is only reported
    of_memory: bool = False

    @property
    def value(self):
        return self.measured / self.against if self.against > 0 else math.inf

    @property
    def holds(self):
        return self.limit is None or self.value <= self.limit

    def __str__(self):
        limit, verdict = ("", "") if self.limit is None else (f"{self.limit:.3g}", "yes" if self.holds else "**no**")
        amounts = f"{self._amount(self.measured)} | {self._amount(self.against)}"
        return f"| {self.work} | {amounts} | {self.value:.2f} | {limit} | {verdict} |"

    def _amount(self, amount):
        if self.of_memory:
            return f"{amount / 2**20:,.{0 if amount > 2**25 else 1}f} MiB"
        return f"{amount:.2f} s" if amount >= 0.2 else f"{amount * 1000:.1f} ms"
