"""Where the table is in Weka's files: its printed predictions, and its ARFF data sets."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

SECTION = "=== "
_PREDICTIONS = re.compile(r"\s*inst#[,;\t ]")
_ATTRIBUTE = re.compile(r"""(?i)\s*@attribute\s+(?:'(.*?)'|"(.*?)"|([^\s{]+))""")


@dataclass(frozen=True)
class WekaTable:
    header_line: int
    lines: Sequence[str]  # the first ones that are made of cells
    names: list[str] | None = None  # ARFF declares them one a line, above the line "@data"


def find_weka_table(lines: Sequence[str]) -> WekaTable | None:
    for at, line in enumerate(lines):
        if _PREDICTIONS.match(line):
            ends = (end for end in range(at, len(lines)) if lines[end].startswith(SECTION))
            return WekaTable(at + 1, lines[at : next(ends, None)])
        if line.strip().casefold() == "@data":
            names = ["".join(found.groups("")) for found in map(_ATTRIBUTE.match, lines[:at]) if found]
            return WekaTable(at + 1, [row for row in lines[at + 1 :] if not row.startswith("%")], names or None)
    return None
