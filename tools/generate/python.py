"""Writes the Python client's types and batches."""
from collections.abc import Iterable, Iterator

from . import index
from . import model as m
from .index import BANNER, comment
from .model import Enum, Field, Flag, Output
from .schema import CONTACT_KINDS, FILTER, HIT_FLAGS, INVALID, METHODS, MOVE_FLAGS

FIELD_TYPES = {
    m.NUMBER: "float",
    m.VECTOR: "Vector",
    m.SEED: "int",
    m.BOOL: "bool",
    m.REF: "int",
    m.QUATERNION: "Vector",
    m.OBJECT_ID: "Name | int",
    m.LAYERS: "int | Sequence[Name] | Set[str]",
    m.MASK: "int | Sequence[Name] | Set[str]",
    m.OFF: "Sequence[Name | int] | Set[str]",
    m.LEGS: "Sequence[Vector] | NDArray[Any]",
}
#: By a kind's words.
OUTPUT_TYPES = {
    "number": "float",
    "vector": "list[float]",
    "integer": "int",
    "boolean": "bool",
    "name": "Name",
    "a contact": "Contact",
}
COLUMN_TYPES = {"float64": "Floats", "uint8": "Bytes", "bool": "Facts"}

TYPES_HEAD = f'''# {BANNER}
"""The fields and results of each method. `slidebox.types` has them all."""
from collections.abc import Mapping, Sequence, Set
from enum import IntEnum, IntFlag
from typing import Any, Literal, TypedDict

import numpy as np
from numpy.typing import ArrayLike, NDArray

Vector = Sequence[float] | NDArray[Any]
Arrays = Mapping[str, ArrayLike | None]
Floats = NDArray[np.float64]
Bytes = NDArray[np.uint8]
Facts = NDArray[np.bool_]
#: Bytes if it is not valid UTF-8.
Name = str | bytes
#: Places in the result's `names`.
Names = NDArray[np.uint32]

class CallArguments(TypedDict, total=False):
    world: str | bytes
    hash: str
    deadline_ms: float

class _Envelope(CallArguments, total=False):
    outputs: Sequence[str]

class _Row(TypedDict, total=False):
    id: int | float | str

class Fault(TypedDict):
    code: str
    message: str

class _Result(_Row, total=False):
    #: A wrong row has this and its `id`, and nothing else.
    error: Fault
'''

BATCH_HEAD = f'''# {BANNER}
"""Batches that are not sent yet, for a client's `multi`. A client's own methods are these too.

A keyword holds for each row that does not set it.
"""
from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from . import types as t
from ._calls import Method, in_columns, in_rows
from ._results import Columns, Rows
from ._wire import Call

if TYPE_CHECKING:
    from typing_extensions import Unpack
'''


def klass(head: str, entries: Iterable[tuple[str, str]], doc: str = "") -> str:
    """A class, from each entry's doc and line."""
    body = "".join(f"{comment('    #:', note)}    {line}\n" for note, line in entries)
    return f"class {head}:\n" + (f'    """{doc}"""\n\n' if doc else "") + (body or "    pass\n")


def flag_class(name: str, doc: str, flags: list[Flag]) -> str:
    lines = [(f.doc, " = ".join([f.name, *f.aliases, str(f.bit)]).upper()) for f in flags]
    return klass(f"{name}(IntFlag)", lines, doc)


def literal(enum: Enum) -> str:
    return f"Literal{[*enum.choices, *enum.aliases.values()]}"


def field_entry(field: Field) -> tuple[str, str]:
    if field.item:
        annotation = f"Sequence[{field.item.title}]" + (" | Arrays" if field.per_call else "")
    else:
        annotation = literal(field.enum) if field.enum else FIELD_TYPES[field.kind]
    return field.doc, f"{field.name}: {annotation}"


def result_entries(outputs: Iterable[Output]) -> Iterator[tuple[str, str]]:
    for output in outputs:
        if output.kind is m.PLANE:
            yield from [(output.doc, "normal: list[float]"), ("", "distance: float")]
        else:
            annotation = literal(output.enum) if output.enum else OUTPUT_TYPES[output.kind.words]
            yield output.doc, f"{output.key}: {annotation}"


