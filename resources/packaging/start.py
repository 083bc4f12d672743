"""What a bundle's executables run."""

import os
import sys

from main import main

# PyInstaller gives matplotlib a new folder at each start, and so has it read every font on the machine again.
# Left alone, matplotlib keeps its list in the user's own folder, or in a temporary one if it cannot write there.
os.environ.pop("MPLCONFIGDIR", None)

# The libraries of the bundle must not reach the file manager that "Open folder" starts.
os.environ.pop("LD_LIBRARY_PATH", None)
if "LD_LIBRARY_PATH_ORIG" in os.environ:
    os.environ["LD_LIBRARY_PATH"] = os.environ["LD_LIBRARY_PATH_ORIG"]

sys.exit(main())
