import pytest

from engine.api.options import Options
from engine.api.run import run


@pytest.fixture
def prepared(saved_as_csv):
    """Analyses lines divided by `|`. Files to join or append are given the same way."""

    def analyse(content, learning=False, **options):
        for role in {"join", "append", "test"} & set(options):
            options[role] = saved_as_csv(options[role], f"{role}.csv")
        return run(saved_as_csv(content, "first.csv"), Options(**options), learning=learning, keep_bytes=True)

    return analyse


@pytest.fixture
def found():
    return lambda analysis: {finding.code: finding for finding in analysis.evaluation.findings()}
