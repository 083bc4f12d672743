import ast
import subprocess
import sys
from pathlib import Path

import pandas as pd

import engine
from resources.packaging.trimming import UNUSED_MODULES

SCRIPT = """
import sys
sys.modules.update(dict.fromkeys(sys.argv[2:]))  # importing any of these fails
import engine
assert engine.evaluate("resources/self_check/results.zsav")["rows"]["used"] == 20
assert engine.tables(sys.argv[1])["rows"].groupby("truth").size().tolist() == [2, 1]
both = engine.evaluate(sys.argv[1], append=sys.argv[1], join=sys.argv[1], id="id", where="day>2025-01-13")
assert both["rows"]["used"] == 4
assert engine.evaluate(sys.argv[1], append=sys.argv[1], models_in="file", id="id")["rows"]["used"] == 3
"""


def statements_in(node):
    """Yield the statements at every depth. Expressions are most of a syntax tree, and hold no import."""
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.expr):
            yield child
            yield from statements_in(child)


def imported_by(path):
    for node in statements_in(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_no_source_file_imports_what_a_bundle_leaves_out():
    root = Path(engine.__file__).parents[1]
    sources = [root / "main.py", *root.glob("engine/**/*.py"), *root.glob("gui/**/*.py")]
    left_out = tuple(f"{module}." for module in UNUSED_MODULES)
    assert [(path, name) for path in sources for name in imported_by(path) if f"{name}.".startswith(left_out)] == []


def test_parquet_spss_and_pandas_work_without_what_a_bundle_leaves_out(tmp_path):
    columns = {"id": [1, 2, 3], "day": ["13/01/2025", "14/01/2025", "15/01/2025"]}
    pd.DataFrame(columns | {"truth": ["a", "a", "b"], "predicted": ["a", "b", "b"]}).to_parquet(tmp_path / "a.parquet")
    command = [sys.executable, "-c", SCRIPT, tmp_path / "a.parquet", *UNUSED_MODULES]
    subprocess.run(command, check=True, cwd=Path(engine.__file__).parents[1])
