"""The installed copy, the seeded files, and whole processes timed in turns.

This process stays small and imports no NumPy, because a child's peak memory starts from its parent's.
"""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import time
import venv
from dataclasses import dataclass
from pathlib import Path
from statistics import median

PROJECT = Path(__file__).resolve().parents[3]
PROGRAMS = Path(__file__).resolve().parent / "programs"
# They pin NumPy's linear algebra to an older processor, which would slow the peers.
_UNSET = ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE", "PYTHONPATH")


@dataclass(frozen=True)
class Run:
    seconds: float
    peak: float  # resident bytes
    output: str = ""

    @property
    def answer(self):
        return json.loads(self.output)


class Bench:
    def __init__(self, scratch: Path, repeats: int | None):
        self.scratch, self._repeats = scratch.resolve(), repeats
        self._copy = self.scratch / "installed"
        self._environment = {name: value for name, value in os.environ.items() if name not in _UNSET}
        self._environment.setdefault("QT_QPA_PLATFORM", "offscreen")
        self._environment |= {"LANGUAGE": "en", "XDG_CONFIG_HOME": str(self._copy / "preferences")}
        self._environment |= {"XDG_DATA_HOME": str(self._copy / "data")}

    def install(self):
        """The project as a wheel, with bytecode, beside the running environment's dependencies."""
        venv.create(self._copy, clear=True, symlinks=True)
        source, python = self._copy / "source", self._copy / "bin" / "python"
        for folder in ("engine", "gui", "resources"):  # building in place would litter the source tree
            shutil.copytree(PROJECT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__"))
        for file in ("main.py", "pyproject.toml", "README.md"):
            shutil.copy(PROJECT / file, source)
        pip = [sys.executable, "-m", "pip", "--python", python, "--disable-pip-version-check"]
        subprocess.run([*pip, "install", "--quiet", "--no-deps", "--compile", source], check=True)
        dependencies = sysconfig.get_path("purelib")
        (next(self._copy.glob("lib/*/site-packages")) / "dependencies.pth").write_text(dependencies)

    def file(self, kind, size):
        maker = PROGRAMS / "make_file.py"
        path = self.scratch / f"{kind}-{size}-{hashlib.sha256(maker.read_bytes()).hexdigest()[:8]}.csv"
        if not path.exists():
            subprocess.run([sys.executable, maker, kind, str(size), path.with_suffix(".part")], check=True)
            path.with_suffix(".part").rename(path)
        return path

    def gabarito(self, *arguments):
        return [self._copy / "bin" / "gabarito", *arguments]

    def program(self, name, *arguments):
        return [self._copy / "bin" / "python", PROGRAMS / f"{name}.py", *arguments]

    def run(self, command):
        with tempfile.TemporaryFile("w+", encoding="utf-8") as output, tempfile.TemporaryFile("w+") as errors:
            started = time.perf_counter()
            process = subprocess.Popen(command, stdout=output, stderr=errors, env=self._environment, cwd=self.scratch)
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - started
            process.returncode = os.waitstatus_to_exitcode(status)
            output.seek(0)
            errors.seek(0)
            if process.returncode:
                sys.exit(f"{' '.join(map(str, command))} failed:\n{errors.read()}")
            return Run(seconds, usage.ru_maxrss * 1024, output.read())

    def in_turns(self, commands, repeats, read=lambda run: run):
        """Each command's median. They take turns, so that a slow spell of the machine falls on all alike."""
        rounds = [[read(self.run(command)) for command in commands] for _ in range(self._repeats or repeats)]
        return [
            Run(median(run.seconds for run in runs), median(run.peak for run in runs), runs[0].output)
            for runs in zip(*rounds, strict=True)
        ]
