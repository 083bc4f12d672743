"""The guard that makes NumPy's linear algebra safe to call when memory is short.

Code that fits or inverts matrices calls this first, so that a lack of memory ends in a message and not in a crash.
"""

from functools import cache

import numpy as np

_BUFFER = 130 * 2**20  # bytes, in the builds that take most


@cache
def reserve_blas_buffer() -> None:
    """Have OpenBLAS take its buffer now, or raise a MemoryError if there is no room for it.

    OpenBLAS takes the buffer at its first call, and hangs or ends the process if it cannot.
    """
    np.empty(_BUFFER, np.uint8)  # raises if there is no room, and is freed at once
    np.linalg.inv(np.eye(3))  # a trivial call, at which OpenBLAS takes that room and keeps it
