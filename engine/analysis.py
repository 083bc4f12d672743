"""From inputs and settings to a result, redoing only the stages that a change touches."""

from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from engine.data.cases import build_cases
from engine.data.derived import as_read, with_derived
from engine.data.formats import read_table
from engine.data.guessing import guess_setup
from engine.data.guessing.case_findings import case_findings
from engine.data.guessing.case_roles import guess_count
from engine.data.matrix_file import typed_from
from engine.data.source import Source
from engine.data.table import Table, name_key
from engine.evaluation.counts.counting import Counts, count_cases, count_matrices
from engine.evaluation.cutoffs.goals import QUICK_GOALS
from engine.evaluation.groups.breakdown import group_column
from engine.evaluation.result import Evaluation, evaluate
from engine.findings import Finding
from engine.problems import Problem, Question
from engine.progress import Checkpoint, unwatched
from engine.settings import ReadOptions, Settings, Setup, Stage
from engine.text import Text

if TYPE_CHECKING:
    from engine.tree.learning import FittedTree

_MOST_CLASSES_AT_ONCE = 6


@dataclass(frozen=True, eq=False)
class Inputs:
    source: Source | None = None  # None for typed matrices
    test_source: Source | None = None  # a tree's separate test file
    added: tuple[Source, ...] = ()  # joined or appended, as the preparation says
    cost_file: Path | None = None  # where the costs were read from

    @property
    def sources(self) -> tuple[Source, ...]:
        return tuple(filter(None, (self.source, self.test_source, *self.added)))

    @property
    def paths(self) -> tuple[Path, ...]:
        """The files that were read, which nothing may be written over."""
        return tuple(filter(None, (*(source.path for source in self.sources), self.cost_file)))


@dataclass(frozen=True, eq=False)
class Analysis:
    """A result with all that it came from. It holds an evaluation or, failing that, a question."""

    inputs: Inputs
    settings: Settings
    table: Table | None = None
    test_table: Table | None = None
    tree: "FittedTree | None" = None
    evaluation: Evaluation | None = None
    question: Question | None = None
    guessed: bool = False  # the columns are Gabarito's guess, not yet changed by the user
    guess_findings: tuple[Finding, ...] = ()
    inherited: bool = False  # just opened, with the settings of the file before it

    @property
    def is_typed_in(self) -> bool:
        """Whether its counts are the user's own, and no file's."""
        return self.settings.typed is not None and self.settings.typed.origin is None


def open_analysis(source: Source, checkpoint: Checkpoint = unwatched, earlier: Analysis | None = None) -> Analysis:
    """A file with the same columns as the `earlier` one keeps its settings. Any other gets a fresh guess."""
    table = None
    if earlier and earlier.table is not None:
        inputs, chosen = Inputs(source, earlier.inputs.test_source), earlier.settings.reading
        columns = set(map(name_key, as_read(earlier.table).names))
        for reading in dict.fromkeys((ReadOptions(decimal=chosen.decimal), chosen)):
            # The same names may stand over other contents, which a fresh guess serves better.
            with suppress(Problem):
                read = read_table(source, reading, checkpoint)
                table = read if reading == ReadOptions() else table
                if set(map(name_key, read.names)) == columns:
                    kept = analyse_table(
                        inputs, read, earlier.settings.but(reading=reading), checkpoint, may_count=False
                    )
                    if kept.evaluation:
                        return replace(kept, inherited=True)
    if table is None:
        table = read_table(source, checkpoint=checkpoint)
    return analyse_table(Inputs(source), table, Settings(), checkpoint)


def analyse_table(
    inputs: Inputs, table: Table, settings: Settings, checkpoint: Checkpoint = unwatched, *, may_count: bool = True
) -> Analysis:
    """Guess what the settings leave open, and analyse a table that was read with their options.

    Unless it `may_count`, a column of counts is only offered.
    """
    if table.matrix and not (settings.tree or settings.setup.columns):
        return analyse(inputs, settings.but(typed=settings.typed or typed_from(table)))
    if may_count and settings.setup.count is None:
        known = settings.setup.but(truth=settings.tree.target) if settings.tree else settings.setup
        settings = settings.but(setup=settings.setup.but(count=guess_count(table, known)))
    if settings.tree or (settings.setup.truth and settings.setup.models):
        return analyse(inputs, settings, Analysis(inputs, settings, table), checkpoint)
    if len(table.columns) == 1:
        text = Text(
            "{file} was read as one column, {name:q}, and an analysis needs at least two. "
            "If the cells ran together, choose another separator.",
            file=table.name,
            name=table.names[0],
        )
        return Analysis(inputs, settings, table, question=Question(text, "reading"))
    checkpoint(Text("Guessing the columns"))
    guess = guess_setup(table, settings.setup)
    settings = settings.but(setup=guess.setup)
    start = Analysis(inputs, settings, table, guessed=True, guess_findings=guess.findings)
    if guess.question:
        return replace(start, question=Question(guess.question, "columns"))
    return analyse(inputs, settings, start, checkpoint)


