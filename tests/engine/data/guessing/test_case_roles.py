import numpy as np
import pytest

import engine
from engine.data.guessing.case_roles import amounts_to_offer, guess_count, role_by_name, role_candidates
from engine.data.table import Table
from engine.settings import ModelColumns, Setup
from main import main

CELLS = {"real": ["sim", "sim", "não", "não"], "previsto": ["sim", "não", "sim", "não"]}


@pytest.mark.parametrize(
    ("role", "names"),
    [
        ("count", "n N Freq quantidade Qtd. n_cases Number_of_patients total Contagem nº_de_casos"),
        ("weight", "weight sample_weight peso_amostral"),
        ("subject", "id patient_id PatientID idcliente Paciente customer sample_id MRN"),
        ("amount", "amount loan_amnt valor_emprestimo EAD"),
        (None, "platelet_count weight_kg site_id number n_children patient_age sample p_value"),
    ],
)
def test_a_name_tells_the_role(role, names):
    assert {name: role_by_name(name) for name in names.split()} == dict.fromkeys(names.split(), role)


@pytest.mark.parametrize(
    ("more", "count"),
    [
        ({"quantidade": [55, 45, 0, 377]}, "quantidade"),
        ({"linha": [1, 2, 3, 4], "Freq": [55, 45, 23, 377], "Percent": [11, 9, 4.6, 75.4]}, "Freq"),
        ({"n": [1, 2, 3, 4]}, None),
        ({"n": [5, 2.5, 3, 4]}, None),
        ({"n": [5, -2, 3, 4]}, None),
        ({"idade": [55, 45, 23, 37]}, None),
        ({"n": [5, 2, 3, 4], "escore": [0.9, 0.4, 0.7, 0.1]}, None),
        ({"n": [5, 2, 3, 4], "previsto": ["sim", "sim", "não", "não"]}, None),
    ],
)
def test_only_a_cross_table_is_counted_unasked(more, count):
    assert guess_count(Table.of(CELLS | more), Setup()) == count


def codes(result):
    return {finding["code"] for finding in result["findings"]}


def test_the_count_is_applied_said_and_can_be_declined(saved_as_csv):
    path = saved_as_csv(CELLS | {"quantidade": [55, 45, 23, 377]})
    counted, declined = engine.evaluate(path), engine.evaluate(path, no_count=True)
    assert (counted["rows"]["used"], counted["rows"]["cases"], declined["rows"]["cases"]) == (4, 500, 4)
    assert "rows_are_counts" in codes(counted) - codes(declined)
    assert "weights_unused" in codes(declined) - codes(counted)


@pytest.mark.parametrize(
    ("name", "values", "code"),
    [
        ("sample_weight", np.linspace(0.5, 2, 300), "weights_unused"),
        ("count", np.arange(300) % 7, "weights_unused"),
        ("weight", np.linspace(50, 110, 300), None),
        ("weight", np.ones(300), None),
        ("total", np.linspace(0.5, 900, 300), None),
        ("n", np.arange(300) + 1, None),
        ("patient_id", np.arange(300) // 3, "subjects_repeat"),
        ("patient_id", np.arange(300), None),
        ("patient_id", [*range(200), *[""] * 100], None),
        ("patient", np.arange(300) % 2, None),
        ("site_id", np.arange(300) % 12, None),
    ],
)
def test_a_column_is_pointed_out_only_when_it_matters(judged, two_models, name, values, code):
    evaluation = judged(two_models(1) | {name: values})
    found = [finding for finding in evaluation.findings() if finding.code in ("weights_unused", "subjects_repeat")]
    assert [finding.code for finding in found] == ([code] if code else [])
    for remedy in filter(None, (finding.remedy for finding in found)):
        assert name in {*remedy.does(evaluation.settings).setup.columns} ^ {*evaluation.settings.setup.columns}


def test_each_role_is_offered_the_columns_that_can_play_it(two_models):
    rows = np.arange(300)
    more = {
        "age": 20 + rows % 50,
        "Freq": rows % 4,
        "site": ["a", "b"] * 150,
        "patient": rows // 2,
        "loan_amount": rows / 4,
    }
    offered = role_candidates(Table.of(two_models(1) | more), Setup("y", (ModelColumns("p", "s"),)))
    assert (offered.counts[0], offered.subjects[0], offered.amounts[0]) == ("Freq", "patient", "loan_amount")
    assert {"site", "loan_amount", "y"}.isdisjoint(offered.counts)
    assert {"site", "y", "p"}.isdisjoint(offered.amounts)


@pytest.mark.parametrize(
    ("option", "cell", "cause"),
    [
        ("count", "-2", "count in “x” is “-2”"),
        ("count", "1.5", "“1.5”"),
        ("count", "few", "“few”"),
        ("amount", "lots", "amount in “x” is “lots”"),
    ],
)
def test_a_cell_that_cannot_be_used_is_refused_with_its_line(saved_as_csv, option, cell, cause):
    with pytest.raises(engine.Problem, match=f"On line 4, .*{cause}"):
        engine.evaluate(saved_as_csv(CELLS | {"x": [5, "", cell, 4]}), **{option: "x"})


@pytest.mark.parametrize(("option", "cases"), [("--no-count", 4), ("--subject=lote", 500)])
def test_a_saved_analysis_keeps_its_own_count(saved_as_csv, tmp_path, option, cases):
    path, saved = saved_as_csv(CELLS | {"lote": [1, 1, 2, 2], "n": [55, 45, 23, 377]}), tmp_path / "kept.gabarito"
    assert main(["evaluate", str(path), option, "--save", str(saved), "--json"]) == 0
    assert engine.evaluate(saved)["rows"]["cases"] == cases


def test_a_yes_or_no_mark_is_not_offered_as_an_amount():
    columns = {"y": ["bad", "good"] * 3, "policy": [1, 0, 0, 1, 1, 1], "due": [829.1, 228.2, 366.9, 162.3, 102.9, 125]}
    assert amounts_to_offer(Table.of(columns), Setup("y")) == ["due"]
