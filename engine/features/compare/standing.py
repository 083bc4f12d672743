"""These sentences name the leader of several models, and say which of the others it beats.

They are the headline of a comparison. Each `Verdict` is about one pair, and names the `better` model if the tests show
one. The "question" is the criterion that decides: cost, AUC, accuracy, or sensitivity and specificity together
(`RATES`). In a "trade" each model is ahead on one of those two rates. A win "falls in the worst case" if it is lost
once the cases with no result count as wrong. A score runs "backwards" if it ranks the negatives higher.
"""

from collections.abc import Sequence

from engine.base.number_format import Number
from engine.base.text import Joined, Text
from engine.evaluation.comparison.leader import optimism_of_best_auc, ranked, shared_question
from engine.evaluation.comparison.winner import MEASURES, RATES, DecidingQuestion, Verdict
from engine.evaluation.direction import auc_of
from engine.evaluation.model_result import ModelResult
from engine.evaluation.wording import money
from engine.features.compare.verdicts import OFFER_OF_COSTS, direction_first, even_so, headline, question_name, title

_SLIGHT_OPTIMISM = 0.005  # a smaller bias in the best AUC is not worth a mention


def overall(verdicts: Sequence[Verdict]) -> Text:
    """Name the leader of all the models, and say which of the others it clearly beats.

    No leader is named if a score runs backwards, or a flaw in the data bars the claim. Nor is one if any of its pairs
    is a trade, a loss or falls in the worst case, or if the rates decide and it beats no rival. Where the pairs are
    decided by different questions, it is named only if it wins every pair.
    """
    if shared_question(verdicts) == "auc":  # a recalibrated model has its parent's AUC, and is no rival to anyone by it
        verdicts = [v for v in verdicts if not any(model.is_recalibrated for model in v.pair.models)] or verdicts
    if len(verdicts) == 1:
        return headline(verdicts[0])
    if backwards := list(dict.fromkeys(model for verdict in verdicts for model in verdict.backwards)):
        return direction_first(backwards)
    question = shared_question(verdicts)
    leader, *rivals = ranked(verdicts)
    leaders_verdicts = [verdict for verdict in verdicts if leader in verdict.pair.models]
    if question is None:
        wins_all = all(verdict.better is leader for verdict in leaders_verdicts)
        mixed = Text("No one question decides between all these models, so the table names the one for each pair.")
        return Joined(
            Text("{name:q} is better than each of the others.", name=leader.name) if wins_all else None, mixed
        )
    criterion = question_name(question, leader)
    if reason := next((v.conclusion.reason for v in leaders_verdicts if v.conclusion and v.conclusion.reason), None):
        return Text("By {criterion}, no model can be called the best: {reason}.", criterion=criterion, reason=reason)
    beaten = [rival for rival in rivals if any(v.better is leader and rival in v.pair.models for v in leaders_verdicts)]
    is_contested = any(v.is_trade or v.falls_in_worst_case or v.better not in (None, leader) for v in leaders_verdicts)
    if is_contested or (question == RATES and not beaten):
        text = Text(
            "By {criterion}, these rows do not show one model to be better than all the others. See each pair.",
            criterion=criterion,
        )
        return Joined(text, OFFER_OF_COSTS if any(verdict.is_trade for verdict in leaders_verdicts) else None)
    not_beaten = [rival for rival in rivals if rival not in beaten]
    measure = MEASURES[question][0]
    values = {
        "name": title(leader, measure),
        "criterion": criterion,
        "value": _figure(leader, question, verdicts, is_clear=not not_beaten),
        "beaten": [title(rival, measure) for rival in beaten],
        "level": [title(rival, measure) for rival in not_beaten],
    }
    if not not_beaten:
        standing = Text("By {criterion}, {name:q} ({value}) is better than each of the others.", **values)
    elif not beaten:
        standing = Text(
            "By {criterion}, {name:q} ({value}) leads, but these rows cannot tell it from any other.", **values
        )
    else:
        standing = Text(
            "By {criterion}, {name:q} ({value}) is better than {beaten:q}. These rows cannot tell it from {level:q}.",
            **values,
        )
    return Joined(standing, even_so(leader, question))


def _figure(leader: ModelResult, question: DecidingQuestion, verdicts: Sequence[Verdict], *, is_clear: bool) -> object:
    """Return the leader's figure, qualified where picking the best of several models makes it optimistic.

    An AUC is lowered by the estimated bias of that selection, but not below 0.5. Any other figure gets a warning,
    unless the leader beats every rival (`is_clear`).
    """
    seen: object
    model_count = len({model for verdict in verdicts for model in verdict.pair.models})
    if question == "cost":
        seen = money(leader.matrix.total_cost)
    elif question == "auc":
        auc = auc_of(leader).value or 0
        seen = Number(auc, "ratio")
        optimism = optimism_of_best_auc(verdicts)
        if optimism is not None and optimism < _SLIGHT_OPTIMISM:
            return seen
        if optimism is not None:
            expected = Number(round(max(auc - optimism, min(auc, 0.5)), 2))
            return Text(
                "expect about {expected} on new cases; {seen} here, as the best of {n}",
                expected=expected,
                seen=seen,
                n=model_count,
            )
    else:
        seen = Text("{names}", names=[Number(leader.metric(key).value, "percent") for key in MEASURES[question]])
    return seen if is_clear else Text("{seen} here, which flatters the best of {n}", seen=seen, n=model_count)
