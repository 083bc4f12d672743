import numpy as np
import pyarrow as pa

from engine.data.arrays import to_numpy


def test_every_slice_of_booleans_keeps_its_values():
    flags = np.random.default_rng(0).random(20) < 0.5
    array = pa.array(flags)
    for start in range(21):
        for stop in range(start, 21):
            assert to_numpy(array[start:stop]).tolist() == flags[start:stop].tolist()
    assert to_numpy(pa.array([], pa.bool_())).tolist() == []
