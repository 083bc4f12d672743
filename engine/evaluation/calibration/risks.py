"""Whether a score is offered as a risk. Many a score runs from 0 to 1 without claiming to be one."""

import re

from engine.evaluation.counts.model_counts import ModelCounts

_NAMED_A_RISK = re.compile(r"prob|ris[kc]|riesgo|chance|(?<![a-z])(p|pd)(?![a-z])", re.IGNORECASE)


def brings_risks(model: ModelCounts) -> bool:
    """Tell whether a score is a probability that is named as one, or was recalibrated. A tree's leaves are not."""
    is_named_so = model.derivation is not None or _NAMED_A_RISK.search(model.score_name or "") is not None
    return is_named_so and model.gives_probabilities and not model.has_stepped_scores
