"""Whether a logistic regression beats the best of its markers, and whether its intervals hold."""

import numpy as np
from scipy.special import expit, ndtr

from engine.analysis import Inputs, analyse, analyse_table
from engine.data.table import Table
from engine.evaluation.comparison.leader import beats_no_model
from engine.features.compare.feature import CompareFeature
from engine.features.logistic.standing import against_the_best
from engine.settings import LogisticSettings, ModelColumns, Settings, Setup
from engine.workflow.combining import combining, ranked_markers
from tests.benchmarks.conclusions.study import false_at_most, found_at_least, labels


def _draw(random, cases, separations):
    """Return which cases are positive, and independent normal markers whose means differ so much between classes."""
    is_positive = np.arange(cases) % 2 == 0
    return is_positive, np.outer(separations, is_positive) + random.standard_normal((len(separations), cases))


def _combined(is_positive, markers, best=None):
    """Rank the markers, and combine the best few or all."""
    columns = {f"m{place}": marker.round(4) for place, marker in enumerate(markers)}
    setup = Setup("truth", tuple(ModelColumns(score=name) for name in columns), positive="yes")
    ranking = analyse_table(Inputs(), Table.of({"truth": labels(is_positive), **columns}), Settings(setup=setup))
    return analyse(ranking.inputs, combining(ranking, list(ranked_markers(ranking))[:best]), ranking)


def _beats_the_best(analysis):
    verdict = against_the_best(analysis, CompareFeature(analysis).verdicts)
    return verdict.better is analysis.evaluation.model_results[0]


def _misses_its_auc(analysis, separations):
    """Tell whether the interval misses the delivered model's true AUC, which is Φ(b · separations / (|b| √2))."""
    model = analysis.fitted.model
    slopes = model.looking_for(model.classes.index("yes")).coefficients
    shifts = [separations[int(marker.name[1:])] for marker in model.markers]
    low, high = analysis.evaluation.shown.metric("auc").interval
    return not low <= ndtr(slopes @ shifts / np.linalg.norm(slopes) / np.sqrt(2)) <= high


@false_at_most(0.05, "better", quick_runs=6)
def a_marker_combined_with_a_useless_one(random):
    return _beats_the_best(_combined(*_draw(random, 200, [1, 0])))


@false_at_most(0.05, "better", quick_runs=4)
def the_best_three_of_ten_noises_combined(random):
    return _beats_the_best(_combined(*_draw(random, 80, [0] * 10), best=3))


@found_at_least(0.9, "better", quick_runs=6)
def three_independent_markers_combined(random):
    return _beats_the_best(_combined(*_draw(random, 500, [0.8] * 3)))


@false_at_most(0.05, "useful", quick_runs=4)
def the_combination_of_the_best_three_of_ten_noises(random):
    return beats_no_model(_combined(*_draw(random, 80, [0] * 10), best=3).evaluation.shown, "auc").is_supported


@false_at_most(0.05, "interval", quick_runs=6)
def the_auc_of_four_markers_combined(random):
    separations = [0.8, 0.5, 0.3, 0]
    return _misses_its_auc(_combined(*_draw(random, 120, separations)), separations)


@false_at_most(0.05, "interval", quick_runs=4)
def the_auc_of_the_best_three_of_eight_markers_combined(random):
    separations = [0.6, 0.5, 0.4, 0.3, 0.2, 0, 0, 0]
    return _misses_its_auc(_combined(*_draw(random, 120, separations), best=3), separations)


@false_at_most(0.05, "interval", quick_runs=6)
def an_odds_ratio_from_sixty_subjects_of_five_rows(random):
    subject = np.arange(300) // 5
    marker, other = random.standard_normal((2, 60))[:, subject] + 0.3 * random.standard_normal((2, 300))
    luck = random.random(60)[subject]  # shared by a subject's rows, and still uniform for each
    cells = {"truth": labels(luck < expit(0.7 * marker)), "marker": marker, "other": other, "subject": subject}
    settings = Settings(setup=Setup(subject="subject", positive="yes"), logistic=LogisticSettings("truth"))
    fitted = analyse_table(Inputs(), Table.of(cells), settings).logistic
    low, high = fitted.coefficients(fitted.data.classes.index("yes"))[1].interval
    return not low <= 0.7 <= high
