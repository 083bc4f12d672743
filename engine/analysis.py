"""From inputs and settings to a result, redoing only the stages that a change touches."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from engine.data.account import RowAccount, account_of
from engine.data.cases import build_cases
from engine.data.derived import with_derived
from engine.data.formats import read_table
from engine.data.guessing import guess_setup
from engine.data.guessing.case_findings import case_findings
from engine.data.guessing.case_roles import guess_count
from engine.data.matrix_file import typed_from
from engine.data.preparing import Prepared, prepare, prepare_test_file
from engine.data.preparing.mixed import mixed_rows, without_model_names
from engine.data.preparing.stacked_models import following
from engine.data.source import Source
from engine.data.table import Table, name_key
from engine.evaluation.counts.counting import Counts, count_cases, count_matrices
from engine.evaluation.cutoffs.goals import QUICK_GOALS
from engine.evaluation.groups.breakdown import group_column
from engine.evaluation.result import Evaluation, evaluate
from engine.findings import Finding
from engine.problems import Question
from engine.progress import Checkpoint, unwatched
from engine.settings import Preparation, Settings, Setup, Stage
from engine.text import Text

if TYPE_CHECKING:
    from engine.tree.fitted import FittedTree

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
    table: Table | None = None  # as prepared, with its derived columns
    prepared: Prepared | None = None
    test_rows: Prepared | None = None  # of a tree's separate test file
    tree: "FittedTree | None" = None
    evaluation: Evaluation | None = None
    question: Question | None = None
    guessed: bool = False  # the columns are Gabarito's guess, not yet changed by the user
    guess_findings: tuple[Finding, ...] = ()
    inherited: bool = False  # just opened, with the settings of the file before it

    @property
    def test_table(self) -> Table | None:
        return self.test_rows.table if self.test_rows else None

    @cached_property
    def account(self) -> RowAccount | None:
        """Of the rows that were judged, which for a tree may be the test file's."""
        prepared = self.test_rows if self.tree and self.tree.method == "test" else self.prepared
        cases = self.evaluation.cases if self.evaluation else None
        if not (prepared and cases):
            return None
        pieces = self.tree.validated.extra_pieces if self.tree else 0
        return account_of(prepared, cases.left_out, cases.total, cases.subject_total, pieces)

    @property
    def is_typed_in(self) -> bool:
        """Whether its counts are the user's own, and no file's."""
        return self.settings.typed is not None and self.settings.typed.origin is None


def open_analysis(source: Source, checkpoint: Checkpoint = unwatched) -> Analysis:
    return analyse_table(Inputs(source), read_table(source, checkpoint=checkpoint), Settings(), checkpoint)


def analyse_table(
    inputs: Inputs, table: Table, settings: Settings, checkpoint: Checkpoint = unwatched, *, may_count: bool = True
) -> Analysis:
    """Guess what the settings leave open, and analyse a table that was read with their options.

    Unless it `may_count`, a column of counts is only offered.
    """
    if table.matrix and not (settings.tree or settings.setup.columns or settings.preparation != Preparation()):
        return analyse(inputs, settings.but(typed=settings.typed or typed_from(table)))
    start = _with_tables(inputs, settings, table, Analysis(inputs, settings), checkpoint)
    return _guessing(replace(start, settings=settings), checkpoint, may_count)


def _guessing(start: Analysis, checkpoint: Checkpoint, may_count: bool = True) -> Analysis:
    """On all the rows, which tell more than those kept, and with stacked models still as one."""
    assert start.prepared
    inputs, settings, table = start.inputs, start.settings, start.prepared.combined
    if may_count and settings.setup.count is None and all(map(table.find, settings.setup.columns)):
        known = settings.setup.but(truth=settings.tree.target) if settings.tree else settings.setup
        settings = settings.but(setup=settings.setup.but(count=guess_count(table, known)))
    if settings.tree or (settings.setup.truth and settings.setup.models):
        return analyse(inputs, settings, replace(start, settings=settings), checkpoint)
    if len(table.columns) == 1:
        text = Text(
            "{file} was read as one column, {name:q}, and an analysis needs at least two. "
            "If the cells ran together, choose another separator.",
            file=table.name,
            name=table.names[0],
        )
        return replace(start, settings=settings, question=Question(text, "reading"))
    checkpoint(Text("Guessing the columns"))
    guess = guess_setup(without_model_names(table, settings), settings.setup)
    settings = settings.but(setup=guess.setup)
    start = replace(start, settings=settings, guessed=True, guess_findings=guess.findings)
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
    first, before = _first_file(inputs, settings, previous, checkpoint), previous.prepared
    if before and settings.reading != previous.settings.reading and first.names != before.files[0].names:
        # Read another way, a file has other columns than those that the settings name.
        fresh = settings.but(
            preparation=Preparation(), setup=Setup(labels=settings.setup.labels), tree=None, group_by=None
        )
        return analyse_table(replace(inputs, added=()), first, fresh, checkpoint)
    analysis = _with_tables(inputs, settings, first, previous, checkpoint)
    assert analysis.table is not None
    settings = analysis.settings
    if before and inputs.added != previous.inputs.added and not (settings.setup.truth and settings.setup.models):
        return _guessing(analysis, checkpoint)
    try:
        _check_awaited(analysis.table, settings)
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
    by_row = settings.setup.subject is not None or settings.setup.amount is not None
    reprices_rows = (settings.tree is not None or by_row) and before.costs != settings.costs
    searches = any(
        decision.by == "least_cost"
        or (decision.by == "goal" and decision.goal and decision.goal.kind not in QUICK_GOALS)
        for _, decision in settings.decisions
    )
    return same_rows and not reprices_rows and not searches


