"""How each attribute's values are renamed or taken as missing. The classes' label rules have no say in it.

An attribute is a predictor column of a fitted model, and the target is the column of true classes. `LabelRules` say how
cells are read: `renames` such as ("Y", "yes"), values to take as `missing`, values such as "NA" to `keep` as real, and
whether spellings must be `exact` to match. The target has one set, and each attribute its own, so that renaming the
class "1" to "sick" leaves a 1 in other columns alone. A finding is a note to the user, and its remedy a one-click fix.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from engine.base.findings import Finding, Remedy, Severity
from engine.base.text import Text
from engine.data.label_findings import label_findings, look_alikes
from engine.data.labels import Labels, label_key
from engine.data.missing import is_missing
from engine.data.personal import value_of
from engine.data.table import Column, Table, name_key
from engine.models.attributes import Attribute
from engine.settings import LabelRules, Settings
from engine.settings.learning import LearningSettings

ByColumn = tuple[tuple[str, LabelRules], ...]


def rules_for(column: Column, settings: LearningSettings, target: Labels) -> LabelRules:
    """Return the rules by which an attribute's cells are read.

    These are the user's rules for that column. Where the file itself declares the column's categories, they are values
    as they stand: NA is not missing, nor is Aa the same as AA.
    """
    declared = tuple(dict.fromkeys(value for value in column.categories or () if value.strip() not in ("", "?")))
    exact = target.rules.exact or len(set(map(label_key, declared))) < len(declared)
    users_rules = (rules for name, rules in settings.attribute_rules if name_key(name) == name_key(column.name))
    return _joined(LabelRules(keep=tuple(filter(is_missing, declared)), exact=exact), *users_rules)


def spelling_findings(target: Labels, attributes: Sequence[Labels]) -> Iterator[Finding]:
    """Yield the findings on spellings, with remedies that merge look-alikes only in the column that has them."""
    for finding in label_findings(target, *attributes):
        if finding.code == "labels_look_alike" and finding.remedy:
            merges = tuple((labels.columns[0].name, _look_alike_merges(labels)) for labels in attributes)
            merge_all = partial(_with_rules_added, _look_alike_merges(target), merges)
            yield replace(finding, remedy=replace(finding.remedy, does=merge_all))
        else:
            yield finding


def rule_findings(target: Labels, table: Table, attributes: Sequence[Attribute]) -> Iterator[Finding]:
    """Yield findings on the values that an attribute's rules change, and those that a class rule seems meant for.

    A class rule seems meant for an attribute if it names a value that the attribute has and the target does not.
    """
    unused_class_rules = rules_without(target.rules, target.columns[0].spellings.values)
    changed = []
    spared = []  # each attribute's name, with the class rules that name its values but are not applied to it
    for attribute in attributes:
        name = attribute.name
        column = table.column(attribute.name)
        changed_values = _values_changed_by(_rules_affecting(column, attribute, attribute.label_rules))
        if changed_values:
            changed.append(_values_in(column, changed_values))
        unapplied = _rules_affecting(column, attribute, rules_without(unused_class_rules, changed_values))
        if _values_changed_by(unapplied) and not _are_own_words_for_classes(unapplied, column, target):
            spared.append((name, unapplied))
    if changed:
        text = Text("The model renames these values, or takes them as missing: {values}.", values=changed)
        remedy = Remedy(Text("Use the file's values"), _without_attribute_rules)
        yield Finding("attribute_values_changed", Severity.NOTE, text, remedy)
    if spared:
        text = Text(
            "Label edits apply to the classes only, so the model takes these values as they are: {values}.",
            values=[_values_in(table.column(name), _values_changed_by(rules)) for name, rules in spared],
        )
        remedy = Remedy(Text("Edit these too"), partial(_with_rules_added, LabelRules(), tuple(spared)))
        yield Finding("label_rule_names_attribute", Severity.WARNING, text, remedy)


def _are_own_words_for_classes(rules: LabelRules, column: Column, target: Labels) -> bool:
    """Tell whether some rules only say which class each of a column's own words means, as "Refused" means "bad".

    Such a column holds a model's or a policy's answers. The rules are for judging those, and a tree needs none of them.
    """
    classes = set(map(label_key, target.names))
    meant = {label_key(new) for _, new in rules.renames}
    has_own_words = classes.isdisjoint(map(label_key, column.spellings.values))
    return has_own_words and len(meant) > 1 and meant <= classes and not rules.missing


def _values_in(column: Column, values: Sequence[str]) -> Text:
    return Text("{values:q} in {column:q}", values=[value_of(column, value) for value in values], column=column.name)


def _values_changed_by(rules: LabelRules) -> list[str]:
    """Return the values that some rules rename or take as missing."""
    return list(dict.fromkeys([*(old for old, _ in rules.renames), *rules.missing]))


def rules_without(rules: LabelRules, values: Iterable[str]) -> LabelRules:
    """Return the rules, less those about the given values."""
    if not (rules.renames or rules.keep or rules.missing):
        return rules
    keys = {label_key(value, exact=rules.exact) for value in values}
    renames = tuple((old, new) for old, new in rules.renames if label_key(old, exact=rules.exact) not in keys)
    keep, missing = (
        tuple(value for value in listed if label_key(value, exact=rules.exact) not in keys)
        for listed in (rules.keep, rules.missing)
    )
    return LabelRules(renames, keep, missing, rules.exact)


def _rules_affecting(column: Column, attribute: Attribute, rules: LabelRules) -> LabelRules:
    """Return the rules that would change a cell of the column. Numbers are not renamed."""
    rules = rules.but(keep=(), renames=() if attribute.categories is None else rules.renames)
    if not _values_changed_by(rules):
        return rules
    absent_values = _values_changed_by(rules_without(rules, column.spellings.values))
    return rules_without(rules, absent_values)


def _joined(rules: LabelRules, *others: LabelRules) -> LabelRules:
    for more in others:
        rules = LabelRules(
            rules.renames + more.renames, rules.keep + more.keep, rules.missing + more.missing, rules.exact
        )
    return rules


def _look_alike_merges(labels: Labels) -> LabelRules:
    """Return rules that rename every spelling of a rare label to the commoner label that it looks like."""
    spellings = labels.columns[0].spellings.values
    return LabelRules(
        tuple(
            (spellings[place], labels.names[common])
            for rare, common in look_alikes(labels)
            for place in np.flatnonzero(labels.spelling_codes[0] == rare)
        )
    )


def _with_rules_added(for_classes: LabelRules, by_column: ByColumn, settings: Settings) -> Settings:
    learning = settings.learning
    added = tuple((name, rules) for name, rules in by_column if _values_changed_by(rules))
    settings = settings.with_learning(learning and learning.but(attribute_rules=learning.attribute_rules + added))
    return settings.with_labels(_joined(settings.setup.labels, for_classes)) if for_classes.renames else settings


def _without_attribute_rules(settings: Settings) -> Settings:
    return settings.with_learning(settings.learning and settings.learning.but(attribute_rules=()))
