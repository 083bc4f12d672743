"""Whether a score from 0 to 1 is a probability, or a measurement that merely stays under 1.

A troponin of 0.04 ng/mL is no 4% risk. Only a probability gets a Brier score, a log loss and a check of its
calibration.
"""

import math
import re

from engine.data.guessing.names import Hint, read_name_hints
from engine.data.predictions import Predictions
from engine.evaluation.counts.sweep import Sweep

# A unit of concentration such as ng/mL, and the names of measurements that often stay under 1.
_UNIT = re.compile(r"(?<![a-z])([mµμunp]?(g|mol|iu|ui|eq)|[mk]?u)\s?[/_]\s?[mdµμu]?l(?![a-z])", re.IGNORECASE)
_MEASUREMENT = re.compile(
    r"troponin[a-z]*|(hs)?c?tn[it]|procalcitonin[a-z]*|d?dimer[a-z]*|s100b?|creatinin[a-z]*|bilirr?ubin[a-z]*|crp|"
    r"psa|tsh|od|absorb[a-z]*|densi(ty|dade|dad)|concentra[a-z]+|ratio|razao|razon|ffr|adc|bmd|ltv|dti|utili[sz]a[a-z]+"
)
_GROSSLY = 3  # times as many cases as the values would predict


def is_probability(predictions: Predictions, sweep: Sweep) -> bool:
    """Tell whether a score that lies from 0 to 1 is to be read as a probability.

    The first of these rules that applies decides:

        1. The user said which it is.
        2. Yes, if there is a score for each class, or it is the confidence in the predicted class.
        3. Yes, if the column's name suggests a risk, or at least fairly suggests a model's score.
        4. Yes, if the name faintly suggests a score, and also names a method, a rating or a prediction.
        5. No, if the name has a unit of concentration or is that of a known measurement.
        6. Otherwise yes, unless the values are far too low to be the risks of these cases.
    """
    columns = predictions.columns
    if columns.is_probability is not None:
        return columns.is_probability
    if columns.class_scores or columns.is_confidence:
        return True
    name = predictions.score_name or ""
    hints = read_name_hints(name)
    if hints.names_a_risk or hints.score >= Hint.FAIR:
        return True
    if hints.score and (hints.names_a_method or hints.names_a_rating or hints.prediction is Hint.CLEAR):
        return True
    words = (*hints.words, *re.split(r"[\W_]+", name.casefold()))  # the hints part cTnT at its capitals
    if _UNIT.search(name) or any(map(_MEASUREMENT.fullmatch, words)):
        return False
    return not _is_far_too_low(sweep)


def _is_far_too_low(sweep: Sweep) -> bool:
    """Tell whether, as risks, the values would predict under a third of the cases that occurred, beyond chance.

    Values that are too high tell nothing, since a model trained on a balanced sample gives those.
    """
    positive, negative = sweep.class_weights
    observed = sweep.positives if sweep.sign > 0 else sweep.negatives
    weight = positive if sweep.sign > 0 else negative
    expected = sweep.total(lambda at: (at.positives * positive + at.negatives * negative) * at.scores) / weight
    return observed - 2 * math.sqrt(observed) > _GROSSLY * expected  # allowing two Poisson standard errors
