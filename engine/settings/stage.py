"""The stages of an analysis, in their order. A change to a setting redoes its stage and those after it."""

from enum import IntEnum


class Stage(IntEnum):
    READ = 0
    PREPARE = 1
    COUNT = 2
    GROUP = 3
    DECIDE = 4  # from here on, nothing passes over the rows
    SHOW = 5
