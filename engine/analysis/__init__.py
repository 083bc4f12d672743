"""From files and settings to an analysis."""

from engine.analysis.record import Analysis, Inputs
from engine.analysis.stages import analyse, analyse_table, is_instant, open_analysis

__all__ = ["Analysis", "Inputs", "analyse", "analyse_table", "is_instant", "open_analysis"]
