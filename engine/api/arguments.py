"""The command line's options. docs/command-line.md is their contract."""

import argparse
import math
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NoReturn, get_args

from engine.api.parser_words import translate_argparse, translated
from engine.api.syntax import GOALS, Confidence
from engine.base.language import LANGUAGES
from engine.base.problems import Problem
from engine.base.text import Text
from engine.base.version import VERSION
from engine.base.vocabulary import Field
from engine.settings.criteria import IntervalMethod
from engine.settings.groups import Period
from engine.settings.learning import ValidationMethod
from engine.settings.report import Format
from engine.settings.tree import Learner

_NEGATIVE = re.compile(r"-([\d.,=]|inf)", re.IGNORECASE)


class Parser(argparse.ArgumentParser):
    """Refuses with one message, as all the rest does, and takes no abbreviations that a new option could break."""

    def __init__(self, prog: str, description: Text | None = None, add_help: bool = True) -> None:
        translate_argparse()
        about = str(description) if description else None
        super().__init__(prog, description=about, add_help=False, allow_abbrev=False)
        self._group: Any = self
        if add_help:
            self.section(Text("general"))
            self.option("--help", Text("Show these options."), "-h", action="help")
            self.option("--version", Text("Show the version."), action="version", version=f"Gabarito {VERSION}")
            self.option("--language", Text("The language of all text. By default, the system's."), choices=LANGUAGES)

    def section(self, title: Text) -> None:
        self._group = self.add_argument_group(str(title))

    def option(self, name: str, about: Text, *aliases: str, **how: Any) -> None:
        if "metavar" in how:
            how["metavar"] = translated(how["metavar"])
        self._group.add_argument(*aliases, name, help=str(about).replace("%", "%%"), **how)

    def error(self, message: str) -> NoReturn:
        text = Text(
            "The command was not understood: {message}. See “{command} --help”.", message=message, command=self.prog
        )
        raise Problem(text)


def with_negative_values(arguments: Sequence[str]) -> list[str]:
    """Joins `--threshold -1e-3` or `--map -1=no` into one word, since argparse takes such a value for an option."""
    joined: list[str] = []
    for argument in arguments:
        if _NEGATIVE.match(argument) and joined and re.fullmatch(r"--[a-z-]+", joined[-1]):
            joined[-1] += f"={argument}"
        else:
            joined.append(argument)
    return joined


def window_parser() -> Parser:
    about = Text(
        "Opens the window. Without it, “gabarito evaluate FILE” judges the predictions in a file, "
        "and “gabarito learn FILE --target COL” grows and validates a tree. Each has its own --help."
    )
    parser = Parser("gabarito", about)
    parser.option("file", Text("A table or a saved analysis."), type=Path, nargs="?", metavar="FILE")
    about = Text("Try every part of the program, and leave the results in this folder.")
    parser.option("--self-check", about, type=Path, metavar="DIR")
    return parser


def analysis_parser(learning: bool) -> Parser:
    if learning:
        parser = Parser("gabarito learn", Text("Grow a decision tree and validate it."))
    else:
        parser = Parser("gabarito evaluate", Text("Judge the predictions in a file."))
    parser.option("file", Text("A table or a saved analysis."), type=Path, metavar="FILE")
    first = _tree_options if learning else _model_options
    of_both = _preparation_options, _case_options, _class_options, _verification_options, _reading_options
    for add in (first, *of_both, _output_options):
        add(parser)
    return parser


def _model_options(parser: Parser) -> None:
    parser.section(Text("columns (guessed when left out)"))
    many: dict[str, Any] = {"action": "append", "metavar": "COL"}
    parser.option("--truth", Text("The true class."), metavar="COL")
    parser.option("--predicted", Text("A predicted class. Repeat it for more models."), **many)
    parser.option("--score", Text("A score. Scores pair up with predicted columns, in order."), **many)
    about = Text("In place of --score: the probability of whichever class was predicted.")
    parser.option("--confidence", about, dest="score", type=Confidence, **many)
    about = Text("One score column for each class.")
    parser.option("--class-score", about, action="append", type=_pair, metavar="LABEL=COL")
    about = Text("The name to show for the model that has this column.")
    parser.option("--name", about, action="append", type=_pair, metavar="COL=NAME")
    parser.option("--lower-is-positive", Text("A lower score means the positive class."), action="store_true")
    parser.option("--reverse", Text("The same, for this score alone."), **many)
    parser.option("--all-markers", Text("Rank every column of measurements or grades too."), action="store_true")
    parser.option("--threshold", Text("Decide by score ≥ X, not by the predicted column."), type=_cutoff, metavar="X")
    about = Text("A score in grades, from the lowest.")
    parser.option("--grades", about, action="append", type=_pair, metavar="COL=A,B,C")
    about = Text("An answer that is no verdict. Its rows are set aside, and counted.")
    parser.option("--no-result", about, action="append", metavar="LABEL")
    about = Text("The file is a confusion matrix, with the true class on that side.")
    parser.option("--true-in", about, choices=("rows", "columns"))


