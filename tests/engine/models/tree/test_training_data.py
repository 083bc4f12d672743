from dataclasses import replace

import pytest

from engine.data.table import Table
from engine.settings import Settings


def finding(fitted, code):
    return next((finding for finding in fitted.findings if finding.code == code), None)


def declaring(columns, name, **declared):
    table = Table.of(columns)
    return replace(table, columns=tuple(replace(c, **declared) if c.name == name else c for c in table.columns))


def codes(distinct, rows, form="c{}"):
    return [form.format(row % distinct * 7) for row in range(rows)]


@pytest.mark.parametrize(
    ("name", "cells", "left_out"),
    [
        ("n", [1, 2, 3, 4, 5, 6], True),
        ("n", [3, 0, 5, 1, 2, 4], True),
        ("patient_id", [310, 17, 52, 8, 901, 44], True),
        ("who", ["ana", "bia", "caio", "", "eva", "gil"], True),
        ("income", [125, 100, 70, 120, 95, 60], False),
        ("weight", [0.5, 1.5, 2.5, 3.5, 4.5, 5.5], False),
        ("animal", codes(100, 101), True),
        ("who", codes(9, 10), True),
        ("fare code", codes(681, 891), True),
        ("cabin", [*codes(147, 204), *[""] * 687], True),
        ("customer id", codes(90, 100, "{}"), True),
        ("body mass index", codes(25, 30, "{}"), False),
        ("income", codes(90, 100, "{}"), False),
        ("colour", codes(4, 5), False),
        ("month", codes(12, 20), False),
        ("town", codes(200, 891), False),
    ],
)
def test_identifiers_are_left_out_unless_asked_for(learn, name, cells, left_out):
    table = {name: cells, "a": ("pq" * 500)[: len(cells)], "y": ("uuv" * 300)[: len(cells)]}
    fitted = learn(table)
    assert (finding(fitted, "identifier_ignored") is not None) == left_out
    assert len(fitted.tree.attributes) == 2 - left_out
    assert len(learn(table, included=(name,)).tree.attributes) == 2


def test_a_meta_column_is_no_attribute_until_asked_for(learn):
    table = declaring({"keeper": "uuvv", "a": "pppq", "y": "uuvv"}, "keeper", role="meta")
    fitted = learn(table)
    assert fitted.tree.split_attribute(0).name == "a"
    included = finding(fitted, "meta_ignored").remedy.does(Settings(tree=fitted.settings)).tree.included
    assert learn(table, included=included).tree.split_attribute(0).name == "keeper"


@pytest.mark.parametrize("values", [("1", "2", "3"), ("AA", "Aa", "aa"), ("NA", "EU", "NULL")])
def test_declared_categories_get_a_branch_each(learn, values):
    tree = learn(declaring({"a": values * 2, "y": "uvuuvu"}, "a", categories=values)).tree
    assert (tree.attributes[0].categories, tree.leaves, tree.depth) == (values, 3, 1)


def test_a_declared_target_in_digits_is_not_continuous(learn):
    table = declaring({"a": "pq" * 6, "y": [1.5, 2, 3, 4, 5, 6, 7, 8, 9, 9, 9, 9]}, "y", categories=())
    assert len(learn(table).tree.classes) == 9


def test_names_are_left_out_even_if_declared_nominal(learn):
    table = declaring({"n": codes(29, 30, "{}"), "a": "pq" * 15, "y": "uv" * 15}, "n", categories=())
    assert finding(learn(table), "identifier_ignored")


def test_rows_left_out_of_both_files_are_told_with_their_reasons(learn):
    training = replace(Table.of({"a": "ppqqpq", "y": ["u", "u", "v", "v", "NA", "w"]}), totals_rows=(5,))
    fitted = learn(training, validation="test", test={"a": "pq", "y": ["u", ""]})
    assert (fitted.tree.classes, fitted.rows_used, fitted.rows_skipped) == (("u", "v"), 4, 2)
    first, second = (str(finding.text) for finding in fitted.findings if finding.code == "rows_skipped")
    assert first.endswith("2 rows of table: a row of totals (1); “NA” in “y” means missing (1).")
    assert second == "1 row of 2 was left out: “y” is empty."
