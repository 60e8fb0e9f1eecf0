"""Writes the tables of docs/protocol.md, each between its two marks."""
import re
from collections.abc import Iterable
from pathlib import Path

from . import index
from . import model as m
from .model import Enum, Field, Method, Output
from .schema import BESIDE, BODIES, BODY, METHODS, MOVE_FLAGS

PAGE = "docs/protocol.md"
FORMS = {m.ASKED: "", m.ROWS: "R", m.COLUMNS: "C", m.BOTH: "R C"}
PLAIN = (m.NUMBER, m.VECTOR, m.BOOL, m.BIT, m.OBJECT, m.MATERIAL, m.NAME)


def table(head: str, rows: Iterable[list[str]]) -> str:
    lines = [f"| {' | '.join(row)} |".replace("|  ", "| ") for row in rows]
    return "\n".join([f"| {head} |", "|---" * (head.count("|") + 1) + "|", *lines])


def code(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def number(value: float) -> str:
    return f"{value:,f}".rstrip("0").rstrip(".")


def choices(enum: Enum) -> str:
    others = {choice: f" (or `{alias}`)" for choice, alias in enum.aliases.items()}
    return ", ".join(f"`{name}`{others.get(name, '')}" for name in enum.choices)


def owners(methods: list[Method], among: list[Method]) -> str:
    others = [method.name for method in among if method not in methods]
    if len(others) > 1:
        return code(method.name for method in methods)
    return f"all but {code(others)}" if others else "all"


def default(field: Field) -> str:
    if field.default is None:
        return "required"
    if field.enum:
        return code(field.enum.choices[:1])
    low, high = field.range
    is_value = low <= field.default <= high and not (field.most or field.needs)
    return field.default_words or (number(field.default) if is_value else "none")


def packed(column: m.Column) -> str:
    return f"{column.width} " * (column.width > 1) + column.element


def typed(kind: m.Kind) -> str:
    """A kind's name, with its column's type unless the section on columns gives that."""
    if kind in PLAIN:
        return kind.words
    return (
        packed(kind.column) if kind.words == "integer" else f"{kind.words} ({packed(kind.column)})"
    )


def values(field: Field) -> str:
    low, high = field.range
    if field.enum:
        return choices(field.enum)
    if field.most:
        columns = ", ".join(
            packed(column) + f" in `{name}`" * (name != field.name)
            for name, column in field.columns.items()
        )
        most = f"{field.kind.words}, up to {number(field.most.value)}"
        return f"{most} ({columns})" if columns else most
    if low == high:
        return typed(field.kind)
    extent = f"±{number(high)}" if low == -high else f"{number(low)} to {number(high)}"
    return extent if field.kind is m.NUMBER else f"{typed(field.kind)}, {extent}"


def field_row(field: Field, *of: str) -> list[str]:
    return [f"`{field.name}`", *of, values(field), default(field), field.doc]


def output_row(output: Output, *of: str) -> list[str]:
    follows = [output.beside] if output.beside else output.follows
    forms = FORMS[output.forms]
    if follows and forms:
        forms += f", with {' or '.join(code([name]) for name in follows)}"
    value = choices(output.enum) if output.enum else typed(output.kind)
    if output.kind is m.FACT:
        value = f"flag {index.FLAG_BITS[output.flag]}"
    if output.may_be_absent and not output.follows:
        value += f", if {output.flag or 'any'}"
    return [f"`{output.name}`", *of, forms, value, output.doc]


def by_name(rows: Iterable[list[str]]) -> list[list[str]]:
    """Drops repeated rows, and brings those of one name together."""
    kept = index.unique(rows)
    names = [row[0] for row in kept]
    return sorted(kept, key=lambda row: names.index(row[0]))


def field_tables() -> dict[str, str]:
    move = METHODS[0]
    takers = [(f, [e for e in METHODS if takes(e, f)]) for f in [*index.ROW_FIELDS, *BESIDE.fields]]
    items = [
        field_row(f, f"`{of.name}`")
        for of, _ in takers
        if of.item and of is not BODIES
        for f in of.item.fields
    ]
    body = code(field.name for field in BODY.fields)
    head = "values | default | meaning"
    return {
        "fields": table(
            f"field | of | {head}",
            by_name(field_row(f, owners(of, METHODS)) for f, of in takers if of != [move]),
        ),
        "move fields": table(f"field | {head}", (field_row(f) for f, of in takers if of == [move])),
        "items": f"A body has these fields of a move: {body}.\n\n"
        + table(f"field | of | {head}", items),
    }


def result_tables() -> dict[str, str]:
    move, *queries = METHODS
    told = [output.flag for output in move.outputs if output.kind is m.FACT]
    lists = [
        [
            f"`{e.name}`",
            e.only
            or (
                "with " + " or ".join(code([name]) for name in e.follows) if e.follows else "always"
            ),
            e.doc,
        ]
        for e in move.lists
    ]
    outputs = index.unique(o for e in queries for o in e.gives if isinstance(o, Output))
    head = "default | type | meaning"
    return {
        "move": table(f"output | {head}", (output_row(o) for o in move.outputs if not o.part_of)),
        "move flags": table(
            "other bit of `flags` | meaning",
            ([str(flag.bit), flag.doc] for flag in MOVE_FLAGS if flag.name not in told),
        ),
        "lists": table("list | a default | holds", lists),
        "parts": table(f"output | {head}", (output_row(o) for o in move.outputs if o.part_of)),
        "queries": table(
            f"output | of | {head}",
            by_name(
                output_row(o, owners([e for e in queries if o in e.outputs], queries))
                for o in outputs
            ),
        ),
    }


def tables() -> dict[str, str]:
    methods = table("method | for each row", ([f"`{e.name}`", e.doc] for e in METHODS))
    return {"methods": methods, **field_tables(), **result_tables()}


def takes(method: Method, field: Field) -> bool:
    return any(
        (f.name, f.doc) == (field.name, field.doc)
        for f in [*method.row.all_fields, *index.beside(method.row)]
    )


def files() -> dict[str, str]:
    page = Path(PAGE).read_text(encoding="utf-8")
    for name, text in tables().items():
        begin, end = f"<!-- generated: {name} -->\n", "<!-- end -->"
        page, found = re.subn(f"(?s){begin}.*?{end}", lambda _: f"{begin}\n{text}\n\n{end}", page)
        if found != 1:
            raise ValueError(f"{PAGE} must have the mark {begin.strip()} once")
    return {PAGE: page}
