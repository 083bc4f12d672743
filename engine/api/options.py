"""The options of the command line and of the Python calls, and the settings that they stand for."""

import dataclasses
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from os import PathLike
from typing import Any, TypeVar, get_args

import msgspec

from engine.api.syntax import GOALS, Confidence
from engine.base.problems import Problem
from engine.base.text import Text
from engine.data.grouping.split import given_bands
from engine.evaluation.criteria import parse_criterion
from engine.settings import Decision, ModelColumns, Settings, TreeSettings, TwoCutoffs
from engine.settings.decisions import GoalKind
from engine.settings.value import Value

V = TypeVar("V", bound=Value)
_OPTION_OF = {"learner": "method"}  # where the settings have another name for it
_WITH_A_SHARE = ("cheapest_at", "sensitivity", "specificity", "precision")


@dataclass(frozen=True, kw_only=True)
class Options:
    """`None` and empty leave a setting as it is: at its default, or as a saved analysis has it."""

    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    header_line: int | None = None
    sheet: str | None = None
    true_in: str | None = None

    truth: str | None = None
    predicted: str | Sequence[str] = ()
    score: str | Sequence[str] = ()
    confidence: str | Sequence[str] = ()
    class_score: Mapping[str, str] = dataclasses.field(default_factory=dict)
    name: Mapping[str, str] = dataclasses.field(default_factory=dict)
    lower_is_positive: bool = False
    all_markers: bool = False
    reverse: str | Sequence[str] = ()
    grades: Mapping[str, str | Sequence[str]] = dataclasses.field(default_factory=dict)
    no_result: str | Sequence[str] = ()
    threshold: float | str | None = None
    goal: str | None = None

    where: str | Sequence[str] = ()
    month_first: bool = False
    append: str | PathLike[str] | Sequence[str | PathLike[str]] = ()
    join: str | PathLike[str] | Sequence[str | PathLike[str]] = ()
    id: str | Sequence[str] = ()
    models_in: str | None = None
    rescale: str | Sequence[str] = ()
    relabel: str | Sequence[str] = ()
    as_is: bool = False
    missing: Mapping[str, object] = dataclasses.field(default_factory=dict)  # one value or several for each column

    count: str | None = None
    no_count: bool = False
    subject: str | None = None
    amount: str | None = None

    positive: str | int | None = None
    costs: str | PathLike[str] | None = None
    map: Mapping[str, str] = dataclasses.field(default_factory=dict)
    keep_label: str | Sequence[str] = ()
    missing_label: str | Sequence[str] = ()
    exact_labels: bool = False
    prevalence: float | None = None
    group: str | None = None
    bands: str | Sequence[str | float] = ()
    baseline: str | None = None
    also_group: str | Sequence[str] = ()
    weak_spots: bool = False
    field: str | None = None
    no_gold_standard: bool = False

    rule_out: float | None = None
    rule_in: float | None = None
    score_bands: Sequence[float] = ()
    require: str | Sequence[str] = ()
    interval: str | None = None

    target: str | None = None
    ignore: str | Sequence[str] = ()
    as_category: str | Sequence[str] = ()
    validation: str | None = None
    test: str | PathLike[str] | None = None
    folds: int | None = None
    repeats: int | None = None
    seed: int | None = None
    holdout: float | None = None
    unstratified: bool = False
    max_depth: int | None = None
    min_leaf: int | None = None
    method: str | None = None
    against: str | None = None


ONLY_TO_EVALUATE = (
    *("truth", "predicted", "score", "confidence", "class_score", "name", "lower_is_positive", "threshold"),
    *("grades", "no_result", "all_markers", "reverse", "true_in"),
)
ONLY_TO_LEARN = (
    *("target", "ignore", "as_category", "validation", "test", "folds", "repeats", "seed", "holdout"),
    *("unstratified", "max_depth", "min_leaf", "method", "against"),
)


def apply_options(settings: Settings, o: Options, learning: bool) -> Settings:
    """All but the decision and the costs, which need the models and classes that the file turns out to have."""
    reading = given(
        settings.reading,
        encoding=o.encoding,
        separator="\t" if o.separator in ("tab", "\\t") else o.separator,
        decimal=o.decimal,
        header_line=o.header_line,
        sheet=o.sheet,
        true_in=o.true_in,
    )
    if o.true_in and (o.truth or _models(o) or o.count or o.where or several(o.append) or several(o.join) or o.group):
        raise Problem(Text("With --true-in the file is a confusion matrix, which has no columns or rows to choose."))
    rules = settings.setup.labels
    labels = rules.but(
        renames=(*rules.renames, *_pairs(o.map)),
        keep=(*rules.keep, *several(o.keep_label)),
        missing=(*rules.missing, *several(o.missing_label)),
        exact=rules.exact or o.exact_labels,
    )
    positive = None if o.positive is None else str(o.positive)
    setup = given(settings.setup, truth=o.truth, models=_models(o) or None, positive=positive, labels=labels)
    grades = dict(setup.grades) | {column: _in_order(order) for column, order in o.grades.items()}
    setup = setup.but(grades=tuple(grades.items()), no_result=(*setup.no_result, *map(str, several(o.no_result))))
    setup = setup.but(as_is=setup.as_is or o.as_is)
    if o.no_count and o.count is not None:
        raise Problem(Text("Give either --count or --no-count, not both."))
    setup = given(setup.but(count=None) if o.no_count else setup, count=o.count, subject=o.subject, amount=o.amount)
    criteria = tuple(map(parse_criterion, several(o.require)))
    settings = given(_in_field(settings, o), criteria=criteria or None, interval=o.interval)
    tree = _tree(settings.tree, o) if learning else settings.tree
    return _grouping(given(settings, reading=reading, setup=setup, tree=tree, prevalence=o.prevalence), o)


