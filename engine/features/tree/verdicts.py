"""These sentences say why a node splits as it does, why it is a leaf, and why it answers what it does.

`explanation.best` lists the splits that tie for first place at one node of a decision tree, and is empty if none may
be made. ID3 ranks splits by information gain. The pruned learner ranks them by gain ratio, and only its splits have
`weighed`, which holds that ratio and a price. Pruning follows minimum description length: a split saves its gain times
its cases, in bits, and its price is the bits needed to describe it. A split that does not lower the user's costs must
save PRICE_OF_RANKING times its price. `by_hand` means that the user, and not the learner, made this node what it is.
"""

import numpy as np

from engine.base.number_format import Number
from engine.base.text import Joined, Text
from engine.models.tree.pruning import PRICE_OF_RANKING
from engine.models.tree.split_explanation import SplitExplanation


def verdict(explanation: SplitExplanation) -> Text:
    """Say which attribute won at a node and why or, at a leaf, why it stops and what it answers."""
    asked = explanation.fitted.tree.split_attribute(explanation.node)
    best = explanation.best
    if asked is None:
        return Joined(_why_a_leaf(explanation), _why_this_answer(explanation))
    if not best:
        return Text("You split on {name:q}.", name=asked.name)
    winner = best[0].attribute.name
    names = [candidate.attribute.name for candidate in best]
    if weighed := best[0].weighed:
        if explanation.by_hand and asked.name != winner:
            return Text("You split on {name:q}. The best gain ratio is in {winner:q}.", name=asked.name, winner=winner)
        tie = Text("{names:q} tie, so the leftmost column is taken.", names=names) if len(best) > 1 else None
        return Joined(
            Text("{winner:q} wins, with a gain ratio of {ratio:ratio}.", winner=winner, ratio=weighed.ratio), tie
        )
    if explanation.by_hand and asked.name != winner:
        return Text("You split on {name:q}. The greatest gain is in {winner:q}.", name=asked.name, winner=winner)
    if best[0].gain == 0:
        return Text(
            "No attribute gains anything alone, so the leftmost, {winner:q}, is taken: "
            "it may help together with the next question.",
            winner=winner,
        )
    if len(best) > 1:
        return Text(
            "{names:q} tie with a gain of {gain:ratio}. The leftmost column, {winner:q}, wins.",
            names=names,
            gain=best[0].gain,
            winner=winner,
        )
    return Text("{winner:q} wins, with the greatest gain: {gain:ratio}.", winner=winner, gain=best[0].gain)


def why_it_stays(explanation: SplitExplanation) -> Text | None:
    """Explain a split that pruning spared, or that changes no answer."""
    tree = explanation.fitted.tree
    best = explanation.best
    spared = None
    leaves = tree.leaves_under(explanation.node)
    if len(leaves) < 2:
        return None
    if best and best[0].weighed and not explanation.by_hand:
        saved = best[0].gain * explanation.group.size
        price = best[0].weighed.price
        spared = Text("Pruning keeps it: it saves {saved} bits, for a price of {price}.", **_bits(saved, price))
        if saved <= price:
            spared = Text(
                "Alone it saves {saved} bits, for a price of {price}. It stays for the splits beneath it.",
                **_bits(saved, price),
            )
    if (tree.answers[leaves] != tree.answers[leaves[0]]).any():
        return spared
    answer = tree.answer(leaves[0])
    shares = tree.nodes.counts[leaves] / tree.nodes.sizes[leaves, None]
    if (shares == shares[0]).all():
        return Text("All its leaves answer {answer:q}, with the same shares: this split adds nothing.", answer=answer)
    same = Text(
        "All its leaves answer {answer:q}. The split stays because their shares differ, and the scores use them.",
        answer=answer,
    )
    return Joined(spared, same)


def _bits(saved: float, price: float) -> dict[str, Number]:
    return {"saved": Number(round(saved, 1)), "price": Number(round(price, 1))}


def _why_a_leaf(explanation: SplitExplanation) -> Text:
    """Give the first reason that holds: the user's edit, purity, the depth limit, pruning, or no usable split."""
    fitted = explanation.fitted
    best = explanation.best
    depths = (fitted.settings.max_depth, fitted.settings.chosen_depth)
    if explanation.by_hand:
        return Text("You made this node a leaf.")
    if explanation.group.entropy == 0:
        return Text("All its rows have one class, so this is a leaf.")
    if best and (best[0].weighed is None or fitted.tree.nodes.depth[explanation.node] in depths):
        return Text("The limit on depth makes this a leaf.")
    if best and best[0].weighed:
        saved = best[0].gain * explanation.group.size
        price = best[0].weighed.price
        if saved > price and fitted.costs is not None:
            return Text(
                "Pruned for cost: a split on {name:q} would not lower the cost, and its {saved} bits fall short "
                "of the {price} asked of such a split.",
                name=best[0].attribute.name,
                **_bits(saved, PRICE_OF_RANKING * price),
            )
        return Text(
            "Pruned: a split on {name:q} would save {saved} bits for a price of {price}, so it may be luck.",
            name=best[0].attribute.name,
            **_bits(saved, price),
        )
    if any(candidate.allowed for candidate in explanation.candidates):
        return Text("No split gains more than luck would, so this is a leaf.")
    if any(candidate.divides for candidate in explanation.candidates):
        return Text("Every split would leave a branch with too few rows, so this is a leaf.")
    return Text("Its rows are alike in every attribute, so this is a leaf.")


def _why_this_answer(explanation: SplitExplanation) -> Text:
    """Name what chose a leaf's class: a cut-off, the costs, the user's prevalence, or else the leaf's own counts."""
    tree = explanation.fitted.tree
    costs = explanation.fitted.costs
    node = np.array([explanation.node])
    answer = tree.answer(explanation.node)
    counts = explanation.group.counts
    chances = tree.nodes.probabilities(node)[0]
    if tree.cutoff is not None and tree.positive is not None:
        values = {"answer": answer, "label": tree.classes[tree.positive], "chance": float(chances[tree.positive])}
        if answer == values["label"]:
            return Text(
                "It answers {answer:q}: its probability of {label:q}, {chance:ratio}, reaches the cut-off.", **values
            )
        return Text(
            "It answers {answer:q}: its probability of {label:q}, {chance:ratio}, is under the cut-off.", **values
        )
    if costs is not None:
        cost, next_best, next_best_cost = (part[0].item() for part in tree.cost_against_next_best(node, costs))
        return Text(
            "It answers {answer:q}, the cheapest with your costs: that is expected to cost {own} here, "
            "and answering {other:q} {others}.",
            answer=answer,
            own=Number(cost, "rough"),
            other=tree.classes[next_best],
            others=Number(next_best_cost, "rough"),
        )
    if tree.nodes.weights is not None:
        return Text("It answers {answer:q}, the likeliest class at the prevalence of real use.", answer=answer)
    if tree.nodes.smoothing and explanation.group.entropy:
        return Text("It answers {answer:q}, the likeliest class.", answer=answer)
    if counts.count(max(counts)) > 1:
        return Text(
            "Its classes tie. It answers {answer:q}, as the nearest node above that tells them apart does, "
            "or else because that class comes first in the file.",
            answer=answer,
        )
    if explanation.group.entropy == 0:
        return Text("It answers {answer:q}.", answer=answer)
    return Text("It answers {answer:q}, which makes the fewest errors.", answer=answer)
