"""The prevalence and the population of real use are typed here, and every result then follows them.

A study often has a larger share of positives than the place where the model will be used. Given the real share, the
engine reweights the two classes, which changes predictive values and costs. The population scales the totals.
"""

from functools import partial

from engine.analysis import Analysis
from engine.base.number_format import Number
from engine.base.text import Joined, Text
from engine.features.prevalence import why_unused
from engine.features.sidebar.real_use import typed_population, typed_prevalences
from gui.panel import Panel
from gui.state import State
from gui.style import scaled
from gui.widgets.basics import column, framed, label, paragraph, row, tooltip
from gui.widgets.inline_error import ProblemWithChoices
from gui.widgets.number_inputs import TypedLine

_LINE_WIDTH = 104
_PREVALENCE = Text("Real prevalence")
_POPULATION = Text("Population")


class RealUsePanel(Panel):
    """An empty line stands for the sample's own figure, which it shows in grey."""

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.prevalence = TypedLine(_PREVALENCE, self._enter_prevalence)
        tip = Text(
            "The share of positives where the model will be used, if it is not that of these rows. Write it like 3% "
            "or 1 in 500. Predictive values, costs and goals then follow it."
        )
        self.prevalence.setToolTip(tooltip(tip))
        self.population = TypedLine(_POPULATION, self._enter_population)
        tip = Text("The number of cases in real use. Total costs, and a limit on the cases flagged, refer to it.")
        self.population.setToolTip(tooltip(tip))
        for line in (self.prevalence, self.population):
            line.setFixedWidth(scaled(_LINE_WIDTH))
        self.unused = paragraph(role="faint")
        self._population_row = framed(row(label(_POPULATION), None, self.population))
        self._contents = framed(
            column(
                row(label(_PREVALENCE, "heading"), None, self.prevalence),
                self.prevalence.inline_error,
                self._population_row,
                self.population.inline_error,
                self.unused,
                gap=3,
            )
        )
        self.setLayout(column(self._contents))

    def redraw(self, analysis: Analysis) -> None:
        """Show the section if a prevalence is set, or could be: there is a positive class and a gold standard.

        The population is asked for only once the classes are reweighted. If a prevalence has no effect, a note says
        why.
        """
        shown = self.state.shown
        settings = analysis.settings
        can_apply = shown and shown.one_vs_rest.positive is not None and settings.vocabulary != "agreement"
        self._contents.setVisible(bool(can_apply or (shown and settings.prevalence)))
        if shown is None:
            return
        counts = shown.one_vs_rest
        sample_prevalence = None if counts.positive is None else 1 - counts.negatives / counts.cases
        self.prevalence.setPlaceholderText(str(Text("{share:percent} here", share=sample_prevalence)))
        self.prevalence.show_text(str(_percentage(settings.prevalence)) if settings.prevalence else "")
        self._population_row.setVisible(shown.weights is not None)
        self.population.setPlaceholderText(str(Number(counts.cases, "count")))
        self.population.show_text(str(Number(settings.population, "count")) if settings.population else "")
        reason = why_unused(shown, settings)
        self.unused.setVisible(reason is not None)
        self.unused.setText(str(reason or ""))

    def _enter_prevalence(self, typed: str, _reading: int | None) -> None:
        """Set the typed prevalence, or clear it if the line is empty. If the text has several meanings, ask which."""
        readings = typed_prevalences(typed) if typed.strip() else []
        if len(readings) > 1:
            choices = [(Joined(_percentage(share)), partial(self._set_prevalence, share)) for share in readings]
            raise ProblemWithChoices(Text("Which prevalence does {typed:q} mean?", typed=typed), choices)
        self._set_prevalence(readings[0] if readings else None)

    def _set_prevalence(self, prevalence: float | None) -> None:
        self.prevalence.inline_error.hide()
        self.state.change(self.state.settings.but(prevalence=prevalence))

    def _enter_population(self, typed: str, _reading: int | None) -> None:
        self.state.change(self.state.settings.but(population=typed_population(typed) if typed.strip() else None))


def _percentage(share: float) -> Number:
    """Return a share with no more digits than its line has room for."""
    return Number(float(f"{share:.6g}"), "share")
