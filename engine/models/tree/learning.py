"""From a labelled table to a tree and its validation, using again whatever an earlier one has that still holds."""

import time
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from engine.data.table import Table
from engine.evaluation.costs.cost_matrix import cost_matrix, default_costs, share_matrix
from engine.models.tree.costs import TreeCosts
from engine.models.tree.fitted import FittedTree
from engine.models.tree.growing import GrowthRules, Sample
from engine.models.tree.pruning import FEWEST_IN_A_LEAF, grow_and_prune
from engine.models.tree.training_data import TrainingData, read_training_data, tree_setup
from engine.models.tree.tree import routes_of
from engine.models.tree.validation import leave_one_out_seconds, on_folds, on_test_file, on_training_rows
from engine.problems import Question
from engine.progress import Checkpoint, unwatched
from engine.settings import Costs, Setup, TreeSettings
from engine.settings.tree import DEALING
from engine.text import Text

_READING = ("target", "ignored", "included", "as_categories", "attribute_rules")


def learn_tree(
    table: Table,
    settings: TreeSettings,
    setup: Setup,
    costs: Costs,
    test: Table | None,
    previous: FittedTree | None = None,
    checkpoint: Checkpoint = unwatched,
) -> FittedTree:
    """If all of `previous` still holds, it is returned."""
    if settings.validated_by == "test" and test is None:
        raise Question(Text("Choose the test file, or another way to validate the tree."), "tree")
    earlier = [previous, *previous.kept] if previous else []
    fitted: list[FittedTree] = []
    for own in (settings, *settings.kept_trees):
        fitted.append(_fit(table, own, tree_setup(setup), costs, test, [*earlier, *fitted], checkpoint))
    return fitted[0] if fitted == earlier else replace(fitted[0], kept=tuple(fitted[1:]))


def leave_one_out_time(table: Table, settings: TreeSettings, setup: Setup, checkpoint: Checkpoint) -> tuple[int, float]:
    """How many trees leave-one-out would grow, and in about how many seconds."""
    estimates = []
    for own in (settings, *settings.kept_trees):
        data = read_training_data(table, own, setup, checkpoint)
        estimates.append(leave_one_out_seconds(data, own, growth_rules(own, data), checkpoint))
    return sum(trees for trees, _ in estimates), sum(seconds for _, seconds in estimates)


def growth_rules(settings: TreeSettings, data: TrainingData) -> GrowthRules:
    depths = [settings.max_depth, settings.chosen_depth if settings.edits else None]
    depth = min((depth for depth in depths if depth is not None), default=None)
    pruned = settings.learner == "pruned"
    min_leaf = max(settings.min_leaf, FEWEST_IN_A_LEAF if pruned else 1)
    return GrowthRules(pruned, depth, min_leaf, routes_of(settings.edits, data.encoded.attributes))


def _fit(
    table: Table,
    settings: TreeSettings,
    setup: Setup,
    costs: Costs,
    test: Table | None,
    earlier: Sequence[FittedTree],
    checkpoint: Checkpoint,
) -> FittedTree:
    earlier = [e for e in earlier if e.data.table is table and e.data.setup == setup and _agree(e, settings, _READING)]
    data = earlier[0].data if earlier else read_training_data(table, settings, setup, checkpoint)
    rules, method, started = growth_rules(settings, data), settings.validated_by, time.perf_counter()
    earlier = [e for e in earlier if e.data is data and growth_rules(e.settings, data) == rules]
    if earlier:
        grown = earlier[0].grown
    else:
        growing = partial(checkpoint, Text("Growing the tree"), None)
        grown = grow_and_prune(data, [Sample(data.rows, data.counts)], rules, growing)

    if earlier := [e for e in earlier if _same_validation(e, settings, test)]:
        validation = earlier[0].validation
    elif method == "test" and test is not None:
        validation = on_test_file(data, grown, test)
    elif method == "training":
        validation = on_training_rows(data, grown)
    else:
        # Leave-one-out grows only a part of each of ID3's trees.
        seconds = 0 if method == "loo" and not rules.binary else time.perf_counter() - started
        validation = on_folds(data, settings, rules, checkpoint, seconds)

    own_costs = _own_costs(costs, validation.classes, setup)
    if same := [e for e in earlier if (e.settings, e.costs) == (settings, own_costs)]:
        return same[0]
    checkpoint(Text("Scoring the tree"))
    return FittedTree.of(settings, data, grown, validation, own_costs)


def _own_costs(costs: Costs, classes: Sequence[str], setup: Setup) -> TreeCosts | None:
    if costs == Costs():
        return None
    own = TreeCosts(cost_matrix(costs, classes, setup.labels), share_matrix(costs, classes, setup.labels))
    return None if own == TreeCosts(default_costs(len(classes))) else own


def _same_validation(earlier: FittedTree, settings: TreeSettings, test: Table | None) -> bool:
    if earlier.method != settings.validated_by:
        return False
    return earlier.validation.table is test if earlier.method == "test" else _agree(earlier, settings, DEALING)


def _agree(earlier: FittedTree, settings: TreeSettings, fields: Sequence[str]) -> bool:
    return all(getattr(earlier.settings, name) == getattr(settings, name) for name in fields)
