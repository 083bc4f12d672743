"""These sentences say what a logistic regression combines, and whether it beats the best of the file's models.

The regression is fitted to some of the file's columns, its "markers". A `Verdict` is the paired test of two models, and
`ranked` orders the models from the best.
"""

from collections.abc import Sequence

from engine.analysis import Analysis
from engine.base.text import Joined, Plural, Text
from engine.evaluation.comparison.leader import ranked
from engine.evaluation.comparison.winner import Verdict
from engine.features.compare.verdicts import headline


def against_the_best(analysis: Analysis, verdicts: Sequence[Verdict]) -> Verdict | None:
    """Return the verdict on the regression and the best of the other models, or None if there is no other."""
    assert analysis.evaluation
    if not verdicts:
        return None
    regression = analysis.evaluation.model_results[0]  # so it is also the first of each of its pairs
    by_rival = {verdict.pair.second: verdict for verdict in verdicts if verdict.pair.first is regression}
    return next(by_rival[model] for model in ranked(verdicts) if model in by_rival)


def summary(analysis: Analysis, verdicts: Sequence[Verdict]) -> Text:
    """Say what was combined and how it was judged, with the paired test against the best single model."""
    fitted = analysis.logistic
    assert fitted
    verdict = against_the_best(analysis, verdicts)
    description = Plural(
        "{name:q} is a logistic regression on {n} marker, judged by {how}.",
        "{name:q} is a logistic regression on {n} markers, judged by {how}.",
        len(fitted.attributes),
        name=fitted.answer_columns[0].predicted,
        how=fitted.tested_on,
    )
    return Joined(description, headline(verdict) if verdict else None)
