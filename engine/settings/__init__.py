"""Every choice that the user can make, as immutable values.

A saved analysis stores these as they are. A field may be added, with a default; renaming or removing
one, or changing what it means, needs a new format version and a migration.
"""

from engine.settings.analysis import Settings
from engine.settings.criteria import Criterion
from engine.settings.decisions import Costs, Decision, Goal, ModelSettings, TwoCutoffs
from engine.settings.derived_models import DerivedModel
from engine.settings.groups import Bands
from engine.settings.logistic import LogisticSettings
from engine.settings.preparation import AddedFile, Condition, Preparation, Stacking
from engine.settings.report import FigureChoices, ReportChoices
from engine.settings.setup import Derived, LabelRules, ModelColumns, ReadOptions, Setup, TypedMatrices
from engine.settings.stage import Stage
from engine.settings.tree import TreeSettings

__all__ = [
    "AddedFile",
    "Bands",
    "Condition",
    "Costs",
    "Criterion",
    "Decision",
    "Derived",
    "DerivedModel",
    "FigureChoices",
    "Goal",
    "LabelRules",
    "LogisticSettings",
    "ModelColumns",
    "ModelSettings",
    "Preparation",
    "ReadOptions",
    "ReportChoices",
    "Settings",
    "Setup",
    "Stacking",
    "Stage",
    "TreeSettings",
    "TwoCutoffs",
    "TypedMatrices",
]
