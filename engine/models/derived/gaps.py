"""Which rows judge two combined tests, where one of them lacks some answers (a gap, or a word such as "invalid").

One answer can *settle* a case whatever the other test says: a negative in series, and a positive in parallel. A case
whose only answer does not settle it is lost. Keeping the settled cases while those are lost would favour the settling
answer: in parallel, gaps at random would raise the sensitivity. But where the second test is run only when the first
leaves the case open, as a confirmation is, dropping the settled cases would drop nearly all those of one answer.

So each test's lone answers count only if that keeps its two answers nearer to their true proportion. Where neither
choice does, the figures are biased, and no conclusion is drawn from them.

An answer is 0 or 1, one of the two classes, or UNDECIDED for a gap, and `settling` is the one that settles. The two
tests are the *parents* of the combination. A row is *judged* if it counts in the combination's figures. A row may stand
for several cases, so cases are counted by the sample's `design`. In parallel, with ? for a gap:

    first     +  -  +               -
    second    -  -  ?               ?
    together  +  -  + or left out   left out
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.base.array_types import Flags, Ints
from engine.base.findings import Finding, Remedy, Severity
from engine.base.problems import Problem
from engine.base.text import Plural, Text
from engine.data.case_columns import read_case_columns
from engine.data.cases import Cases
from engine.data.left_out import Exclusion, LeftOut
from engine.data.no_result import SetAside
from engine.data.sample_design import SampleDesign
from engine.evaluation.conclusions.conclusion import Flaw, Obstacle
from engine.evaluation.model_result import ModelResult
from engine.evaluation.uncertainty.significance import fisher_p
from engine.models.interface import UNDECIDED

# A test's two answers lose their cases unevenly if both of these hold. A missing true class has the same limits.
_SIGNIFICANT = 0.01  # Fisher's p is below this
_UNEVEN = 0.9  # the smaller share kept, over the larger, is below this
_ONE_RESULT = Text("only one of the tests gave a result")


@dataclass(frozen=True, eq=False)
class JudgedRows:
    """The cases that judge a combination, with its answer for each."""

    cases: Cases
    answers: Ints
    settles_alone: tuple[bool, ...] = (True, True)  # for each test, whether the cases that it alone settled count
    findings: tuple[Finding, ...] = ()
    obstacles: tuple[Obstacle, ...] = ()


@dataclass(frozen=True)
class _Kept:
    """Of the cases to which one test gave one answer, how many are judged."""

    part: int  # those judged
    whole: int  # all of them

    @property
    def share(self) -> float:
        return self.part / self.whole if self.whole else 1.0


def combined_answers(answers: Sequence[Ints], settling: int, settles_alone: Sequence[bool]) -> Ints:
    """Return the answer of two tests together, which is UNDECIDED where a gap leaves it open.

    A row is decided if both tests answered, or if a test whose lone answers count (`settles_alone`) settled it. It gets
    the settling answer if either test gave that, and else the other answer.
    """
    first, second = answers
    is_decided = (first != UNDECIDED) & (second != UNDECIDED)
    for test_answers, counts_alone in zip(answers, settles_alone, strict=True):
        if counts_alone:
            is_decided |= test_answers == settling
    together = np.where((first == settling) | (second == settling), settling, 1 - settling)
    return np.where(is_decided, together, UNDECIDED).astype(first.dtype)


def judged_rows(parents: Sequence[ModelResult], settling: int) -> JudgedRows:
    """Return the rows that judge two tests combined, or raise a Problem, as a clause, if there are none.

    Tests that were judged on the same cases have no gaps to handle. Otherwise it decides for each test whether its lone
    answers count, combines the answers, and raises an alarm for a test whose two answers still lose clearly different
    shares of their cases.
    """
    first, second = map(_cases, parents)
    if first is second:
        return JudgedRows(first, combined_answers([parent.decided() for parent in parents], settling, (True, True)))

    design = read_case_columns(first.table, first.setup).design
    answers = [_answers_by_table_row(parent) for parent in parents]
    has_both = (answers[0] != UNDECIDED) & (answers[1] != UNDECIDED)
    settles_alone = tuple(
        _keeps_the_settled(*_kept(test_answers, has_both, settling, design)) for test_answers in answers
    )
    together = combined_answers(answers, settling, settles_alone)
    is_judged = together != UNDECIDED
    if not is_judged.any():
        raise Problem(Text("no row has the answers that it needs"))
    is_settled = (answers[0] == settling) | (answers[1] == settling)
    cases = _cases_among(is_judged, is_settled, (first, second), design)

    findings = list(
        _notes(cases, design.take(is_settled & ~has_both & is_judged), design.take(is_settled & ~is_judged))
    )
    obstacles = []
    for parent, test_answers in zip(parents, answers, strict=True):
        if _is_uneven(*_kept(test_answers, is_judged, settling, design), design):
            reason = Text("the other test is missing more often for one answer of {name:q}", name=parent.name)
            obstacles.append(Obstacle(Flaw.RESULT_MISSING_UNEVENLY, reason))
            text = Text("The figures of the two tests together are biased, since {reason}.", reason=reason)
            findings.append(
                Finding("result_missing_unevenly", Severity.ALARM, text, Remedy(Text("List them"), "left_out"))
            )
    return JudgedRows(cases, together[is_judged], settles_alone, tuple(findings), tuple(obstacles))


def _cases(result: ModelResult) -> Cases:
    assert result.sample.cases
    return result.sample.cases


def _answers_by_table_row(result: ModelResult) -> Ints:
    """Return a test's answer for every row of the table, which is UNDECIDED where it left the row out."""
    cases = _cases(result)
    answers = np.full(len(cases.table), UNDECIDED, np.int8)
    answers[cases.left_out.used()] = result.decided()
    return answers


