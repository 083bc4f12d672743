"""Compares JSON results with the first: `python3 same_numbers.py FIRST.json OTHER.json ...`.

check_bundles.sh uses it to check that the bundles for different systems give the same numbers for the same analysis. It
prints each difference, and exits with 1 if there is any.
"""

import json
import math
import sys
from collections.abc import Iterator
from pathlib import Path

_TOLERANCE = 1e-12  # each system has its own logarithm, which may differ in the last digit


def leaves(value: object, path: str = "") -> Iterator[tuple[str, object]]:
    """Yield each innermost value with its path: {"a": [5, 6]} gives ("/a/0", 5) and ("/a/1", 6)."""
    if isinstance(value, dict | list) and value:
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(inner, f"{path}/{key}")
    else:
        yield path, value


def differences(first: object, second: object) -> list[str]:
    """Describe each path whose two values differ, or that only one result has. Floats may differ by the tolerance."""
    ours, theirs = dict(leaves(first)), dict(leaves(second))
    pairs = ((path, ours.get(path, "absent"), theirs.get(path, "absent")) for path in ours | theirs)
    return [f"{path}: {one!r} against {other!r}" for path, one, other in pairs if not _same(one, other)]


def _same(one: object, other: object) -> bool:
    if isinstance(one, float) and isinstance(other, float):
        return math.isclose(one, other, rel_tol=_TOLERANCE)
    return one == other


if __name__ == "__main__":
    first, *others = (json.loads(Path(name).read_bytes()) for name in sys.argv[1:])
    found = [line for other in others for line in differences(first, other)]
    print(*found, f"{len(dict(leaves(first)))} values in {len(others) + 1} results, {len(found)} differences", sep="\n")
    sys.exit(bool(found))