def column_entry(output: Output) -> tuple[str, str]:
    element = output.kind.column.element
    annotation = COLUMN_TYPES.get(element, f"NDArray[np.{element}]")
    return output.doc, f"{output.name}: {'Names' if output.kind.words == 'name' else annotation}"


def types() -> Iterator[str]:
    yield TYPES_HEAD
    yield flag_class("MoveFlag", "The bits of a move's `flags`.", MOVE_FLAGS)
    yield flag_class("HitFlag", "The bits of `flags` for the other methods.", [*HIT_FLAGS, INVALID])
    kinds = [("", f"{name.upper()} = {i}") for i, name in enumerate(CONTACT_KINDS.choices)]
    yield klass("ContactKind(IntEnum)", kinds, "The values of the column `contact_kind`.")
    for item in index.ITEM_RECORDS:
        yield klass(f"{item.title}(TypedDict, total=False)", map(field_entry, item.fields))
    shared = [*FILTER.fields, *index.beside(FILTER)]
    yield klass("MultiArguments(CallArguments, total=False)", map(field_entry, shared))
    yield "# No row field is required, because each may be given once for the whole call.\n"
    for row in index.ROW_RECORDS:
        own = [field_entry(field) for field in row.all_fields]
        per_call = [field_entry(field) for field in index.beside(row)]
        yield klass(f"_{row.title}(TypedDict, total=False)", own)
        yield klass(f"{row.title}Row(_{row.title}, _Row)", [])
        yield klass(f"{row.title}Arguments(_{row.title}, _Envelope, total=False)", per_call)
    for items in index.RESULT_LISTS:
        yield klass(f"{items.title}(TypedDict)", result_entries(items.parts))
    for method in METHODS:
        own = list(result_entries(output for output in method.outputs if not output.part_of))
        lists = [(items.doc, f"{items.name}: list[{items.title}]") for items in method.lists]
        yield klass(f"{method.name.title()}Result(_Result)", own + lists)
        yield klass(f"{method.name.title()}Columns(TypedDict)", map(column_entry, method.outputs))
    layouts = {
        name: (element, (width,) if width > 1 else ())
        for name, (element, width) in index.column_layouts().items()
    }
    yield f"#: The type and the shape of one entry of each column.\n_COLUMNS = {layouts}\n"
    yield f"#: The arguments that may be columns.\n_CALL_LISTS: list[str] = {index.CALL_LISTS}\n"
    counters = {
        name: field.counter
        for row in index.ROW_RECORDS
        for field in row.all_fields
        for name in field.columns
        if field.most and name != field.counter
    }
    yield f"#: The column that counts each row's items in a list.\n_LIST_COUNTERS = {counters}\n"
    named = {o.name for method in METHODS for o in method.outputs if o.kind.words == "name"}
    yield f"#: The results that hold places in `names`.\n_NAME_COLUMNS = {sorted(named)}\n"
    yield f"_BATCH_METHODS = {[method.name for method in METHODS]}\n"


def batches() -> Iterator[str]:
    yield BATCH_HEAD
    names = []
    for method in METHODS:
        name, row, title = method.name, method.row.title, method.name.title()
        shared = f"**shared: Unpack[t.{row}Arguments]"
        names += [name, f"{name}_columns"]
        yield f'''def {name}(rows: Iterable[t.{row}Row], {shared}) -> Call[Rows[t.{title}Result]]:
    """{method.doc}"""
    return in_rows("{name}", rows, shared)

def {name}_columns(columns: t.Arrays, {shared}) -> Call[Columns[t.{title}Columns]]:
    """`{name}`, with an array for each field."""
    return in_columns("{name}", columns, shared)
'''
    methods = [("", f"{name} = Method({name})") for name in names]
    yield klass("BatchMethods", methods, "The batches, as the methods of a client.")


def files() -> dict[str, str]:
    package = "clients/python/src/slidebox"
    return {
        f"{package}/_schema.py": "\n".join(types()),
        f"{package}/batch.py": "\n".join(batches()),
    }
