import json
import os
import subprocess
import sys

import numpy as np
import pytest

import resources

BIOPSIES = resources.FOLDER / "examples" / "invented_biopsies.csv"
SIMD = np.show_config(mode="dicts")["SIMD Extensions"]


def test_learning_leaves_pandas_unloaded():
    """Importing it takes longer than parsing a million rows, and many pyarrow calls do so unasked.

    The test of a plain export checks the same of `evaluate`.
    """
    command = ["learn", BIOPSIES, "--target", "diagnosis"]
    script = "import sys, main; assert main.main(sys.argv[1:]) == 0; assert 'pandas' not in sys.modules"
    run = subprocess.run([sys.executable, "-c", script, *command, "--json"], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr


def test_the_package_and_the_help_load_no_numerical_library():
    script = """
import contextlib, sys, engine, main
with contextlib.suppress(SystemExit):
    main.main(["evaluate", "--help"])
assert not {"numpy", "pyarrow", "scipy", "pandas", "matplotlib", "PySide6"} & set(sys.modules)
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (run.returncode, run.stderr) == (0, "")
    assert "--truth COL" in run.stdout


def test_a_plain_export_loads_neither_scipy_nor_the_writers_of_other_formats(tmp_path):
    script = """
import sys, main
assert main.main(sys.argv[1:]) == 0
assert not {"scipy", "pandas", "reportlab", "pypdf", "xlsxwriter"} & set(sys.modules)
"""
    command = [sys.executable, "-c", script, "evaluate", BIOPSIES, "--json", "--out", tmp_path]
    run = subprocess.run(command, capture_output=True, text=True)
    assert (run.returncode, run.stderr) == (0, "")


def test_a_filter_by_date_loads_no_pandas_and_chardet_unpacks_no_model(saved_as_csv):
    rows = [f"{'yes' if row % 3 else 'no'},{'yes' if row % 2 else 'no'},{row}/01/2025" for row in range(1, 31)]
    file = saved_as_csv("|".join(["true,predicted,date", *rows]))
    script = """
import sys, main
opened = []
sys.addaudithook(lambda event, values: event == "open" and opened.append(str(values[0])))
assert main.main(sys.argv[1:]) == 0
assert "pandas" not in sys.modules
assert not [path for path in opened if path.endswith("models.bin")]
"""
    command = [sys.executable, "-c", script, "evaluate", file, "--json", "--where", "date>=2025-01-11"]
    run = subprocess.run(command, capture_output=True, text=True)
    assert (run.returncode, run.stderr) == (0, "")
    assert json.loads(run.stdout)["rows"]["used"] == 20


@pytest.mark.parametrize("chosen", [{}, {"NPY_ENABLE_CPU_FEATURES": " ".join(SIMD["baseline"])}])
def test_numpy_loads_silently_without_avx512_whether_or_not_the_user_chose_its_features(chosen):
    script = """
import sys, main
assert main.main(sys.argv[1:]) == 0
import numpy
assert "X86_V4" not in numpy.show_config(mode="dicts")["SIMD Extensions"].get("found", [])
"""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("NPY_")} | chosen
    command = [sys.executable, "-c", script, "evaluate", BIOPSIES, "--json"]
    run = subprocess.run(command, capture_output=True, text=True, env=environment)
    assert (run.returncode, run.stderr) == (0, "")


@pytest.mark.parametrize("separator", [";", "\t"])
def test_decimal_commas_are_not_weighed_as_separators(separator, saved_as_csv):
    file = saved_as_csv("true;score|yes;0,9|no;0,6|yes;0,4|no;0,1".replace(";", separator))
    script = "import sys, main; assert main.main(sys.argv[1:]) == 0; assert 'clevercsv' not in sys.modules"
    run = subprocess.run([sys.executable, "-c", script, "evaluate", file, "--json"], capture_output=True, text=True)
    assert (run.returncode, run.stderr) == (0, "")
    (model,) = json.loads(run.stdout)["models"].values()
    assert model["metrics"]["auc"]["value"] == 0.75
