"""Ordered classes stand in their order, and get weighted kappa and agreement within one grade."""

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from pytest import approx
from sklearn.metrics import cohen_kappa_score
from statsmodels.stats.inter_rater import cohens_kappa
from statsmodels.stats.proportion import proportion_confint

import engine
from engine.analysis import Inputs, analyse
from engine.api.options import Options
from engine.api.run import run
from engine.data.grades import usual_ladder
from engine.data.ordered_classes import with_class_order
from engine.features.overview.summary import one_sentence
from engine.report.json_result import json_result
from engine.settings import Costs, Settings, TypedMatrices
from engine.storage.saved_analysis import save_analysis
from engine.workflow.editing import renaming

KEYS = ("kappa_linear", "kappa_quadratic", "within_one_grade")
CROSSES = np.array(["neg", "+", "++", "+++"])
RANDOM = np.random.default_rng(3)
FIRST = RANDOM.integers(4, size=300)
SECOND = np.clip(FIRST + RANDOM.normal(0, 0.8, 300).round().astype(int), 0, 3)


def table(names=CROSSES, first=FIRST, second=SECOND):
    return pd.DataFrame({"a": np.array(names)[first], "b": np.array(names)[second]})


def judged(rows, **options):
    return engine.evaluate(rows, truth="a", predicted="b", **options)


def metrics(result):
    return {key: next(iter(result["models"].values()))["metrics"][key] for key in KEYS}


def values(result):
    return [metric["value"] for metric in metrics(result).values()]


def wanted(first=FIRST, second=SECOND, grades=4, weights=None):
    kappas = [
        cohen_kappa_score(first, second, labels=range(grades), weights=kind, sample_weight=weights)
        for kind in ("linear", "quadratic")
    ]
    return approx([*kappas, np.average(abs(first - second) <= 1, weights=weights)])


def has_note(result):
    return any(finding["code"] == "grades_read" for finding in result["findings"])


@pytest.mark.parametrize(
    "names",
    [
        "neg|+|++|+++",
        "-|1+|2+|3+",
        "Negativo|Traços|+|++",
        "-1|0|1|2",
        "0|0,5|1|1,5",
        "8|9|10|11",
        "I|II|III|IV",
        "Grau 7|Grau 8|Grau 9|Grau 10",
        "1st grade|2nd grade|3rd grade|4th Grade",
        "1º grau|2º grau|3° grau|4o grau",
        "None|MILD|Moderate|severe",
        "ausente|leve|moderada|grave",
        "muito baixo|baixo|médio|alto",
        "very low|low|normal|high",
        "BI-RADS 3|BI-RADS 4A|BI-RADS 4B|BI-RADS 5",
        "F0|F1|F2|F3",
        "G1|G2|G3|G4",
        "Normal|CIN 1|CIN 2|CIN 3",
        "NIC I|NIC II|NIC III|NIC IV",
    ],
)
def test_usual_grades_stand_in_order_and_match_scikit_learn(names):
    result = judged(table(names.split("|")))
    assert result["setup"]["classes"] == names.split("|")
    assert values(result) == wanted() and has_note(result)


@pytest.mark.parametrize(
    ("labels", "ladder"),
    [
        ("+++ neg +", "neg + _ +++"),
        ("1 2 5", "1 2 _ _ 5"),
        ("IV I II", "I II _ IV"),
        ("severe none mild", "none mild _ severe"),
        ("negative low high", "negative low high"),
        ("0 25 75 100", "0 25 _ 75 100"),
        ("0 10 20", "0 10 20"),
        ("1 2 4 8", "1 2 4 8"),
        ("101 205 330", "101 205 330"),
        ("T4 T1 T2", "T1 T2 _ T4"),
        ("T1 N2 M3", None),
        ("++ 2+ neg", None),
        ("cat dog high", None),
    ],
)
def test_a_grade_that_nobody_used_keeps_its_rung(labels, ladder):
    found = usual_ladder(labels.split())
    assert (found and " ".join(rung or "_" for rung in found)) == ladder


def test_numbers_after_an_unknown_prefix_are_grades_only_if_the_mistakes_keep_to_neighbours():
    names = ["T1", "T2", "T3", "T4"]
    near = [(true, said) for true in range(4) for said in range(4) if abs(true - said) < 2]
    anywhere = [(true, said) for true in range(4) for said in range(4)]
    for pairs in (near, anywhere):
        rows = pd.DataFrame([(names[true], names[said]) for true, said in pairs * 20], columns=["true", "predicted"])
        assert has_note(engine.evaluate(rows)) == (pairs is near)


def test_an_unused_grade_counts_as_a_step():
    first, second = (np.where(grades == 2, 3, grades) for grades in (FIRST, SECOND))
    assert values(judged(table(CROSSES, first, second))) == wanted(first, second)
    colours = ["pale", "straw", "amber", "brown"]
    assert values(judged(table(colours, first, second), grades={"a": colours})) == wanted(first, second)


def test_the_intervals_are_those_of_statsmodels_in_a_large_sample():
    counts = pd.crosstab(FIRST, SECOND).to_numpy() * 10
    rows = table().value_counts().mul(10).rename("n").reset_index()
    found = metrics(judged(rows, count="n"))
    for kind in ("linear", "quadratic"):
        usual = cohens_kappa(counts, wt=kind)
        ends = {"value": usual.kappa, "low": usual.kappa_low, "high": usual.kappa_upp}
        assert found[f"kappa_{kind}"] == approx(ends, abs=0.003)
    near = found["within_one_grade"]
    wilson = proportion_confint(10 * np.sum(abs(FIRST - SECOND) <= 1), 3000, method="wilson")
    assert (near["low"], near["high"]) == approx(wilson)


