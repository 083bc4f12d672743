"""The stages of an analysis, in their order. A change to a setting redoes its stage and those after it."""

from enum import IntEnum


class Stage(IntEnum):
    """A step of an analysis. From DECIDE on, nothing passes over the rows."""

    READ = 0  # from a file's bytes to its table
    PREPARE = 1  # files joined, rows kept and models unstacked
    COUNT = 2  # a model fitted, and each model's answers counted
    GROUP = 3  # the cases parted into groups
    DECIDE = 4  # costs and cut-offs applied to the counts
    SHOW = 5  # what is shown, and in which words
