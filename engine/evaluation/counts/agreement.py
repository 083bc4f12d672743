"""How closely two readers agree on ordered grades, from their confusion matrix or from a stack of such matrices.

`distances` holds the number of steps between each two grades. The last two axes of `cells` are the two readers.
"""

import numpy as np

from engine.base.array_types import Floats, Ints


def disagreements(cells: Floats, penalties: Ints) -> tuple[Floats, Floats]:
    """Return the mean penalty of a case, and the mean that two unrelated readers with the same totals would have."""
    cases = cells.sum(axis=(-2, -1))
    observed = np.einsum("...ij,ij->...", cells, penalties) / cases
    by_chance = ((cells.sum(axis=-1) @ penalties) * cells.sum(axis=-2)).sum(axis=-1) / cases**2
    return observed, by_chance


def weighted_kappa(cells: Floats, distances: Ints, *, power: int) -> Floats:
    """Return 1 − observed / chance disagreement, where a disagreement counts as its distance to this power.

    A power of 1 gives linear weights, and 2 quadratic ones. It is NaN where both readers use one and the same grade.
    Source: Cohen, Psychological Bulletin 70 (1968).
    """
    observed, by_chance = disagreements(cells, distances**power)
    ratio = np.divide(observed, by_chance, out=np.full(np.shape(observed), np.nan), where=by_chance > 0)
    return np.asarray(1 - ratio)


def share_within_one(cells: Floats, distances: Ints) -> Floats:
    """Return the share of the cases whose two grades are the same or neighbours."""
    return np.asarray((cells * (distances <= 1)).sum(axis=(-2, -1)) / cells.sum(axis=(-2, -1)))
