"""The account of rows in the JSON."""

from engine.analysis import Analysis
from engine.data.account import account_of
from engine.features.json_values import Json


def rows_json(analysis: Analysis) -> Json:
    """For a tree, of the rows that it was grown on, whichever were used to test it."""
    assert analysis.evaluation
    account = analysis.account
    if (tree := analysis.tree) and analysis.prepared and account:
        subjects = account.subjects if account.used == tree.rows_used else None
        account = account_of(analysis.prepared, tree.data.left_out, tree.data.cases, subjects)
    if account is None:
        cases = analysis.evaluation.shown.matrix.cases
        return {"used": cases, "skipped": 0, "filtered": 0, "cases": cases, "subjects": None, "reasons": []}
    counts = {key: getattr(account, key) for key in ("used", "skipped", "filtered", "cases", "subjects")}
    reasons = [{"cause": one.cause, "rows": one.rows, "text": str(one.reason)} for one in account.removals]
    return counts | {"reasons": reasons}
