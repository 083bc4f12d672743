"""The 95% interval of a measure of agreement on ordered grades, such as weighted kappa.

It is drawn from the Dirichlet posterior of the matrix's cells, as in `dirichlet`. The usual large-sample interval is
too narrow where a sample lacks the rare gross disagreement that weighs most, and has no width where readers agree on
every case. So each end is drawn with half a case more, of the kind that would move it furthest.
"""

from collections.abc import Callable

import numpy as np

from engine.base.array_types import Floats
from engine.evaluation.statistic import Interval
from engine.evaluation.uncertainty.dirichlet import UNSEEN_CASES

_SEED = 1
_DRAWS = 4_000
_FEWEST_DRAWS = 1_000  # for a matrix of over `_FEW_GRADES`, since the time grows with its cells
_FEW_GRADES = 10


def agreement_interval(
    measure: Callable[[Floats], Floats], counts: Floats, class_weights: Floats, value: float
) -> Interval:
    """Return a measure's interval, stretched to hold its `value`, from a matrix whose grades stand in order.

    `class_weights` turns each true class's cases into those of real use.
    """
    draws = _DRAWS if len(counts) <= _FEW_GRADES else _FEWEST_DRAWS
    random = np.random.default_rng(_SEED)
    filled = counts > 0
    cells = np.zeros((draws, *counts.shape))
    cells[:, filled] = random.standard_gamma(counts[filled], (draws, np.count_nonzero(filled)))
    unseen = random.standard_gamma(UNSEEN_CASES / 2, (draws, 2))

    def drawn_with(answers: list[int]) -> Floats:
        """Return the measure's draws, with the unseen cases in the lowest and the highest grade given these answers."""
        added = cells.copy()
        added[:, [0, -1], answers] += unseen
        return measure(added * class_weights[:, None])

    low = np.nanquantile(drawn_with([-1, 0]), 0.025)  # each is given the opposite grade: the worst disagreement
    high = np.nanquantile(drawn_with([0, -1]), 0.975)  # each is given its own grade
    return min(value, float(low)), max(value, float(high))
