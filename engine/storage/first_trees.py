"""Make a decision tree that was saved in file format 1 grow the same today, when its analysis is opened again.

Format 1 treated the attributes (the predictor columns) differently in three ways:

- It applied the classes' label rules, which rename values or declare them missing, to every attribute too.
- It took cells such as 125K and <0.01 for words, which are read as numbers today.
- It used id-like columns in which some value repeats, and columns that the file marks as remarks (role "meta").

Each is restated as per-column choices in today's settings, so the learner needs no special case. This is the only
migration that must look at the table. An encoded column has a code for each row, in which 0 means missing.
"""

from collections.abc import Sequence

import numpy as np

from engine.analysis import Inputs
from engine.analysis.tables import prepared_table
from engine.data.labels import label_key
from engine.data.missing import is_missing
from engine.data.numbers import read_numbers
from engine.data.table import Column, Table
from engine.models.attribute_rules import rules_without
from engine.models.attributes import as_categories, as_numbers, is_identifier
from engine.models.labelled_rows import read_labels
from engine.settings import LabelRules, Settings, Setup, TreeSettings

_STRAY_WORDS = 0.1  # format 1 allowed a numeric column this many words for each number
_FEWEST_NUMBERS_BESIDE_WORDS = 12  # and then required this many distinct numbers


def grown_as_at_first(settings: Settings, inputs: Inputs, marks: Sequence[tuple[int, LabelRules, bool]]) -> Settings:
    """Return settings under which the marked trees grow as they did in format 1.

    Each mark holds a tree's place (0 for the main tree, then those kept for comparison), the classes' label rules that
    its attributes inherited, and whether it also read numbers and chose columns as format 1 did.
    """
    assert settings.tree
    table = prepared_table(inputs, settings)
    trees = [settings.tree, *settings.tree.kept]
    for place, rules, first_reading in marks:
        if table.find(trees[place].target):
            trees[place] = _with_inherited_rules(trees[place], table, rules)
            if first_reading:
                trees[place] = _with_first_reading(trees[place], table, settings.setup)
    return settings.but(tree=trees[0].but(kept=tuple(trees[1:])))


def _with_inherited_rules(tree: TreeSettings, table: Table, rules: LabelRules) -> TreeSettings:
    """Give the classes' label rules to each attribute that has a value which they name."""
    target = table.column(tree.target)
    rules = rules_without(rules, target.spellings.values)
    named = (*(old for old, _ in rules.renames), *rules.keep, *rules.missing)
    keys = {label_key(value, exact=rules.exact) for value in named}
    if not keys:
        return tree
    concerned = (
        column
        for column in table.columns
        if column is not target and any(label_key(cell, exact=rules.exact) in keys for cell in column.spellings.values)
    )
    return tree.but(attribute_rules=(*((column.name, rules) for column in concerned), *tree.attribute_rules))


def _with_first_reading(tree: TreeSettings, table: Table, setup: Setup) -> TreeSettings:
    """Take each column as format 1 did: as numbers or as categories, and as used or left out."""
    _, _, left_out = read_labels(table, tree.target, setup)
    rows = left_out.used_rows()
    not_attributes = {table.find(name) for name in (tree.target, *tree.ignored)}
    for column in table.columns:
        if column in not_attributes:
            continue
        rules = dict(tree.attribute_rules).get(column.name, LabelRules(exact=setup.labels.exact))
        coded = as_numbers(table, column, rules)
        if coded and (words := _words_now_numbers(table, column, coded.codes > 0)):
            # Format 1 either took those cells as missing numbers, or took the whole column as categories.
            if _was_a_number(table, column):
                tree = tree.but(attribute_rules=(*tree.attribute_rules, (column.name, LabelRules(missing=words))))
            else:
                tree = tree.taking(column.name, as_categories=True)
                coded = None
        coded = coded or as_categories(column, rules)
        codes = coded.codes[rows][coded.codes[rows] > 0]
        looks_like_an_id = is_identifier(coded, rows, None)
        if looks_like_an_id and len(np.unique(codes)) == len(codes):  # only those with no repeat were left out
            tree = tree if column.name in tree.included else tree.using(column.name, used=False)
        elif looks_like_an_id or column.role == "meta":
            tree = tree.using(column.name, used=True)
    return tree


def _words_now_numbers(table: Table, column: Column, is_number: np.ndarray) -> tuple[str, ...]:
    """Return the cells, such as 125K, that were words in format 1 and are read as numbers today."""
    rows = np.flatnonzero(np.isnan(read_numbers(table, column).values) & is_number)
    return tuple(cell for cell in column.take(rows).spellings.values if not is_missing(cell))


def _was_a_number(table: Table, column: Column) -> bool:
    """Tell whether format 1 took a column for numbers in spite of the words among them."""
    read = read_numbers(table, column)
    numbers = read.values[~np.isnan(read.values)]
    return read.words <= _STRAY_WORDS * len(numbers) and len(np.unique(numbers)) >= _FEWEST_NUMBERS_BESIDE_WORDS
