"""Sends a call that is past the limits in pieces, and joins their results as the server would.

Without `collide` a row's result depends on no other row, so the bits are those of one call. All of
this works on calls and results as they are on the wire.
"""
import re
from collections.abc import Generator
from typing import Any

import numpy as np

from ._columns import LAYOUTS
from ._errors import Error
from ._schema import _BATCH_METHODS, _LIST_COUNTERS, _NAME_COLUMNS

#: The protocol's limits. A call that is longer than `call_bytes` would lose its connection.
LIMITS = {"call_bytes": 96 * 2**20, "rows": 1_000_000, "batches": 64}

# A world that is reloaded between pieces may not be kept, and the call then starts again.
_MAX_STARTS = 3

Map = dict[str, Any]
#: Yields the arguments of each piece, and is sent its result or thrown its error.
Plan = Generator[Map, Map, Map]


def is_divisible(method: str, arguments: Map) -> bool:
    if method == "multi":
        batches = _batches(arguments)
        return len(batches) > 1 or any(is_divisible(*batch) for batch in batches)
    return method in _BATCH_METHODS and not arguments.get("collide") and _count_rows(arguments) > 1


def has_too_many(method: str, arguments: Map) -> bool:
    batches = _batches(arguments) if method == "multi" else [(method, arguments)]
    rows = sum(_count_rows(each) for _, each in batches)
    return rows > LIMITS["rows"] or len(batches) > LIMITS["batches"]


def in_pieces(method: str, arguments: Map) -> Plan:
    """Sends the two halves, each of which is divided in its turn if it is still too large.

    A call of no rows comes first. It gets the hash, or finds that the fault is not in the rows.
    """
    empty = {**arguments, "batches": []} if method == "multi" else _cut(arguments, 0)[0]
    starts_left = 1 if arguments.get("hash") else _MAX_STARTS
    while True:
        pinned = {**arguments, "hash": (yield empty)["hash"]}
        try:
            return (yield from (_halve_multi if method == "multi" else _halve_batch)(pinned))
        except Error as error:
            starts_left -= 1
            if error.code != "wrong_hash" or not starts_left:
                raise


def _halve_batch(batch: Map) -> Plan:
    middle = _count_rows(batch) // 2
    first, second = _cut(batch, middle)
    return _join((yield first), (yield second), middle)


def _halve_multi(multi: Map) -> Plan:
    batches = multi["batches"]
    if len(batches) > 1:
        halves = [batches[: len(batches) // 2], batches[len(batches) // 2 :]]
    else:
        [(method, batch)] = batches
        middle = _count_rows(batch) // 2
        halves = [[[method, half]] for half in _cut(batch, middle)]
    first = (yield {**multi, "batches": halves[0]})["results"]
    second = (yield {**multi, "batches": halves[1]})["results"]
    results = first + second if len(batches) > 1 else [_join(first[0], second[0], middle)]
    return {"hash": multi["hash"], "results": results}


# Calls. One that is misshapen has no rows or batches here, or is cut with nothing left out, so that
# the server still finds its fault.


def _batches(arguments: Map) -> list[tuple[str, Map]]:
    pairs = arguments.get("batches")
    return [_as_batch(pair) for pair in pairs] if isinstance(pairs, list) else []


def _as_batch(pair: Any) -> tuple[str, Map]:
    is_sound = isinstance(pair, list) and len(pair) == 2 and isinstance(pair[1], dict)
    return (pair[0], pair[1]) if is_sound and pair[0] in _BATCH_METHODS else ("", {})


def _columns(batch: Map) -> Map:
    given = batch.get("columns")
    columns = {k: v for k, v in given.items() if v is not None} if isinstance(given, dict) else {}
    is_sound = all(
        name in LAYOUTS
        and isinstance(data, (bytes, memoryview))
        and _LIST_COUNTERS.get(name, name) in columns
        for name, data in columns.items()
    )
    return columns if is_sound else {}


def _count_rows(batch: Map) -> int:
    if isinstance(batch.get("rows"), list):
        return len(batch["rows"])
    counts = {
        len(data) / LAYOUTS[name].itemsize
        for name, data in _columns(batch).items()
        if name not in _LIST_COUNTERS
    }
    return int(counts.pop()) if len(counts) == 1 else 0


def _cut(batch: Map, row: int) -> tuple[Map, Map]:
    if isinstance(batch.get("rows"), list):
        return {**batch, "rows": batch["rows"][:row]}, {**batch, "rows": batch["rows"][row:]}
    columns = _columns(batch)
    first, second = {}, {}
    for name, data in columns.items():
        entries = row
        if counter := _LIST_COUNTERS.get(name):
            entries = int(np.frombuffer(columns[counter], LAYOUTS[counter], row).sum())
        view, size = memoryview(data), entries * LAYOUTS[name].itemsize
        first[name], second[name] = view[:size], view[size:]
    return {**batch, "columns": first}, {**batch, "columns": second}


# Results


def _join(first: Map, second: Map, first_rows: int) -> Map:
    if "error" in first or "error" in second:  # A batch of a multi fails alone.
        return first if "error" in first else second
    if "rows" in first:
        for row in second["rows"]:
            if "error" in row:
                _renumber(row["error"], first_rows)
        return {**first, "rows": first["rows"] + second["rows"]}
    joined, later = dict(first), dict(second["columns"])
    if "names" in first:
        joined["names"] = list(dict.fromkeys(first["names"] + second["names"]))
        places = {name: place for place, name in enumerate(joined["names"])}
        numbers = np.array([places[name] for name in second["names"]], "<u4")
        for name in later.keys() & _NAME_COLUMNS:
            later[name] = numbers[np.frombuffer(later[name], "<u4")].tobytes()
    joined["columns"] = {name: data + later[name] for name, data in first["columns"].items()}
    for error in second.get("errors", ()):
        _renumber(error, first_rows)
        error["row"] += first_rows
    if "errors" in second:
        joined["errors"] = first.get("errors", []) + second["errors"]
    return joined


def _renumber(error: Map, first_rows: int) -> None:
    error["message"] = re.sub(
        r"^rows\[(\d+)\]", lambda found: f"rows[{int(found[1]) + first_rows}]", error["message"]
    )
