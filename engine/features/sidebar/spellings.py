"""The label editor lists each spelling of the labels, with its count and what it is taken for.

    In the file   truth   predicted   Counts as
    "Yes"         40      35          Yes
    "yes "        2                   Yes
    "invalid"             7           (no result)

A missing cell has no label. "No result" is a model's answer that names no class, such as a test that failed.
"""

from dataclasses import dataclass

from engine.analysis import Analysis
from engine.base.number_format import Number
from engine.base.text import Text
from engine.data.labels import code_classes, code_labels
from engine.data.no_result import no_result_labels
from engine.data.roles import MOST_CLASSES
from engine.data.table import Column, name_key
from engine.features.blocks import Grid

_MOST_ATTRIBUTE_VALUES = 50  # any other column is offered for editing only with at most this many different values
_MOST_COLUMNS_SEARCHED = 200


@dataclass(frozen=True)
class Spelling:
    """A spelling is one text as the file has it, with the label that it counts as."""

    text: str
    label: str | None  # None when it is missing
    counts: tuple[int, ...]  # in each column
    is_no_result: bool = False


@dataclass(frozen=True)
class SpellingList:
    """This lists the spellings of the columns that share their labels."""

    columns: tuple[str, ...]
    spellings: tuple[Spelling, ...]

    @property
    def labels(self) -> list[str]:
        """Return the classes, without the missing values and the answers that are no result."""
        return list(dict.fromkeys(s.label for s in self.spellings if s.label is not None and not s.is_no_result))

    @property
    def true_labels(self) -> list[str]:
        """Return the labels that occur in the first column."""
        return list(dict.fromkeys(s.label for s in self.spellings if s.label is not None and s.counts[0]))

    def spellings_of(self, label: str) -> list[str]:
        """Return every text that counts as this label."""
        return [spelling.text for spelling in self.spellings if spelling.label == label]

    def grid(self) -> Grid:
        """Return the editor's table. Several predicted columns are counted together, so that it fits."""
        together = len(self.columns) > 2
        counted = (self.columns[0], Text("Predictions")) if together else self.columns

        def counts(spelling: Spelling) -> tuple[int, ...]:
            return (spelling.counts[0], sum(spelling.counts[1:])) if together else spelling.counts

        rows = [
            (
                Text("{text:q}", text=s.text) if s.text else Text("(empty cell)"),
                *(Number(count, "count") if count else "" for count in counts(s)),
                Text("(missing)") if s.label is None else Text("(no result)") if s.is_no_result else s.label,
            )
            for s in self.spellings
        ]
        return Grid("labels", Text("Labels"), (Text("In the file"), *counted, Text("Counts as")), rows)


def label_columns(analysis: Analysis) -> list[tuple[Column, ...]]:
    """Return the sets of columns that share labels: the true and predicted ones, then each other with few values.

    The others are offered only where they may matter: a model is fitted, rows are grouped, or nothing is evaluated yet.
    """
    table = analysis.table
    settings = analysis.settings
    assert table is not None
    truth = settings.truth
    names = dict.fromkeys(filter(None, (truth, *(model.predicted for model in settings.setup.models))))
    classes = tuple(
        column for column in map(table.find, names) if column and not column.has_more_values_than(MOST_CLASSES)
    )
    if analysis.evaluation and not analysis.fitted and settings.group_by is None:
        return [classes]
    others = [
        column
        for column in table.columns[:_MOST_COLUMNS_SEARCHED]
        if column not in classes and not column.has_more_values_than(_MOST_ATTRIBUTE_VALUES)
    ]
    return [columns for columns in (classes, *((column,) for column in others)) if columns]


def spelling_list(analysis: Analysis, columns: tuple[Column, ...]) -> SpellingList:
    """List the spellings in the order first seen, which no renaming changes, so that a line stays under the mouse."""
    settings = analysis.settings
    truth = settings.truth
    has_truth = bool(columns) and name_key(columns[0].name) == name_key(truth or "")
    labels = code_classes(columns, settings.setup) if has_truth else code_labels(columns, settings.setup.labels)
    label_and_counts: dict[str, tuple[str | None, list[int]]] = {}
    for place, (column, codes) in enumerate(zip(columns, labels.spelling_codes, strict=True)):
        for text, count, code in zip(column.spellings.values, column.spellings.counts.tolist(), codes, strict=True):
            label = None if code < 0 else labels.names[code]  # a negative code means missing
            _, count_by_column = label_and_counts.setdefault(text, (label, [0] * len(columns)))
            count_by_column[place] = count
    has_predictions = len(columns) > 1
    no_results = {labels.names[code] for code in no_result_labels(labels, settings.setup)} if has_predictions else ()
    spellings = tuple(
        Spelling(text, label, tuple(counts), label in no_results) for text, (label, counts) in label_and_counts.items()
    )
    return SpellingList(tuple(column.name for column in columns), spellings)
