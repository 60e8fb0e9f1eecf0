"""Writes the C client's calls, and the functions that turn structs into fields and back."""
from collections.abc import Iterator

from . import index
from . import model as m
from .core import array, has_defaults, header, names_of
from .index import comment
from .model import Field, Method, Output, Record
from .schema import BESIDE, METHODS, MOVE

#: The lists that can be a call's `rows`, or one of its other fields.
LISTS = [*index.ITEM_RECORDS, *index.ROW_RECORDS]
#: A struct with more fields than this is listed by two functions, to keep each short.
STEPS_PER_LISTER = 14
READERS = {m.NUMBER: "number_in", m.VECTOR: "vec3_in", m.BOOL: "bool_in", m.INDEX: "index_in"}


def call(method: Method) -> str:
    return (
        f"bool sb_client_{method.name}(sb_client *client, const char *world, const "
        f"sb_{method.row.name} *rows, size_t count, {method.result.c} *results, "
        "sb_client_error *error)"
    )


def reader_name(method: Method) -> str:
    return "sb_read_hits" if method.result.c == "sb_hit" else f"sb_read_{method.name}s"


def reader(method: Method) -> str:
    return (
        f"bool {reader_name(method)}(const sb_value *result, {method.result.c} *results, "
        "size_t count, sb_client_error *error)"
    )


def list_name(record: Record) -> str:
    fields = [*BESIDE.fields, *index.ROW_FIELDS]
    return next((field.name for field in fields if field.item is record), "rows")


def list_maker(record: Record) -> str:
    return f"sb_field sb_{record.name}_rows(const sb_{record.name} *rows, size_t count)"


def public_header() -> Iterator[str]:
    yield comment(
        "///",
        "Rows whose settings are at SB_AUTO. Such fields are not sent, so they get the world's "
        "defaults. A spawn's region is infinite, which stands for the whole world.",
    ) + "\n".join(
        f"sb_{r.name} sb_client_default_{r.name}(void);" for r in LISTS if has_defaults(r)
    )
    yield comment(
        "//",
        "These calls block. `world` may be NULL when the server has only one. Each returns true if "
        "every row was served. When `bad_rows` is set the other rows' results still hold, and a "
        "wrong move is marked SB_INVALID.",
    )
    yield from (f"{comment('///', method.doc)}{call(method)};" for method in METHODS)
    yield comment(
        "///",
        "The field `rows`. A member at SB_AUTO is not sent, and nor is a size, a choice, a list or "
        "a filter at zero, so that a field of the same name beside `rows` holds.",
    ) + "\n".join(f"{list_maker(row)};" for row in index.ROW_RECORDS)
    yield from (f"/// The field `{list_name(r)}`.\n{list_maker(r)};" for r in index.ITEM_RECORDS)
    yield comment(
        "///",
        "Copy the rows of a result, and return true if there are `count` and every one was served. "
        "`sb_read_hits` reads every method whose result is an sb_hit.",
    ) + "\n".join(index.unique(f"{reader(method)};" for method in METHODS))


def unset(field: Field) -> str:
    """The value of a number, or of each in a vector, that stands for the world's default."""
    if not field.default:
        return "0"
    return "SB_AUTO" if field.kind is m.NUMBER else "-HUGE_VAL" if field.default < 0 else "HUGE_VAL"


def is_sent(record: Record, field: Field) -> str:
    """The condition on `row` under which a field is sent, or nothing if it always is."""
    value = "row->" + record.path(field, field.counter if field.most else field.member)
    if field.used_if:
        return f"{value} != SB_AUTO && ({field.used_if} || {value} != {field.default})"
    if field.copies:
        return "row->moving"
    if field.kind in (m.REF, m.QUATERNION):
        return f"{value}.kind != SB_REF_NONE" if field.kind is m.REF else ""
    if field.sent_if or (field.default is None and not field.enum and field.range[0] <= 0):
        return field.sent_if
    if field.kind is m.VECTOR:
        return f"!is_all({value}, {unset(field)})"
    return f"{value} != {unset(field)}"


