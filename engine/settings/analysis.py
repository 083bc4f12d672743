"""All the settings of one analysis.

An analysis is computed in stages (see `Stage`), and a change redoes only those from the first that reads it. A model's
identity is a key that stays the same when the model is renamed or others are removed. A grey zone is the range of
scores between a rule-out and a rule-in cut-off, in which no answer is given.

A model is either columns of the user's file (listed in `setup`), a tree or logistic regression that Gabarito fits, or
derived from other models. Settings are immutable: `but(field=value)` and the methods here return a changed copy.
"""

from collections.abc import Callable, Iterable
from typing import Annotated, get_type_hints

from msgspec import Meta

from engine.base.vocabulary import Field, Vocabulary
from engine.settings.columns import ColumnName, follow_columns
from engine.settings.criteria import Criterion, IntervalMethod
from engine.settings.decisions import Costs, Decision, ModelSettings, TwoCutoffs
from engine.settings.derived_models import DerivedModel
from engine.settings.groups import Bands
from engine.settings.learning import LearningSettings
from engine.settings.logistic import LogisticSettings
from engine.settings.new_cases import NewCases
from engine.settings.preparation import AddedFile, Preparation
from engine.settings.report import FigureChoices, ReportChoices
from engine.settings.setup import LabelRules, ModelColumns, ReadOptions, Setup, TypedMatrices
from engine.settings.stage import Stage
from engine.settings.tree import TreeSettings
from engine.settings.value import Value

LARGEST_POPULATION = 10**12
# Where each kind of model has its settings. At most one is set.
_LEARNING_FIELDS = {TreeSettings: "tree", LogisticSettings: "logistic"}