def _first_file(inputs: Inputs, settings: Settings, previous: Analysis, checkpoint: Checkpoint) -> Table:
    if previous.prepared and inputs.source is previous.inputs.source and settings.reading == previous.settings.reading:
        return previous.prepared.files[0]
    assert inputs.source
    return read_table(inputs.source, settings.reading, checkpoint)


def _with_tables(
    inputs: Inputs, settings: Settings, first: Table, previous: Analysis, checkpoint: Checkpoint
) -> Analysis:
    before, preparation = previous.prepared, settings.preparation
    read = {}
    if before:
        readings = (added.reading for added in before.preparation.added)
        read = dict(zip(zip(previous.inputs.added, readings, strict=True), before.files[1:], strict=True))
    files = (
        first,
        *(
            read.get((source, added.reading)) or read_table(source, added.reading, checkpoint)
            for source, added in zip(inputs.added, preparation.added, strict=True)
        ),
    )
    prepared = prepare(files, preparation, settings.setup.derived, before, checkpoint)
    table = previous.table if prepared is before and previous.table else prepared.table
    setup, guess = settings.setup, previous.settings.setup
    guessed = previous.guessed and (setup.truth, setup.models) == (guess.truth, guess.models)
    return Analysis(
        inputs,
        following(settings, prepared.spread, before.spread if before else None),
        with_derived(table, setup.derived),
        prepared,
        _test_rows(inputs, preparation, previous, checkpoint),
        guessed=guessed,
        guess_findings=previous.guess_findings if guessed else (),
    )


def _test_rows(inputs: Inputs, preparation: Preparation, previous: Analysis, checkpoint: Checkpoint) -> Prepared | None:
    if inputs.test_source is None:
        return None
    before = previous.test_rows if inputs.test_source is previous.inputs.test_source else None
    table = before.files[0] if before else read_table(inputs.test_source, checkpoint=checkpoint)
    return prepare_test_file(table, preparation, before)


def _check_awaited(table: Table, settings: Settings) -> None:
    if lacking := [
        name for name in settings.preparation.awaited if name in settings.setup.columns and not table.find(name)
    ]:
        text = Text(
            "The set-up and the cut-off were kept, and need {names:q}, which came from a second file. "
            "Drop this month's second file on the window to join it.",
            names=lacking,
        )
        raise Question(text, "columns")


def _with_tree(analysis: Analysis, previous: Analysis, checkpoint: Checkpoint) -> Analysis:
    settings = analysis.settings
    if settings.tree is None:
        return analysis
    from engine.tree.learning import learn_tree

    assert analysis.table is not None
    tree = learn_tree(
        analysis.table,
        settings.tree,
        settings.setup,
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
        found = (*mixed_rows(analysis.table, sample.cases.setup), *sample.findings)
        of_cases = case_findings(analysis.table, setup, sample.cases.total, found)
        return replace(sample, findings=(*found, *of_cases, *analysis.guess_findings))
    sample = count_cases(build_cases(tree.table, _beside_tree(setup, tree), checkpoint, from_tree=True), checkpoint)
    trees = (tree, *tree.kept)
    marked = (
        replace(m, is_tree=True, caveat=t.caveat, repeated=t.repeated)
        for m, t in zip(sample.models, trees, strict=False)
    )
    raised = {finding.code for finding in tree.findings}
    of_cases = case_findings(analysis.table, setup.but(truth=tree.truth), None, sample.findings)
    return replace(
        sample,
        models=(*marked, *sample.models[len(trees) :]),
        findings=(
            *tree.findings,
            *(finding for finding in (*sample.findings, *of_cases) if finding.code not in raised),
        ),
    )


def _beside_tree(setup: Setup, tree: "FittedTree") -> Setup:
    """The trees, then those of the file's own models that predict the same thing on the same rows."""
    same_truth = name_key(setup.truth or "") == name_key(tree.truth)
    others = [model for model in setup.identified().models if same_truth and all(map(tree.table.find, model.columns))]
    tested = tree.validation.setup
    # Each of its classes is a verdict, even one that no test row has.
    setup = setup.but(labels=setup.labels.but(keep=(*setup.labels.keep, *tree.data.classes)))
    return setup.but(truth=tree.truth, models=(*tree.models, *others), count=tested.count, subject=tested.subject)
