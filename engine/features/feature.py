"""The base class of every topic that the program reports on, such as the ROC curve or the results by group.

The window, the report, the terminal and the JSON each loop over all the features and call the methods meant for them,
so a topic is declared only once. A block is a sentence, a finding (a note or a warning), a chart or a table. Page one
is the report's opening summary. The brief report has only the features that the user asked for, and the whole report
all that apply. `shown` is the result of the model that the user has selected.

The JSON loads every `Feature` subclass. Each therefore imports its sentences and charts inside the methods that use
them, so that the JSON waits neither for those nor for matplotlib.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple

from engine.analysis import Analysis
from engine.base.finding_codes import FindingCode
from engine.base.findings import Finding
from engine.base.progress import Checkpoint, unwatched
from engine.base.text import Text
from engine.evaluation.metrics.emphasis import is_put_away
from engine.evaluation.model_result import ModelResult
from engine.evaluation.statistic import Estimate

if TYPE_CHECKING:
    from engine.features.blocks import Blocks, Chart, Grid, TerminalBlocks

Json = dict[str, Any]


class PageOneLine(NamedTuple):
    """This is a feature's answer, as one labelled line at the top of page one."""

    label: Text
    text: Text
    tone: Literal["plain", "good", "bad"] = "plain"
    replaces: tuple[FindingCode, ...] = ()  # the codes of findings that would say it again


class PageOneLead(NamedTuple):
    """This is what a feature puts on page one in place of the result, the matrix and the main metrics."""

    line: PageOneLine
    chart: Chart
    metrics: tuple[str, ...]  # their keys


class Feature:
    """A subclass declares one feature, and an instance holds what it has calculated for one analysis.

    A subclass keeps its calculation in a `cached_property`, and overrides only the outputs that it adds to.
    """

    key: ClassVar[str]  # saved analyses name the report's sections by it, so it must not change
    title: ClassVar[Text]
    part_of: ClassVar[type[Feature] | None] = None  # whose section it joins, and whose `FeatureTab` it is a page of
    main_files: ClassVar[tuple[str, ...]] = ()  # the files of its part of the brief report, as in `models.csv`
    is_a_search: ClassVar[bool] = False  # the brief report has not even its line on page one, unless it is asked
    has_slow_json: ClassVar[bool] = False  # its `model_json` runs on a second thread, beside the others'
    has_reweighted_json: ClassVar[bool] = False  # its `model_json` is at the user's prevalence, and not the sample's
    first_model_key: ClassVar[str | None] = None  # where it applies, the JSON has the first model here, not in `models`

    def __init__(
        self, analysis: Analysis, checkpoint: Checkpoint = unwatched, siblings: Sequence[Feature] = ()
    ) -> None:
        """Take an analysis that has an evaluation. `siblings` lists all its features, for one that sums them up."""
        assert analysis.evaluation
        self.analysis = analysis
        self.settings = analysis.settings
        self.evaluation = analysis.evaluation
        self.shown = analysis.evaluation.shown
        self.checkpoint = checkpoint
        self.siblings = siblings

    @property
    def applies(self) -> bool:
        """Tell whether the analysis has what the feature needs. The window asks on its own thread, so keep it quick."""
        return True

    @property
    def why_not(self) -> Text:
        """Return the sentence that the window shows in its place where it does not apply."""
        return Text("This does not apply to the analysis as it is set up.")

    @property
    def is_asked(self) -> bool:
        """Tell whether the user asked this question, so that the brief report answers it. Keep it quick."""
        return False

    @property
    def is_put_away(self) -> bool:
        """Tell whether reports omit it, as of no interest in the user's field of work. The JSON still has it."""
        return is_put_away(self.key)

    @property
    def lead(self) -> PageOneLead | None:
        """Return what it leads page one with, where the confusion matrix is not the reader's question."""
        return None

    @property
    def section_title(self) -> Text:
        """Return the heading of its section of the report."""
        return self.title

    def on_page_one(self) -> Iterable[PageOneLine]:
        """Return its lines for the top of page one."""
        return ()

    def table_on_page_one(self) -> Grid | None:
        """Return a small table for page one, beneath the lines."""
        return None

    def blocks(self) -> Blocks:
        """Return the sentences, findings, charts and tables of its part of the report. A None is skipped."""
        return ()

    def in_brief(self) -> Blocks:
        """Return its blocks for the brief report, which are the whole report's unless it has a shorter form."""
        return self.blocks()

    def on_screen(self) -> Blocks:
        """Return the blocks of its page in the window, which are the report's unless it has a shorter form."""
        return self.blocks()

    def in_terminal(self) -> TerminalBlocks:
        """Return its paragraphs and tables for the summary that the command line prints."""
        return ()

    def methods(self) -> Iterable[Text]:
        """Return its sentences for the paragraph on methods."""
        return ()

    def findings(self) -> Iterable[Finding]:
        """Return what it adds to the JSON's list of findings."""
        return ()

    def json(self) -> Json:
        """Return its keys for the top of the JSON. It is asked even where it does not apply, to give them as null."""
        return {}

    def model_json(self, model: ModelResult) -> Json:
        """Return its keys for one model's part of the JSON. It is asked for every model, whether or not it applies."""
        return {}


def lead_among(features: Iterable[Feature]) -> PageOneLead | None:
    """Return the first lead for page one that any of the features has."""
    return next(filter(None, (feature.lead for feature in features if feature.applies)), None)


def fields(value: object | None, *names: str) -> Json:
    """Return the named attributes of a value as JSON keys, which are all null if there is no value."""
    return {name: None if value is None else getattr(value, name) for name in names}


def estimate_json(estimate: Estimate) -> Json:
    """Return a value with the two ends of its interval."""
    return fields(estimate, "value", "low", "high")
