"""Files that ship with the program: examples, help, icons and translations."""

from pathlib import Path

FOLDER = Path(__file__).parent
