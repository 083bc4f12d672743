"""This feature adds a fitted logistic regression to the report, the printed summary and the JSON.

The user picks some columns, the "markers" (such as laboratory tests), and the program fits a regression that combines
them into one probability. It is then evaluated like any other model.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from engine.base.text import Text
from engine.features.compare.feature import CompareFeature
from engine.features.feature import Feature, Json, PageOneLine

if TYPE_CHECKING:
    from engine.features.blocks import Grid, TerminalBlocks
    from engine.models.logistic.wald import Coefficient


class LogisticFeature(Feature):
    """The markers' combination is set against the best of them, and given as odds ratios and as a formula."""

    key = "logistic"
    title = Text("Combined markers")
    main_files = ("odds_ratios.csv",)

    @property
    def is_asked(self) -> bool:
        return True

    @property
    def applies(self) -> bool:
        return self.analysis.logistic is not None

    def on_page_one(self) -> Iterator[PageOneLine]:
        yield PageOneLine(Text("Combination"), self._summary())

    def in_terminal(self) -> TerminalBlocks:
        return self.blocks()

    def blocks(self) -> Iterator[Text | Grid]:
        from engine.features.logistic.formula import formula_lines, how_to_use, regression_in_force
        from engine.features.logistic.odds_ratios import odds_ratios_grid

        assert self.analysis.logistic
        regression = regression_in_force(self.analysis)
        yield self._summary()
        yield odds_ratios_grid(self.analysis.logistic, regression.positive, self.settings.setup.models)
        yield how_to_use(self.analysis.logistic, regression)
        yield from formula_lines(regression)

    def json(self) -> Json:
        fitted = self.analysis.logistic
        if fitted is None:
            return {}
        from engine.features.logistic.formula import regression_in_force

        regression = regression_in_force(self.analysis)
        intercept, *of_terms = map(_coefficient_json, fitted.coefficients(regression.positive))
        logistic = {
            "positive": regression.classes[regression.positive],
            "intercept": intercept,
            "coefficients": {term.key: one for term, one in zip(regression.terms, of_terms, strict=True)},
            "intercept_at_prevalence": regression.intercept if fitted.prevalence else None,
        }
        return {"logistic": logistic}

    def _summary(self) -> Text:
        """Say how the regression compares with the best other model, reusing any tests of the comparison."""
        from engine.features.logistic.standing import summary

        comparison = next((one for one in self.siblings if isinstance(one, CompareFeature)), None)
        return summary(self.analysis, (comparison or CompareFeature(self.analysis, self.checkpoint)).verdicts)


def _coefficient_json(coefficient: Coefficient) -> Json:
    low, high = coefficient.interval or (None, None)
    return {"value": coefficient.value, "low": low, "high": high, "p": coefficient.p}
