from importlib import import_module
from pkgutil import iter_modules

from engine.evaluation import metrics
from engine.features.overview.metrics import metric_lines


def test_every_metric_that_a_module_defines_is_listed_once(judged):
    modules = [import_module(f"{metrics.__name__}.{module.name}") for module in iter_modules(metrics.__path__)]
    defined = [metric.key for module in modules for metric in getattr(module, "METRICS", ())]
    graded = judged({"y": [0, 1, 2], "p": [0, 1, 2]}).shown
    listed = [line.metric.key for line in metric_lines(graded, any_costs=True)]
    of_one_field = [key for key, metric in metrics.METRICS.items() if metric.only_in]
    assert sorted(defined) == sorted(listed + of_one_field)