def _tree_options(parser: Parser) -> None:
    parser.section(Text("tree"))
    parser.option("--target", Text("The class to learn."), metavar="COL")
    about = Text("ID3 as taught, which is the default, or a pruned tree, which suits real data.")
    parser.option("--method", about, choices=get_args(Learner))
    about = Text("Grow a tree by this method too, and compare both on the same folds.")
    parser.option("--against", about, choices=get_args(Learner))
    parser.option("--ignore", Text("A column to leave out."), action="append", metavar="COL")
    parser.option("--as-category", Text("A column of numbers to take as categories."), action="append", metavar="COL")
    parser.option("--max-depth", Text("The most levels of splits."), type=int, metavar="N")
    parser.option("--min-leaf", Text("The fewest rows in a leaf."), type=int, metavar="N")
    parser.option(
        "--validation", Text("How to estimate performance. By default, cv."), choices=get_args(ValidationMethod)
    )
    parser.option("--test", Text("The test file."), type=Path, metavar="FILE")
    parser.option("--folds", Text("The number of folds. By default, 10."), type=int, metavar="K")
    parser.option("--repeats", Text("How many times to repeat the folds. By default, 1."), type=int, metavar="R")
    parser.option("--holdout", Text("The share of rows held out. By default, a third."), type=_number, metavar="X")
    parser.option("--unstratified", Text("Draw folds without regard to the class."), action="store_true")
    parser.option("--seed", Text("The same seed gives the same folds."), type=int, metavar="N")


def _preparation_options(parser: Parser) -> None:
    parser.section(Text("rows and files"))
    about = Text("Only the rows that meet a condition, such as “age>=18”, “site=North” or “date>=2025-01-31”.")
    parser.option("--where", about, action="append", metavar="TEXT")
    parser.option("--month-first", Text("Read 01/02/2025 as in January, unless the column tells."), action="store_true")
    files: dict[str, Any] = {"action": "append", "type": Path, "metavar": "FILE"}
    parser.option("--append", Text("Add this file's rows. A column “file” says where each came from."), **files)
    parser.option("--join", Text("Add this file's columns, matched by --id."), **files)
    about = Text("The rows of several models are stacked: make one model of each value of this column.")
    parser.option("--models-in", about, metavar="COL")
    about = Text("The column that names each case. After =, its name in the joined file.")
    parser.option("--id", about, action="append", metavar="COL[=COL]")
    about = Text("Multiply a column of the Nth added file by X, to bring it to the first file's scale.")
    parser.option("--rescale", about, action="append", metavar="N:COL=X")
    about = Text("Read a label in a column of the Nth added file as another.")
    parser.option("--relabel", about, action="append", metavar="N:COL:OLD=NEW")
    about = Text("That value of that column is missing.")
    parser.option("--missing", about, action="append", type=_pair, metavar="COL=VALUE")
    about = Text("Take the table as it stands: assume and ask about no subject, filter, unstacking or missing code.")
    parser.option("--as-is", about, action="store_true")


def _case_options(parser: Parser) -> None:
    parser.section(Text("what a row stands for"))
    parser.option("--count", Text("Each row stands for this many cases."), metavar="COL")
    parser.option("--no-count", Text("Count each row once: guess no such column."), action="store_true")
    parser.option("--subject", Text("Rows that share this value come from one subject."), metavar="COL")
    parser.option("--amount", Text("What a cost written with % is a share of."), metavar="COL")


def _class_options(parser: Parser) -> None:
    parser.section(Text("classes, costs and decisions"))
    parser.option("--positive", Text("The class being looked for."), metavar="LABEL")
    about = Text("A table of costs: first column the true class, header the predicted class.")
    parser.option("--costs", about, type=Path, metavar="FILE")
    parser.option("--goal", Text("Decide by a goal: {goals}.", goals=GOALS))
    parser.option(
        "--prevalence", Text("The share of positives where the model will be used."), type=_number, metavar="X"
    )
    parser.option("--group", Text("Give the results for each value of this column."), metavar="COL")
    about = Text(
        "For --group: an edge, which belongs to the band above it; or one of {periods}.",
        periods=", ".join(("auto", *get_args(Period))),
    )
    parser.option("--bands", about, action="append", metavar="X")
    parser.option(
        "--baseline",
        Text("The period whose scores the others' are set against. By default, the first."),
        metavar="NAME",
    )
    about = Text("Group by this column too, in the bands that suit it.")
    parser.option("--also-group", about, action="append", metavar="COL")
    parser.option("--weak-spots", Text("Search the other columns for where the model fails."), action="store_true")
    parser.option("--map", Text("Rename a label."), action="append", type=_pair, metavar="OLD=NEW")
    parser.option("--keep-label", Text("Take NA or the like as a class."), action="append", metavar="TEXT")
    parser.option("--missing-label", Text("Take a label as missing."), action="append", metavar="TEXT")
    parser.option("--exact-labels", Text("Merge no spellings."), action="store_true")


