"""The search for the smallest study that is large enough, which proportions and the AUC share."""

import math
from bisect import bisect_left
from collections.abc import Callable

USUAL_POWER = 0.8  # the chance of passing that protocols customarily ask for
MOST_CASES = 10**12  # where the search gives up. No study comes near it.


def fewest_cases(is_enough: Callable[[int], bool], least: int = 1) -> int | None:
    """Return the fewest cases, from `least` on, that are enough, or None if `MOST_CASES` are not.

    The size is doubled until it is enough, and then bisected. Should some larger size fail again, the answer is
    still one that is enough, but may not be the fewest.
    """
    too_few = least - 1
    enough = least
    while not is_enough(enough):
        if enough == MOST_CASES:
            return None
        too_few = enough
        enough = min(2 * enough, MOST_CASES)
    between = range(too_few + 1, enough)
    return between.start + bisect_left(between, True, key=is_enough)


def total_for(cases: int, share: float) -> int:
    """Return the size of a study of which these cases are a given share, rounded up."""
    return math.ceil(cases / share * (1 - 1e-13))  # so that a rounding error does not turn 21 / 0.7 into 31
