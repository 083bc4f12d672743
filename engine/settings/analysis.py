"""All the settings of one analysis."""

from typing import Annotated, Literal

from msgspec import Meta

from engine.settings.decisions import Costs, Decision
from engine.settings.setup import LabelRules, ReadOptions, Setup, TypedMatrices
from engine.settings.tree import TreeSettings
from engine.settings.value import Value

Format = Literal["png", "csv", "svg", "pdf", "xlsx"]


class ReportChoices(Value, frozen=True):
    title: str = ""
    notes: str = ""
    left_out: tuple[str, ...] = ()  # keys of the sections that the user unticked
    formats: tuple[Format, ...] = ("png", "csv")
    csv_decimal: Literal[".", ","] | None = None  # "," goes with ";". None follows the language.


class Settings(Value, frozen=True):
    reading: ReadOptions = ReadOptions()
    setup: Setup = Setup()
    typed: TypedMatrices | None = None  # judged in place of a file
    tree: TreeSettings | None = None  # its validated predictions join the set-up as the first model
    costs: Costs = Costs()
    decisions: tuple[tuple[str, Decision], ...] = ()  # by model name
    shown_model: str | None = None  # None: the first
    prevalence: Annotated[float, Meta(gt=0, lt=1)] | None = None
    group_by: str | None = None
    report: ReportChoices = ReportChoices()

    def decision(self, model: str) -> Decision:
        return dict(self.decisions).get(model, Decision())

    def deciding(self, model: str, decision: Decision) -> "Settings":
        decisions = dict(self.decisions) | {model: decision}
        return self.but(decisions=tuple(pair for pair in decisions.items() if pair[1] != Decision()))

    def with_labels(self, labels: LabelRules) -> "Settings":
        return self.but(setup=self.setup.but(labels=labels))
