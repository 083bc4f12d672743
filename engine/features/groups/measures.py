"""The share of each group's cases that is flagged, and its complement, which lenders call the approval rate.

Neither needs a true class, so both also count the cases that still await their outcome.

A flagged case is one predicted positive, which for a lender means refused. A group's `cases` counts those with a true
class, `awaiting` those without, and `flagged` is the share among both. The tables and charts of groups use this.
"""

from dataclasses import replace

from engine.base.text import Text
from engine.evaluation.groups.breakdown import Group, Groups
from engine.evaluation.statistic import Estimate

APPROVAL = "approval_rate"
FLAGGED = "flagged"  # no metric, since it needs no true class
FLAGGED_TITLE = Text("Share flagged")


def is_for_a_lender(groups: Groups) -> bool:
    """Tell whether the user's field is credit, which is the one whose metrics include the approval rate."""
    return APPROVAL in groups.metrics


def shows_flagged(groups: Groups) -> bool:
    """Tell whether the share flagged is shown by itself, as the one figure that cases with no outcome have."""
    is_known = any(group.awaiting and group.flagged.value is not None for group in groups.groups)
    return is_known and not is_for_a_lender(groups)


def with_every_case_decided(groups: Groups) -> Groups:
    """Add the share flagged to each group's estimates, and recount a lender's approval rate with the awaiting cases."""
    recounts = is_for_a_lender(groups) and any(group.awaiting for group in groups.groups)

    def completed(group: Group) -> Group:
        approval = {APPROVAL: approved(group)} if recounts else {}
        return replace(group, estimates={**group.estimates, FLAGGED: group.flagged, **approval})

    return replace(groups, groups=tuple(map(completed, groups.groups)))


def approved(group: Group) -> Estimate:
    """Return the share of all a group's cases that is not flagged."""
    flagged = group.flagged
    if flagged.value is None or flagged.interval is None:
        return flagged
    low, high = flagged.interval
    return Estimate(1 - flagged.value, (1 - high, 1 - low), Text("1 − {share}", share=flagged.working))


def overall_approval(groups: Groups) -> float | None:
    """Return the share approved of all the groups' cases, or None unless some of them await their outcome."""
    known = [group for group in groups.groups if group.flagged.value is not None]
    if not any(group.awaiting for group in known):
        return None
    flagged = sum((group.flagged.value or 0) * (group.cases + group.awaiting) for group in known)
    return 1 - flagged / sum(group.cases + group.awaiting for group in known)
