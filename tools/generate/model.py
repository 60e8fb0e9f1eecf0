"""The terms in which schema.py is written, and what follows from them for every language."""
from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

#: The default of a number that the core derives from the row's other fields.
AUTO = -1.0
#: The forms of a batch that get an output without asking for it.
ASKED, ROWS, COLUMNS, BOTH = range(4)


class Column(NamedTuple):
    """One entry of a packed column: `width` elements of a type, by NumPy's name for it."""

    element: str
    width: int = 1


class Kind(NamedTuple):
    """A type of value. `tag` names its case in the core's sb_field_type or sb_output_type."""

    tag: str
    c: str
    column: Column
    words: str


NUMBER = Kind("number", "double", Column("float64"), "number")
VECTOR = Kind("vector", "sb_vec3", Column("float64", 3), "vector")
CHOICE = Kind("choice", "", Column("uint8"), "choice")
BOOL = Kind("bool", "bool", Column("bool"), "boolean")
#: The index of a body, a row or a pose, or none.
REF = Kind("ref", "sb_ref", Column("uint32"), "integer")
# Of fields only
QUATERNION = Kind("quaternion", "sb_quaternion", Column("float64", 4), "x, y, z, w")
LAYERS = Kind("layers", "uint32_t", Column("uint32"), "integer, or array of names")
OBJECT_ID = Kind("object", "uint32_t", Column("uint32"), "name or [number](#objects)")
SEED = Kind("seed", "uint64_t", Column("uint64"), "integer")
MASK = Kind("mask", "uint32_t", Column("uint32"), "integer, or array of names")
OFF = Kind("off", "uint32_t", Column("uint32"), "array of names, patterns or [numbers](#objects)")
LEGS = Kind("legs", "sb_vec3", Column("float64", 3), "array of vectors")
MAPS = Kind("maps", "", Column("uint8", 0), "array of maps")
# Of outputs only. A kind with no C type has no member of its own.
FLAGS = Kind("flags", "", Column("uint16"), "integer")
FACT = Kind("fact", "", Column("bool"), "boolean")
BITS = Kind("bits", "uint16_t", Column("uint16"), "integer")
BIT = Kind("bit", "", Column("bool"), "boolean")
COUNT = Kind("count", "uint8_t", Column("uint8"), "integer")
INDEX = Kind("index", "uint32_t", Column("uint32"), "integer")
PLANE = Kind("plane", "sb_vec3", Column("float64", 4), "`normal` and `distance`")
GROUND = Kind("ground", "uint8_t", Column("uint8"), "a contact")
OBJECT, MATERIAL, NAME = (
    Kind(tag, "", Column("uint32"), "name") for tag in ("object", "material", "name")
)


class Limit(NamedTuple):
    """The C constant SB_MAX_<NAME>. An integer is a list's length."""

    name: str
    value: float
    doc: str
    public: bool = False


class Flag(NamedTuple):
    name: str
    bit: int
    doc: str = ""
    aliases: Sequence[str] = ()


class Enum(NamedTuple):
    """In C, sb_<name> with the values SB_<PREFIX>_<CHOICE>. The first choice is the default."""

    name: str
    prefix: str
    doc: str
    choices: Sequence[str]
    #: Another spelling that is accepted for a choice.
    aliases: dict[str, str] = {}


class Member(NamedTuple):
    """A member of a C struct."""

    name: str
    type: str
    doc: str = ""
    length: Limit | None = None
    default: str = ""


@dataclass(frozen=True)
class Field:
    name: str
    kind: Kind
    doc: str
    range: tuple[float, float] = (0, 0)
    #: Its default and range are in metres, and scale with the world. Every vector's are.
    metres: bool = False
    #: Of a number, or of each number in a vector. None if it is required, unless a rival is given.
    default: float | None = 0
    #: For the manual, where the default's number would not say it.
    default_words: str = ""
    #: A vector of zeros stands for none, whatever its range.
    may_be_zero: bool = False
    enum: Enum | None = None
    #: The fields that must be given with it, and those that cannot be.
    needs: Sequence[str] = ()
    rivals: Sequence[str] = ()
    #: The C condition on a `row` under which a client sends it, if not "when it is set".
    sent_if: str = ""
    #: The C condition on a `row` without which it has no effect, and is not sent at its default.
    used_if: str = ""
    #: For a list: its longest length, and the singular that begins its columns' names.
    most: Limit | None = None
    singular: str = ""
    #: For a list of maps: their fields.
    item: Record | None = None
    #: It is given beside the rows and never in one. Such a list comes as maps or as columns.
    per_call: bool = False
    #: In an item of a list: the field whose value is its default.
    copies: str = ""

    @property
    def counter(self) -> str:
        return f"{self.singular}_count"

    @property
    def member(self) -> str:
        return "ignored_layers" if self.kind is MASK else self.name

    @property
    def members(self) -> list[Member]:
        named = self.enum or self.item
        c = f"sb_{named.name}" if named else self.kind.c
        if self.most:
            return [Member(self.counter, "uint32_t"), Member(self.name, f"const {c} *", self.doc)]
        if self.kind is MASK:
            return [Member(self.member, c, "A surface counts if it is in any other layer.")]
        auto = f" SB_AUTO is {self.default_words}." if self.default == AUTO else ""
        return [Member(self.name, c, self.doc + auto)]

    @property
    def columns(self) -> dict[str, Column]:
        """The columns that give this field for all the rows of a batch."""
        if self.per_call:
            return {}
        columns = {self.name: self.kind.column}
        if self.item:
            columns = {f"{self.singular}_{f.name}": f.kind.column for f in self.item.fields}
        if self.most:
            columns[self.counter] = Column("uint8" if self.most.value < 256 else "uint16")
        return columns


