"""Write out a sample-size calculation: as JSON, as text for a terminal, and as a folder of two files.

A `StudyPlan` says how many cases a validation study needs. Its `aim` is a metric with its expected value, and either a
`mark` that the study must show it to beat or the `half_width` wanted of its confidence interval.
"""

import textwrap
from pathlib import Path
from typing import Any

from engine.base.version import VERSION
from engine.evaluation.planning.plan import StudyPlan
from engine.features.plan.wording import answer, outlook, protocol_paragraph

_WIDTH = 100  # characters a line, as in an analysis's summary
_CHART = "plan.png"
_PARAGRAPH = "plan.txt"


def plan_json(plan: StudyPlan) -> dict[str, Any]:
    """Return the plan, with what was asked for as it was understood."""
    aim = plan.aim
    proportion_interval = "exact" if aim.exact else "wilson"
    return {
        "version": VERSION,
        "metric": aim.key,
        "expected": aim.expected,
        "mark": aim.mark,
        "half_width": aim.half_width,
        "prevalence": aim.prevalence,
        "interval": None if aim.is_of_ranking else proportion_interval,  # None for the AUC and Gini's coefficient
        "cases": plan.cases,  # a proportion's denominator, or all the cases of an AUC
        "power": plan.power,
        "most_errors": plan.most_errors,  # among `cases`, in a study that still passes
        "total": plan.total,  # the cases of every class
        "positives": plan.positives,
        "negatives": plan.negatives,
        "paragraph": str(protocol_paragraph(plan)),
    }


def plan_summary(plan: StudyPlan) -> str:
    """Return the answer in short, and under it the paragraph for the protocol."""
    paragraphs = (f"{answer(plan)} {outlook(plan)}", str(protocol_paragraph(plan)))
    return "\n\n".join(textwrap.fill(paragraph, _WIDTH) for paragraph in paragraphs)


def export_plan(plan: StudyPlan, folder: Path, *, overwrite: bool) -> None:
    """Write the chart and the paragraph in a folder: both, or neither."""
    # These load matplotlib, which the printed plan should not wait for.
    from engine.features.plan.chart import plan_chart
    from engine.report.folder import writing_all_or_none
    from engine.report.pictures import picture
    from engine.settings import FigureChoices

    paths = {name: folder / name for name in (_CHART, _PARAGRAPH)}
    with writing_all_or_none(folder, paths, overwrite=overwrite) as scratch:
        (scratch / _CHART).write_bytes(picture(plan_chart(plan), FigureChoices()).content)
        (scratch / _PARAGRAPH).write_text(f"{protocol_paragraph(plan)}\n", encoding="utf-8")
