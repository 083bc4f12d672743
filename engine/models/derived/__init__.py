"""Models that are made from other models of an evaluation: a recalibrated risk, and two tests combined."""
