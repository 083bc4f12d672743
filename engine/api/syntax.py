"""What the parser shares with the options. The window's launch loads it, so it imports nothing."""

GOALS = (
    "cheapest, cheapest-at=0.02, youden, f1, sensitivity=0.9, specificity=0.9, precision=0.9, "
    "flag-at-most=50, least-cost"
)


class Confidence(str):
    """Marks a score column as the confidence in the predicted class, keeping its place among the scores."""
