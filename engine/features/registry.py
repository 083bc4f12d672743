"""This module lists every feature, and gathers their parts of the report, page one and the printed summary.

A feature is one question about a classifier, such as its calibration, with the text, tables and charts (blocks) that
answer it. Page one is the report's opening summary. A feature is put away if the user's field of work, such as credit,
has no use for it. A feature that is `part_of` another has no section of its own.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

from engine.analysis import Analysis
from engine.base.progress import Checkpoint, unwatched
from engine.base.text import Text
from engine.evaluation.metrics.emphasis import is_put_away
from engine.features.calibration.feature import CalibrationFeature, DecisionCurveFeature
from engine.features.compare.feature import CompareFeature
from engine.features.criteria.feature import CriteriaFeature
from engine.features.curves.feature import (
    BandsFeature,
    CurvesFeature,
    DistributionFeature,
    GainsFeature,
    KsFeature,
    PrecisionRecallFeature,
)
from engine.features.cutoff.feature import CrossValidatedCutoffFeature, CutoffFeature
from engine.features.derived.feature import CombinedTestsFeature, RecalibrationFeature
from engine.features.feature import Feature, PageOneLead, PageOneLine, lead_among
from engine.features.grey_zone.feature import GreyZoneFeature
from engine.features.groups.feature import GroupsFeature
from engine.features.logistic.feature import LogisticFeature
from engine.features.methods.feature import MethodsFeature
from engine.features.methods.validation import ValidationFeature
from engine.features.new_cases.feature import NewCasesFeature
from engine.features.overview.feature import MatrixFeature, MetricsFeature, RocFeature, SummaryFeature
from engine.features.policy.feature import PolicyFeature
from engine.features.prevalence import PrevalenceFeature
from engine.features.rows.feature import RowsFeature
from engine.features.tree.feature import TreeFeature
from engine.features.verification import VerificationFeature
from engine.features.weak_spots.feature import WeakSpotsFeature

if TYPE_CHECKING:
    from engine.features.blocks import Block, Grid

# In the order of the report.
FEATURES: tuple[type[Feature], ...] = (
    SummaryFeature,
    VerificationFeature,
    MethodsFeature,
    CriteriaFeature,
    CompareFeature,
    LogisticFeature,
    CombinedTestsFeature,
    PolicyFeature,
    NewCasesFeature,
    TreeFeature,
    ValidationFeature,
    MatrixFeature,
    RocFeature,
    CutoffFeature,
    CrossValidatedCutoffFeature,
    PrevalenceFeature,
    GreyZoneFeature,
    CurvesFeature,
    DistributionFeature,
    BandsFeature,
    KsFeature,
    GainsFeature,
    PrecisionRecallFeature,
    CalibrationFeature,
    RecalibrationFeature,
    DecisionCurveFeature,
    WeakSpotsFeature,
    GroupsFeature,
    MetricsFeature,
    RowsFeature,
)

# These come first, and any other feature follows in the order of the report.
_FIRST_ON_PAGE_ONE = (CriteriaFeature, CompareFeature, PolicyFeature, SummaryFeature, TreeFeature, GreyZoneFeature)
_FIRST_IN_TERMINAL = (
    CriteriaFeature,
    SummaryFeature,
    NewCasesFeature,
    MethodsFeature,
    TreeFeature,
    LogisticFeature,
    MatrixFeature,
    MetricsFeature,
    GreyZoneFeature,
    BandsFeature,
    CutoffFeature,
    PrevalenceFeature,
)


def parts_of(whole: type[Feature]) -> list[type[Feature]]:
    """Return the features that join this one's section and tab, but for those that the field puts away."""
    return [kind for kind in FEATURES if kind.part_of is whole and not is_put_away(kind.key)]


class Features:
    """This holds every feature of one analysis, so that all the outputs made from it share their calculations."""

    def __init__(
        self, analysis: Analysis, checkpoint: Checkpoint = unwatched, wanted: Callable[[Feature], bool] | None = None
    ) -> None:
        """With `wanted`, hold only the features that pass it."""
        self.all: list[Feature] = []
        # Each feature is handed this same list, so that it can later consult the others.
        self.all.extend(filter(wanted, (kind(analysis, checkpoint, self.all) for kind in FEATURES)))

    @property
    def lead(self) -> PageOneLead | None:
        """Return what leads page one in place of the summary, if anything does."""
        return lead_among(self.all)

    def asked(self) -> list[Feature]:
        """Return the features of the brief report. Nothing is calculated."""
        return [feature for feature in self._applicable() if feature.is_asked and not feature.is_put_away]

    def section_titles(self) -> dict[str, Text]:
        """Return the title of each section that the report can have, by its key. No section is calculated."""
        return {feature.key: feature.section_title for feature in self._applicable() if feature.part_of is None}

    def section_blocks(self, key: str) -> list[Block]:
        """Return the blocks of the feature with this key, followed by those of its parts."""
        members = [feature for feature in self._applicable() if (feature.part_of or feature).key == key]
        return [block for feature in members for block in feature.blocks() if block is not None]

    def on_page_one(self) -> list[PageOneLine]:
        """Return the lines at the top of page one."""
        lead = self.lead
        lines: list[PageOneLine] = []
        for feature in self._applicable(_FIRST_ON_PAGE_ONE):
            lines += [lead.line] if lead and isinstance(feature, SummaryFeature) else feature.on_page_one()
        return lines

    def in_terminal(self) -> Iterator[str | Text | Grid]:
        """Yield the paragraphs and tables that the command line prints when it is not asked for JSON."""
        for feature in self._applicable(_FIRST_IN_TERMINAL):
            yield from filter(None, feature.in_terminal())

    def _applicable(self, first: Sequence[type[Feature]] = ()) -> list[Feature]:
        """Return the features that apply to this analysis: those in `first` in that order, and then the others."""
        places = {kind: place for place, kind in enumerate(first)}
        applicable = [feature for feature in self.all if feature.applies]
        return sorted(applicable, key=lambda feature: places.get(type(feature), len(first)))
