"""This feature compares a lender's current decisions (today's policy) with those of a model (the challenger).

The swap set is the applicants on whom they differ: those newly approved, and those newly refused.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from engine.base.text import Text
from engine.evaluation.model_result import ModelResult
from engine.evaluation.policy import todays_policy
from engine.features.feature import Feature, PageOneLine

if TYPE_CHECKING:
    from engine.evaluation.comparison.swap_set import SwapSet
    from engine.features.blocks import Blocks, Grid, TerminalBlocks


class PolicyFeature(Feature):
    """A lender's swap set says who comes in and who goes out. The comparison's JSON has its counts in any field."""

    key = "policy"
    title = Text("Against today's policy")
    main_files = ("swap_set.csv",)

    @property
    def is_asked(self) -> bool:
        return True

    @property
    def applies(self) -> bool:
        return self.settings.field == "credit" and self._models is not None

    @property
    def why_not(self) -> Text:
        if todays_policy(self.evaluation.model_results):
            return Text("Choose a cut-off for the score, to see who would be swapped in and out.")
        return Text("Choose the column with today's decisions as the predicted column, beside the score.")

    @cached_property
    def _models(self) -> tuple[ModelResult, ModelResult] | None:
        from engine.evaluation.comparison.swap_set import challenger_of

        today = todays_policy(self.evaluation.model_results)
        challenger = challenger_of(self.evaluation, today) if today else None
        return (today, challenger) if today and challenger else None

    @cached_property
    def swaps(self) -> SwapSet | None:
        """Part the cases by the two answers. It is None where the two have no case in common."""
        from engine.evaluation.comparison.swap_set import swap_set

        return swap_set(*self._models) if self._models else None

    def sentence(self) -> Text:
        """Say how the share approved, its bad rate and the profit would change."""
        from engine.features.policy.wording import change_sentence

        return change_sentence(self.swaps) if self.swaps else Text("The two have no case in common.")

    def grid(self) -> Grid | None:
        """Return the table of who stays, comes in and goes out."""
        from engine.features.policy.wording import swap_grid

        return swap_grid(self.swaps) if self.swaps else None

    def on_page_one(self) -> Iterator[PageOneLine]:
        yield PageOneLine(Text("Against today"), self.sentence())

    def blocks(self) -> Blocks:
        return self.sentence(), self.grid()

    def in_terminal(self) -> TerminalBlocks:
        return self.sentence(), self.grid()
