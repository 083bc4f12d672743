"""A tree has a section in the report, and a few paragraphs in the printed summary."""

from dataclasses import replace

from engine.base.text import Joined, Text
from engine.evaluation.metrics.emphasis import is_put_away
from engine.features.blocks import Blocks
from engine.features.tree.listings import first_rules, importance_grid, rules_grid, rules_listing
from engine.features.tree.split_explanation import entropy_formula, gains_grid
from engine.features.tree.training_and_test import training_and_test_grid
from engine.features.tree.validation import folds_grid, origin_sentence, scores, spread_sentence
from engine.features.tree.verdicts import verdict
from engine.features.tree.wording import answers_sentence, importance_sentence
from engine.models.tree.fitted import FittedTree
from engine.models.tree.size_selection import error_by_size
from engine.models.tree.split_explanation import explain_split

# what stays readable on a page
_MOST_RULES = 60
_MOST_FOLDS = 1000


def _sentences(fitted: FittedTree) -> list[Text]:
    tree = fitted.tree
    named = (Text("{name}: {score}.", name=name, score=score) for name, score in scores(fitted))
    return [
        Joined(tree.describe().summary, importance_sentence(tree), answers_sentence(fitted)),
        Joined(origin_sentence(fitted), *named),
    ]


def tree_paragraphs(fitted: FittedTree) -> list[Text]:
    """Return what the terminal prints about the tree."""
    return [*_sentences(fitted), *filter(None, [spread_sentence(fitted)]), _root_sentence(fitted)]


def _root_sentence(fitted: FittedTree) -> Text:
    root = explain_split(fitted, 0)
    return Joined(entropy_formula(root.group), verdict(root), between=". ")


def main_tree_blocks(fitted: FittedTree) -> Blocks:
    """Yield the tree in words, as a drawing and as rules, and what matters most in it."""
    from engine.features.tree.tree_chart import page_chart  # a run that only prints should not wait for matplotlib

    tree = fitted.tree
    yield from _sentences(fitted)
    yield training_and_test_grid(fitted)
    yield page_chart(tree)
    yield rules_grid(tree, fitted.costs, first_rules(tree, _MOST_RULES), fitted.tested_counts)
    if tree.leaves > _MOST_RULES:
        yield rules_listing(tree, fitted.costs, fitted.tested_counts)
    if tree.importances:
        yield importance_grid(tree)


def tree_blocks(fitted: FittedTree) -> Blocks:
    """Yield the tree's section of a report, with the working at its root and its validation."""
    # These import matplotlib too.
    from engine.features.tree.regions import regions_chart
    from engine.features.tree.size_selection import offer, sizes_chart

    yield from main_tree_blocks(fitted)
    yield regions_chart(fitted)
    gains = gains_grid(explain_split(fitted, 0))
    if is_put_away("entropy"):
        yield replace(gains, printed=False)
    else:
        yield from (_root_sentence(fitted), gains)
    yield spread_sentence(fitted)
    if fitted.method == "cv":
        yield folds_grid(fitted, _MOST_FOLDS)
    if fitted.settings.chosen_depth is not None and (sizes := error_by_size(fitted)):
        yield offer(sizes)
        yield sizes_chart(sizes)