def analyse(
    inputs: Inputs, settings: Settings, previous: Analysis | None = None, checkpoint: Checkpoint = unwatched
) -> Analysis:
    """An unfinished set-up gives an analysis with a question. Other bad input raises a Problem."""
    previous = previous or Analysis(Inputs(), settings)
    if settings.typed:
        return Analysis(
            inputs,
            settings,
            evaluation=evaluate(count_matrices(settings.typed, settings.setup), settings),
        )
    analysis = _with_tables(inputs, settings, previous, checkpoint)
    assert analysis.table is not None
    if settings.reading != previous.settings.reading and _needs_a_new_guess(analysis.table, previous):
        fresh = settings.but(setup=Setup(labels=settings.setup.labels), tree=None, group_by=None)
        return analyse_table(inputs, analysis.table, fresh, checkpoint)
    try:
        analysis = _with_tree(analysis, previous, checkpoint)
        sample = _reusable_counts(analysis, previous) or _sample(analysis, checkpoint)
    except Question as question:
        # A stored traceback would keep every array of the failed attempt alive.
        return replace(analysis, question=question.with_traceback(None))
    if sample.cases and settings.group_by is not None:
        group_column(sample.cases.table, settings.group_by)
    return replace(analysis, evaluation=evaluate(sample, settings, checkpoint))


def is_instant(previous: Analysis, settings: Settings) -> bool:
    """Whether a change takes no time worth a background job, however many rows there are."""
    before, evaluation = previous.settings, previous.evaluation
    if evaluation is None or len(evaluation.classes.names) > _MOST_CLASSES_AT_ONCE:
        return False
    same_rows = before.first_stage_changed(settings) >= Stage.DECIDE
    relabels_tree = settings.tree is not None and before.costs != settings.costs
    searches = any(
        decision.by == "least_cost" or (decision.goal and decision.goal.kind not in QUICK_GOALS)
        for _, decision in settings.decisions
    )
    return same_rows and not relabels_tree and not searches


def _needs_a_new_guess(table: Table, previous: Analysis) -> bool:
    """Read another way, a file may have other columns than those that the settings name."""
    return previous.table is not None and table.names != previous.table.names


def _with_tables(inputs: Inputs, settings: Settings, previous: Analysis, checkpoint: Checkpoint) -> Analysis:
    table, test_table = previous.table, previous.test_table
    if table is None or inputs.source is not previous.inputs.source or settings.reading != previous.settings.reading:
        assert inputs.source
        table = read_table(inputs.source, settings.reading, checkpoint)
    if test_table is None or inputs.test_source is not previous.inputs.test_source:
        test_table = read_table(inputs.test_source, checkpoint=checkpoint) if inputs.test_source else None
    analysis = Analysis(inputs, settings, with_derived(table, settings.setup.derived), test_table)
    setup, before = settings.setup, previous.settings.setup
    if previous.guessed and (setup.truth, setup.models) == (before.truth, before.models):
        return replace(analysis, guessed=True, guess_findings=previous.guess_findings)
    return analysis


def _with_tree(analysis: Analysis, previous: Analysis, checkpoint: Checkpoint) -> Analysis:
    settings = analysis.settings
    if settings.tree is None:
        return analysis
    from engine.tree.learning import learn_tree

    assert analysis.table is not None
    tree = learn_tree(
        analysis.table,
        settings.tree,
        settings.setup.labels,
        settings.costs,
        analysis.test_table,
        previous.tree,
        checkpoint,
    )
    return replace(analysis, tree=tree)


def _reusable_counts(analysis: Analysis, previous: Analysis) -> Counts | None:
    same = analysis.table is previous.table and analysis.tree is previous.tree
    if previous.evaluation and same and analysis.settings.first_stage_changed(previous.settings) > Stage.COUNT:
        return previous.evaluation.sample
    return None


def _sample(analysis: Analysis, checkpoint: Checkpoint) -> Counts:
    assert analysis.table is not None
    setup, tree = analysis.settings.setup, analysis.tree
    if tree is None:
        sample = count_cases(build_cases(analysis.table, setup, checkpoint), checkpoint)
        assert sample.cases
        of_cases = case_findings(analysis.table, setup, sample.cases.total, sample.findings)
        return replace(sample, findings=(*sample.findings, *of_cases, *analysis.guess_findings))
    sample = count_cases(build_cases(tree.table, _beside_tree(setup, tree), checkpoint, from_tree=True), checkpoint)
    own, *others = sample.models
    raised = {finding.code for finding in tree.findings}
    of_cases = case_findings(analysis.table, setup.but(truth=tree.truth), None, sample.findings)
    return replace(
        sample,
        models=(replace(own, is_tree=True, caveat=tree.caveat), *others),
        findings=(
            *tree.findings,
            *(finding for finding in (*sample.findings, *of_cases) if finding.code not in raised),
        ),
    )


def _beside_tree(setup: Setup, tree: "FittedTree") -> Setup:
    """The tree, then those of the file's own models that predict the same thing on the same rows."""
    same_truth = name_key(setup.truth or "") == name_key(tree.truth)
    others = [model for model in setup.identified().models if same_truth and all(map(tree.table.find, model.columns))]
    return setup.but(truth=tree.truth, models=(tree.model, *others))
