"""The branches of a tree's question.

A category's branch is its code. A number has two branches, on either side of a threshold. A missing value takes the
branch MISSING, whatever the question.

Growing a decision tree and predicting with it both send rows down by this rule. A cell's code is 0 (MISSING) if it is
empty, and otherwise counts from 1: its category, or its number's rank in the column. At "age <= 40", the ages 35, 52
and none take the branches 1, 2 and 0.
"""

import numpy as np

from engine.base.array_types import Floats, Ints
from engine.models.attributes import EncodedTable

AT_MOST = 1  # a number's branches
ABOVE = 2


def branches_taken(encoded: EncodedTable, rows: Ints, attribute: Ints, threshold: Floats) -> Ints:
    """Return the branch that each row takes at its own question. The threshold of a category is NaN.

    `rows`, `attribute` and `threshold` run in parallel: a row of the table, the column that it is asked about, and the
    threshold. `encoded.codes` is column × row, and is read by flat index for speed.
    """
    attribute = attribute.astype(np.int64)
    code = encoded.codes.take(attribute * encoded.codes.shape[1] + rows).astype(np.int64)
    is_category = np.isnan(threshold)
    if is_category.all():
        return code
    numbers, starts = encoded.numbers  # every column's numbers by code, end to end, and where each column starts
    above = numbers.take(starts.take(attribute) + code, mode="clip") > threshold
    # A number's branch is MISSING (0), AT_MOST (1) or ABOVE (2). A missing value is NaN, so never above.
    return np.where(is_category, code, np.minimum(code, AT_MOST) + above)
