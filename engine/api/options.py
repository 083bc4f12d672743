"""The one table of options. It gives the flags, the Python keywords, the help of both, and their effects.

docs/command-line.md is its contract. Even `--help` loads this module, so it imports nothing heavy.
"""

# ruff: noqa: RUF009 (each call below returns a dataclass field)

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from operator import not_
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias, get_args

from engine.api import effects, syntax
from engine.api.declaration import Command, Option, Section, declared_in
from engine.api.effects import Adds, Sets
from engine.base.text import Text
from engine.base.vocabulary import Field
from engine.settings.criteria import IntervalMethod
from engine.settings.groups import Period
from engine.settings.learning import ValidationMethod
from engine.settings.preparation import Keep
from engine.settings.report import Format
from engine.settings.setup import MatrixSide
from engine.settings.tree import Learner

if TYPE_CHECKING:
    from os import PathLike

    from engine.data.source import Source

File: TypeAlias = "str | PathLike[str] | Source"
Texts: TypeAlias = str | Sequence[str]

COMMANDS: dict[Command, Text] = {
    "evaluate": Text("Judge the predictions in a file."),
    "learn": Text("Grow a decision tree or fit a logistic regression, and validate it."),
    "plan": Text("Work out how many cases a study needs. Write each share as 0.96, 96 or 96%."),
}

