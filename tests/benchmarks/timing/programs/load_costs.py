"""Times a cost file's loading, as costs or as any table of numbers: `load_costs.py FILE costs|table`."""

import json
import sys
import time
from pathlib import Path

from engine.analysis import Inputs, analyse, analyse_table
from engine.data.formats import read_table
from engine.data.loading import open_source
from engine.data.numbers import read_numbers
from engine.data.source import Source
from engine.evaluation.costs.cost_input import costs_from_source
from engine.settings import ModelColumns, Settings, Setup

file = Path(sys.argv[1])
names = file.read_text().partition("\n")[0].split(",")[1:]
cases = Source("cases.csv", ("true,predicted\n" + "".join(f"{name},{name}\n" for name in names) * 4).encode())
before = analyse_table(Inputs(cases), read_table(cases), Settings(setup=Setup("true", (ModelColumns("predicted"),))))

started = time.perf_counter()
if sys.argv[2] == "costs":
    costs = costs_from_source(open_source(file), before.evaluation)
    total = analyse(before.inputs, before.settings.but(costs=costs), before).evaluation.shown.matrix.costs.sum()
else:
    table = read_table(open_source(file))
    total = sum(read_numbers(table, column).values.sum() for column in table.columns[1:])
print(json.dumps({"seconds": time.perf_counter() - started, "total": float(total)}))
