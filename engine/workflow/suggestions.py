"""What the window can offer next: classes to look for, models to compare, and columns to group by.

A marker is a numeric column, such as a laboratory measurement, that could be judged as a score by itself.

The window calls `suggest` after each computation, and fills its drop-down lists and links from the result. The set-up
says which columns hold the true class and each model's predictions or scores. A fitted model is one that Gabarito
trained itself, such as a decision tree.

So that a very wide table opens quickly, only the columns at its ends are suggested. `all_to_rank` searches the rest,
once the user asks to rank all the markers, whether in the window or on the command line.
"""

from dataclasses import dataclass, replace
from itertools import islice

from engine.analysis import Analysis
from engine.base.problems import Problem
from engine.base.progress import Checkpoint, unwatched
from engine.base.text import Text
from engine.data.classes import natural_order
from engine.data.guessing import group_columns, other_markers, other_models, truth_candidates
from engine.data.guessing.profiles import ColumnProfiles
from engine.data.guessing.row_sample import is_very_wide
from engine.data.guessing.unused import strongest_first
from engine.data.labels import code_classes
from engine.data.roles import MOST_CLASSES
from engine.data.table import Table
from engine.evaluation.model_result import ModelResult
from engine.evaluation.result import Evaluation
from engine.settings import ModelColumns, Setup

# Well above the most classes that can be judged. A column with more distinct values is not searched for classes.
_MOST_TRUTH_VALUES = 10 * MOST_CLASSES
_MOST_MARKERS = 1000  # to rank: every pair is tested, and these already make half a million


@dataclass(frozen=True, eq=False)
class Suggestions:
    """The choices that a table still offers, given its set-up."""

    table: Table | None
    setup: Setup
    classes: tuple[str, ...] = ()  # the labels of the true column, any of which may be made the positive class
    models: tuple[ModelColumns, ...] = ()  # unused columns that look like predictions or scores, the likeliest first
    groups: tuple[str, ...] = ()  # columns by which the results could be split, such as a site
    likeliest: tuple[str, ...] = ()  # the columns, by their chance of holding the true class, while none is chosen
    markers: tuple[ModelColumns, ...] = ()  # the unused measurements, even beside a model's own score
    may_have_more_markers: bool = False  # in the middle of a very wide table, which was not searched
    profiles: ColumnProfiles | None = None  # a summary of each column's values, for the lists of columns

    @property
    def to_rank(self) -> tuple[ModelColumns, ...]:
        """The unused models and markers found so far, each once; none unless there is a marker among them."""
        if not self.markers:
            return ()
        offered = {name for model in self.models for name in model.columns}
        return (*self.models, *(marker for marker in self.markers if marker.score not in offered))

    def all_to_rank(self, checkpoint: Checkpoint = unwatched) -> tuple[ModelColumns, ...]:
        """Return `to_rank` with the markers of every column, or raise a Problem if they are too many."""
        if self.table is None or not self.may_have_more_markers:
            return self.to_rank
        search = other_markers(self.table, self.setup, in_every_column=True, checkpoint=checkpoint)
        markers = tuple(islice(search, _MOST_MARKERS + 1))
        if len(markers) > _MOST_MARKERS:
            text = Text(
                "The table has over {most} markers, which are too many to rank. Choose some of them as scores.",
                most=_MOST_MARKERS,
            )
            raise Problem(text)
        return replace(self, markers=markers).to_rank

    def all_to_rank_in_order(self, checkpoint: Checkpoint = unwatched) -> list[ModelColumns]:
        """Return `all_to_rank` with the strongest first, since the first model is the one shown and reported."""
        models = self.all_to_rank(checkpoint)
        return strongest_first(self.table, self.setup, models) if models and self.table is not None else []

    @property
    def only_markers(self) -> bool:
        """Whether every model on offer is just a marker."""
        return set(self.models) <= set(self.markers)

    @property
    def truths(self) -> tuple[str, ...]:
        """The columns to offer as the true class, the likeliest first."""
        return self.likeliest or (() if self.table is None else self.table.names)


def suggest(analysis: Analysis, earlier: Suggestions | None = None) -> Suggestions:
    """Work out what to offer, or return the `earlier` suggestions if the table and set-up are the same.

    Where there are results, the table and set-up are those that were judged. A typed confusion matrix has no table, so
    it offers only its classes.
    """
    cases = analysis.evaluation and analysis.evaluation.cases
    table = cases.table if cases else analysis.table
    setup = cases.setup if cases else analysis.settings.setup
    if table is None:
        return Suggestions(None, setup, analysis.settings.typed.classes if analysis.settings.typed else ())
    if earlier and earlier.table is table and earlier.setup == setup:
        return earlier
    profiles = earlier.profiles if earlier and earlier.table is table else ColumnProfiles(table)
    return replace(_for_table(analysis, table, setup), profiles=profiles)


def combinable_tests(evaluation: Evaluation) -> list[ModelResult]:
    """Return the models that may be joined by "and" (in series) or "or" (in parallel).

    A model qualifies if it is not itself such a pair, does not decide by a default rule that neither the file nor the
    user chose, and `why_not_combined` has no objection (it was not fitted here, and has rows of two classes).
    """
    from engine.models.derived.combined import why_not_combined  # a plain file never pays for this import

    single = (result for result in evaluation.model_results if not result.is_combined)
    return [result for result in single if not (result.rule.is_default or why_not_combined(result))]


def _for_table(analysis: Analysis, table: Table, setup: Setup) -> Suggestions:
    """Offer as much as the set-up allows.

    With no true column, that is only the candidates for it. A usable true column adds its classes. If every column that
    the set-up names exists, the groups, models and markers are added too.
    """
    if setup.truth is None:
        return Suggestions(table, setup, likeliest=truth_candidates(table, setup))
    truth = table.find(setup.truth)
    if truth is None or truth.has_more_values_than(_MOST_TRUTH_VALUES):
        return Suggestions(table, setup)
    classes = tuple(sorted(code_classes([truth], setup).names, key=natural_order))
    if not all(map(table.find, setup.columns)):
        return Suggestions(table, setup, classes)
    groups = group_columns(table, setup)
    # A tree's attributes may look like predictions, but offering them as rivals would only confuse.
    if analysis.fitted and not analysis.settings.setup.models:
        return Suggestions(table, setup, classes, groups=groups)
    looks_for_a_class = len(classes) <= 2 or setup.positive is not None
    return Suggestions(
        table,
        setup,
        classes,
        other_models(table, setup),
        groups,
        markers=tuple(other_markers(table, setup)),
        may_have_more_markers=looks_for_a_class and is_very_wide(table),
    )
