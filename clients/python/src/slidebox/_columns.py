"""NumPy arrays to packed columns and back."""
from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import Error
from ._schema import _COLUMNS, Arrays

_NUMBER = np.dtype("<f8")
_BYTE = np.dtype("u1")
_SEED = np.dtype("<u8")
_SIGNED = ("mask", "layers", "ignore_body")

#: What one entry of each column holds, in calls and in results.
LAYOUTS: dict[str, np.dtype[Any]] = {
    name: np.dtype((np.dtype(element).newbyteorder("<"), shape))
    for name, (element, shape) in _COLUMNS.items()
}


def pack_columns(columns: Arrays) -> dict[str, memoryview]:
    packed = {}
    for name, values in columns.items():
        if values is None:  # It is absent, as in a row.
            continue
        try:
            packed[name] = _pack(_unsigned(values) if name in _SIGNED else values, LAYOUTS[name])
        except KeyError:
            raise Error("bad_request", f"there is no column named {name!r}") from None
        except ValueError as fault:
            raise Error("bad_request", f"columns.{name}: {fault}") from None
    return packed


def _unsigned(masks: ArrayLike) -> NDArray[Any]:
    """A mask such as ~2, or an `ignore_body` of -1, means its low 32 bits, as it does in a row."""
    given = np.asarray(masks)
    if given.dtype.kind != "i":
        return given
    return np.where((given < 0) & (given >= -(2**31)), given.astype(np.int64) + 2**32, given)


def _pack(values: ArrayLike, layout: np.dtype[Any]) -> memoryview:
    given = np.asarray(values)
    # NumPy rounds a list of integers to floats when only some of them are past 2**63.
    if layout == _SEED and given.dtype.kind == "f" and (given >= 0).all():
        if isinstance(values, Sequence) and all(isinstance(seed, int) for seed in values):
            given = np.asarray(values, _SEED)
    if given.dtype.kind not in "biuf":
        raise ValueError(f"it holds {given.dtype}; it must hold numbers")
    if given.shape != (0,) and (given.ndim == 0 or given.shape[1:] != layout.shape):
        wanted = ", ".join(["rows", *map(str, layout.shape)])
        raise ValueError(f"its shape is {given.shape}; it must be ({wanted})")
    with np.errstate(invalid="ignore"):
        array = np.ascontiguousarray(given, layout.base)
    if layout.base != _NUMBER and not np.array_equal(array, given):
        raise ValueError(f"it must hold whole numbers that fit {layout.base}")
    return array.reshape(-1).view(_BYTE).data


def unpack_columns(columns: Mapping[str, bytes]) -> dict[str, NDArray[Any]]:
    """The arrays are copies, so that a game can write to them. An unknown column stays bytes."""
    layouts = ((name, LAYOUTS.get(name, _BYTE)) for name in columns)
    return {
        name: np.frombuffer(columns[name], layout.base).reshape(-1, *layout.shape).copy()
        for name, layout in layouts
    }
