"""The tests between models, in the JSON result."""

from collections.abc import Sequence
from itertools import count

from engine.evaluation.comparison.paired_tests import compare
from engine.evaluation.comparison.winner import Verdict, judge
from engine.evaluation.metrics import Estimate
from engine.evaluation.result import Evaluation
from engine.features.compare.verdicts import in_full
from engine.features.json_values import Json, estimate_json, fields
from engine.findings import Finding


def comparisons_json(evaluation: Evaluation) -> tuple[Json, list[Finding]]:
    pairs = compare(evaluation)
    keys = _numbered_apart([f"{pair.first.name}|{pair.second.name}" for pair in pairs])
    return dict(zip(keys, map(_pair, judge(pairs)), strict=True)), [p.finding for p in pairs if p.finding][:1]


def _numbered_apart(keys: Sequence[str]) -> list[str]:
    """`a|b` against `c` and `a` against `b|c` would share one key."""
    apart: list[str] = []
    for key in keys:
        numbered = (f"{key} ({number})" for number in count(2))
        apart.append(next(k for k in numbered if k not in keys and k not in apart) if key in apart else key)
    return apart


def _pair(verdict: Verdict) -> Json:
    pair = verdict.pair
    low, high = pair.delong.interval if pair.delong else (None, None)
    return {
        "delong": fields(pair.delong, "z", "p", "p_holm", "difference") | {"low": low, "high": high},
        "mcnemar": fields(pair.mcnemar, "p", "p_holm", "only_first", "only_second"),
        "cost_difference": estimate_json(Estimate(pair.cost_difference, pair.cost_interval)),
        **fields(pair, "disagreements", "curves_cross", "tuned"),
        "verdict": str(in_full(verdict)),
        "better": verdict.better.name if verdict.better else None,
        "decided_by": verdict.deciding.criterion if verdict.deciding else None,
        "first": pair.first.name,
        "second": pair.second.name,
    }
