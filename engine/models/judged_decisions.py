"""Decisions by a model that was judged: each new score is placed in the zones and bands of the judged ones.

The judged scores are those of the labelled rows that the model was evaluated on. Two cut-offs make three zones: ruled
in, grey and ruled out. Bands are ranges of the score, at the user's edges or else at its deciles. Stability is the
population stability index of the new scores against the judged ones.

This serves the user who has evaluated a model and now applies it to a file of new cases, whose true class is unknown.
`result` is that evaluation, and `fitted` is the tree or regression, if the model was fitted here.

A sweep holds the judged scores in order, with the cases flagged (answered positive) at each cut-off. A step is a place
in it, and its `sign` is -1 where a low score means positive, and else 1. A missing code is a number such as 999 that
stands for no result. The prevalence of real use is the one that the user gave, or else the sample's.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.base.array_types import Floats, Ints
from engine.data.case_columns import read_case_columns
from engine.data.missing_codes import likely_codes, without_codes
from engine.data.table import Table
from engine.evaluation.counts.sweep import Sweep
from engine.evaluation.curves.bands import Band, score_bands, tenths
from engine.evaluation.cutoffs.grey_zone import GreyZone, grey_zone
from engine.evaluation.groups.drift import PopulationStability, stability_of_counts
from engine.evaluation.metrics.of_matrix import ACCURACY
from engine.evaluation.model_result import ModelResult
from engine.models.as_judged import as_shown, model_as_judged
from engine.models.cutoff import CutoffModel
from engine.models.decisions import Decisions
from engine.models.fitted import FittedModel
from engine.models.interface import UNDECIDED, Answers
from engine.settings import Setup


def decide_as_judged(
    table: Table, cleaned: Table, result: ModelResult, fitted: FittedModel | None, *, as_written: bool
) -> Decisions:
    """Decide a table's rows as a model decides in a result. `cleaned` is the table less its known missing codes.

    Scores that look like new missing codes are blanked first, unless `as_written` or the model was fitted here. Each
    row is then decided by the model's cut-off, or placed in a zone, and gets its band. Last comes the stability.
    """
    model = model_as_judged(result, fitted.model if fitted else None)
    zone = grey_zone(result)
    if zone and not isinstance(model, CutoffModel):
        model = CutoffModel(model, result.one_vs_rest.place, None)  # the zones decide, so only a score is needed
    cutoff = model.cutoff if isinstance(model, CutoffModel) and not zone else None
    answers = model.predict(cleaned if as_written else _without_codes_of_parents(cleaned, result))
    if not (fitted or as_written):
        codes = _new_codes(answers, result)
        answers = model.predict(without_codes(answers.table, codes)) if codes else answers
    cutoffs = [] if cutoff is None else [cutoff]
    if zone:
        cutoffs = _zone_cutoffs(zone)
    decisions = Decisions.of(table, without_open_limits(answers, cutoffs), result.sample.classes.positive)
    gives_probabilities = result.model.gives_probabilities and not answers.lower_is_positive
    probability = decisions.probability if fitted or gives_probabilities else None
    decisions = replace(decisions, judged=result, cutoff=cutoff, probability=probability)
    score = decisions.score
    if score is None:
        return decisions
    if cutoff is not None:
        decisions = _within_capacity(decisions, score, result)
    sweep = result.model.sweep
    if sweep and zone:
        decisions = replace(decisions, zone=zone, outcome=_places(score, cutoffs, sweep))
    if sweep and sweep.has_both_classes and (result.edges or not fitted):
        decisions = _with_bands(decisions, score, result)
    # The judged scores came from the folds' models, and the new ones come from the model of all the rows. So they are
    # compared with that model's scores on its own training rows.
    if (fitting := result.model.fitting) and (fitting.is_refitted or not sweep):
        sweep = fitting.delivered_sweep()
    return replace(decisions, stability=_stability(decisions, score, sweep, result) if sweep else None)


def share_of(band: Band) -> float:
    """Return the share of the judged cases that lie in a band, at the prevalence of real use."""
    return float(band.sweep.flagged(band.last) - band.sweep.flagged(band.after)) / band.sweep.weighted_cases


def rate_of(band: Band) -> float:
    """Return the share of positives among a band's judged cases, at the prevalence of real use, or NaN for none."""
    positive_weight, negative_weight = band.sweep.class_weights
    positives = positive_weight * band.positives
    return positives / (positives + negative_weight * band.negatives) if band.cases else np.nan


def _within_capacity(decisions: Decisions, score: Floats, result: ModelResult) -> Decisions:
    """Flag only the likeliest cases, where the goal is at most so many of a population and the cut-off flags more.

    A campaign of 500 calls makes no more, whatever the new scores. Without a population, the goal's number speaks of
    the judged rows alone. Equal scores go together, as under any cut-off.
    """
    goal = result.rule.aim or result.rule.kept_from  # what chose the cut-off, now or earlier
    if goal is None or goal.kind != "flag_at_most" or not (result.weights and result.weights.population):
        return decisions
    sign = -1 if decisions.answers.lower_is_positive else 1
    risk = sign * score
    is_flagged = decisions.outcome == 0  # the positive class is 0, and the negative one 1
    capacity = int(goal.target)
    if is_flagged.sum() <= capacity:
        return decisions
    highest_risk_left_out = np.sort(risk[is_flagged])[::-1][capacity]
    stays_flagged = is_flagged & (risk > highest_risk_left_out)
    cutoff = sign * float(risk[stays_flagged].min()) if stays_flagged.any() else None
    outcome = np.where(is_flagged & ~stays_flagged, 1, decisions.outcome)
    return replace(decisions, outcome=outcome, cutoff=cutoff, tightened_for=goal)


