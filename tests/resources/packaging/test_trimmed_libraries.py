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
assert engine.tables(sys.argv[1])["rows"].groupby("truth").size().tolist() == [2, 1]
"""


def test_parquet_and_pandas_work_without_what_a_bundle_leaves_out(tmp_path):
    pd.DataFrame({"truth": ["a", "a", "b"], "predicted": ["a", "b", "b"]}).to_parquet(tmp_path / "a.parquet")
    command = [sys.executable, "-c", SCRIPT, tmp_path / "a.parquet", *UNUSED_MODULES]
    subprocess.run(command, check=True, cwd=Path(engine.__file__).parents[1])
