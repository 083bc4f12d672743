"""The command line against tuned scripts, whose answers it must match."""

import math
import sys

from timing.ratios import Ratio

_NAMED = ("--truth", "truth", "--predicted", "predicted", "--score", "score", "--positive", "sick")
# Two-way splits on one-hot columns grow another tree than one branch a category, so it errs on other rows.
_ACCURACY_GAP = 0.05
_SOLVER_GAP = 0.005  # scikit-learn's solver stops early, and it deals other folds


def ten_million(bench):
    ours, named, peer, fastest = _evaluate(bench, 10_000_000, repeats=5)
    yield Ratio("`evaluate`, 10 million rows, against polars and rapidstats", ours.seconds, fastest.seconds, 0.7)
    yield Ratio("The same, peak memory", ours.peak, fastest.peak, 3 / 4, of_memory=True)
    yield Ratio("`evaluate`, 10 million rows, against pandas and scikit-learn", ours.seconds, peer.seconds, 1 / 3)
    yield Ratio("The same, peak memory", ours.peak, peer.peak, 3 / 4, of_memory=True)
    yield Ratio("The same, time with the columns named", named.seconds, peer.seconds, 1 / 3)


def million(bench):
    ours, named, peer, fastest = _evaluate(bench, 1_000_000, repeats=7)
    yield Ratio("`evaluate`, 1 million rows, against polars and rapidstats", ours.seconds, fastest.seconds, 1)
    yield Ratio("`evaluate`, 1 million rows, against pandas and scikit-learn", ours.seconds, peer.seconds, 0.6)
    yield Ratio("The same, with the columns named", named.seconds, peer.seconds, 0.6)


def brazilian(bench):
    files = [bench.file(kind, 1_000_000) for kind in ("brazilian", "screening")]
    excel, clean = bench.in_turns([bench.gabarito("evaluate", file, "--json") for file in files], 7)
    _agree("the Brazilian file's metrics", _model(excel)["metrics"], _model(clean)["metrics"])
    yield Ratio("1 million rows from Brazilian Excel, against the clean file", excel.seconds, clean.seconds, 1.5)


def learn(bench):
    for kind, limit in (("words", 0.4), ("digits", None)):
        file = bench.file(kind, 100_000)
        commands = [bench.gabarito("learn", file, "--target", "class", "--json"), bench.program("peer_learn", file)]
        ours, peer, pruned = bench.in_turns([*commands, [*commands[0], "--method", "pruned"]], 3)
        accuracy = ours.answer["validation"]["metrics"]["accuracy"]["value"]
        _agree("the entropy", ours.answer["entropy"], peer.answer["entropy"], 1e-9)
        _agree("the validated accuracy", accuracy, peer.answer["accuracy"], _ACCURACY_GAP)
        yield Ratio(f"`learn`, values as {kind}, against scikit-learn's tree", ours.seconds, peer.seconds, limit)
        if pruned.answer["validation"]["metrics"]["accuracy"]["value"] < peer.answer["accuracy"]:
            sys.exit("The pruned tree is less accurate than the unpruned peer.")
        yield Ratio("The same, pruned", pruned.seconds, peer.seconds, 1)


def logistic(bench):
    file = bench.file("markers", 100_000)
    learning = bench.gabarito("learn", file, "--target", "class", "--method", "logistic", "--json")
    ours, peer = bench.in_turns([learning, bench.program("peer_logistic", file)], 5)
    _agree("the validated AUC", ours.answer["validation"]["metrics"]["auc"]["value"], peer.answer["auc"], _SOLVER_GAP)
    for name, value in peer.answer["coefficients"].items():
        _agree(name, ours.answer["logistic"]["coefficients"][name]["value"], value, _SOLVER_GAP)
    yield Ratio("`learn --method logistic`, against scikit-learn's", ours.seconds, peer.seconds, 1)


def _evaluate(bench, rows, repeats):
    file = bench.file("screening", rows)
    guessing = bench.gabarito("evaluate", file, "--json")
    scripts = [bench.program(name, file) for name in ("peer_evaluate", "peer_polars")]
    ours, named, *peers = bench.in_turns([guessing, [*guessing, *_NAMED], *scripts], repeats)
    model, classes = _model(ours), ("healthy", "sick")
    _agree("the named columns' results", _model(named), model)
    matrix = [[model["confusion"][true][said] for said in classes] for true in classes]
    for peer in peers:
        _agree("the matrix", matrix, peer.answer["matrix"])
        for metric, value in peer.answer["metrics"].items():
            _agree(metric, model["metrics"][metric]["value"], value, 1e-9)
    return ours, named, *peers


def _model(run):
    (model,) = run.answer["models"].values()
    return model


def _agree(what, ours, theirs, within=None):
    if not (ours == theirs if within is None else math.isclose(ours, theirs, rel_tol=0, abs_tol=within)):
        sys.exit(f"The answers differ on {what}: {ours} against {theirs}")
