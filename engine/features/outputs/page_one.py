"""Choose the content of a report's first page, which also serves as `summary.png` and as the short report.

Each feature (a topic of the analysis) gives a labelled line, here called an answer. Findings are notes and warnings
about the data or the model. Facts are pairs of a setting's name and its value.

The charts are the confusion matrix and the ROC curve, of all the models if several have scores. Results by period
replace the ROC curve with a time line.

On a crowded page the charts, the tables and mere notes are optional, and give way to the answers and the warnings.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from engine.analysis import Analysis
from engine.base.findings import Finding, Severity
from engine.base.text import Text
from engine.evaluation.metrics import METRICS
from engine.evaluation.wording import caveat, describe_rule
from engine.features.blocks import Chart, Grid
from engine.features.feature import PageOneLine
from engine.features.groups.feature import OVER_TIME, GroupsFeature
from engine.features.methods.facts import Fact, judged, judged_name, setup_facts
from engine.features.overview.findings import findings_to_show
from engine.features.overview.matrix_chart import matrix_chart
from engine.features.overview.metrics import MetricLine, metric_lines
from engine.features.overview.roc import models_roc_chart, roc_chart
from engine.features.registry import Features

_MOST_FINDINGS = 4  # unless more than this are warnings
_MOST_WARNINGS = 12  # which fill half a page. Any beyond them are counted, and follow on the next.
OptionalPart = Chart | Grid | Finding
# The codes of notes that page one omits, since its list of facts says the same.
_AMONG_THE_FACTS = ("rows_skipped", "cutoff_tuned")
# The codes of notes on joining files, which page one omits when it needs the room for a time line.
_AMONG_THE_METHODS = ("ids_repeated", "rows_unmatched", "columns_unmatched")


@dataclass(frozen=True)
class PageOne:
    """This holds all that page one shows, for a writer to lay out."""

    judged: Text
    answers: Sequence[PageOneLine]
    findings: Sequence[Finding]  # the worst
    more_findings: Sequence[Finding]  # for the next page
    model: str | None  # whose matrix and metrics these are, where there are several
    lead: Chart | None  # the matrix, unless a feature leads the page
    is_led: bool  # a feature's own chart and metrics replace the matrix and the usual ones
    roc: Chart | None
    tree: Chart | None  # where it is small enough
    time_line: Chart | None  # it comes before the other charts
    metrics: Sequence[MetricLine]
    caveat: Text | None
    facts: Sequence[Fact]
    tables: Sequence[Grid]
    moved: Sequence[Chart | Grid] = ()  # to the later pages, for lack of room

    @property
    def optional_parts(self) -> list[OptionalPart]:
        """Return what may move to the later pages, starting with the most worth keeping."""
        notes = [finding for finding in self.findings if finding.severity == Severity.NOTE]
        return [part for part in (self.lead, self.time_line, *notes, self.roc, *self.tables, self.tree) if part]

    def without(self, parts: Collection[OptionalPart]) -> "PageOne":
        """Return the page with these optional parts moved to the later pages."""

        def stays(part: OptionalPart | None) -> bool:
            return all(part is not other for other in parts)

        return replace(
            self,
            findings=list(filter(stays, self.findings)),
            more_findings=[*(part for part in parts if isinstance(part, Finding)), *self.more_findings],
            lead=self.lead if stays(self.lead) else None,
            roc=self.roc if stays(self.roc) else None,
            tree=self.tree if stays(self.tree) else None,
            time_line=self.time_line if stays(self.time_line) else None,
            tables=list(filter(stays, self.tables)),
            moved=[part for part in parts if not isinstance(part, Finding)],
        )


def page_one(analysis: Analysis, features: Features) -> PageOne:
    """Put the features' lines together with the main charts, the main metrics and the findings not yet said."""
    evaluation = analysis.evaluation
    assert evaluation
    shown = evaluation.shown
    results = evaluation.model_results
    answers = features.on_page_one()
    lead = features.lead
    time_line = next((feature.time_line for feature in features.all if isinstance(feature, GroupsFeature)), None)
    if time_line:
        answers.sort(key=lambda answer: answer.label is not OVER_TIME)
    said = {*_AMONG_THE_FACTS, *(code for answer in answers for code in answer.replaces)}
    said.update(_AMONG_THE_METHODS if time_line else ())
    findings = [finding for finding in findings_to_show(evaluation) if _is_news(finding, said, answers)]
    warnings = sum(finding.severity != Severity.NOTE for finding in findings)
    most_findings = min(max(_MOST_FINDINGS, warnings), _MOST_WARNINGS)
    scored = sum(result.model.sweep is not None for result in results)
    # The caveat has a place of its own on the page, and a leading feature's figures do not depend on the decision rule.
    omitted_facts = [caveat(shown), describe_rule(shown) if lead else None]
    if lead:
        metrics = [MetricLine(METRICS[key], shown.metric(key)) for key in lead.metrics]
    else:
        metrics = metric_lines(shown, everything=False)
    return PageOne(
        judged(analysis),
        answers,
        findings[:most_findings],
        findings[most_findings:],
        judged_name(shown) if len(results) > 1 else None,
        lead.chart if lead else matrix_chart(shown),
        lead is not None,
        None if time_line else models_roc_chart(results, analysis.settings.curves) if scored > 1 else roc_chart(shown),
        _tree_chart(analysis) if analysis.tree and shown is results[0] else None,
        time_line,
        metrics,
        caveat(shown),
        [fact for fact in setup_facts(analysis) if str(fact[1]) not in map(str, filter(None, omitted_facts))],
        list(filter(None, (feature.table_on_page_one() for feature in features.all if feature.applies))),
    )


def _is_news(finding: Finding, said: set[str], answers: Sequence[PageOneLine]) -> bool:
    """Tell whether to show a finding: not if an answer quotes it, nor if it is a mere note whose code is in `said`."""
    if any(str(finding.text).lower() in str(answer.text).lower() for answer in answers):
        return False
    return finding.severity != Severity.NOTE or finding.code not in said


def _tree_chart(analysis: Analysis) -> Chart | None:
    """Return the tree's small chart. Only a report of a tree loads what draws it."""
    from engine.features.tree.decision import decided
    from engine.features.tree.tree_chart import summary_chart

    return summary_chart(decided(analysis))
