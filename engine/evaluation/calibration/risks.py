"""Whether a score is offered as a risk. Many a score runs from 0 to 1 without claiming to be one.

A *risk* is a predicted probability of the positive class. Only for such a score is calibration shown unasked, and poor
calibration a warning.
"""

import re

from engine.evaluation.counts.model_counts import ModelCounts

_NAMED_A_RISK = re.compile(r"prob|ris[kc]|riesgo|chance|(?<![a-z])(p|pd)(?![a-z])", re.IGNORECASE)


def brings_risks(model: ModelCounts) -> bool:
    """Tell whether a model's score is meant to be read as a risk.

    Three things must hold. Its column has a name such as `prob_default`, `risco`, `p` or `PD`, or the model was derived
    from another, as by recalibration. Its values are probabilities. And they are not the few stepped values that the
    leaves of a decision tree give.
    """
    is_named_so = model.derivation is not None or _NAMED_A_RISK.search(model.score_name or "") is not None
    return is_named_so and model.gives_probabilities and not model.has_stepped_scores
