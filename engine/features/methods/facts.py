"""The record of what was analysed and how, as names and values, so that a reader can repeat the analysis.

A fact is a pair such as ("Positive class", "malignant"). Reports show the facts as a table and the command line prints
them. `shown` is the selected model's result. Its `rule.by` is "answers" if the file's predicted column decides, and
"cutoff" if its score does. `account` counts the rows used, left out and awaiting their outcome. `in_force` lists the
steps that prepared the rows.
"""

from collections.abc import Iterator

import numpy as np

from engine.analysis import Analysis
from engine.base.number_format import Number
from engine.base.text import Joined, Plural, Text
from engine.base.version import VERSION
from engine.data.left_out import describe_removals
from engine.evaluation.model_result import ModelResult, rows_differ
from engine.evaluation.wording import caveat, describe_rule, positive_title, price
from engine.features.blocks import Cell, Grid
from engine.features.overview.matrix import mistake_prices
from engine.features.rows.account import in_force

Fact = tuple[Text, Cell]
_MOST_COSTS_SPELT_OUT = 9


def facts_grid(analysis: Analysis) -> Grid:
    """Return the table that names the files, their checksums, the set-up and the version."""
    evaluation = analysis.evaluation
    inputs = analysis.inputs
    assert evaluation
    facts: list[Fact] = []
    if inputs.source and not analysis.is_typed_in:
        facts += [(Text("File"), inputs.source.name), (Text("Checksum (SHA-256)"), inputs.source.checksum)]
    for number, added in enumerate(inputs.added, 2):
        facts.append((Text("File {number}", number=number), added.name))
        facts.append((Text("Checksum of file {number} (SHA-256)", number=number), added.checksum))
    if analysis.fitted and analysis.fitted.has_test_file and inputs.test_source:
        test = inputs.test_source
        facts += [(Text("Test file"), test.name), (Text("Test file's checksum (SHA-256)"), test.checksum)]
    if new := inputs.new_cases:
        facts += [(Text("File of new cases"), new.name), (Text("New cases' checksum (SHA-256)"), new.checksum)]
    if analysis.fitted:
        facts.append((Text("Validation"), analysis.fitted.tested_on))
    facts += [*setup_facts(analysis), (Text("Gabarito's version"), VERSION)]
    header = (Text("Item"), Text("Value"))
    return Grid("about", Text("About this analysis"), header, facts)


def judged_name(model_result: ModelResult) -> str:
    """Return a model's name, or its score's where it is named after a predicted column that is not being judged."""
    model = model_result.model
    predicted = model.predictions.columns.predicted if model.predictions and not model.is_fitted else None
    is_overruled = model_result.rule.by == "cutoff" and model.name == predicted
    return model.score_name if is_overruled and model.score_name else model.name


def judged(analysis: Analysis) -> Text:
    """Say what was judged against what, and on how many cases."""
    evaluation = analysis.evaluation
    assert evaluation
    cases = evaluation.cases
    matrix = evaluation.shown.matrix
    names = list(map(judged_name, evaluation.model_results))
    count: Text = Plural("{n} case", "{n} cases", matrix.cases)
    if evaluation.classes.positive is not None:
        positives = matrix.true_totals[evaluation.classes.positive]
        label = positive_title(evaluation.shown)
        count = Text("{cases}, {n} of them {label:q}", cases=count, n=positives, label=label)
    else:
        count = Text("{cases} in {n} classes", cases=count, n=sum(map(bool, matrix.true_totals)))
    if cases is None and len(names) > 1:  # whose totals may differ
        name = evaluation.shown.name
        return Text("The confusion matrices of {models:q}. {name:q} has {cases}.", models=names, name=name, cases=count)
    if cases is None:
        return Text("The confusion matrix of {models:q}, with {cases}.", models=names, cases=count)
    if analysis.fitted and len(names) == 1:
        return Text(
            "{model}, on {cases} ({how}).",
            model=analysis.fitted.model.describe().title,
            cases=count,
            how=analysis.fitted.tested_on,
        )
    if rows_differ(evaluation.model_results):
        return Text(
            "{models:q} against {truth:q}, each on the rows that it has. {name:q} has {cases}.",
            models=names,
            truth=cases.setup.truth,
            name=evaluation.shown.name,
            cases=count,
        )
    return Text("{models:q} against {truth:q}, on {cases}.", models=names, truth=cases.setup.truth, cases=count)