def test_copies_of_a_subject_add_nothing_and_full_agreement_keeps_some_doubt():
    once = metrics(judged(table()))
    thrice = metrics(judged(pd.concat([table().assign(patient=range(300))] * 3), subject="patient"))
    for key in KEYS:
        assert thrice[key] == approx(once[key], abs=0.005)
    agreeing = metrics(judged(table(CROSSES, FIRST[:20], FIRST[:20])))["kappa_linear"]
    assert agreeing["low"] < 0.9 and agreeing["value"] == agreeing["high"] == 1


def test_they_are_at_the_real_prevalence():
    is_top = FIRST == 3
    weights = np.where(is_top, 0.05 / is_top.mean(), 0.95 / (1 - is_top.mean()))
    found = judged(table(), positive="+++", prevalence=0.05)["models"]["b"]["at_prevalence"]["metrics"]
    assert [found[key]["value"] for key in KEYS] == wanted(weights=weights)
    assert all(found[key]["low"] < found[key]["value"] < found[key]["high"] for key in KEYS)


def test_classes_with_no_order_get_none():
    for result in (judged(table(["cat", "dog", "fox", "owl"])), judged(table(), grades={"a": ""})):
        assert values(result) == [None] * 3 and not has_note(result)
    lacking = judged(table(), grades={"a": "neg,+,++"})
    assert values(lacking) == [None] * 3 and "lacks “+++”" in str(lacking["findings"])


def test_numbers_that_may_be_codes_do_not_lead():
    answers = np.where(RANDOM.random(300) < 0.7, FIRST, RANDOM.integers(4, size=300))
    rows = table(range(4), FIRST, answers)
    assert values(judged(rows)) == wanted(FIRST, answers) and not has_note(judged(rows))
    assert has_note(engine.evaluate(rows.rename(columns={"b": "Reader 2"}), truth="a", predicted="Reader 2"))


def test_a_typed_matrix_is_put_in_order_and_its_costs_follow_their_classes():
    typed_order = [1, 3, 0, 2]
    counts = pd.crosstab(FIRST, SECOND).to_numpy()[np.ix_(typed_order, typed_order)]
    typed = TypedMatrices(tuple(CROSSES[typed_order].tolist()), (("m", tuple(map(tuple, counts.tolist()))),))
    settings = Settings(typed=typed, costs=Costs((("+++", "++", 50.0),)))
    cost = np.sum(FIRST != SECOND) + 49 * np.sum((FIRST == 3) & (SECOND == 2))
    ordered = analyse(Inputs(), settings)
    assert values(json_result(ordered)) == wanted()
    for ladder in (CROSSES[::-1].tolist(), ()):
        shown = analyse(Inputs(), with_class_order("", ladder, settings)).evaluation.shown
        assert shown.matrix.names == (tuple(ladder) or typed.classes)
        assert shown.matrix.total_cost == ordered.evaluation.shown.matrix.total_cost == cost


def test_an_order_of_ones_own_leads_the_summary_and_outlives_saving_and_renaming(tmp_path):
    colours = ["pale", "straw", "amber", "brown"]
    table(colours).to_csv(tmp_path / "t.csv", index=False)
    first = run(tmp_path / "t.csv", Options(truth="a", grades={"a": colours}), learning=False, keep_bytes=True)
    assert str(one_sentence(first.evaluation.shown)).startswith("Weighted kappa is 0.")
    save_analysis(first, tmp_path / "t.gabarito")
    assert values(engine.evaluate(tmp_path / "t.gabarito")) == wanted()
    renamed = analyse(first.inputs, renaming(first.settings, ["pale"], "white", "pale"), first)
    assert renamed.evaluation.classes.names == ("white", *colours[1:])


@pytest.mark.parametrize(
    "scale",
    ["poor fair good excellent", "ruim regular bom ótimo", "never rarely often always", "no mild moderate severe"],
)
def test_ratings_in_words_are_grades(scale):
    result = judged(table(scale.split()))
    assert result["setup"]["classes"] == scale.split()
    assert values(result)[0] == approx(cohen_kappa_score(FIRST, SECOND, weights="linear"))


@pytest.mark.parametrize(
    ("names", "used", "options"),
    [(CROSSES, (0, 2), {}), (CROSSES, (1, 2), {}), (list("wxyz"), (0, 3), {"grades": {"a": "w,x,y,z"}})],
)
def test_a_reader_who_used_two_grades_still_has_a_weighted_kappa(names, used, options):
    first = np.where(FIRST < 2, *used)
    result = judged(table(names, first), **options)
    assert result["setup"]["classes"] == list(names)
    assert values(result)[0] == approx(cohen_kappa_score(first, SECOND, weights="linear"))


@pytest.mark.parametrize(
    "names", ["negative|weak positive|positive", "non-reactive|weak reactive|reactive", "bad|fair|good"]
)
def test_a_diagnosis_of_yes_or_no_is_no_grade(names):
    result = judged(table(names.split("|"), np.where(FIRST < 2, 0, 2), SECOND.clip(0, 2)))
    assert result["setup"]["positive"] is not None
    assert values(result)[0] is None


def test_value_labels_stand_in_the_order_of_their_codes(tmp_path):
    labels = dict(enumerate(["benign", "atypical", "suspicious", "malignant"]))
    coded = pd.DataFrame({"a": FIRST, "b": SECOND}, dtype=float)
    pyreadstat.write_sav(coded, str(tmp_path / "readers.sav"), variable_value_labels={"a": labels, "b": labels})
    result = judged(tmp_path / "readers.sav")
    assert result["setup"]["classes"] == list(labels.values())
    assert values(result)[0] == approx(cohen_kappa_score(FIRST, SECOND, weights="linear"))
