import numpy as np
import pytest

from engine.api.opening import open_example
from engine.base.text import Text
from engine.evaluation.row_outcomes import RowFilter
from engine.features.blocks import Grid
from engine.features.compare.side_by_side import side_by_side
from engine.features.cutoff.advice import savings
from engine.features.cutoff.choices import choices_grid
from engine.features.cutoff.slider import Stops, typed_cutoff
from engine.features.methods.facts import setup_facts
from engine.features.overview.findings import cheaper_cutoff
from engine.features.overview.matrix import confusion_grid
from engine.features.overview.summary import summary
from engine.features.registry import Features
from engine.features.rows.rows_view import RowsView
from engine.workflow.examples import EXAMPLES

SMALL = {"y": [1, 1, 0, 0, 0], "p": [1, 0, 1, 0, 0], "s": [0.9, 0.4, 0.6, 0.1, 0.2]}


def example(key):
    return open_example(next(example for example in EXAMPLES if example.key == key)).evaluation


def cells(grid):
    return [[str(cell) for cell in row] for row in grid.rows]


def test_the_summary_and_matrix_of_the_worked_examples():
    rain = example("rain").shown
    assert str(summary(rain)).startswith("Catches 40 of 50 “rain”, and wrongly flags 15 of 50 “no rain”.")
    assert [row[1:] for row in cells(confusion_grid(rain))] == [
        ["40", "10", "50"],
        ["15", "35", "50"],
        ["55", "45", "100"],
    ]
    assert cells(confusion_grid(rain, "of_true"))[0][1:] == ["80.0%", "20.0%", "100.0%"]
    rare = str(summary(example("rare").shown))
    assert rare.startswith("Misses every “actual = 1” (0 of 10 caught)") and "99.9" not in rare
    assert "The more accurate model is the dearer one: “M2”" in str(side_by_side(example("m1_m2"), []).headline)


def test_costs_beside_the_fixed_answers_and_the_cheaper_cutoff(judged):
    model_result = judged(SMALL, costs=[("1", "0", 20.0)]).shown
    assert "costs 21. Flagging everyone would cost 3, and flagging no one would cost 40." in str(savings(model_result))
    assert cheaper_cutoff(model_result) is None  # it costs 1 only on the five rows that chose it
    tenfold = judged({name: column * 10 for name, column in SMALL.items()}, costs=[("1", "0", 20.0)]).shown
    assert str(cheaper_cutoff(tenfold).text) == (
        "Cross-validated, deciding by “s” ≥ 0.4 would cost 10. On these rows it is the cheapest cut-off, and costs 10."
    )
    assert [row[2] for row in cells(choices_grid(model_result))] == ["21", "1", "1", "1", "3", "40"]
    assert cheaper_cutoff(judged(SMALL).shown) is None


def test_a_cell_leads_to_its_rows(judged):
    view = RowsView.of(judged(SMALL), RowFilter("cell", ("1", "0")))
    assert [[str(view.cell(place, column)) for column in range(3)] for place in range(len(view.picked))] == [
        ["3", "wrong (FN)", "0"]
    ]


def test_the_slider_runs_through_the_observed_scores(judged):
    sweep = judged(SMALL).shown.cutoff_sweep
    assert [Stops(sweep).cutoff(stop) for stop in range(Stops(sweep).last + 1)] == [0.1, 0.2, 0.4, 0.6, 0.9, None]
    assert [typed_cutoff(typed, sweep) for typed in ("0,4", " ")] == [0.4, None]


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize(
    "columns",
    [
        SMALL | {"t": [1, 1, 1, 1, 1]},
        {"y": [1], "s": [3]},
        {"y": [0, 0], "p": [0, 1], "s": [0.1, 0.7], "t": [5, 6]},
        {"y": [1, 0, 1, 0], "s": [np.inf, np.inf, -np.inf, -np.inf]},
        {"y": "aabc", "p": "adbb", "q": "aaaa"},
    ],
)
@pytest.mark.parametrize("costs", [(), [("1", "1", -3.0), ("1", "0", 0.0), ("a", "b", -1.0)]])
def test_every_sentence_and_grid_reads_on_awkward_files(analysed, columns, costs):
    analysis = analysed(columns, costs=costs, group_by="y", prevalence=0.1)
    features = Features(analysis)
    for block in (block for key in features.section_titles() for block in features.section_blocks(key)):
        if isinstance(block, Grid):
            assert {len(row) for row in block.rows} == {len(block.header)}, block.key
        shown = str(cells(block)) if isinstance(block, Grid) else str(block) if isinstance(block, Text) else ""
        assert not any(slip in shown for slip in ("nan", "None", "{")), shown


def test_a_trees_probabilities_are_shown_rounded_and_exported_whole():
    view = RowsView.of(example("payers"), RowFilter())
    place = view.table.names.index("By hand p(Sim)")
    shown = {view.cell(row, len(view.leading) + place) for row in range(10)}
    assert shown == {"0.000", "0.667", "1.000"}
    assert 2 / 3 in next(view.listing().batches()).column(len(view.leading) + place).to_pylist()


def test_the_facts_price_two_mistakes_in_words(analysed):
    facts = {str(name): str(value) for name, value in setup_facts(analysed(SMALL, costs=[("1", "0", 20.0)]))}
    assert facts["Costs"] == "A miss costs 20, a false alarm 1"
