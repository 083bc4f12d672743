"""The groups' and the weak spots' part of the paragraph on methods."""

from collections.abc import Iterator

from engine.data.guessing.attributes import attribute_columns
from engine.evaluation.groups.breakdown import split_of
from engine.evaluation.result import Evaluation
from engine.text import Text


def groups_methods(evaluation: Evaluation) -> Iterator[Text]:
    cases, settings = evaluation.cases, evaluation.settings
    splits = [split_of(cases, column, settings) for column in settings.groupings if cases]
    if splits:
        yield Text("The results were broken down by {column:q}.", column=settings.groupings)
        yield evaluation.uncertainty.on_groups
    if any(sum(part.name is not None for part in split.parts) == 2 for split in splits):
        yield Text("Intervals for the difference of two groups were recovered from the groups' own (MOVER).")
    if any(split.parts[0].moment is not None for split in splits):
        yield Text(
            "Change over time was tested at the break between periods that best parted each metric, with "
            "Bonferroni's adjustment for every break and metric, at the 5% level."
        )
    if cases and "weak_spots" not in settings.report.left_out and attribute_columns(cases.table, cases.setup):
        yield Text(
            "Weak spots were sought among conditions on the other columns, alone and in pairs, by a test stratified "
            "by the true class, with Bonferroni's adjustment for the whole search, at the 5% level."
        )
