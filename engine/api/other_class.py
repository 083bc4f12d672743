"""Looking for the other of two classes with --positive, which must not turn a score's ROC curve over.

If a score is the probability of "sick" and the user makes "healthy" the positive class, an AUC of 0.9 would show as
0.1. Such a score is reversed here, so that a low value means positive, and a note tells the user.
"""

from dataclasses import replace

from engine.analysis import Analysis, analyse
from engine.base.findings import Finding, Severity
from engine.base.text import Text
from engine.data.guessing.direction import is_of_other_class
from engine.data.predictions import changing_model
from engine.evaluation.direction import may_run_backwards


def with_scores_turned(analysis: Analysis, earlier_positive: str | None) -> Analysis:
    """Reverse each score that has an AUC under 0.5 and is known to be the score of the other class.

    `may_run_backwards` checks the AUC. `is_of_other_class` tells the score's class from the predictions or its name, or
    else from `earlier_positive`, the class that a saved analysis looked for. Nothing is done unless the file has just
    two classes: `collapsed` means that several were merged into the second.
    """
    evaluation = analysis.evaluation
    cases = evaluation and evaluation.cases
    if not evaluation or not cases or not cases.classes.two_way or cases.classes.collapsed:
        return analysis
    settings = analysis.settings
    notes = []
    for result in filter(may_run_backwards, evaluation.model_results):
        columns = result.model.predictions and result.model.predictions.columns
        if columns and is_of_other_class(cases.table, cases.setup, columns, earlier_positive):
            settings = changing_model(columns, settings, lower_is_positive=not columns.lower_is_positive)
            text = Text(
                "{score:q} pointed to {other:q}, so it is reversed, since {positive:q} is the positive class.",
                score=columns.score,
                other=cases.classes.names[1],
                positive=cases.classes.names[0],
            )
            notes.append(Finding("score_of_other_class", Severity.NOTE, text))
    if not notes:
        return analysis
    # The turned scores are one more guess, and its notes last as long as the columns do.
    guess = replace(analysis, settings=settings, evaluation=None, guessed=True)
    return analyse(analysis.inputs, settings, replace(guess, guess_findings=(*analysis.guess_findings, *notes)))