def _verification_options(parser: Parser) -> None:
    parser.section(Text("bands, criteria and intervals"))
    about = Text("With --rule-in: the sensitivity that the rule-out cut-off must reach.")
    parser.option("--rule-out", about, type=_number, metavar="SENS")
    about = Text("With --rule-out: the specificity that the rule-in cut-off must reach.")
    parser.option("--rule-in", about, type=_number, metavar="SPEC")
    about = Text("An edge of the score bands. By default, they are tenths.")
    parser.option("--score-bands", about, action="append", type=_number, metavar="X")
    about = Text("A criterion to pass, such as {example:q}.", example="sensitivity.low>=0.9")
    parser.option("--require", about, action="append", metavar="TEXT")
    about = Text("The intervals of proportions. By default, wilson.")
    parser.option("--interval", about, choices=get_args(IntervalMethod))


def _reading_options(parser: Parser) -> None:
    parser.section(Text("reading (found out when left out)"))
    parser.option("--encoding", Text("Such as utf-8 or cp1252."), metavar="NAME")
    parser.option("--separator", Text("One character, or “tab”."), metavar="CHAR")
    parser.option("--decimal", Text("The decimal mark: a point or a comma."), metavar="MARK")
    parser.option("--header-line", Text("The line with the column names; 0 for none."), type=int, metavar="N")
    parser.option("--sheet", Text("The workbook's sheet."), metavar="NAME")


def _output_options(parser: Parser) -> None:
    parser.section(Text("output"))
    parser.option("--json", Text("Print JSON in place of the summary."), action="store_true")
    parser.option("--field", Text("Whose words and main metrics to use. No number changes."), choices=get_args(Field))
    about = Text("The true class is only a comparator's result: report percent agreement.")
    parser.option("--no-gold-standard", about, action="store_true")
    parser.option("--out", Text("Write the report in this folder."), type=Path, metavar="DIR")
    about = Text("What --out writes, from {formats}.", formats=",".join(get_args(Format)))
    parser.option("--formats", about, type=_formats, metavar="LIST")
    parser.option("--rows", Text("Also write the tables that hold rows, names or ids."), action="store_true")
    parser.option("--title", Text("The report's title."), metavar="TEXT")
    parser.option("--notes", Text("Notes for the report's reader."), metavar="TEXT")
    parser.option("--analyst", Text("Who made the analysis."), metavar="TEXT")
    parser.option("--sign", Text("Leave a line to sign."), action="store_true", default=None)
    parser.option("--short", Text("Write only page one, as a PDF and a picture."), action="store_true", default=None)
    parser.option("--csv-decimal", Text("The CSV files' decimal mark. A comma goes with semicolons."), metavar="MARK")
    parser.option("--save", Text("Save the analysis."), type=Path, metavar="FILE.gabarito")
    parser.option("--overwrite", Text("Let --out and --save replace files."), action="store_true")


def _pair(typed: str) -> tuple[str, str]:
    """A label such as >=50K holds an equals sign of its own, which does not divide the pair."""
    places = [at for at, sign in enumerate(typed) if sign == "="]
    dividing = [at for at in places if at and typed[at - 1] not in "<>!="] or places
    if not dividing:
        raise Problem(Text("{typed:q} needs two parts with = between them.", typed=typed))
    return typed[: dividing[0]], typed[dividing[0] + 1 :]


def _cutoff(typed: str) -> float | str:
    """Anything else may be a grade or a measuring limit, which only the file can tell."""
    try:
        return _number(typed)
    except Problem:
        return typed


def _number(typed: str) -> float:
    """Scripts write no thousands marks, so a point or a comma is the decimal mark."""
    try:
        number = float(typed.replace(",", "."))
    except ValueError:
        number = math.nan
    if math.isnan(number):
        raise Problem(Text("{typed:q} is not a number.", typed=typed))
    return number


def _formats(typed: str) -> tuple[str, ...]:
    formats = tuple(dict.fromkeys(name.strip().lower() for name in typed.split(",")))
    if unknown := [name for name in formats if name not in get_args(Format)]:
        text = Text("{name:q} is not a report format. Choose from {known}.", name=unknown[0], known=get_args(Format))
        raise Problem(text)
    return formats
