"""All the settings of one analysis."""

from collections.abc import Callable, Iterable
from typing import Annotated, get_type_hints

from msgspec import Meta

from engine.base.vocabulary import Field, Vocabulary
from engine.settings.criteria import Criterion, IntervalMethod
from engine.settings.decisions import Costs, Decision, TwoCutoffs
from engine.settings.groups import Bands
from engine.settings.learning import LearningSettings
from engine.settings.preparation import AddedFile, Preparation
from engine.settings.report import FigureChoices, ReportChoices
from engine.settings.setup import LabelRules, ReadOptions, Setup, TypedMatrices
from engine.settings.stage import Stage
from engine.settings.tree import TreeSettings
from engine.settings.value import Value

_LEARNING_FIELDS = {TreeSettings: "tree"}  # where each kind of model has its settings; at most one is set


class Settings(Value, frozen=True):
    """Each field is annotated with the first stage that reads it."""

    reading: Annotated[ReadOptions, Stage.READ] = ReadOptions()
    preparation: Annotated[Preparation, Stage.PREPARE] = Preparation()
    setup: Annotated[Setup, Stage.COUNT] = Setup()
    typed: Annotated[TypedMatrices | None, Stage.COUNT] = None  # judged in place of a file
    tree: Annotated[TreeSettings | None, Stage.COUNT] = None  # its validated predictions are the first model
    costs: Annotated[Costs, Stage.DECIDE] = Costs()
    decisions: Annotated[tuple[tuple[str, Decision], ...], Stage.DECIDE] = ()  # by the model's identity
    shown_model: Annotated[str | None, Stage.SHOW] = None  # an identity. None: the first
    prevalence: Annotated[Annotated[float, Meta(gt=0, lt=1)] | None, Stage.SHOW] = None
    group_by: Annotated[str | None, Stage.GROUP] = None
    report: Annotated[ReportChoices, Stage.SHOW] = ReportChoices()
    figures: Annotated[tuple[tuple[str, FigureChoices], ...], Stage.SHOW] = ()  # by the chart's key; the newest last
    field: Annotated[Field | None, Stage.SHOW] = None  # None: general or, in the window, the one last chosen
    gold_standard: Annotated[bool, Stage.SHOW] = True  # whether a laboratory's comparator is one
    interval: Annotated[IntervalMethod, Stage.DECIDE] = "wilson"
    criteria: Annotated[tuple[Criterion, ...], Stage.SHOW] = ()
    grey_zones: Annotated[tuple[tuple[str, TwoCutoffs], ...], Stage.SHOW] = ()  # by the model's identity
    score_edges: Annotated[tuple[tuple[str, tuple[float, ...]], ...], Stage.SHOW] = ()  # the same. None: tenths
    bands: Annotated[tuple[tuple[str, Bands], ...], Stage.GROUP] = ()  # by column. None: each value is a group
    kept_groups: Annotated[tuple[str, ...], Stage.GROUP] = ()  # columns that a report groups by, beside `group_by`
    weak_spots: Annotated[bool, Stage.SHOW] = False  # the JSON and the printed summary search for them too

    @property
    def vocabulary(self) -> Vocabulary:
        return "agreement" if self.field == "laboratory" and not self.gold_standard else self.field or "general"

    @property
    def learning(self) -> LearningSettings | None:
        """The settings of the model that Gabarito fits, of whichever kind, or None if it only judges columns."""
        return next(filter(None, (getattr(self, name) for name in _LEARNING_FIELDS.values())), None)

    @property
    def truth(self) -> str | None:
        """The true column in force: the target of the model being fitted, or else the set-up's."""
        return self.learning.target if self.learning else self.setup.truth

    def with_learning(self, learning: LearningSettings | None) -> "Settings":
        """Return the settings with this model to fit in place of any other."""
        chosen = {name: learning if isinstance(learning, kind) else None for kind, name in _LEARNING_FIELDS.items()}
        return self.but(**chosen)

    def first_stage_changed(self, other: "Settings") -> Stage:
        changed = (stage for name, stage in _STAGES.items() if getattr(self, name) != getattr(other, name))
        return min(changed, default=Stage.SHOW)

    def decision(self, model: str) -> Decision:
        return dict(self.decisions).get(model, Decision())

    def deciding(self, model: str, decision: Decision) -> "Settings":
        decisions = dict(self.decisions) | {model: decision}
        return self.but(decisions=tuple(pair for pair in decisions.items() if pair[1] != Decision()))

    def two_cutoffs(self, model: str) -> TwoCutoffs | None:
        return dict(self.grey_zones).get(model)

    def with_two_cutoffs(self, model: str, cutoffs: TwoCutoffs | None) -> "Settings":
        zones = dict(self.grey_zones) | {model: cutoffs}
        return self.but(grey_zones=tuple(pair for pair in zones.items() if pair[1]))

    def edges(self, model: str) -> tuple[float, ...]:
        return dict(self.score_edges).get(model, ())

    def with_edges(self, model: str, edges: Iterable[float]) -> "Settings":
        chosen = dict(self.score_edges) | {model: tuple(sorted(set(edges)))}
        return self.but(score_edges=tuple(pair for pair in chosen.items() if pair[1]))

    @property
    def groupings(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for name in (self.group_by, *self.kept_groups) if name is not None))

    def bands_of(self, column: str) -> Bands:
        return dict(self.bands).get(column, Bands())

    def with_bands(self, column: str, bands: Bands) -> "Settings":
        return self.but(bands=tuple((dict(self.bands) | {column: bands}).items()))

    def grouped_by(self, column: str | None) -> "Settings":
        """In the bands that suit it, unless others were chosen before."""
        is_new = column is not None and column not in (*self.groupings, *dict(self.bands))
        return (self.with_bands(str(column), Bands("auto")) if is_new else self).but(group_by=column)

    def keeping_groups(self, stays: Callable[[str], object]) -> "Settings":
        """Without the groupings by columns that are gone."""
        return self.but(
            group_by=self.group_by if self.group_by is not None and stays(self.group_by) else None,
            kept_groups=tuple(filter(stays, self.kept_groups)),
            bands=tuple(pair for pair in self.bands if stays(pair[0])),
        )

    def prepared_by(self, preparation: Preparation) -> "Settings":
        """A column whose values became models is no longer there to group by."""
        gone = preparation.stacking and preparation.stacking.models_in
        return self.but(preparation=preparation).keeping_groups(lambda name: name != gone)

    def with_added(self, place: int, how: AddedFile) -> "Settings":
        """Change what is done with one of the added files."""
        added = self.preparation.added
        return self.but(preparation=self.preparation.but(added=(*added[:place], how, *added[place + 1 :])))

    def with_labels(self, labels: LabelRules) -> "Settings":
        return self.but(setup=self.setup.but(labels=labels))


# A field that names no stage fails here, on import.
_STAGES = {name: Stage(kind.__metadata__[0]) for name, kind in get_type_hints(Settings, include_extras=True).items()}
