"""From the settings of a model to the fitted model. This is the only place that lists the kinds."""

from engine.base.progress import Checkpoint
from engine.data.table import Table
from engine.models.fitted import FittedModel, LearningTask
from engine.models.prevalence import Prevalence
from engine.settings import LogisticSettings, Settings, TreeSettings


def fit_model(
    table: Table,
    settings: Settings,
    test: Table | None,
    previous: FittedModel | None,
    checkpoint: Checkpoint,
    prevalence: Prevalence | None = None,
) -> FittedModel:
    """Fit and validate the model that the settings ask for. A learner may reuse what still holds of `previous`.

    `test` is the test file, if any, and `previous` the model of the last analysis. `checkpoint` reports progress and
    lets the user cancel. With a `prevalence`, the probabilities are adjusted to that share of a class in real use. Each
    learner is imported only when it is needed.
    """
    task = LearningTask(table, settings.setup, settings.costs, test, prevalence)
    learning = settings.learning
    match learning:
        case TreeSettings():
            from engine.models.tree.learning import learn_tree

            return learn_tree(task, learning, previous, checkpoint)
        case LogisticSettings():
            from engine.models.logistic.fitted import learn_logistic

            return learn_logistic(task, learning, previous, checkpoint)
    raise TypeError(f"no learner takes {type(learning).__name__}")
