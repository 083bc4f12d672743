import numpy as np
import pandas as pd
import pytest

import engine
from engine.api.options import Options
from engine.api.run import run
from engine.features.methods.facts import facts_grid, stamp
from engine.features.registry import Features
from engine.features.rows.account import account_lines
from tests.engine.outputs import methods

FIRST = "id,truth,age|1,a,20|2,b,30|3,a,5|4,b,|5,,40|6,NA,40|7,a,50|8,b,60|9,a,70|10,b,70"
SECOND = "id,score|1,0.9|2,0.1|3,0.5|4,0.5|5,0.5|6,0.5|7,oops|9,0.7|10,0.2|99,0.3"


@pytest.fixture
def analysis(saved_as_csv):
    options = Options(join=saved_as_csv(SECOND, "b.csv"), id="id", where="age>=18", truth="truth", score="score")
    return run(saved_as_csv(FIRST, "a.csv"), options, learning=False, keep_bytes=True)


def test_every_reason_has_its_count(analysis):
    assert [(str(text), count) for text, count in account_lines(analysis)] == [
        ("Rows in a.csv", 10),
        ("“age” holds no number for the condition", -1),
        ("“age” is below 18", -1),
        ("“truth” is empty", -1),
        ("“NA” in “truth” means missing", -1),
        ("the id is not in b.csv", -1),
        ("“oops” in “score” is not a number", -1),
        ("Rows used", 4),
    ]


def test_what_is_in_force_is_named_wherever_the_numbers_go(analysis):
    facts = " ".join(str(cell) for row in facts_grid(analysis).rows for cell in row)
    printed = " ".join(str(part) for part in Features(analysis).in_terminal() if isinstance(part, str))
    for text in (facts, printed, str(methods(analysis)), str(stamp(analysis))):
        assert "“age” is at least 18" in text
        assert "b.csv" in text
    assert analysis.inputs.added[0].checksum in facts
    assert "Of 10 rows, 6 were excluded" in str(methods(analysis))


def test_the_report_lists_the_ids_with_no_partner(saved_as_csv):
    tables = engine.tables(
        saved_as_csv(FIRST), join=saved_as_csv(SECOND, "b.csv"), id="id", truth="truth", score="score"
    )
    assert tables["unmatched_ids"].astype(str).to_numpy().tolist() == [["8", "not in b.csv"], ["99", "only in b.csv"]]


@pytest.mark.parametrize("options", [{"truth": "y", "score": "s"}, {"target": "y", "validation": "holdout"}], ids=len)
@pytest.mark.parametrize("seed", range(3))
def test_the_account_adds_up(two_models, seed, options):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(two_models(seed)).astype(str)
    frame = frame.mask(random.random(frame.shape) < 0.1)
    frame.loc[:30, "s"] = [f"word {n}" for n in range(31)]
    counts = engine.tables(frame[:200], append=frame[200:], where="t<0.8", **options)["row_account"]["Count"].tolist()
    assert (counts[:2], sum(counts[:-1])) == ([200, 100], counts[-1])
