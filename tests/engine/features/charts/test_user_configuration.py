import os
import subprocess
import sys
from pathlib import Path

import pytest

import main
import resources

ROOT = Path(main.__file__).parent
SETTINGS = "text.usetex: True\nlines.linewidth: 9\nsavefig.bbox: tight\nno.such.key: 1\n"
AFTER_STARTING = """
import sys, gui.launch, main
def launch(*_):
    import matplotlib as m
    print(*(key for key in m.rcParams if key != "backend" and m.rcParams[key] != m.rcParamsDefault[key]), end="")
gui.launch.launch = launch
main.main([])
"""


def python(*arguments, cwd, **variables):
    environment = os.environ | {"PYTHONPATH": str(ROOT)} | variables
    done = subprocess.run([sys.executable, *arguments], cwd=cwd, env=environment, capture_output=True, text=True)
    return done.returncode, done.stdout, done.stderr


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("place", ["working folder", "MATPLOTLIBRC"])
def test_the_window_starts_with_matplotlib_s_own_settings(tmp_path, place, encoding):
    (tmp_path / "matplotlibrc").write_text(SETTINGS, encoding)
    where = {"cwd": tmp_path} if place == "working folder" else {"cwd": ROOT, place: str(tmp_path)}
    assert python("-c", AFTER_STARTING, MPLBACKEND="no such backend", **where) == (0, "", "")


def test_an_export_is_the_same_beside_a_matplotlibrc(tmp_path):
    arguments = ["evaluate", str(resources.FOLDER / "examples" / "rain.csv"), "--formats", "png", "--out"]
    assert main.main([*arguments, str(tmp_path / "plain")]) == 0
    (tmp_path / "matplotlibrc").write_text(SETTINGS)
    code, _, errors = python(ROOT / "main.py", *arguments, "beside", cwd=tmp_path, MPLBACKEND="no such backend")
    assert (code, errors) == (0, "")
    plain, beside = ({p.name: p.read_bytes() for p in (tmp_path / name).rglob("*.png")} for name in ("plain", "beside"))
    assert plain and plain == beside