@dataclass(frozen=True)
class Record:
    """A row, or an item of a list of maps: sb_<name> in C, and <title> in the clients."""

    name: str
    title: str
    #: In the order in which they are checked.
    fields: Sequence[Field]
    #: The order of the struct's first members. Any others follow them.
    order: str = ""
    doc: str = ""
    #: The fields that every row has, as its member `filter`.
    filter: Record | None = None
    #: Members that are no field on the wire.
    extras: Sequence[Member] = ()
    #: A row with one of these fields is also checked by <name>_agrees in core/schema/rows.c.
    can_disagree: Sequence[str] = ()

    @property
    def all_fields(self) -> list[Field]:
        return [*self.fields, *(self.filter.fields if self.filter else ())]

    @property
    def members(self) -> list[Member]:
        own = [member for field in self.fields for member in field.members]
        shared = [Member("filter", "sb_filter")] if self.filter else []
        return in_order([*own, *shared, *self.extras], self.order)

    def path(self, field: Field, member: str) -> str:
        """Reaches one of a field's members from the struct."""
        return member if field in self.fields else f"filter.{member}"

    def bits(self, names: Iterable[str]) -> int:
        places = [field.name for field in self.all_fields]
        return sum(1 << places.index(name) for name in names)


@dataclass(frozen=True)
class Output:
    #: Its name in a result, or in an item of a list.
    key: str
    kind: Kind
    forms: int
    doc: str = ""
    #: The member that it is read from, if that has another name.
    source: str = ""
    #: The flag that a FACT or a BIT tells, or without which any other output is absent.
    flag: str = ""
    #: It is a default only where one of these fields is given.
    follows: Sequence[str] = ()
    #: It is a default only in a batch that has this beside its rows.
    beside: str = ""
    #: An invalid row gets its own position back here.
    echoes: bool = False
    #: The row's member that tells the core whether this is worth finding.
    switch: str = ""
    enum: Enum | None = None
    #: Set by Method for the parts of a list.
    part_of: Items | None = None

    @property
    def name(self) -> str:
        return f"{self.part_of.singular}_{self.key}" if self.part_of else self.key

    @property
    def member(self) -> str:
        return self.source or self.key

    @property
    def members(self) -> list[Member]:
        if self.kind is PLANE:
            return [Member("normal", "sb_vec3", self.doc), Member("distance", "double")]
        c = f"sb_{self.enum.name}" if self.enum else self.kind.c
        doc = (
            "The body, the row or the pose that was met, if any." if self.member == "other" else ""
        )
        return [Member(self.member, c, doc or self.doc)] if c else []

    @property
    def refers_to(self) -> str:
        """For a REF: the kind that it reports."""
        return self.key if self.member == "other" else "pose"

    @property
    def may_be_absent(self) -> bool:
        return self.kind is REF or (bool(self.flag) and self.kind not in (FACT, BIT))


@dataclass(frozen=True)
class Items:
    """A list in a result. Its length is an output, and so is each part of its items."""

    singular: str
    #: An item is sb_<struct> in C, and <title> in the clients.
    struct: str
    title: str
    doc: str
    most: Limit
    parts: Sequence[Output]
    order: str = ""
    count_forms: int = ASKED
    follows: Sequence[str] = ()
    switch: str = ""
    #: For the manual: when it is a default, if a field does not decide that.
    only: str = ""

    @property
    def name(self) -> str:
        return f"{self.singular}s"

    @property
    def outputs(self) -> list[Output]:
        doc = f"The number of {self.name}, at most {self.most.value}."
        count = Output(f"{self.singular}_count", COUNT, self.count_forms, doc, switch=self.switch)
        return [count] + [
            replace(part, part_of=self, follows=self.follows, switch=part.switch or self.switch)
            for part in self.parts
        ]

    @property
    def members(self) -> list[Member]:
        return in_order([member for part in self.parts for member in part.members], self.order)


class Result(NamedTuple):
    """The C type of some methods' results, and its place in the core's sb_result."""

    c: str
    place: str
    doc: str = ""
    order: str = ""
    extras: Sequence[Member] = ()


@dataclass(frozen=True)
class Method:
    name: str
    doc: str
    row: Record
    result: Result
    #: In the order in which they are sent.
    gives: Sequence[Output | Items]
    #: What a caller in C needs to know beyond `doc`.
    c_doc: str = ""
    #: Its runner, its entry point and its call in the C client are written by hand.
    by_hand: bool = False
    #: A row is one ray, so the rows of a batch can walk the world side by side.
    is_ray: bool = False

    @property
    def outputs(self) -> list[Output]:
        return [o for e in self.gives for o in (e.outputs if isinstance(e, Items) else [e])]

    @property
    def lists(self) -> list[Items]:
        return [entry for entry in self.gives if isinstance(entry, Items)]


def in_order(members: Iterable[Member], order: str) -> list[Member]:
    """Keeps the first member of each name, and puts those in `order` before the others."""
    named: dict[str, Member] = {}
    for member in members:
        named.setdefault(member.name, member)
    return [named.pop(name) for name in order.split()] + list(named.values())