def as_field(record: Record, field: Field) -> str:
    value = f"row->{record.path(field, field.member)}"
    if field.enum:
        choices = f"{field.enum.name}_names, {len(field.enum.choices)}"
        return f'choice_field("{field.name}", {value}, {choices})'
    if field.most:
        value += f", row->{record.path(field, field.counter)}"
    if field.item:
        return f"sb_{field.item.name}_rows({value})"
    makers = {m.NUMBER: "sb_number", m.VECTOR: "sb_vec3", m.SEED: "sb_integer", m.LEGS: "sb_vec3s"}
    makers |= {m.LAYERS: "sb_integer", m.OBJECT_ID: "sb_integer", m.QUATERNION: "sb_quaternion"}
    return f'{makers.get(field.kind, field.kind.tag)}_field("{field.name}", {value})'


def lister(record: Record) -> str:
    """Lists a struct's fields. The server refuses one that belongs beside the rows, by name."""
    places = [member.name for member in record.members]
    fields = record.all_fields
    steps = []
    for field in sorted(fields, key=lambda f: places.index(record.path(f, f.member).split(".")[0])):
        add = f"fields[count++] = {as_field(record, field)};\n"
        condition = is_sent(record, field)
        steps.append(f"if ({condition}) {{\n{add}}}\n" if condition else add)
    if record.filter:
        steps.append("if (row->filter.dynamics) {\nfields[count++] = dynamics_field();\n}\n")
    lines, rest, more = "".join(steps[:STEPS_PER_LISTER]), "".join(steps[STEPS_PER_LISTER:]), ""
    if rest:
        lines += f"count = list_more_of_{record.name}(row, fields, count);\n"
        more = f"""static size_t list_more_of_{record.name}(const sb_{record.name} *row,
            sb_field *fields, size_t count) {{ {rest}return count; }}\n\n"""
    return f"""{more}static size_t list_{record.name}(const void *rows, size_t index,
        sb_field *fields) {{
        const sb_{record.name} *row = (const sb_{record.name} *)rows + index;
        size_t count = 0;
        {lines}return count; }}"""


def move_outputs() -> Iterator[str]:
    """The outputs that fill an sb_move_result, and which of them a row has a use for."""
    fields = {field.name: field for field in MOVE.fields}
    uses = {
        output.name: "has_dynamics"
        if output.beside
        else f"row->{output.switch}"
        if output.switch
        else " || ".join(f"({is_sent(MOVE, fields[name])})" for name in output.follows)
        for output in METHODS[0].outputs
        if output.kind is m.FLAGS or (output.members and output.kind is not m.COUNT)
    }
    bits = {use: 1 << i for i, use in enumerate(index.unique(filter(None, uses.values())))}
    entries = [f'{{"{name}", {bits.get(use, 0)}}}' for name, use in uses.items()]
    yield array(
        "static const struct { const char *name; unsigned only_for; } move_outputs", entries
    )
    terms = " | ".join(f"({use} ? {bit}U : 0)" for use, bit in bits.items())
    yield f"static unsigned uses_of(const sb_move *row, bool has_dynamics) {{ return {terms}; }}"


def rows() -> Iterator[str]:
    yield from map(names_of, index.unique(f.enum for r in LISTS for f in r.fields if f.enum))
    yield from map(lister, LISTS)
    yield array("static row_lister *const listers", [f"list_{record.name}" for record in LISTS])
    for number, record in enumerate(LISTS):
        name = record.name
        yield f"""{list_maker(record)} {{
            return rows_field("{list_name(record)}", {number}, rows, count); }}"""
        if has_defaults(record):
            values = [
                f".{extra.name} = {extra.default}" for extra in record.extras if extra.default
            ]
            for field in (field for field in record.fields if field.default):
                vector = "{" + ", ".join([unset(field)] * 3) + "}"
                special = {m.VECTOR: vector, m.QUATERNION: "{.w = 1}"}
                values.append(f".{field.name} = {special.get(field.kind, unset(field))}")
            yield f"""sb_{name} sb_client_default_{name}(void) {{
                return (sb_{name}){{{", ".join(values)}}}; }}"""
    for method in (method for method in METHODS if not method.by_hand):
        yield f"""{call(method)} {{
            const sb_value *result = call_rows(client, "{method.name}", world,
                sb_{method.row.name}_rows(rows, count), error);
            return result && {reader_name(method)}(result, results, count, error); }}"""
    yield from move_outputs()


