"""From options to settings, as far as that goes before the file is read.

The command line and the Python calls both give an `Options`, with one field for each flag. Most options carry their own
`effect`, a function that changes the settings. Those that only make sense together are combined here: the columns of
each model, and the files to append or join. `several` gives a repeated option's values as a tuple.
"""

import math
import re
from itertools import zip_longest
from typing import get_args

import msgspec

from engine.api.declaration import Option, several
from engine.api.options import OPTIONS, File, Options
from engine.api.syntax import Confidence, pair_as_text, unquoted
from engine.base.problems import Problem
from engine.base.text import Text
from engine.settings import AddedFile, Costs, ModelColumns, Preparation, Settings, Stacking
from engine.settings.preparation import Keep

_RESCALE = re.compile(r"(?P<file>\d{1,9}):(?P<column>.+)=(?P<factor>\d*\.?\d+(?:e[-+]?\d+)?)", re.DOTALL)
_RELABEL = re.compile(r"""(?P<file>\d{1,9}):(?P<column>"[^"]*"|'[^']*'|.+?):(?P<old>.+?)=(?P<new>.+)""", re.DOTALL)


def apply_options(settings: Settings, options: Options) -> Settings:
    """Return the settings with each option's effect, the models that the options name, and the files that they add."""
    _refuse_conflicts(options)
    for option in OPTIONS:
        settings = _with_effect(settings, option, option.value_in(options))
    if options.population is not None and settings.prevalence is None:
        raise Problem(Text("--population goes only with --prevalence."))
    if settings.learning and (options.folds is not None or options.repeats is not None):
        settings = settings.with_learning(settings.learning.but(is_validation_chosen=True))
    if models := _models(options):
        settings = settings.with_models(models)
    if options.costs is not None:
        settings = settings.but(costs=Costs())  # the saved ones give way, and must raise no question first
    return settings.but(preparation=_with_added_files(settings.preparation, options))


def added_files(options: Options) -> list[File]:
    """Return the files to add, in the order of their settings. Rows come first, so that a join serves them all."""
    return [*several(options.append), *several(options.join)]


def _with_effect(settings: Settings, option: Option, value: object) -> Settings:
    """Apply one option, and check the outcome against the types and ranges that the settings declare."""
    if option.effect is None or value is None:
        return settings
    try:
        return msgspec.convert(msgspec.to_builtins(option.effect(settings, value)), Settings)
    except msgspec.ValidationError:
        name = option.flag.removeprefix("--")
        raise Problem(Text("{value:q} is not a valid value for {option}.", value=value, option=name)) from None


def _refuse_conflicts(options: Options) -> None:
    about_rows = (options.truth, _models(options), options.count, options.where, added_files(options), options.group)
    if options.true_in and any(about_rows):
        raise Problem(Text("With --true-in the file is a confusion matrix, which has no columns or rows to choose."))
    if options.keep is not None and not added_files(options):
        raise Problem(Text("--keep goes with --join or --append."))
    if options.keep not in (None, *get_args(Keep)):
        raise Problem(Text("{value:q} is not a valid value for {option}.", value=options.keep, option="keep"))
    if options.no_count and options.count is not None:
        raise Problem(Text("Give either --count or --no-count, not both."))
    if options.no_gold_standard and options.field not in (None, "laboratory"):
        raise Problem(Text("--no-gold-standard goes only with --field laboratory."))
    if options.test_where and (options.test is not None or options.validation not in (None, "test")):
        raise Problem(Text("--test-where takes the place of --test and --validation."))
    if options.test is not None and options.validation not in (None, "test"):
        raise Problem(Text("A test file is used only with --validation test."))


def _models(options: Options) -> tuple[ModelColumns, ...]:
    """Pair the predicted columns with the scores, in order. Each one left over is a model of its own."""
    scores = (*several(options.score), *map(Confidence, several(options.confidence)))
    models = [
        ModelColumns(
            predicted=None if predicted is None else str(predicted),
            score=None if score is None else str(score),
            is_confidence=isinstance(score, Confidence),
        )
        for predicted, score in zip_longest(several(options.predicted), scores)
    ]
    if options.class_score:
        # These go with the first predicted column that has no score, or else make a model of their own.
        place = len(scores)
        if place == len(models):
            models.append(ModelColumns())
        models[place] = models[place].but(class_scores=tuple(map(pair_as_text, options.class_score.items())))
    return tuple(models)


def _with_added_files(preparation: Preparation, options: Options) -> Preparation:
    """Return the preparation with the files to append and join, their conversions, and the models to unstack."""
    ids = _id_pairs(options)
    is_matched = not options.as_is
    added = list(preparation.added)
    added_file = AddedFile(is_matched=is_matched).but(keep=options.keep)
    # --id identifies an appended file's cases only if no join or unstacking uses it, since their ids may repeat.
    names_cases = bool(ids) and not several(options.join) and options.models_in is None
    added += [added_file.but(case_key=(ids[0][0],) if names_cases else ()) for _ in several(options.append)]
    # A single --id serves every --join. Otherwise each has its own.
    added += [added_file.but(ids=ids[place % len(ids)]) for place in range(len(several(options.join)))]
    for typed in several(options.rescale):
        _add_factor(added, str(typed))
    for typed in several(options.relabel):
        _add_rename(added, str(typed))
    if options.models_in is not None:
        preparation = preparation.but(stacking=Stacking(options.models_in, id=ids[0][0]))
    return preparation.but(added=tuple(added))


def _id_pairs(options: Options) -> list[tuple[str, str]]:
    """Return each --id as its column in the table and its column in the joined file."""
    typed_ids = several(options.id)
    joined = several(options.join)
    needs_ids = bool(joined) or options.models_in is not None
    if needs_ids and not typed_ids:
        raise Problem(Text("--join and --models-in need --id, to say which column tells the cases apart."))
    if typed_ids and not (needs_ids or several(options.append)):
        text = Text("--id goes with --join, --append or --models-in. For a patient's or customer's id, use --subject.")
        raise Problem(text)
    if len(typed_ids) > 1 and len(typed_ids) != len(joined):
        raise Problem(Text("Give --id once, or once for each --join."))
    parts = (typed.partition("=") for typed in typed_ids)
    return [(here, there or here) for here, _, there in parts]


def _add_factor(added: list[AddedFile], typed: str) -> None:
    """Record a --rescale in `added`. "1:score=0.01" multiplies the first added file's column "score" by 0.01."""
    match = _RESCALE.fullmatch(typed)
    if not (match and 0 < int(match["file"]) <= len(added) and 0 < float(match["factor"]) < math.inf):
        raise _not_a_conversion(typed, example="--rescale 1:score=0.01")
    place = int(match["file"]) - 1
    file = added[place].unconverted([match["column"]])
    factor = (match["column"], float(match["factor"]))
    added[place] = file.but(factors=(*file.factors, factor))


def _add_rename(added: list[AddedFile], typed: str) -> None:
    """Record a --relabel in `added`. "1:truth:0=healthy" reads 0 as "healthy" in that file's column "truth"."""
    match = _RELABEL.fullmatch(typed)
    if not (match and 0 < int(match["file"]) <= len(added)):
        raise _not_a_conversion(typed, example="--relabel 1:truth:0=healthy")
    place = int(match["file"]) - 1
    rename = (unquoted(match["column"]), match["old"], match["new"])
    added[place] = added[place].but(renames=(*added[place].renames, rename))


def _not_a_conversion(typed: str, example: str) -> Problem:
    text = Text(
        "{typed:q} does not say how to convert an added file. Start with its number among them, as in {example}.",
        typed=typed,
        example=example,
    )
    return Problem(text)
