"""The decision curve: what flagging by the probability gains, for each risk at which one would act."""

from dataclasses import dataclass

from engine.evaluation.counts.sweep import Sweep


@dataclass(frozen=True)
class NetBenefit:
    """The net benefit at a threshold t: (TP − FP × t / (1 − t)) / n. Flagging no one gains 0.

    Source: Vickers and Elkin, Medical Decision Making 26 (2006).
    """

    threshold: float
    model: float
    flag_everyone: float


def net_benefits(sweep: Sweep) -> list[NetBenefit]:
    """Return the net benefit at thresholds of 1%, 2% … 99%.

    Where lower means positive, the score is the probability of the other class.
    """

    def gained(step: int, percent: int) -> float:
        odds = percent / (100 - percent)
        tp, fp = sweep.weighted(step)
        return (float(tp) - odds * float(fp)) / sweep.weighted_cases

    steps = {at: sweep.step_at((at if sweep.sign > 0 else 100 - at) / 100) for at in range(1, 100)}
    return [NetBenefit(at / 100, gained(step, at), gained(sweep.last_step, at)) for at, step in steps.items()]


def useful_range(benefits: list[NetBenefit]) -> tuple[float, float] | None:
    """Return the longest run of thresholds at which the model beats flagging everyone and no one, or None."""
    runs: list[list[float]] = [[]]
    for benefit in benefits:
        if benefit.model > max(benefit.flag_everyone, 0) + 1e-12:
            runs[-1].append(benefit.threshold)
        else:
            runs.append([])
    longest = max(runs, key=len)
    return (longest[0], longest[-1]) if longest else None
