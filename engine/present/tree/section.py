"""The tree's section of a report."""

from engine.present.blocks import Block, Section
from engine.present.tree.layout import top_levels
from engine.present.tree.listings import first_rules, rules_grid, rules_listing
from engine.present.tree.split_explanation import entropy_formula, gains_grid, verdict
from engine.present.tree.validation import costs_sentence, folds_grid, origin_sentence, scores, spread_sentence
from engine.present.tree.wording import tree_summary
from engine.text import Joined, Text
from engine.tree.learning import FittedTree
from engine.tree.size_selection import error_by_size
from engine.tree.split_explanation import explain_split

# What stays readable on a page.
_WIDEST, _DEEPEST, _MOST_RULES, _MOST_FOLDS = 9, 5, 60, 1000


def tree_section(fitted: FittedTree) -> Section:
    # These import matplotlib, which a run that only prints JSON should not wait for.
    from engine.present.tree.size_selection import offer, sizes_chart
    from engine.present.tree.tree_chart import tree_chart

    tree, root = fitted.tree, explain_split(fitted, 0)
    blocks: list[Block] = [
        Joined(tree_summary(tree), origin_sentence(fitted), costs_sentence(fitted)),
        Joined(
            *(Text("{name}: {score}.", name=name, score=score) for name, score in scores(fitted)),
            spread_sentence(fitted),
        ),
        tree_chart(tree, top_levels(tree, _WIDEST, _DEEPEST)),
        rules_grid(tree, first_rules(tree, _MOST_RULES)),
    ]
    if tree.leaves > _MOST_RULES:
        blocks.append(rules_listing(tree))
    blocks += [Joined(entropy_formula(root.group), verdict(root), between=". "), gains_grid(root)]
    if fitted.method == "cv":
        blocks.append(folds_grid(fitted, _MOST_FOLDS))
    if fitted.settings.chosen_depth is not None and (sizes := error_by_size(fitted)) is not None:
        blocks += [offer(sizes), sizes_chart(sizes)]
    return Section("tree", Text("Decision tree"), blocks)
