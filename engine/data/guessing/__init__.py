"""Guessing which columns play which part, from their names and from what they hold."""

from engine.data.guessing.confidence import looks_like_confidence
from engine.data.guessing.guess import Guess, guess_setup, truth_candidates, truths_to_name
from engine.data.guessing.score_doubts import check_scored_class
from engine.data.guessing.unused import group_columns, guess_target, other_markers, other_models

__all__ = [
    "Guess",
    "check_scored_class",
    "group_columns",
    "guess_setup",
    "guess_target",
    "looks_like_confidence",
    "other_markers",
    "other_models",
    "truth_candidates",
    "truths_to_name",
]
