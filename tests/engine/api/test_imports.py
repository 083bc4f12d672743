import subprocess
import sys

import pytest

import resources

BIOPSIES = resources.FOLDER / "examples" / "invented_biopsies.csv"


@pytest.mark.parametrize("command", [["evaluate", BIOPSIES], ["learn", BIOPSIES, "--target", "diagnosis"]])
def test_an_analysis_leaves_pandas_unloaded(command):
    """Importing it takes longer than parsing a million rows, and many pyarrow calls do so unasked."""
    script = "import sys, main; assert main.main(sys.argv[1:]) == 0; assert 'pandas' not in sys.modules"
    run = subprocess.run([sys.executable, "-c", script, *command, "--json"], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