class Settings(Value, frozen=True):
    """Everything that the user chose. Each field is annotated with the first stage that reads it."""

    reading: Annotated[ReadOptions, Stage.READ] = ReadOptions()
    preparation: Annotated[Preparation, Stage.PREPARE] = Preparation()

    setup: Annotated[Setup, Stage.COUNT] = Setup()
    typed: Annotated[TypedMatrices | None, Stage.COUNT] = None  # judged in place of a file
    tree: Annotated[TreeSettings | None, Stage.COUNT] = None  # its validated predictions are the first model
    logistic: Annotated[LogisticSettings | None, Stage.COUNT] = None  # likewise, in place of a tree

    group_by: Annotated[ColumnName | None, Stage.GROUP] = None
    kept_groups: Annotated[tuple[ColumnName, ...], Stage.GROUP] = ()  # a report groups by these too
    bands: Annotated[tuple[tuple[ColumnName, Bands], ...], Stage.GROUP] = ()  # without any, each value is a group

    costs: Annotated[Costs, Stage.DECIDE] = Costs()
    by_model: Annotated[tuple[tuple[str, ModelSettings], ...], Stage.DECIDE] = ()  # under each model's identity
    derived_models: Annotated[tuple[DerivedModel, ...], Stage.DECIDE] = ()  # each after the models that it is made from
    interval: Annotated[IntervalMethod, Stage.DECIDE] = "wilson"
    prevalence: Annotated[Annotated[float, Meta(gt=0, lt=1)] | None, Stage.DECIDE] = None  # in real use
    # The number of cases in real use, to which total costs are scaled.
    population: Annotated[Annotated[int, Meta(gt=0, le=LARGEST_POPULATION)] | None, Stage.DECIDE] = None

    shown_model: Annotated[str | None, Stage.SHOW] = None  # an identity, or None for the first model
    curves: Annotated[tuple[str, ...], Stage.SHOW] = ()  # the identities picked for the figure of several ROC curves
    criteria: Annotated[tuple[Criterion, ...], Stage.SHOW] = ()  # what a model must achieve to pass
    # Whether the JSON and the printed summary also search for subgroups in which the model does worse.
    weak_spots: Annotated[bool, Stage.SHOW] = False
    # The field of work whose terms are used, such as credit. None is general or, in the window, the one last chosen.
    field: Annotated[Field | None, Stage.SHOW] = None
    gold_standard: Annotated[bool, Stage.SHOW] = True  # False: a laboratory's reference method may itself be wrong
    new_cases: Annotated[NewCases, Stage.SHOW] = NewCases()
    report: Annotated[ReportChoices, Stage.SHOW] = ReportChoices()
    figures: Annotated[tuple[tuple[str, FigureChoices], ...], Stage.SHOW] = ()  # by the chart's key; the newest last

    def first_stage_changed(self, other: "Settings") -> Stage:
        """Return the first stage that must be redone to go from one of these settings to the other."""
        changed = (stage for name, stage in _STAGES.items() if getattr(self, name) != getattr(other, name))
        return min(changed, default=Stage.SHOW)

    @property
    def vocabulary(self) -> Vocabulary:
        """The set of terms that the results are worded in."""
        if self.field == "laboratory" and not self.gold_standard:
            return "agreement"
        return self.field or "general"

    @property
    def real_prevalence(self) -> float | None:
        """The prevalence to reweight the results to. It is None if the reference is not a gold standard."""
        return None if self.vocabulary == "agreement" else self.prevalence

    # The models

    @property
    def learning(self) -> LearningSettings | None:
        """The settings of the model that Gabarito fits, of whichever kind, or None if it only judges columns."""
        return next(filter(None, (getattr(self, name) for name in _LEARNING_FIELDS.values())), None)

    @property
    def truth(self) -> str | None:
        """The true column in force: the target of the model being fitted, or else the set-up's."""
        return self.learning.target if self.learning else self.setup.truth

    def with_learning(self, learning: LearningSettings | None) -> "Settings":
        """Return the settings with this model to fit in place of any other, whose cut-offs are dropped."""
        chosen = {name: learning if isinstance(learning, kind) else None for kind, name in _LEARNING_FIELDS.items()}
        return self.but(**chosen)._without_models_gone_since(self)

    def with_models(self, models: Iterable[ModelColumns]) -> "Settings":
        """Return the settings with these as the file's models. A score that is gone loses its cut-offs."""
        setup = self.setup.but(models=tuple(models)).identified()
        return self.but(setup=setup)._without_models_gone_since(self)

    def _without_models_gone_since(self, before: "Settings") -> "Settings":
        """Return the settings less the record of each model of `before` that is gone, or has other scores now."""
        now = self._scores_by_identity()
        gone = {model for model, scores in before._scores_by_identity().items() if now.get(model) != scores}
        by_model = tuple(entry for entry in self.by_model if entry[0] not in gone)
        curves = tuple(model for model in self.curves if model not in gone)
        return self.but(by_model=by_model, curves=curves).without_orphans()

    def with_derived_model(self, derived: DerivedModel) -> "Settings":
        """Return the settings with a model that is made from others, unless they have it already."""
        is_there = any(other.identity == derived.identity for other in self.derived_models)
        return self if is_there else self.but(derived_models=(*self.derived_models, derived))

    def without_derived_model(self, identity: str) -> "Settings":
        """Return the settings less a derived model, what was chosen for it, and any model that is made from it."""
        kept = tuple(derived for derived in self.derived_models if derived.identity != identity)
        shown = None if self.shown_model == identity else self.shown_model
        return self.resetting(identity).but(derived_models=kept, shown_model=shown).without_orphans()

    def without_orphans(self) -> "Settings":
        """Return the settings less every derived model that is made from a model which is gone."""
        present = {*self._scores_by_identity(), *(derived.identity for derived in self.derived_models)}
        orphan = next((derived for derived in self.derived_models if not present.issuperset(derived.parents)), None)
        return self.without_derived_model(orphan.identity) if orphan else self

    def _scores_by_identity(self) -> dict[str, tuple[str, ...]]:
        """Return the score columns of every model. A fitted one has none in the file."""
        scores = {model.id: model.score_columns for model in self.setup.identified().models}
        for identity in self.learning.identities if self.learning else ():
            scores.setdefault(identity, ())
        return scores

    # What is chosen for one model, which is known by its identity

    def of_model(self, model: str) -> ModelSettings:
        """Return what was chosen for a model, or the defaults."""
        return dict(self.by_model).get(model, ModelSettings())

    def with_model_settings(self, model: str, chosen: ModelSettings) -> "Settings":
        """Return the settings with this record for a model. A record of defaults is not stored."""
        records = dict(self.by_model) | {model: chosen}
        return self.but(by_model=tuple(entry for entry in records.items() if entry[1] != ModelSettings()))

    def resetting(self, model: str) -> "Settings":
        """Return the settings with nothing chosen for a model, as when its score is another or is gone."""
        return self.with_model_settings(model, ModelSettings())

    def decision(self, model: str) -> Decision:
        """Return how a model's scores become its answers."""
        return self.of_model(model).decision

    def deciding(self, model: str, decision: Decision) -> "Settings":
        """Return the settings with this decision for a model."""
        return self.with_model_settings(model, self.of_model(model).but(decision=decision))

    def two_cutoffs(self, model: str) -> TwoCutoffs | None:
        """Return the ends of a model's grey zone, if it has one."""
        return self.of_model(model).grey_zone

    def with_two_cutoffs(self, model: str, cutoffs: TwoCutoffs | None) -> "Settings":
        """Return the settings with this grey zone for a model, or with none."""
        return self.with_model_settings(model, self.of_model(model).but(grey_zone=cutoffs))

    def edges(self, model: str) -> tuple[float, ...]:
        """Return the edges that were chosen for a model's score bands."""
        return self.of_model(model).score_edges

    def with_edges(self, model: str, edges: Iterable[float]) -> "Settings":
        """Return the settings with these edges for a model's score bands, in order and each once."""
        return self.with_model_settings(model, self.of_model(model).but(score_edges=tuple(sorted(set(edges)))))

    # The columns

    def without_columns(self, is_gone: Callable[[str], bool]) -> "Settings":
        """Return the settings less all that needs a column that is gone, or a column worked out from one."""
        derived = {name for one in self.setup.derived if any(map(is_gone, one.sources)) for name in one.names}
        identified = self.but(setup=self.setup.identified())  # so that no model takes the identity of one that goes
        followed = follow_columns(identified, lambda name: None if is_gone(name) or name in derived else name)
        return followed._without_models_gone_since(self)

    def with_labels(self, labels: LabelRules) -> "Settings":
        """Return the settings with these rules for the classes' labels."""
        return self.but(setup=self.setup.but(labels=labels))

    def prepared_by(self, preparation: Preparation) -> "Settings":
        """Return the settings with this preparation. A column whose values became models cannot be grouped by."""
        gone = preparation.stacking and preparation.stacking.models_in
        return self.but(preparation=preparation).keeping_groups(lambda name: name != gone)

    def with_added(self, place: int, how: AddedFile) -> "Settings":
        """Return the settings with a change to what is done with one of the added files."""
        added = self.preparation.added
        return self.but(preparation=self.preparation.but(added=(*added[:place], how, *added[place + 1 :])))

    # The groups

    @property
    def groupings(self) -> tuple[str, ...]:
        """Every column that the results are grouped by, with the one on show first."""
        return tuple(dict.fromkeys(name for name in (self.group_by, *self.kept_groups) if name is not None))

    def bands_of(self, column: str) -> Bands:
        """Return how a column's values are gathered into groups."""
        return dict(self.bands).get(column, Bands())

    def with_bands(self, column: str, bands: Bands) -> "Settings":
        """Return the settings with these bands for a column."""
        return self.but(bands=tuple((dict(self.bands) | {column: bands}).items()))

    def grouped_by(self, column: str | None) -> "Settings":
        """Return the settings grouped by a column, in the bands that suit it unless others were chosen before."""
        if column is None or column in self.groupings or column in dict(self.bands):
            return self.but(group_by=column)
        return self.with_bands(column, Bands("auto")).but(group_by=column)

    def keeping_groups(self, stays: Callable[[str], object]) -> "Settings":
        """Return the settings grouped only by columns for which `stays` is true. Only GROUP-stage fields change."""
        followed = follow_columns(self, lambda name: name if stays(name) else None)
        return self.but(**{name: getattr(followed, name) for name, stage in _STAGES.items() if stage == Stage.GROUP})


# A field that names no stage fails here, on import.
_HINTS = get_type_hints(Settings, include_extras=True)
_STAGES = {name: Stage(_HINTS[name].__metadata__[0]) for name in Settings.__struct_fields__}