def _kept(answers: Ints, is_kept: Flags, settling: int, design: SampleDesign) -> tuple[_Kept, _Kept]:
    """Return how many are kept of the cases that a test settles, and of those that it leaves open."""
    settled, left_open = (
        _Kept(design.take(members & is_kept).total, design.take(members).total)
        for members in (answers == settling, answers == 1 - settling)
    )
    return settled, left_open


def _balance(first_share: float, second_share: float) -> float:
    """Return the smaller share over the larger, which is 1 where both answers keep as many of their cases."""
    smaller, larger = sorted((first_share, second_share))
    return smaller / larger if larger else 1.0


def _keeps_the_settled(settled: _Kept, left_open: _Kept) -> bool:
    """Tell whether keeping every settled case is at least as even as keeping only those with both answers."""
    return _balance(1, left_open.share) >= _balance(settled.share, left_open.share)


def _is_uneven(settled: _Kept, left_open: _Kept, design: SampleDesign) -> bool:
    """Tell whether the two answers keep clearly and much different shares of their cases, by Fisher's test."""
    if not (settled.whole and left_open.whole) or _balance(settled.share, left_open.share) >= _UNEVEN:
        return False
    counts = (settled.part, settled.whole - settled.part, left_open.part, left_open.whole - left_open.part)
    # A subject's cases are not independent, so the counts are scaled down to subjects.
    settled_kept, settled_lost, open_kept, open_lost = (round(count / design.mean_cluster_size) for count in counts)
    all_settled = settled_kept + settled_lost
    all_open = open_kept + open_lost
    if not (all_settled and all_open):
        return False
    return fisher_p(settled_kept, all_settled, settled_kept + open_kept, all_settled + all_open) < _SIGNIFICANT


def _cases_among(is_judged: Flags, is_settled: Flags, parents: Sequence[Cases], design: SampleDesign) -> Cases:
    """Return the cases of the judged rows. Every other row keeps the reason for which a parent left it out.

    The cause "no_result" is a word such as "invalid". Such rows are set aside with their true class, for a worst-case
    analysis that counts them as wrong. The cause "no_score" is a plain gap. A row keeps its first cause.
    """
    table = parents[0].table
    truth = np.full(len(table), -1, parents[0].truth.dtype)
    exclusions: list[Exclusion] = []
    for cases in parents:
        truth[cases.left_out.used()] = cases.truth
        if cases.set_aside:
            truth[cases.set_aside.rows] = cases.set_aside.truth
        for exclusion in cases.left_out.exclusions:
            rows = exclusion.rows[~is_judged[exclusion.rows]]
            if exclusion.cause == "no_result":  # a settled case did get a result, so no worst case counts it as wrong
                exclusions.append(Exclusion("no_score", rows[is_settled[rows]], lambda _: _ONE_RESULT))
            exclusions.append(replace(exclusion, rows=rows))
    left_out = LeftOut.of(table, exclusions)
    return replace(
        parents[0],
        truth=truth[is_judged],
        design=design.take(is_judged).renumbered(),
        models=(),
        left_out=left_out,
        set_aside=_set_aside(left_out, truth, design),
        others=(),
    )


def _set_aside(left_out: LeftOut, truth: Ints, design: SampleDesign) -> SetAside | None:
    """Gather the rows that stay open because a test gave no result. `truth` has a class for each row of the table."""
    no_result_rows = [exclusion.rows for exclusion in left_out.exclusions if exclusion.cause == "no_result"]
    if not no_result_rows:
        return None
    rows = np.sort(np.concatenate(no_result_rows))
    text = Plural(
        "{n} case has no combined result, since a test that it needed gave none.",
        "{n} cases have no combined result, since a test that they needed gave none.",
        design.take(rows).total,
    )
    with_used = design.take(np.concatenate([left_out.used_rows(), rows])).renumbered()
    return SetAside(rows, truth[rows], design.take(rows), with_used, Finding("no_result", Severity.NOTE, text))


def _notes(cases: Cases, counted: SampleDesign, dropped: SampleDesign) -> Iterator[Finding]:
    """Yield what was left out, and what was done with the cases that one test alone settled."""
    if cases.set_aside:
        yield cases.set_aside.finding
    if cases.left_out.incomplete:
        yield cases.left_out.finding()
    if counted.total:
        text = Plural(
            "{n} case counts with the answer of one test alone, since the other could not have changed it.",
            "{n} cases count with the answer of one test alone, since the other could not have changed it.",
            counted.total,
        )
        yield Finding("settled_by_one_test", Severity.NOTE, text)
    if dropped.total:
        text = Plural(
            "{n} case that lacks one result is left out, though the other would settle it: counting only such cases "
            "would bias the figures.",
            "{n} cases that lack one result are left out, though the other would settle them: counting only such "
            "cases would bias the figures.",
            dropped.total,
        )
        yield Finding("settled_by_one_test", Severity.NOTE, text)
