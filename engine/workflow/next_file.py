"""Open a file in place of the current one, such as next month's export of the same table.

If the new file still has the columns in use, it inherits the earlier set-up, and each cut-off keeps its value instead
of being optimised again. Otherwise its columns are guessed afresh.

An `Analysis` has its `settings`, its files combined into one table (`prepared`), any model that Gabarito `fitted`, and
either results (`evaluation`) or a `question` that the user must answer first, such as a `Doubt` between two readings.
The set-up says which columns are the true class and the models. `table.find(name)` gives a column, or None.
`without_assumed_rows` takes back a subject column or a row filter that Gabarito chose by itself for the earlier file.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from engine.analysis import Analysis, Inputs, analyse_table
from engine.analysis.assumptions.edits import without_assumed_rows
from engine.analysis.next_scale import asking_about_scale
from engine.base.findings import Doubt, Finding, Severity
from engine.base.problems import Problem
from engine.base.progress import Checkpoint, unwatched
from engine.base.text import Text
from engine.data.formats import read_table
from engine.data.source import Source
from engine.data.table import Table
from engine.evaluation.costs.changed_classes import doubt_about_new_classes
from engine.settings import Decision, ReadOptions, Settings, TreeSettings
from engine.settings.learning import LearningSettings
from engine.workflow.editing import keeping_cutoffs, keeping_positive


def open_next(
    source: Source, earlier: Analysis | None, checkpoint: Checkpoint = unwatched, table: Table | None = None
) -> Analysis:
    """Analyse a file with the settings of the `earlier` analysis if they still serve, and else with a fresh guess.

    `table` is the source with no options chosen, if it was read already.
    """
    if earlier and earlier.prepared:
        inputs = Inputs(source, earlier.inputs.test_source)
        chosen = earlier.settings.reading
        # Try with only the earlier decimal mark, and then with all the earlier reading options if there are more.
        for reading in dict.fromkeys((ReadOptions(decimal=chosen.decimal), chosen)):
            with suppress(Problem):
                if reading != ReadOptions():
                    read = read_table(source, reading, checkpoint)
                elif table is None:
                    read = table = read_table(source, reading, checkpoint)
                else:
                    read = table
                if kept := _inheriting(inputs, read, reading, earlier, checkpoint):
                    kept = asking_about_scale(asking_about_costs(kept, earlier), earlier)
                    return replace(kept, inherited=True)
    if table is None:
        table = read_table(source, checkpoint=checkpoint)
    return analyse_table(Inputs(source), table, Settings(), checkpoint)


def asking_about_costs(analysis: Analysis, earlier: Analysis) -> Analysis:
    """Put a question in place of the figures if costs that held for the `earlier` rows miss a class of these."""
    if not (analysis.evaluation and earlier.evaluation and earlier.evaluation.shown.matrix.has_own_costs):
        return analysis
    settings = analysis.settings
    before = earlier.evaluation.classes
    doubt = doubt_about_new_classes(settings.costs, before, analysis.evaluation.classes, settings.setup.labels)
    return replace(analysis, evaluation=None, question=doubt) if doubt else analysis


def has_columns_in_use(table: Table, analysis: Analysis) -> bool:
    """Tell whether a table has every column that a finished analysis uses."""
    return analysis.evaluation is not None and all(map(table.find, _columns_in_use(analysis)))


def _columns_in_use(analysis: Analysis) -> list[str]:
    """List the columns in use as the files have them: before any was derived, or spread over stacked models."""
    settings = analysis.settings
    prepared = analysis.prepared
    assert prepared
    names = list(without_assumed_rows(settings).setup.columns)
    if analysis.fitted:
        names += (analysis.fitted.data.target_name, *analysis.fitted.attributes)
    if prepared.unstacking and (stacking := settings.preparation.stacking):
        # Unstacking split a column of the file into one for each model. Map these back to the file's column.
        stacked = {split: name for name, columns in prepared.unstacking.columns.items() for split in columns}
        names = [*(stacked.get(name, name) for name in names), stacking.models_in, stacking.id]
    sources = {name: derived.sources for derived in settings.setup.derived for name in derived.names}
    return [source for name in names for source in sources.get(name, (name,))]


def _inheriting(
    inputs: Inputs, table: Table, reading: ReadOptions, earlier: Analysis, checkpoint: Checkpoint
) -> Analysis | None:
    """Analyse a table with the earlier settings, or return None if they do not suit it."""
    if not has_columns_in_use(table, earlier) and not _awaits_a_join(table, earlier):
        return None
    for settings, findings in _attempts(table, earlier):
        # The same names may stand over other contents, which a fresh guess serves better.
        with suppress(Problem):
            kept = analyse_table(
                inputs,
                replace(table, findings=(*table.findings, *findings)),
                settings.but(reading=reading),
                checkpoint,
                may_count=False,
            )
            if kept.evaluation or isinstance(kept.question, Doubt) or settings.preparation.awaited:
                return kept
    return None


def _awaits_a_join(table: Table, earlier: Analysis) -> bool:
    """Tell whether a table lacks only columns that a join could bring.

    If files were joined to the earlier first file, the table needs that file's ids and its columns in use. Otherwise it
    must have only columns of that file, with every column of the set-up but none of the models', and there must be
    cut-offs or pass criteria worth keeping. It is never so after fitting, unstacking or deriving columns.
    """
    assert earlier.prepared
    first = earlier.prepared.files[0]
    settings = without_assumed_rows(earlier.settings)
    if not earlier.evaluation or earlier.fitted or earlier.prepared.unstacking or settings.setup.derived:
        return False
    if ids := [matches.ids[0] for matches in earlier.prepared.joins if first.find(matches.ids[0])]:
        return all(map(table.find, (*ids, *filter(first.find, _columns_in_use(earlier)))))
    model_columns = [name for model in settings.setup.models for name in model.columns]
    is_part = len(table.names) > 1 and all(map(first.find, table.names)) and not any(map(table.find, model_columns))
    has_cutoffs = any(chosen.decision != Decision() or chosen.grey_zone for _, chosen in settings.by_model)
    is_worth_keeping = has_cutoffs or bool(settings.criteria)
    return is_part and is_worth_keeping and all(map(table.find, settings.setup.but(models=()).columns))


def _attempts(table: Table, earlier: Analysis) -> Iterator[tuple[Settings, tuple[Finding, ...]]]:
    """Yield the settings to try on the new table, the most complete first, with findings on what they drop.

    Last month's added files never come along: numbered afresh each month, their ids would match other cases.
    """
    assert earlier.prepared
    before = earlier.prepared.combined
    settings = keeping_cutoffs(keeping_positive(earlier), earlier)
    settings = without_assumed_rows(settings)
    settings = settings.but(setup=settings.setup.but(as_is=False))
    awaited = tuple(name for name in dict.fromkeys(_columns_in_use(earlier)) if not table.find(name))
    preparation = settings.preparation.but(added=(), awaited=awaited)
    # Beyond the files' own columns there are only a fitted model's answers, which come again.
    settings = settings.keeping_groups(lambda name: table.find(name) or (earlier.fitted and not before.find(name)))
    settings = settings.but(report=settings.report.but(title="", notes=""))  # they spoke of the other file
    if settings.learning:
        settings = settings.with_learning(_ignoring_new_columns(settings.learning, table, before))
    yield settings.but(preparation=preparation), ()
    if preparation.where:
        text = Text("The last file's conditions on the rows do not fit this file, so they were dropped.")
        yield (
            settings.but(preparation=preparation.but(where=())),
            (Finding("conditions_dropped", Severity.WARNING, text),),
        )


def _ignoring_new_columns(learning: LearningSettings, table: Table, before: Table) -> LearningSettings:
    """Keep a model, and each tree that is compared with it, from the columns that the table `before` lacked.

    One of them might give the answer away. A column that was ignored and is now gone is no longer named.
    """
    ignored = (*filter(table.find, learning.ignored), *(name for name in table.names if not before.find(name)))
    if isinstance(learning, TreeSettings):
        learning = learning.but(kept=tuple(_ignoring_new_columns(tree, table, before) for tree in learning.kept))
    return learning.but(ignored=ignored)
