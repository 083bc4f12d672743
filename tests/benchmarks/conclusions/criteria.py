"""Whether a test passes its acceptance criteria."""

import numpy as np

from tests.benchmarks.conclusions.study import answers, evaluate, false_at_most, first_model, found_at_least, labels


def _passes(result):
    return all(criterion["met"] for criterion in first_model(result)["criteria"])


def _verify(random, sensitivity):
    is_positive = np.arange(400) < 200
    columns = {"test": answers(random, is_positive, sensitivity, 0.9)}
    return evaluate(labels(is_positive), columns, predicted="test", require="sensitivity.low>=0.9")


@false_at_most(0.025, "passes")
def a_sensitivity_just_under_the_mark(random):
    return _passes(_verify(random, 0.895))


@found_at_least(0.9, "passes")
def a_sensitivity_well_over_the_mark(random):
    return _passes(_verify(random, 0.97))
