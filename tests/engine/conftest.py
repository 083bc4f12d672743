import csv
import io

import numpy as np
import pytest

from engine.analysis import Inputs, analyse_table
from engine.data.formats import read_table
from engine.data.loading import open_source
from engine.data.source import Source
from engine.data.table import Table
from engine.models.fitted import LearningTask
from engine.models.tree.learning import learn_tree
from engine.settings import Costs, LabelRules, ModelColumns, Settings, Setup, TreeSettings
from resources import FOLDER

# The folders and files that the quick tier, `-m "not slow"`, leaves out.
SLOW = {
    "report",
    "api",
    "test_conclusions.py",
    "test_any_dialect.py",
    "test_small_changes.py",
    "test_exports.py",
    "test_user_configuration.py",
    "test_registry.py",
}


def pytest_itemcollected(item):
    if SLOW.intersection(item.nodeid.partition("::")[0].split("/")):
        item.add_marker(pytest.mark.slow)


@pytest.fixture
def analysed():
    """Analyses columns by their names: `y` is the truth, and the models are `p` with `s`, and `q` with `t`."""

    def analyse(columns, models=None, positive=None, labels=None, costs=(), decisions=(), **settings):
        if models is None:
            pairs = [[name if name in columns else None for name in pair] for pair in ("ps", "qt")]
            models = [ModelColumns(*pair) for pair in pairs if any(pair)]
        setup = Setup("y", tuple(models), positive, labels=labels or LabelRules())
        chosen = Settings(setup=setup, costs=Costs(tuple(costs)), **settings)
        for model, decision in decisions:
            chosen = chosen.deciding(model, decision)
        return analyse_table(Inputs(), Table.of(columns), chosen)

    return analyse


@pytest.fixture
def judged(analysed):
    """The same, as far as the evaluation."""

    def judge(*arguments, **options):
        analysis = analysed(*arguments, **options)
        assert analysis.evaluation, str(analysis.question)
        return analysis.evaluation

    return judge


@pytest.fixture
def two_models():
    """Seeded columns for classes 0 and 1, with tied probabilities. The second model is the worse."""

    def invent(seed, rows=300, decimals=2):
        random = np.random.default_rng(seed)
        y = (random.random(rows) < 0.35).astype(int)
        noise = random.standard_normal((2, rows))
        logits = 1.5 * y - 1 + noise[0], 0.8 * y - 0.6 + noise.mean(axis=0)
        s, t = (np.clip(np.round(1 / (1 + np.exp(-logit)), decimals), 0.01, 0.99) for logit in logits)
        return {"y": y, "p": (s >= 0.5).astype(int), "s": s, "q": (t >= 0.45).astype(int), "t": t}

    return invent


@pytest.fixture
def several_classes():
    """Seeded columns for classes c0, c1 and so on, with their model: one probability a class, in 64ths."""

    def invent(seed, rows=300, classes=4):
        random = np.random.default_rng(seed)
        y = random.integers(classes, size=rows)
        weights = np.exp(random.standard_normal((rows, classes)) + 1.2 * np.eye(classes)[y])
        chances = (1 + random.multinomial(64 - classes, weights / weights.sum(axis=1, keepdims=True))) / 64
        names = np.array([f"c{place}" for place in range(classes)])
        columns = {"y": names[y], "p": names[chances.argmax(axis=1)]}
        columns |= {f"of_{name}": chances[:, place] for place, name in enumerate(names)}
        return columns, ModelColumns("p", class_scores=tuple((str(name), f"of_{name}") for name in names))

    return invent


@pytest.fixture
def saved_as_csv(tmp_path):
    """Writes columns, or lines divided by `|`."""

    def save(content, name="results.csv"):
        with (tmp_path / name).open("w", encoding="utf-8", newline="") as file:
            if isinstance(content, str):
                file.write(content.replace("|", "\n") + "\n")
            else:
                csv.writer(file).writerows([list(content), *zip(*content.values(), strict=True)])
        return tmp_path / name

    return save


@pytest.fixture
def analysed_rows():
    def make(rows, name="cases.csv", separator=",", test_source=None, **settings):
        text = io.StringIO()
        csv.writer(text, delimiter=separator).writerows(rows)
        source, chosen = Source(name, text.getvalue().encode()), Settings(**settings)
        return analyse_table(Inputs(source, test_source), read_table(source, chosen.reading), chosen)

    return make


@pytest.fixture
def rain():
    """40 hits, 10 misses, 15 false alarms and 35 rightly left alone, with a score."""
    pairs = [("sim", "sim")] * 40 + [("sim", "não")] * 10 + [("não", "sim")] * 15 + [("não", "não")] * 35
    rows = [
        (true, said, round((0.99 if said == "sim" else 0.49) - at / 250, 4)) for at, (true, said) in enumerate(pairs)
    ]
    return [("true", "predicted", "score"), *rows]


@pytest.fixture
def example():
    return lambda name: read_table(open_source(FOLDER / "examples" / f"{name}.csv"))


@pytest.fixture
def learn():
    def learn(table, target="y", validation="training", *, test=None, costs=(), rules=None, setup=None, **settings):
        table, test = (Table.of(t) if isinstance(t, dict) else t for t in (table, test))
        chosen = TreeSettings(target, validation=validation, **settings)
        return learn_tree(
            LearningTask(table, (setup or Setup()).but(labels=rules or LabelRules()), Costs(costs), test), chosen
        )

    return learn