_COLUMNS = Section(Text("columns (guessed when left out)"), commands=("evaluate",))
_TREE = Section(Text("model"), commands=("learn",))
_ROWS = Section(Text("rows and files"))
_CASES = Section(Text("what a row stands for"))
_STUDY = Section(Text("study"), commands=("plan",))
_CLASSES = Section(Text("classes, costs and decisions"))
_CRITERIA = Section(Text("bands, criteria and intervals"))
_NEW_CASES = Section(Text("new cases"))
_READING = Section(Text("reading (found out when left out)"))
_WORDING = Section(Text("wording"), commands=tuple(COMMANDS))
_OUTPUT = Section(Text("output"), in_python=False)


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Options:
    """The options of one call. Their effects apply in the order of the fields.

    One that is not given leaves its setting at the default, or as a saved analysis has it.
    """

    truth: str | None = _COLUMNS.single("COL", Text("The true class."), effect=Sets("setup.truth"))
    predicted: Texts = _COLUMNS.repeated("COL", Text("A predicted class. Repeat it for more models."))
    score: Texts = _COLUMNS.repeated("COL", Text("A score. Scores pair up with predicted columns, in order."))
    confidence: Texts = _COLUMNS.repeated(
        "COL",
        Text("In place of --score: the probability of whichever class was predicted."),
        parse=syntax.Confidence,
        listed_with="score",
    )
    class_score: Mapping[str, str] = _COLUMNS.pairs("LABEL=COL", Text("One score column for each class."))
    name: Mapping[str, str] = _COLUMNS.pairs("COL=NAME", Text("The name to show for the model that has this column."))
    lower_is_positive: bool = _COLUMNS.switch(Text("A lower score means the positive class."))
    reverse: Texts = _COLUMNS.repeated("COL", Text("The same, for this score alone."))
    score_is: Mapping[str, str] = _COLUMNS.pairs(
        "COL=KIND", Text("What a score is: “probability”, a risk in “percent”, or “measurement”.")
    )
    all_markers: bool = _COLUMNS.switch(Text("Rank every column of measurements or grades too."))
    recalibrate: Texts = _COLUMNS.repeated(
        "COL", Text("Add a model: this risk with a new intercept and slope, judged out of fold.")
    )
    combine: Texts = _COLUMNS.repeated(
        "TEXT", Text("Add a model: “A and B” is positive when both are, and “A or B” when either is.")
    )
    show: str | None = _COLUMNS.single(
        "NAME", Text("The model that the summary, the report and --apply are about. By default, the first.")
    )
    threshold: float | str | None = _COLUMNS.single(
        "X", Text("Decide by score ≥ X, not by the predicted column."), parse=syntax.parse_cutoff
    )
    grades: Mapping[str, Texts] = _COLUMNS.pairs(
        "COL=A,B,C",
        Text("A score's grades, or the true column's classes, from the lowest."),
        effect=effects.order_grades,
    )
    no_result: Texts = _COLUMNS.repeated(
        "LABEL",
        Text("An answer that is no verdict. Its rows are set aside, and counted."),
        effect=Adds("setup.no_result"),
    )
    true_in: str | None = _COLUMNS.choice(
        MatrixSide,
        Text("The file is a confusion matrix, with the true class on that side."),
        effect=Sets("reading.true_in"),
    )

    target: str | None = _TREE.single("COL", Text("The class to learn."), effect=effects.set_target)
    method: str | None = _TREE.choice(
        effects.Method,
        Text("ID3 as taught, which is the default; a pruned tree, which suits real data; or a logistic regression."),
        effect=effects.set_method,
    )
    ignore: Texts = _TREE.repeated("COL", Text("A column to leave out."), effect=Sets("learning.ignored"))
    as_category: Texts = _TREE.repeated(
        "COL", Text("A column of numbers to take as categories."), effect=Sets("learning.as_categories")
    )
    max_depth: int | None = _TREE.single(
        "N",
        Text("The most levels of splits."),
        parse=int,
        effect=effects.ForTrees("--max-depth", Sets("tree.max_depth")),
    )
    min_leaf: int | None = _TREE.single(
        "N",
        Text("The fewest rows in a leaf. By default, a pruned tree's follows the size of the table."),
        parse=int,
        effect=effects.ForTrees("--min-leaf", Sets("tree.min_leaf")),
    )
    validation: str | None = _TREE.choice(
        ValidationMethod, Text("How to estimate performance. By default, cv."), effect=effects.set_validation
    )
    test: "File | None" = _TREE.single("FILE", Text("The test file."), parse=Path, effect=effects.use_test_file)
    test_where: Texts = _TREE.repeated(
        "TEXT",
        Text("Test on these rows, such as “month>=2025-04”, and learn from the others."),
        effect=effects.set_test_rows,
    )
    folds: int | None = _TREE.single(
        "K", Text("The number of folds. By default, 10."), parse=int, effect=Sets("learning.folds")
    )
    repeats: int | None = _TREE.single(
        "R", Text("How many times to repeat the folds. By default, 1."), parse=int, effect=Sets("learning.repeats")
    )
    holdout: float | None = _TREE.single(
        "X",
        Text("The share of rows held out. By default, a third."),
        parse=syntax.parse_number,
        effect=Sets("learning.holdout"),
    )
    unstratified: bool = _TREE.switch(
        Text("Draw folds without regard to the class."), effect=Sets("learning.stratified", to=not_)
    )
    no_copies: bool = _TREE.switch(
        Text("Equal rows are different cases, and no copies."), effect=Sets("learning.no_copies")
    )
    no_leak: Texts = _TREE.repeated(
        "COL",
        Text("A column that is known before the outcome, though it looks like a leak."),
        effect=Sets("learning.no_leak"),
    )
    seed: int | None = _TREE.single(
        "N", Text("The same seed gives the same folds."), parse=int, effect=Sets("learning.seed")
    )
    # It copies the first tree, so it follows every option that shapes that one.
    against: str | None = _TREE.choice(
        Learner,
        Text("Grow a tree by this method too, and compare both on the same folds."),
        effect=effects.ForTrees("--against", effects.add_rival_tree),
    )

    where: Texts = _ROWS.repeated(
        "TEXT",
        Text("Only the rows that meet a condition, such as “age>=18”, “site=North” or “date>=2025-01-31”."),
        effect=Adds("preparation.where", each=syntax.parse_condition),
    )
    month_first: bool = _ROWS.switch(
        Text("Read 01/02/2025 as in January, unless the column tells."), effect=Sets("preparation.month_first")
    )
    append: "File | Sequence[File]" = _ROWS.repeated(
        "FILE", Text("Add this file's rows. A column “file” says where each came from."), parse=Path
    )
    join: "File | Sequence[File]" = _ROWS.repeated(
        "FILE", Text("Add this file's columns, matched by --id."), parse=Path
    )
    models_in: str | None = _ROWS.single(
        "COL", Text("The rows of several models are stacked: make one model of each value of this column.")
    )
    id: Texts = _ROWS.repeated(
        "COL[=COL]", Text("The column that names each case. After =, its name in the joined file.")
    )
    keep: str | None = _ROWS.choice(Keep, Text("Which row counts where --join or --append meets a case twice."))
    rescale: Texts = _ROWS.repeated(
        "N:COL=X", Text("Multiply a column of the Nth added file by X, to bring it to the first file's scale.")
    )
    relabel: Texts = _ROWS.repeated("N:COL:OLD=NEW", Text("Read a label in a column of the Nth added file as another."))
    missing: Mapping[str, object] = _ROWS.pair_lists(
        "COL=VALUE",
        Text("That value of that column is missing."),
        effect=Adds("preparation.missing_codes", each=syntax.pair_as_text),
    )
    as_is: bool = _ROWS.switch(
        Text("Take the table as it stands: assume and ask about no subject, filter, unstacking or missing code."),
        effect=Sets("setup.as_is"),
    )

    count: str | None = _CASES.single("COL", Text("Each row stands for this many cases."), effect=Sets("setup.count"))
    no_count: bool = _CASES.switch(
        Text("Count each row once: guess no such column."), effect=Sets("setup.count", to=lambda _: None)
    )
    subject: str | None = _CASES.single(
        "COL", Text("Rows that share this value come from one subject."), effect=Sets("setup.subject")
    )
    amount: str | None = _CASES.single(
        "COL", Text("What a cost written with % is a share of."), effect=Sets("setup.amount")
    )

    metric: str | None = _STUDY.single("ID", Text("What the study measures, such as sensitivity, specificity or auc."))
    expected: float | str | None = _STUDY.single("X", Text("The value that you expect it to have."))
    mark: float | str | None = _STUDY.single("X", Text("The pass mark, which its 95% bound must reach."))
    power: float | str | None = _STUDY.single("X", Text("With --mark: the chance of passing. By default, 0.8."))
    half_width: float | str | None = _STUDY.single(
        "X", Text("In place of --mark: half the width that its 95% interval may have.")
    )

    positive: str | int | None = _CLASSES.single(
        "LABEL", Text("The positive class."), effect=Sets("setup.positive", to=str)
    )
    costs: "File | None" = _CLASSES.single(
        "FILE", Text("A table of costs: first column the true class, header the predicted class."), parse=Path
    )
    goal: str | None = _CLASSES.single("GOAL", Text("Decide by a goal: {goals}.", goals=syntax.GOALS))
    prevalence: float | None = _CLASSES.single(
        "X",
        Text("The share of positives where the model will be used."),
        plan_help=Text("The share of positives among the study's cases."),
        parse=syntax.parse_share,
        effect=Sets("prevalence"),
    )
    population: int | None = _CLASSES.single(
        "N",
        Text("With --prevalence: the number of cases that totals and flag-at-most refer to."),
        parse=int,
        effect=Sets("population"),
    )
    group: str | None = _CLASSES.single(
        "COL", Text("Give the results for each value of this column."), effect=Sets("group_by")
    )
    also_group: Texts = _CLASSES.repeated(
        "COL", Text("Group by this column too, in the bands that suit it."), effect=effects.add_groupings
    )
    bands: str | Sequence[str | float] = _CLASSES.repeated(
        "X",
        Text(
            "For --group: an edge, which belongs to the band above it; or one of {periods}.",
            periods=", ".join(("auto", *get_args(Period))),
        ),
        effect=effects.set_bands,
    )
    baseline: str | None = _CLASSES.single(
        "NAME",
        Text("The period whose scores the others' are set against. By default, the first with 30 cases."),
        effect=effects.set_baseline,
    )
    weak_spots: bool = _CLASSES.switch(
        Text("Search the other columns for where the model fails."), effect=Sets("weak_spots")
    )
    map: Mapping[str, str] = _CLASSES.pairs(
        "OLD=NEW", Text("Rename a label."), effect=Adds("setup.labels.renames", each=syntax.pair_as_text)
    )
    keep_label: Texts = _CLASSES.repeated(
        "TEXT", Text("Take NA or the like as a class."), effect=Adds("setup.labels.keep")
    )
    missing_label: Texts = _CLASSES.repeated(
        "TEXT", Text("Take a label as missing."), effect=Adds("setup.labels.missing")
    )
    exact_labels: bool = _CLASSES.switch(Text("Merge no spellings."), effect=Sets("setup.labels.exact"))

    rule_out: float | None = _CRITERIA.single(
        "SENS", Text("With --rule-in: the sensitivity that the rule-out cut-off must reach."), parse=syntax.parse_number
    )
    rule_in: float | None = _CRITERIA.single(
        "SPEC", Text("With --rule-out: the specificity that the rule-in cut-off must reach."), parse=syntax.parse_number
    )
    score_bands: Sequence[float] = _CRITERIA.repeated(
        "X", Text("An edge of the score bands. By default, they are tenths."), parse=syntax.parse_number
    )
    require: Texts = _CRITERIA.repeated(
        "TEXT",
        Text("A criterion to pass, such as {example:q}.", example="sensitivity.low>=0.9"),
        effect=effects.set_criteria,
    )
    interval: str | None = _CRITERIA.choice(
        IntervalMethod,
        Text("The intervals of proportions. By default, wilson."),
        plan_help=Text("The interval that will judge a proportion. By default, wilson."),
        effect=Sets("interval"),
    )

    apply: "File | None" = _NEW_CASES.single(
        "FILE", Text("Decide this file's rows, which need no true class. --out writes decisions.csv."), parse=Path
    )
    ranked: bool = _NEW_CASES.switch(
        Text("List the decisions with the likeliest positives first."), effect=Sets("new_cases.ranked")
    )

    encoding: str | None = _READING.single("NAME", Text("Such as utf-8 or cp1252."), effect=Sets("reading.encoding"))
    separator: str | None = _READING.single(
        "CHAR", Text("One character, or “tab”."), effect=Sets("reading.separator", to=syntax.parse_separator)
    )
    decimal: str | None = _READING.single(
        "MARK", Text("The decimal mark: a point or a comma."), effect=Sets("reading.decimal")
    )
    header_line: int | None = _READING.single(
        "N", Text("The line with the column names; 0 for none."), parse=int, effect=Sets("reading.header_line")
    )
    sheet: str | None = _READING.single("NAME", Text("The workbook's sheet."), effect=Sets("reading.sheet"))

    field: str | None = _WORDING.choice(
        Field, Text("Whose words and main metrics to use. No number changes."), effect=Sets("field")
    )
    no_gold_standard: bool = _WORDING.switch(
        Text("The true class is only a comparator's result: report percent agreement."),
        effect=effects.use_percent_agreement,
    )

    json: bool = _OUTPUT.switch(Text("Print JSON in place of the summary."), commands=tuple(COMMANDS))
    out: Path | None = _OUTPUT.single(
        "DIR",
        Text("Write the report in this folder."),
        plan_help=Text("Write the chart and the paragraph for the protocol in this folder."),
        parse=Path,
    )
    formats: tuple[str, ...] | None = _OUTPUT.single(
        "LIST",
        Text("What --out writes, from {formats}.", formats=",".join(get_args(Format))),
        parse=syntax.parse_formats,
        effect=Sets("report.formats"),
    )
    rows: bool = _OUTPUT.switch(Text("Also write the tables that hold rows, names or ids."))
    title: str | None = _OUTPUT.single("TEXT", Text("The report's title."), effect=Sets("report.title"))
    notes: str | None = _OUTPUT.single("TEXT", Text("Notes for the report's reader."), effect=Sets("report.notes"))
    analyst: str | None = _OUTPUT.single("TEXT", Text("Who made the analysis."), effect=Sets("report.analyst"))
    sign: bool = _OUTPUT.switch(Text("Leave a line to sign."), effect=Sets("report.sign"))
    short: bool = _OUTPUT.switch(Text("Write only page one, as a PDF and a picture."), effect=Sets("report.short"))
    csv_decimal: str | None = _OUTPUT.single(
        "MARK", Text("The CSV files' decimal mark. A comma goes with semicolons."), effect=Sets("report.csv_decimal")
    )
    save: Path | None = _OUTPUT.single("FILE.gabarito", Text("Save the analysis."), parse=Path)
    overwrite: bool = _OUTPUT.switch(
        Text("Let --out and --save replace files."), plan_help=Text("Let --out replace files.")
    )


OPTIONS = declared_in(Options)


def flags_of(command: Command) -> list[Option]:
    """Return the options that a command takes on the command line."""
    options = map(_as_plan_has_it, OPTIONS) if command == "plan" else OPTIONS
    return [option for option in options if command in option.commands]


def keywords_of(*commands: Command) -> list[Option]:
    """Return the options that any of these commands takes in Python."""
    taken = {option.name: option for command in commands for option in flags_of(command)}
    return [taken[option.name] for option in OPTIONS if option.name in taken and option.section.in_python]


def _as_plan_has_it(option: Option) -> Option:
    """Return an option that `plan` borrows from the other commands in its own words, and any other as it is."""
    if option.plan_help is None:
        return option
    section = _OUTPUT if option.section is _OUTPUT else _STUDY
    return replace(option, section=section, help=option.plan_help, commands=("plan",))