def _grouping(settings: Settings, o: Options) -> Settings:
    settings = given(settings, group_by=o.group, weak_spots=o.weak_spots or None)
    column, words = settings.group_by, several(o.bands)
    for other in several(o.also_group):
        settings = settings.grouped_by(other).but(group_by=column, kept_groups=(*settings.kept_groups, other))
    if not words and o.baseline is None:
        return settings
    if column is None:
        raise Problem(Text("--bands and --baseline need --group, to say which column they are about."))
    bands = given_bands(words) if words else settings.bands_of(column)
    return settings.with_bands(column, given(bands, baseline=o.baseline))


def _in_order(grades: str | Sequence[str]) -> tuple[str, ...]:
    return tuple(str(grade).strip() for grade in (grades.split(",") if isinstance(grades, str) else grades))


def _in_field(settings: Settings, o: Options) -> Settings:
    if not o.no_gold_standard:
        return given(settings, field=o.field)
    if o.field not in (None, "laboratory"):
        raise Problem(Text("--no-gold-standard goes only with --field laboratory."))
    return settings.but(field="laboratory", gold_standard=False)


def given(value: V, **changes: Any) -> V:
    """With the changes that are not None, checked against the ranges that the settings declare."""
    for name, change in changes.items():
        if change is not None:
            try:
                value = msgspec.convert(msgspec.to_builtins(value.but(**{name: change})), type(value))
            except msgspec.ValidationError:
                text = Text(
                    "{value:q} is not a valid value for {option}.",
                    value=change,
                    option=_OPTION_OF.get(name, name).replace("_", "-"),
                )
                raise Problem(text) from None
    return value


def wanted_decision(o: Options) -> Decision | None:
    if o.threshold is not None and o.goal is not None:
        raise Problem(Text("Give either a threshold or a goal, not both."))
    if isinstance(o.threshold, str):
        return Decision.at(None)  # until each model's score says what it stands for
    if o.threshold is not None:
        if math.isnan(o.threshold):
            raise Problem(Text("{typed:q} is not a number.", typed=o.threshold))
        return Decision.at(o.threshold)
    if o.goal is None:
        return None
    kind, _, target = o.goal.replace("-", "_").partition("=")
    if kind == "least_cost" and not target:
        return Decision("least_cost")
    try:
        number = float(target.replace(",", ".") or 0)
    except ValueError:
        number = -1
    highest = 1 if kind in _WITH_A_SHARE else 10**12 if kind == "flag_at_most" else 0
    if kind in get_args(GoalKind) and 0 <= number <= highest and bool(target) == bool(highest):
        return Decision.aiming(kind, number)  # type: ignore[arg-type]
    raise Problem(Text("{goal:q} is not a goal. The goals are written like this: {goals}.", goal=o.goal, goals=GOALS))


def wanted_cutoffs(o: Options) -> TwoCutoffs | None:
    if o.rule_out is None and o.rule_in is None:
        return None
    if o.rule_out is None or o.rule_in is None or not (0 < o.rule_out <= 1 and 0 < o.rule_in <= 1):
        raise Problem(
            Text(
                "Give --rule-out a sensitivity and --rule-in a specificity, both above 0 and at most 1, "
                "as in --rule-out 0.95 --rule-in 0.9."
            )
        )
    return TwoCutoffs.aiming(o.rule_out, o.rule_in)


def _models(o: Options) -> tuple[ModelColumns, ...]:
    scores = (*several(o.score), *map(Confidence, several(o.confidence)))
    models = [
        ModelColumns(predicted, None if score is None else str(score), isinstance(score, Confidence))
        for predicted, score in zip_longest(several(o.predicted), scores)
    ]
    if o.class_score:
        # These go with the first predicted column that has no score, or else make a model of their own.
        place = min(len(scores), len(models))
        owner = models[place] if place < len(models) else ModelColumns()
        models[place : place + 1] = [owner.but(class_scores=_pairs(o.class_score))]
    return tuple(models)


def _tree(saved: TreeSettings | None, o: Options) -> TreeSettings:
    if o.target is None and saved is None:
        raise Problem(Text("Say which column the tree should learn, with --target."))
    tree = saved if saved and o.target in (None, saved.target) else TreeSettings(str(o.target))
    if o.test is not None and o.validation not in (None, "test"):
        raise Problem(Text("A test file is used only with --validation test."))
    tree = given(
        tree,
        learner=o.method,
        name=None if o.method in (None, tree.learner) else "",
        ignored=several(o.ignore) or None,
        as_categories=several(o.as_category) or None,
        validation="test" if o.test is not None else o.validation,
        folds=o.folds,
        repeats=o.repeats,
        seed=o.seed,
        holdout=o.holdout,
        stratified=False if o.unstratified else None,
        max_depth=o.max_depth,
        min_leaf=o.min_leaf,
    )
    if o.against is None:
        return tree
    return tree.but(kept=()).keeping_other(given(tree.unedited(), learner=o.against, name=""))


def _pairs(mapping: Mapping[Any, Any]) -> tuple[tuple[str, str], ...]:
    """A script may well give the label 1 as a number."""
    return tuple((str(key), str(value)) for key, value in mapping.items())


def several(wanted: Any) -> tuple[Any, ...]:
    """A repeatable option takes a list or a single value, which may be a DataFrame."""
    if isinstance(wanted, Iterable) and not isinstance(wanted, str) and getattr(wanted, "ndim", 1) == 1:
        return tuple(wanted)
    return () if wanted is None else (wanted,)
