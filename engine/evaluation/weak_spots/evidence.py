"""How surely some rows hold more mistakes than their true classes account for.

Were the mistakes unrelated to the rows chosen, their number in each class would be hypergeometric (Cochran, Mantel
and Haenszel's test). Far out, where a search looks, a normal curve understates that tail, so it is read from a
Poisson curve with the same variance and skewness. Arrays have the true classes on their last axis.
"""

import numpy as np

from engine.base.array_types import Flags, Floats

_LEAST_SKEW = 0.2
_LEAST_Z = 2.2  # not enough even for the smallest search


def surplus(wrong: Floats, cases: Floats, all_wrong: Floats, all_cases: Floats) -> Floats:
    """Return, in each class, the mistakes beyond those at its rate in the other rows, or 0 if it has no others."""
    others = all_cases - cases
    return np.where(others > 0, wrong - cases * (all_wrong - wrong) / np.maximum(others, 1), 0.0)


def odds_ratio(wrong: Floats, cases: Floats, all_wrong: Floats, all_cases: Floats) -> Floats:
    """Return the odds of a mistake here over those elsewhere: Σ (a d / n) / Σ (b c / n), over the classes.

    a and b are the wrong and right answers here, and c and d those elsewhere. With no b c it is huge, not infinite.
    Source: Mantel and Haenszel, Journal of the National Cancer Institute 22 (1959).
    """
    right = cases - wrong
    size = np.maximum(all_cases, 1)
    above = (wrong * (all_cases - all_wrong - right) / size).sum(axis=-1)
    return np.asarray(above / np.maximum((right * (all_wrong - wrong) / size).sum(axis=-1), 1e-12))


def is_hopeful(wrong: Floats, cases: Floats, all_wrong: Floats, all_cases: Floats) -> Flags:
    """Flag the candidates that pass a quick sieve by the normal curve, in some class or in all together."""
    views = np.vstack([np.eye(len(all_cases)), np.ones(len(all_cases))])
    excess, variances = (np.einsum("vk,ck->vc", views, own) for own in _moments(wrong, cases, all_wrong, all_cases))
    return np.asarray((excess > _LEAST_Z * np.sqrt(variances) + 1e-9).any(axis=0))


def log_p(wrong: Floats, cases: Floats, all_wrong: Floats, all_cases: Floats, design_effect: float = 1) -> Floats:
    """Return the log of the one-sided p-value of a candidate's excess of mistakes.

    It is ln Φ(−√D), where D = 2 (V / s²) ((1 + x) ln(1 + x) − x) / design effect is a Poisson deviance. V is the
    variance of the excess, s its third moment over V, and x = s × excess / V after a continuity correction.
    """
    from scipy.special import log_ndtr

    rate = all_wrong / np.maximum(all_cases, 1)
    excess, variances = _moments(wrong, cases, all_wrong, all_cases)
    variance = np.maximum(variances.sum(axis=-1), 1e-12)
    skew = np.maximum((variances * np.maximum(1 - 2 * rate, 0)).sum(axis=-1) / variance, _LEAST_SKEW)
    x = skew * np.maximum(excess.sum(axis=-1) - 0.5 * design_effect, 0) / variance
    deviance = 2 * variance / skew**2 * ((1 + x) * np.log1p(x) - x) / design_effect
    return np.asarray(log_ndtr(-np.sqrt(np.maximum(deviance, 0))))


def _moments(wrong: Floats, cases: Floats, all_wrong: Floats, all_cases: Floats) -> tuple[Floats, Floats]:
    """Return, in each class, the mistakes beyond their expected number, and their hypergeometric variance."""
    rate = all_wrong / np.maximum(all_cases, 1)
    return wrong - cases * rate, cases * (all_cases - cases) * (rate * (1 - rate) / np.maximum(all_cases - 1, 1))
