"""Arrays as bytes: a line of JSON that describes them, then their contents. Far quicker to read than .npz."""

import json
import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray


def pack(arrays: Mapping[str, NDArray[Any]]) -> bytes:
    header = json.dumps([(name, array.dtype.str, array.shape) for name, array in arrays.items()])
    return b"".join([header.encode(), b"\n", *(array.tobytes() for array in arrays.values())])


def unpack(data: bytes) -> dict[str, NDArray[Any]]:
    arrays, offset = {}, data.index(b"\n") + 1
    for name, kind, shape in json.loads(data[:offset]):
        arrays[name] = np.frombuffer(data, kind, math.prod(shape), offset).reshape(shape).copy()
        offset += arrays[name].nbytes
    return arrays
