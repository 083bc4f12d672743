"""The tree's section of a report."""

from engine.features.blocks import Block, Section
from engine.features.tree.listings import first_rules, importance_grid, rules_grid, rules_listing
from engine.features.tree.split_explanation import entropy_formula, gains_grid
from engine.features.tree.validation import folds_grid, origin_sentence, scores, spread_sentence
from engine.features.tree.verdicts import verdict
from engine.features.tree.wording import answers_sentence, importance_sentence, tree_summary
from engine.models.tree.fitted import FittedTree
from engine.models.tree.size_selection import error_by_size
from engine.models.tree.split_explanation import explain_split
from engine.text import Joined, Text

_MOST_RULES, _MOST_FOLDS = 60, 1000  # what stays readable on a page


def _sentences(fitted: FittedTree) -> list[Text]:
    tree, named = fitted.tree, (Text("{name}: {score}.", name=name, score=score) for name, score in scores(fitted))
    return [
        Joined(tree_summary(tree), importance_sentence(tree), answers_sentence(fitted)),
        Joined(origin_sentence(fitted), *named),
    ]


def tree_digest(fitted: FittedTree) -> list[Text]:
    """What the terminal prints."""
    return [*_sentences(fitted), *filter(None, [spread_sentence(fitted)]), _root_sentence(fitted)]


def _root_sentence(fitted: FittedTree) -> Text:
    root = explain_split(fitted, 0)
    return Joined(entropy_formula(root.group), verdict(root), between=". ")


def tree_section(fitted: FittedTree) -> Section:
    # These import matplotlib, which a run that only prints text should not wait for.
    from engine.features.tree.regions import regions_chart
    from engine.features.tree.size_selection import offer, sizes_chart
    from engine.features.tree.tree_chart import page_chart

    tree = fitted.tree
    sizes = None if fitted.settings.chosen_depth is None else error_by_size(fitted)
    blocks: list[Block | None] = [
        *_sentences(fitted),
        page_chart(tree),
        rules_grid(tree, fitted.costs, first_rules(tree, _MOST_RULES)),
        rules_listing(tree, fitted.costs) if tree.leaves > _MOST_RULES else None,
        importance_grid(tree) if tree.importances else None,
        regions_chart(fitted),
        _root_sentence(fitted),
        gains_grid(explain_split(fitted, 0)),
        spread_sentence(fitted),
        folds_grid(fitted, _MOST_FOLDS) if fitted.method == "cv" else None,
        *((offer(sizes), sizes_chart(sizes)) if sizes else ()),
    ]
    return Section("tree", Text("Decision tree"), [block for block in blocks if block is not None])
