"""A small change to a file that reads rightly gives the same figures, or a question."""

import numpy as np
import pytest

from engine.analysis import open_analysis
from engine.data.source import Source

ROWS = 200
SEEDS = [*range(6), 114, 139]
CLASSES = [("no", "yes"), ("0", "1"), ("healthy", "sick"), ("stayed", "left"), ("a", "b")]
TRUE_NAMES = ["truth", "actual", "label", "outcome", "classe"]
PREDICTED_NAMES = ["prediction", "pred", "previsto"]
SCORE_NAMES = ["score", "prob", "probabilidade", "risk"]
SHAPES = ["score", "answers and score", "confidence", "named pair", "numbered pair", "the other class's score"]


def invent(rng, shape):
    """Return a file's columns as (name, cells), with its AUC and, where it has answers, its accuracy."""
    truth = (rng.random(ROWS) < 0.35).astype(int)
    score = np.round(1 / (1 + np.exp(1 - 2 * truth - rng.normal(size=ROWS))), 4)
    answers = (score >= 0.5).astype(int)
    classes = np.array(CLASSES[rng.integers(len(CLASSES))])
    score_name = rng.choice(SCORE_NAMES)
    scores = {
        "confidence": [("confidence", np.maximum(score, 1 - score))],
        "named pair": [(f"p_{classes[0]}", 1 - score), (f"p_{classes[1]}", score)],
        "numbered pair": [("prob_0", 1 - score), ("prob_1", score)],
        "the other class's score": [(score_name, 1 - score)],
    }.get(shape, [(score_name, score)])
    columns = [("id", np.arange(ROWS) + 1), (rng.choice(TRUE_NAMES), classes[truth])]
    if shape != "score":
        columns.append((rng.choice(PREDICTED_NAMES), classes[answers]))
    accuracy = None if shape == "score" else np.mean(truth == answers)
    gaps = score[truth == 1, None] - score[truth == 0]  # of every positive over every negative
    return columns + scores, np.mean(gaps > 0) + np.mean(gaps == 0) / 2, accuracy


def holds_scores(cells):
    return cells.dtype.kind == "f"


def unchanged(rng, columns):
    return columns


def in_percent(rng, columns):
    return [(name, cells * 100 if holds_scores(cells) else cells) for name, cells in columns]


def one_outlier(rng, columns):
    name, cells = columns[-1]
    cells = cells.copy()
    cells[rng.integers(ROWS)] = rng.choice([0.01, 0.29, 1.2, 37, 999, -1])
    return [*columns[:-1], (name, cells)]


def a_plural(rng, columns):
    place = rng.integers(1, len(columns))
    return [(f"{name}s" if at == place else name, cells) for at, (name, cells) in enumerate(columns)]


def a_table_at_the_side(rng, columns):
    def short(*cells):
        return np.array([*cells, *[""] * (ROWS - len(cells))])

    headings = [("", ""), ("class", "n"), ("result", "probability")][rng.integers(3)]
    labels = np.unique(columns[1][1])
    return [*columns, ("", short()), (headings[0], short(*labels)), (headings[1], short("0.65", "0.35"))]


def a_repeated_name(rng, columns):
    name, cells = columns[rng.integers(1, len(columns))]
    place = rng.choice([1, len(columns)])
    return [*columns[:place], (name, rng.permutation(cells)), *columns[place:]]


def as_csv(columns):
    cells = [[name, *(np.round(cells, 6) if holds_scores(cells) else cells)] for name, cells in columns]
    return "\n".join(",".join(map(str, row)) for row in zip(*cells, strict=True))


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("change", [unchanged, in_percent, one_outlier, a_plural, a_table_at_the_side, a_repeated_name])
def test_the_same_figures_or_a_question(shape, change):
    for seed in SEEDS:
        rng = np.random.default_rng(seed)
        columns, auc, accuracy = invent(rng, shape)
        text = as_csv(change(rng, columns))
        analysis = open_analysis(Source("a.csv", text.encode()))
        about = f"seed {seed}: {text[:120]}"
        if analysis.question:
            assert change is not unchanged, about
            continue
        shown = analysis.evaluation.shown
        one_row = 0.02 if change is one_outlier else 1e-9
        assert analysis.evaluation.cases.design.total == ROWS, about
        assert shown.metric("auc").value == pytest.approx(auc, abs=one_row), about
        assert accuracy is None or shown.metric("accuracy").value == pytest.approx(accuracy), about


@pytest.mark.parametrize("name", ["prob", "probability (%)", "probabilidade"])
def test_a_lone_probability_decides_alike_in_percent(name):
    columns, _, _ = invent(np.random.default_rng(0), "score")
    columns = [*columns[:-1], (name, columns[-1][1])]
    texts = (as_csv(columns), as_csv(in_percent(None, columns)))
    fractions, percent = (open_analysis(Source("a.csv", text.encode())).evaluation.shown for text in texts)
    assert (fractions.rule.cutoff, percent.rule.cutoff) == (0.5, 50)
    assert percent.matrix.counts.tolist() == fractions.matrix.counts.tolist()