def _without_codes_of_parents(table: Table, result: ModelResult) -> Table:
    """Return the table less the new missing codes of each score that a derived model is made from."""
    for parent in result.parents:
        table = _without_codes_of_parents(table, parent)
        if parent.rule.by == "cutoff" and (codes := _new_codes(model_as_judged(parent).predict(table), parent)):
            table = without_codes(table, codes)
    return table


def _new_codes(answers: Answers, result: ModelResult) -> tuple[tuple[str, str], ...]:
    """Return each score such as -1 or 999 that lies far from the other new ones, and beyond all those judged."""
    sweep = result.model.sweep
    score = answers.scores(result.one_vs_rest.place) if sweep else None
    name = result.model.score_name or ""
    if sweep is None or score is None or np.isnan(score).all() or not answers.table.find(name):
        return ()
    lowest, highest = sorted(sweep.thresholds[[0, -1]] * sweep.sign)
    return tuple((name, f"{code:g}") for code in likely_codes(score) if not lowest <= code <= highest)


def without_open_limits(answers: Answers, cutoffs: Sequence[float]) -> Answers:
    """Leave undecided a result such as `<5`, which may lie on either side of a cut-off of 3.

    Such rows are added to the `gaps` of the score's column, which lists the rows that cannot be decided. This applies
    only to a model that reads one column.
    """
    limits = answers.scale.limits if answers.scale else ()
    unsettled = [limit.value for limit in limits if any(map(limit.leaves_open, filter(np.isfinite, cutoffs)))]
    if not unsettled or len(answers.gaps) != 1:
        return answers
    ((name, rows),) = answers.gaps.items()
    (score,) = answers.class_scores.values()
    return replace(answers, gaps={name: np.union1d(rows, answers.rows[np.isin(score, unsettled)])})


def _zone_cutoffs(zone: GreyZone) -> list[float]:
    """Return the cut-off that rules in, and then the one that rules out. Where they cross, the second decides alone.

    One that a goal chose is rounded as the user sees it. None flags no one, and so becomes infinite.
    """
    sign = zone.grey.sweep.sign
    signed_cutoffs = []
    for chosen, cutoff in ((zone.chosen.rule_in, zone.rule_in), (zone.chosen.rule_out, zone.rule_out)):
        shown = as_shown(zone.grey.model_result, cutoff) if chosen.by == "goal" else cutoff
        signed_cutoffs.append(np.inf if shown is None else sign * shown)
    return [sign * max(signed_cutoffs), sign * signed_cutoffs[1]]


def _places(score: Floats, cutoffs: Sequence[float | None], sweep: Sweep) -> Ints:
    """Return how many of some cut-offs, the strictest first, each score fails to reach.

    That is its zone or its band. With the cut-offs 0.8 and 0.3, the scores 0.9, 0.5 and 0.1 give 0, 1 and 2.
    """
    places = np.searchsorted(-sweep.sign * np.array(cutoffs, np.float64), -sweep.sign * score)
    return np.where(np.isnan(score), UNDECIDED, places)


def _with_bands(decisions: Decisions, score: Floats, result: ModelResult) -> Decisions:
    """Add each row's band. A row with no probability of its own gets the judged rate of positives in its band."""
    bands = score_bands(result)
    sweep = bands[0].sweep
    of_tenths = [as_shown(result, sweep.cutoff(band.last)) for band in bands[:-1]]
    user_edges = sorted(set(result.edges))[:: -sweep.sign]  # the strictest first
    band = _places(score, user_edges or of_tenths, sweep)
    decisions = replace(decisions, bands=bands, band=band)
    if decisions.probability is not None:
        return decisions
    rates = np.array([*map(rate_of, bands), np.nan])  # UNDECIDED is -1, so it takes the NaN
    return replace(decisions, probability=rates[band], is_probability_of_band=True)


def _stability(decisions: Decisions, score: Floats, judged: Sweep, result: ModelResult) -> PopulationStability | None:
    """Set the new scores against the tenths of the judged ones, which are taken at the prevalence of real use.

    Return None if ties leave fewer than two tenths, or no new row has a score.
    """
    steps = np.array(tenths(judged))
    if len(steps) < 3:
        return None
    cases = judged.positives + judged.negatives
    judged_counts = np.diff(judged.flagged(steps)) * (cases / judged.weighted_cases)
    count_column = result.sample.cases and result.sample.cases.setup.count
    setup = Setup(count=count_column if count_column and decisions.table.find(count_column) else None)
    design = read_case_columns(decisions.table, setup).design.take(decisions.answers.rows)
    places = _places(score, judged.cutoffs(steps[1:-1]).tolist(), judged)
    new_counts = design.tally(places - UNDECIDED, len(steps))[1:]  # rows with no score are shifted to 0, and dropped
    if not new_counts.any():
        return None
    # The effective sample size over the cases, which is under 1 where a subject has several.
    independent_share = result.uncertainty.independent_cases(ACCURACY, result.one_vs_rest) / result.one_vs_rest.cases
    return stability_of_counts(np.array([judged_counts, new_counts], np.float64), [independent_share, 1], baseline=0)[1]