def setup_facts(analysis: Analysis) -> Iterator[Fact]:
    """Yield the name and the value of each choice that the results depend on."""
    evaluation = analysis.evaluation
    account = analysis.account
    assert evaluation
    cases = evaluation.cases
    shown = evaluation.shown
    if cases:
        yield Text("True class"), str(cases.setup.truth)
    if evaluation.positive:
        yield Text("Positive class"), evaluation.positive
    if len(evaluation.model_results) > 1 or not cases:
        yield Text("Model"), judged_name(shown)
    yield from _columns(shown)
    yield Text("Decided by"), describe_rule(shown)
    if warning := caveat(shown):
        yield Text("Read with care"), warning
    if shown.matrix.has_own_costs:
        yield Text("Costs"), _costs(shown)
    if steps := in_force(analysis):
        yield Text("Rows and cases"), Joined(*steps, between=". ")
    if account:
        yield Text("Rows used"), Number(account.used, "count")
    if account is None or account.used != shown.matrix.cases:
        yield Text("Cases"), Number(shown.matrix.cases, "count")
    if account and account.awaiting:
        yield Text("Awaiting"), Number(account.awaiting, "count")
    if account and (lost := [removal for removal in account.lost if not removal.awaits]):
        count = sum(removal.rows for removal in lost)
        yield Text("Rows left out"), Text("{n} ({reasons})", n=count, reasons=describe_removals(lost))
    elif cases:
        yield Text("Rows left out"), Number(0, "count")


def stamp(analysis: Analysis) -> Text:
    """Return one line for the foot of a picture that may travel alone, above the files and their checksums."""
    evaluation = analysis.evaluation
    return Joined(
        *in_force(analysis),
        Text("positive class {label:q}", label=positive_title(evaluation.shown))
        if evaluation and evaluation.positive
        else None,
        Text("decided by {rule}", rule=describe_rule(evaluation.shown)) if evaluation else None,
        caveat(evaluation.shown) if evaluation else None,
        f"Gabarito {VERSION}",
        between=" · ",
    )


def _columns(model_result: ModelResult) -> Iterator[Fact]:
    """Yield the file's columns that the model's answers and scores come from. A model fitted here has none."""
    predictions = model_result.model.predictions
    if predictions is None or model_result.model.is_fitted:
        return
    columns = predictions.columns
    if columns.predicted is not None and model_result.rule.by == "answers":
        yield Text("Predicted"), columns.predicted
    if columns.score_columns:
        names = Text("{names}", names=columns.score_columns)
        if columns.is_confidence:
            names = Text("{names} (confidence in the predicted class)", names=names)
        if columns.lower_is_positive:
            names = Text("{names} (lower means positive)", names=names)
        yield Text("Score"), names


def _costs(model_result: ModelResult) -> Text:
    """Spell out the costs for up to three classes: each mistake's, and any right answer's that is not zero."""
    matrix = model_result.matrix
    if matrix.costs.size > _MOST_COSTS_SPELT_OUT:
        return Text("as in the cost matrix")
    prices = {(row, column): price(matrix, row, column) for row, column in np.ndindex(matrix.costs.shape)}
    if len(matrix.names) == 2 and prices[0, 0] == prices[1, 1] == Number(0, "exact"):
        return mistake_prices(model_result)
    charged = [
        Text(
            "{true:q} taken for {predicted:q}: {cost}",
            true=matrix.names[row],
            predicted=matrix.names[column],
            cost=cost,
        )
        if row != column
        else Text("{true:q} rightly answered: {cost}", true=matrix.names[row], cost=cost)
        for (row, column), cost in prices.items()
        if row != column or cost != Number(0, "exact")
    ]
    return Joined(*charged, between="; ")
