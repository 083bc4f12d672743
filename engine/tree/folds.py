"""The dealer of folds."""

from engine.evaluation.folds import deal

__all__ = ["deal"]
