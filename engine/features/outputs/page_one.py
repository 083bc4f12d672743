"""Page one answers the question: in the PDF, in `summary.png` and as the short report."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.analysis import Analysis
from engine.base.findings import Finding, Severity
from engine.base.text import Text
from engine.evaluation.wording import caveat
from engine.features.blocks import Chart
from engine.features.feature import PageOneLine
from engine.features.methods.facts import Fact, judged, setup_facts
from engine.features.overview.matrix_chart import matrix_chart
from engine.features.overview.metrics import MetricLine, metric_lines
from engine.features.overview.roc import models_roc_chart, roc_chart
from engine.features.overview.summary import findings_to_show
from engine.features.tree.decision import decided
from engine.features.tree.tree_chart import summary_chart

_MOST_FINDINGS = 4
_AMONG_THE_FACTS = ("rows_skipped", "cutoff_tuned")


@dataclass(frozen=True)
class PageOne:
    """This holds all that page one shows, for a writer to lay out."""

    judged: Text
    answers: Sequence[PageOneLine]
    findings: Sequence[Finding]  # the worst
    more_findings: int
    model: str | None  # whose matrix and metrics these are, where there are several
    matrix: Chart
    roc: Chart | None
    tree: Chart | None  # where it is small enough
    metrics: Sequence[MetricLine]
    caveat: Text | None
    facts: Sequence[Fact]


def page_one(analysis: Analysis, answers: Sequence[PageOneLine]) -> PageOne:
    """Put the features' lines together with the main charts, the main metrics and the findings not yet said."""
    evaluation = analysis.evaluation
    assert evaluation
    shown = evaluation.shown
    results = evaluation.model_results
    said = {*_AMONG_THE_FACTS, *(code for answer in answers for code in answer.replaces)}
    findings = [finding for finding in findings_to_show(evaluation) if _is_news(finding, said)]
    scored = sum(result.model.sweep is not None for result in results)
    return PageOne(
        judged(analysis),
        answers,
        findings[:_MOST_FINDINGS],
        len(findings[_MOST_FINDINGS:]),
        shown.name if len(results) > 1 else None,
        matrix_chart(shown),
        models_roc_chart(results) if scored > 1 else roc_chart(shown),
        summary_chart(decided(analysis)) if analysis.tree and shown is results[0] else None,
        metric_lines(shown, everything=False),
        caveat(shown),
        [fact for fact in setup_facts(analysis) if str(fact[1]) != str(caveat(shown))],
    )


def _is_news(finding: Finding, said: set[str]) -> bool:
    return finding.severity != Severity.NOTE or finding.code not in said
