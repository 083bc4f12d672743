"""95% intervals in closed form. docs/numbers.md gives each method's source and its measured coverage."""

from statistics import NormalDist
from typing import Any, TypeVar

import numpy as np

from engine.base.array_types import Floats

Z = NormalDist().inv_cdf(0.975)
Cases = TypeVar("Cases", float, Floats)  # of one interval, or of many at once


def wilson(part: Cases, whole: Cases) -> tuple[Cases, Cases]:
    share, z2 = part / whole, Z * Z / whole
    centre = (share + z2 / 2) / (1 + z2)
    half = np.sqrt(z2 * share * (1 - share) + z2 * z2 / 4) / (1 + z2)
    return _plain(np.where(part == 0, 0.0, centre - half)), _plain(np.where(part == whole, 1.0, centre + half))


def clopper_pearson(part: Cases, whole: Cases) -> tuple[Cases, Cases]:
    from scipy.special import betaincinv

    rest = whole - part
    return (
        _plain(np.where(part > 0, betaincinv(part, rest + 1, 0.025), 0.0)),
        _plain(np.where(rest > 0, betaincinv(part + 1, rest, 0.975), 1.0)),
    )


def risk_ratio_interval(part: Cases, whole: Cases, other_part: Cases, other_whole: Cases) -> tuple[Cases, Cases]:
    """The log method, for (part / whole) / (other_part / other_whole). Both parts must exceed 0."""
    ratio = (part / whole) / (other_part / other_whole)
    spread = _plain(np.exp(Z * np.sqrt(np.maximum(0.0, 1 / part - 1 / whole + 1 / other_part - 1 / other_whole))))
    return ratio / spread, ratio * spread


def _plain(values: Any) -> Any:
    return values if values.ndim else float(values)
