"""The `Feature` for the report's Methods section, which says which cases were judged, and how.

`siblings` are all the analysis's features (its topics). The `account` counts the rows that were used, and those removed
for each reason.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

from engine.base.text import Joined, Text
from engine.data.account import account_of
from engine.features.feature import Feature, Json, fields

if TYPE_CHECKING:
    from engine.features.blocks import Blocks, TerminalBlocks


class MethodsFeature(Feature):
    """The methods account for every row, and hold a paragraph to which each other feature adds its sentences."""

    key = "methods"
    title = Text("Methods")

    @property
    def is_asked(self) -> bool:
        return True

    def blocks(self) -> Blocks:
        from engine.features.rows.account import account_grid
        from engine.features.rows.flow_chart import flow_chart

        yield flow_chart(self.analysis)
        if account := account_grid(self.analysis):
            yield replace(account, printed=False)
        yield self._paragraph(self.siblings)

    def in_brief(self) -> Blocks:
        """Yield the flow chart only if rows were removed, and the methods of only the topics that were asked for."""
        from engine.features.rows.flow_chart import flow_chart

        if self.analysis.account and self.analysis.account.removals:
            yield flow_chart(self.analysis)
        asked = {type(feature) for feature in self.siblings if feature.is_asked}
        yield self._paragraph(feature for feature in self.siblings if {type(feature), feature.part_of} & asked)

    def in_terminal(self) -> TerminalBlocks:
        from engine.features.methods.facts import setup_facts

        yield "\n".join(f"{name}: {value}" for name, value in setup_facts(self.analysis))

    def json(self) -> Json:
        cases = self.evaluation.cases
        setup = fields(cases.setup if cases else None, "truth", "count", "subject", "amount")
        setup["positive"] = self.evaluation.positive
        setup["classes"] = list(self.evaluation.classes.names)
        return {"setup": setup, "rows": self._rows_json()}

    def _paragraph(self, features: Iterable[Feature]) -> Text:
        """Join the sentences that every analysis has with those of each feature that applies."""
        from engine.features.methods.paragraph import common_methods

        of_features = [sentence for feature in features if feature.applies for sentence in feature.methods()]
        return Joined(*common_methods(self.analysis), *of_features)

    def _rows_json(self) -> Json:
        """Account for the rows that were judged or, with a fitted model, for those that it learnt from."""
        analysis = self.analysis
        account = analysis.account
        if (fitted := analysis.fitted) and analysis.prepared and account:
            subjects = account.subjects if account.used == fitted.rows_used else None
            account = account_of(analysis.prepared, fitted.data.left_out, fitted.data.cases, subjects)
        if account is None:
            cases = self.shown.matrix.cases
            return {"used": cases, "skipped": 0, "filtered": 0, "cases": cases, "subjects": None, "reasons": []}
        reasons = [fields(removal, "cause", "rows") | {"text": str(removal.reason)} for removal in account.removals]
        return fields(account, "used", "skipped", "filtered", "cases", "subjects") | {"reasons": reasons}
