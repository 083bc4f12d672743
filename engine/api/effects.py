"""How options change the settings. `Sets` and `Adds` serve most of them, and the rest have a function each.

The table of options loads this module, so it imports nothing heavy until an effect is used.

An effect takes the settings and the value of one command-line or Python option, and returns changed settings. Settings
are immutable, and `but` makes a changed copy. `settings.learning` describes the model to fit, if any, and
`settings.tree` is the same object when that model is a tree.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, Literal

from engine.api.syntax import parse_condition
from engine.base.problems import Problem
from engine.base.text import Text
from engine.settings import LogisticSettings, Settings, TreeSettings
from engine.settings.learning import LearningSettings, ValidationMethod
from engine.settings.tree import Learner

Method = Literal[Learner, "logistic"]


@dataclass(frozen=True)
class Sets:
    """Put the option's value in the setting at a dotted path, such as `setup.truth`."""

    path: str
    to: Callable[[Any], object] | None = None  # makes the setting from the option's value

    def __call__(self, settings: Settings, value: Any) -> Settings:
        changed: Settings = _replaced(settings, self.path, self.to(value) if self.to else value)
        return changed


@dataclass(frozen=True)
class Adds:
    """Add a repeated option's values to those that the setting at a dotted path already holds."""

    path: str
    each: Callable[[Any], object] = str  # makes an item of the setting from one of the option's values

    def __call__(self, settings: Settings, values: Sequence[Any]) -> Settings:
        held = attrgetter(self.path)(settings)
        return Sets(self.path)(settings, (*held, *map(self.each, values)))


@dataclass(frozen=True)
class ForTrees:
    """Apply the effect of an option that only a tree takes, and refuse it for any other model."""

    flag: str
    effect: Callable[[Settings, Any], Settings]

    def __call__(self, settings: Settings, value: Any) -> Settings:
        if settings.tree is None:
            raise Problem(Text("{option} goes only with a tree: --method id3 or pruned.", option=self.flag))
        return self.effect(settings, value)


def _replaced(owner: Any, path: str, value: object) -> Any:
    """Return a copy of nested settings with the value at a dotted path replaced, copying each level on the way."""
    name, _, rest = path.partition(".")
    if rest:
        value = _replaced(getattr(owner, name), rest, value)
    if name == "learning":  # which stands for the settings of whichever kind of model is fitted
        return owner.with_learning(value)
    return owner.but(**{name: value})


def order_grades(settings: Settings, orders: Sequence[tuple[str, Any]]) -> Settings:
    """Record each column's grades, given as a list or with commas, in place of any order that it had."""
    grades = dict(settings.setup.grades)
    for column, order in orders:
        listed = order.split(",") if isinstance(order, str) else order
        grades[column] = tuple(str(grade).strip() for grade in listed)
    return settings.but(setup=settings.setup.but(grades=tuple(grades.items())))


def set_target(settings: Settings, target: object) -> Settings:
    """Start a tree for the target. A saved model stays if it has the same one."""
    if settings.learning and settings.learning.target == target:
        return settings
    return settings.with_learning(TreeSettings(str(target)))


def set_method(settings: Settings, method: str) -> Settings:
    """Make the model by this method. A name that it had under another method no longer fits it."""
    learning = settings.learning
    assert learning
    if method == (settings.tree.learner if settings.tree else "logistic"):
        return settings
    shared = {name: getattr(learning, name) for name in LearningSettings.__struct_fields__}
    shared.update(name="", id="")
    if method == "logistic":
        return settings.with_learning(LogisticSettings(**shared))
    tree = settings.tree or TreeSettings(**shared)
    return settings.with_learning(tree.but(learner=method, name=""))


def set_validation(settings: Settings, method: ValidationMethod) -> Settings:
    """Validate by this method, whatever the table says of its rows."""
    assert settings.learning
    return settings.with_learning(settings.learning.validating_by(method))


def use_test_file(settings: Settings, _: object) -> Settings:
    """Validate on the test file."""
    return set_validation(settings, "test")


def set_test_rows(settings: Settings, typed: Sequence[str]) -> Settings:
    """Test on the rows that meet these conditions, and learn from the others."""
    assert settings.learning
    return settings.with_learning(settings.learning.testing_where(tuple(map(parse_condition, typed))))


def add_rival_tree(settings: Settings, method: str) -> Settings:
    """Keep a tree by this method, and otherwise like the first, as the only one to compare it with."""
    tree = settings.tree
    assert tree
    rival = tree.unedited().but(learner=method, name="")
    return settings.with_learning(tree.but(kept=()).keeping_other(rival))


def add_groupings(settings: Settings, columns: Sequence[str]) -> Settings:
    """Break the results down by these columns too, and leave the main grouping column (--group) as it is."""
    main = settings.group_by
    for column in columns:
        settings = settings.grouped_by(column).but(group_by=main, kept_groups=(*settings.kept_groups, column))
    return settings


def set_bands(settings: Settings, words: Sequence[str | float]) -> Settings:
    """Gather the main grouping's values by these edges, or by this period."""
    from engine.data.grouping.split import given_bands

    return settings.with_bands(_grouped_column(settings), given_bands(words))


def set_baseline(settings: Settings, period: str) -> Settings:
    """Measure the stability of the scores against this period of the main grouping."""
    column = _grouped_column(settings)
    return settings.with_bands(column, settings.bands_of(column).but(baseline=period))


def _grouped_column(settings: Settings) -> str:
    if settings.group_by is None:
        raise Problem(Text("--bands and --baseline need --group, to say which column they are about."))
    return settings.group_by


def set_criteria(settings: Settings, typed: Sequence[str]) -> Settings:
    """Require these criteria, in place of any that were saved."""
    from engine.evaluation.criteria import parse_criterion

    return settings.but(criteria=tuple(map(parse_criterion, typed)))


def use_percent_agreement(settings: Settings, _: object) -> Settings:
    """Take the laboratory's words for a comparator that is no gold standard."""
    return settings.but(field="laboratory", gold_standard=False)
