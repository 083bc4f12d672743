"""The lines at the top of page one. To add one, write a function that yields it and list that in `ANSWERS`."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from engine.analysis import Analysis
from engine.evaluation.criteria import judge
from engine.evaluation.cutoffs.grey_zone import grey_zone
from engine.features.compare.side_by_side import compared
from engine.features.criteria import criteria_verdict, criterion_line
from engine.features.grey_zone import grey_zone_sentence
from engine.features.groups.breakdown import grouped
from engine.features.overview.section import summary_blocks
from engine.features.overview.summary import findings_to_show
from engine.features.tree.wording import tree_summary
from engine.features.weak_spots import weaknesses
from engine.progress import Checkpoint
from engine.text import Joined, Plural, Text

_MOST_GROUPINGS = 2


@dataclass(frozen=True)
class Answer:
    label: Text
    text: Text
    tone: Literal["plain", "good", "bad"] = "plain"
    replaces: tuple[str, ...] = ()  # the codes of findings that would say it again


def _criteria(analysis: Analysis, _: Checkpoint) -> Iterator[Answer]:
    assert analysis.evaluation
    shown = analysis.evaluation.shown
    if judgements := judge(shown, analysis.settings.criteria):
        lines = (criterion_line(shown, judged) for judged in judgements)
        tone: Literal["good", "bad"] = "good" if all(judged.met for judged in judgements) else "bad"
        yield Answer(Text("Pass or fail"), Joined(criteria_verdict(shown, judgements), *lines, between="\n"), tone)


def _grey_zone(analysis: Analysis, _: Checkpoint) -> Iterator[Answer]:
    if analysis.evaluation and (zone := grey_zone(analysis.evaluation.shown)):
        yield Answer(Text("Two cut-offs"), grey_zone_sentence(zone))


def _verdict(analysis: Analysis, checkpoint: Checkpoint) -> Iterator[Answer]:
    if analysis.evaluation and len(analysis.evaluation.model_results) > 1:
        yield Answer(Text("Verdict"), compared(analysis.evaluation, checkpoint).headline)


def _result(analysis: Analysis, _: Checkpoint) -> Iterator[Answer]:
    assert analysis.evaluation
    sentences = [block for block in summary_blocks(analysis.evaluation) if isinstance(block, Text)]
    if len(analysis.evaluation.model_results) > 1:  # in place of the sentence that says whose results they are
        sentences[0] = Text("{name:q}:", name=analysis.evaluation.shown.name)
    yield Answer(Text("Result"), Joined(*sentences), replaces=("no_result",))


def _tree(analysis: Analysis, _: Checkpoint) -> Iterator[Answer]:
    if analysis.tree:
        yield Answer(Text("Tree"), tree_summary(analysis.tree.tree))


def _cutoff(analysis: Analysis, _: Checkpoint) -> Iterator[Answer]:
    assert analysis.evaluation
    for finding in findings_to_show(analysis.evaluation):
        if finding.code.startswith("cheaper_"):
            yield Answer(Text("Advised cut-off"), finding.text, replaces=(finding.code,))


def _weak_spot(analysis: Analysis, checkpoint: Checkpoint) -> Iterator[Answer]:
    evaluation, settings = analysis.evaluation, analysis.settings
    if evaluation and "weak_spots" not in settings.report.left_out:
        found = weaknesses(evaluation, checkpoint)
        if found.lines:
            more = len(found.lines) - 1
            others = Plural("There is {n} more.", "There are {n} more.", more) if more else None
            yield Answer(Text("Weak spot"), Joined(found.lines[0].sentence, others), "bad")
        elif settings.weak_spots:
            yield Answer(Text("Weak spots"), found.headline)


def _groups(analysis: Analysis, checkpoint: Checkpoint) -> Iterator[Answer]:
    """Of several groupings, the first few: those that show something come first."""
    if (evaluation := analysis.evaluation) and evaluation.cases:
        each = [grouped(evaluation, column, checkpoint) for column in analysis.settings.groupings]
        for found in sorted(each, key=lambda found: not found.groups.differ)[:_MOST_GROUPINGS]:
            named = Text("By {column:q}:", column=found.groups.column) if len(each) > 1 else None
            yield Answer(Text("Over time") if found.groups.periods else Text("Groups"), Joined(named, found.sentence))


ANSWERS = (_criteria, _verdict, _result, _tree, _grey_zone, _cutoff, _weak_spot, _groups)