def read_output(output: Output, has_flags: bool) -> str:
    found, into = f'(map, "{output.key}")', f"into->{output.member}"
    if output.kind in (m.FACT, m.BIT):
        if has_flags:
            return f"into->flags |= bool_in{found} ? SB_{output.flag.upper()} : 0;\n"
        return f"into->{output.flag} |= bool_in{found};\n"
    if output.enum:
        names = ", ".join(f'"{choice}"' for choice in output.enum.choices)
        choice = f'choice_in(map, "{output.key}", (const char *const[]){{{names}, NULL}})'
        return f"{into} = (sb_{output.enum.name}){choice};\n"
    if output.kind is m.PLANE:
        return f'{into} = vec3_in(map, "normal");\ninto->distance = number_in(map, "distance");\n'
    if output.kind is m.REF:
        triangle = "NULL" if output.refers_to == "pose" else "&into->triangle"
        kind = f"SB_REF_{output.refers_to.upper()}"
        return f'read_ref(map, "{output.key}", {kind}, &{into}, {triangle});\n'
    if output.kind is m.BITS:
        return f"{into} |= (uint16_t)index_in{found};\n"
    function = "object_in" if output.member == "object" else READERS.get(output.kind)
    return f"{into} = {function}{found};\n" if output.kind in READERS else ""


def filler(struct: str, outputs: list[Output], more: str = "") -> str:
    has_flags = any(member.name == "flags" for member in index.STRUCTS[struct][1])
    lines = "".join(index.unique(read_output(output, has_flags) for output in outputs))
    return f"""static void fill_{struct[len("sb_"):]}(const sb_value *map, {struct} *into) {{
        *into = ({struct}){{0}};
        {lines}{more}}}"""


def results() -> Iterator[str]:
    yield from (filler(f"sb_{items.struct}", list(items.parts)) for items in index.RESULT_LISTS)
    for result in index.RESULTS:
        lists = ""
        for items in index.lists_in(result):
            name, count = items.name, f"into->{items.singular}_count"
            lists += f"""const sb_value *{name} = sb_value_get(map, "{name}");
                for (size_t i = 0; i < sb_value_count({name}) && i < {items.most.value}; i++) {{
                    fill_{items.struct}(sb_value_at({name}, i), &into->{name}[{count}++]); }}\n"""
        yield filler(result.c, [o for o in index.outputs_in(result) if o.key != "visible"], lists)
    for method in (method for method in METHODS if method.result.c == "bool"):
        [answer] = [output.key for output in method.outputs if output.kind is m.FACT]
        name = f"read_{method.name}"
        yield f"""static void {name}(const sb_value *row, void *results, size_t index) {{
            ((bool *)results)[index] = bool_in(row, "{answer}"); }}"""
        yield f"{reader(method)} {{ return read_rows(result, {name}, results, count, error); }}"


def files() -> dict[str, str]:
    return {
        "clients/c/include/slidebox_client_methods.h": header(
            "SLIDEBOX_CLIENT_METHODS_H",
            "Calls that take the core's rows. Include <slidebox_client.h>, which includes this.",
            public_header(),
        ),
        "clients/c/generated/rows.h": header(
            "SB_CLIENT_ROWS_H", "A part of clients/c/rows.c.", rows()
        ),
        "clients/c/generated/results.h": header(
            "SB_CLIENT_RESULTS_H", "A part of clients/c/results.c.", results()
        ),
    }
