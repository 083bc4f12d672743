"""How a tree is grown and validated."""

from typing import Literal

from engine.settings.value import Value

Method = Literal["training", "test", "holdout", "cv", "loo"]


class TreeSettings(Value, frozen=True):
    target: str
    ignored: tuple[str, ...] = ()
    method: Method = "cv"
    folds: int = 10
    repeats: int = 1
    seed: int = 1
