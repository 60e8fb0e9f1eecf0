"""Writes the core's public structs and its tables."""
from collections.abc import Iterator, Sequence

from . import index
from .index import BANNER, comment
from .model import ASKED, BOTH, COLUMNS, FACT, FLAGS, REF, ROWS, VECTOR
from .model import Enum, Field, Flag, Limit, Member, Method, Output, Record
from .schema import BESIDE, ENUMS, FILTER, HIDDEN_FLAGS, HIT_FLAGS, LIMITS, METHODS, MOVE
from .schema import MOVE_FLAGS

FORMS = {
    ASKED: "",
    ROWS: "SB_AS_ROWS",
    COLUMNS: "SB_AS_COLUMNS",
    BOTH: "SB_AS_ROWS | SB_AS_COLUMNS",
}


def header(guard: str, doc: str, parts: Iterator[str]) -> str:
    body = "\n\n".join(parts)
    return (
        f"// {BANNER}\n{comment('//', doc)}#ifndef {guard}\n#define {guard}\n\n{body}\n\n#endif\n"
    )


def braces(**members: object) -> str:
    """A designated initialiser, without the members that are zero."""
    given = {name: "true" if value is True else value for name, value in members.items() if value}
    return "{" + ", ".join(f".{name} = {value}" for name, value in given.items()) + "}"


def array(declaration: str, items: list[str]) -> str:
    return f"{declaration}[] = {{\n" + "".join(f"{item},\n" for item in items) + "};"


def limit_name(limit: Limit) -> str:
    return f"SB_MAX_{limit.name.upper()}"


def define(limit: Limit) -> str:
    return f"{comment('///', limit.doc)}#define {limit_name(limit)} {limit.value}"


def flag_enum(doc: str, flags: list[Flag]) -> str:
    values = "".join(f"{comment('///', f.doc)}SB_{f.name.upper()} = {f.bit},\n" for f in flags)
    return f"/// {doc}\nenum {{\n{values}}};"


def struct(name: str, doc: str, members: list[Member]) -> str:
    lines = ""
    for member in members:
        length = f"[{limit_name(member.length)}]" if member.length else ""
        lines += f"{comment('///', member.doc)}{member.type} {member.name}{length};\n"
    return f"{comment('///', doc)}typedef struct {name} {{\n{lines}}} {name};"


def has_defaults(record: Record) -> bool:
    return any(field.default for field in record.fields)


def entry_point(method: Method) -> str:
    return (
        f"sb_status sb_world_{method.name}(const sb_world *world, const sb_{method.row.name} *row, "
        f"sb_scratch *scratch, {method.result.c} *result)"
    )


def batch_entry_point(method: Method) -> str:
    return (
        f"sb_status sb_world_{method.name}_batch(const sb_world *world, "
        f"const sb_{method.row.name} *rows, size_t count, sb_scratch *scratch, "
        f"{method.result.c} *results)"
    )


def public_header() -> Iterator[str]:
    yield from (define(limit) for limit in LIMITS if limit.public)
    for enum in ENUMS:
        values = ", ".join(f"SB_{enum.prefix}_{choice}".upper() for choice in enum.choices)
        yield f"/// {enum.doc}\ntypedef enum sb_{enum.name} {{ {values} }} sb_{enum.name};"
    yield flag_enum("The bits of a move's `flags`.", MOVE_FLAGS)
    yield from (struct(name, *definition) for name, definition in index.STRUCTS.items())
    for record in filter(has_defaults, index.RECORDS):
        required = ", ".join(f"`{field.name}`" for field in record.fields if field.default is None)
        yield comment("///", f"Has the world's defaults. The caller sets {required}.") + (
            f"sb_{record.name} sb_default_{record.name}(const sb_world *world);"
        )
    for method in METHODS:
        yield f"{comment('///', f'{method.doc} {method.c_doc}')}{entry_point(method)};"
        if method.is_ray:
            failed = "false" if method.result.c == "bool" else "a miss at fraction 0"
            doc = (
                f"Gives each row the result of sb_world_{method.name}, and is faster. A row that "
                f"fails gets {failed}, and the others are served. "
                "Returns the status of the last failure, if any."
            )
            yield f"{comment('///', doc)}{batch_entry_point(method)};"


def private_header() -> Iterator[str]:
    columns = max(index.first_column(row) for row in index.ROW_RECORDS)
    outputs = max(len(method.outputs) for method in METHODS)
    yield "#include <slidebox.h>"
    yield from (define(limit) for limit in LIMITS if not limit.public)
    yield define(Limit("columns", columns, "The most fields of a method, with its lists' parts."))
    yield define(Limit("outputs", outputs, "The most outputs of one method."))
    yield define(Limit("call_lists", len(index.CALL_LISTS), "The lists beside the rows."))
    yield flag_enum("A result's `facts` beside a move's flags.", HIT_FLAGS + HIDDEN_FLAGS)
    for record in (MOVE, BESIDE):
        fields = ", ".join(f"SB_{record.name}_{f.name}".upper() for f in record.all_fields)
        yield f"/// The places in `sb_{record.name}_fields`.\nenum {{ {fields} }};"
    yield struct("sb_beside", BESIDE.doc, BESIDE.members)
    lists = "".join(f"SB_{items.singular.upper()}_LIST, " for items in index.RESULT_LISTS)
    yield f"/// The places in `sb_item_lists`.\nenum {{ {lists}SB_LIST_COUNT }};"
    rows = "".join(f"sb_{row.name} {row.name};\n" for row in [FILTER, *index.ROW_RECORDS])
    yield (
        "/// A row of any method. A row that has a position begins with it.\n"
        f"typedef union sb_row {{\nsb_vec3 position;\n{rows}}} sb_row;"
    )
    arrays = [
        Member(field.name, field.members[1].type[len("const ") : -len(" *")], length=field.most)
        for field in index.ROW_FIELDS
        if field.most
    ]
    yield struct("sb_row_lists", "Storage for the lists that a row points to.", arrays)
    tables = ", ".join(f"sb_{record.name}_fields" for record in [*index.RECORDS, BESIDE])
    yield f"extern const struct sb_fields {tables};"


def names_of(enum: Enum, more: Sequence[str] = ()) -> str:
    names = [f'"{name}"' for name in [*enum.choices, *more]]
    return array(f"static const char *const {enum.name}_names", names)


def list_spec(record: Record, field: Field) -> str:
    assert field.most
    number = index.CALL_LISTS.index(field.name) if field.per_call else None
    return "&(const sb_list_spec)" + braces(
        count_offset=f"offsetof(sb_{record.name}, {record.path(field, field.counter)})",
        capacity=limit_name(field.most),
        storage=f"offsetof(sb_row_lists, {field.name})" if number is None else number,
        item=field.item and f"&sb_{field.item.name}_fields",
        first_column=field.item and not field.per_call and index.first_column(record, field),
    )


def field_spec(record: Record, field: Field) -> str:
    enum = field.enum
    return braces(
        name=f'"{field.name}"',
        name_length=len(field.name),
        offset=f"offsetof(sb_{record.name}, {record.path(field, field.member)})",
        type=f"SB_FIELD_{field.kind.tag.upper()}",
        is_length=field.metres or field.kind is VECTOR,
        required=field.default is None,
        may_be_zero=field.may_be_zero,
        copies=field.copies and record.bits([field.copies]).bit_length(),
        preset=field.default,
        low=field.range[0],
        high=len(enum.choices) - 1 if enum else field.range[1],
        choices=enum and f"{enum.name}_names",
        counter=field.most and not field.per_call and f'"{field.counter}"',
        list=field.most and list_spec(record, field),
        needs=record.bits(field.needs),
        rivals=record.bits(field.rivals),
    )


def field_tables() -> Iterator[str]:
    for enum in index.unique(f.enum for record in index.RECORDS for f in record.fields if f.enum):
        yield names_of(enum, [enum.aliases.get(choice, choice) for choice in enum.choices])
    for record in [*index.RECORDS, BESIDE]:
        name = record.name
        specs = [field_spec(record, field) for field in record.all_fields]
        yield array(f"static const sb_field_spec {name}_fields", specs)
        table = braces(
            list=f"{name}_fields",
            count=len(specs),
            bytes=f"sizeof(sb_{name})",
            filter_offset=record.filter and f"offsetof(sb_{name}, filter)",
            required=record.bits(f.name for f in record.all_fields if f.default is None),
            presets=record.bits(f.name for f in record.all_fields if f.default),
            agree=record.can_disagree and f"{name}_agrees",
            can_disagree=record.bits(record.can_disagree),
        )
        yield f"const sb_fields sb_{name}_fields = {table};"
        if has_defaults(record):
            extras = "".join(f"row.{e.name} = {e.default};\n" for e in record.extras if e.default)
            yield f"""sb_{name} sb_default_{name}(const sb_world *world) {{
                sb_{name} row;
                sb_fields_preset(&sb_{name}_fields, &row, sb_frame_of(world)->info.units_per_metre);
                {extras}return row; }}"""
    for method in (method for method in METHODS if not method.by_hand):
        yield lone_entry(method)
        if method.is_ray:
            yield ray_batch(method)


def refusal(method: Method, position: str) -> str:
    """The result of a row that failed."""
    echo = f".position = {position}" if any(o.echoes for o in method.outputs) else "0"
    return f"({method.result.c}){{{echo}}}"


def lone_entry(method: Method) -> str:
    """A ray's prepass is free of the work budget, so a lone ray that passes the budget tries it."""
    call = run(method, "row", "&prepass", "result")
    body = f"const sb_outcome outcome = {call};"
    if method.is_ray:
        body = f"""sb_ray_prepass prepass;
            sb_ask_{method.name}(world, row, &prepass);
            sb_outcome outcome = {call};
            if (outcome == SB_ROW_OVER_BUDGET) {{
                sb_scene_ray_prepass(world, &prepass, 1);
                outcome = prepass.is_answered ? {call} : outcome;
            }}"""
    return f"""{entry_point(method)} {{
        if (!passes(&sb_{method.row.name}_fields, 0, row, world, scratch)) {{
            *result = {refusal(method, "row->position")};
            return SB_BAD_REQUEST;
        }}
        {body}
        if (outcome != SB_ROW_DONE) {{ *result = {refusal(method, "row->position")}; }}
        return status_of(outcome, scratch); }}"""


def ray_batch(method: Method) -> str:
    """A wrong row ends its group. The entry point for a lone row then refuses it."""
    finish = run(method, "&rows[i]", "&prepasses[k]", "&results[i]")
    return f"""{batch_entry_point(method)} {{
        sb_status status = SB_OK;
        sb_ray_prepass prepasses[SB_PREPASS_RAYS];
        for (size_t i = 0; i < count;) {{
            size_t sound = 0;
            for (; sound < SB_PREPASS_RAYS && i + sound < count &&
                   passes(&sb_{method.row.name}_fields, 0, &rows[i + sound], world, scratch);
                 sound++) {{
                sb_ask_{method.name}(world, &rows[i + sound], &prepasses[sound]);
            }}
            if (sound == 0) {{
                status = sb_world_{method.name}(world, &rows[i], scratch, &results[i]);
                i++;
            }}
            sb_scene_ray_prepass(world, prepasses, sound);
            for (size_t k = 0; k < sound; k++, i++) {{
                const sb_outcome outcome = {finish};
                if (outcome != SB_ROW_DONE) {{
                    results[i] = {refusal(method, "rows[i].position")};
                    status = status_of(outcome, scratch);
                }}
            }}
        }}
        return status; }}"""


def run(method: Method, row: str, prepass: str, result: str) -> str:
    if method.is_ray:
        return f"sb_finish_{method.name}(world, {row}, {prepass}, scratch, {result})"
    return f"sb_run_{method.name}(world, {row}, scratch, {result})"


def output_spec(method: Method, output: Output) -> str:
    items = output.part_of
    place = f"sb_{items.struct}, " if items else f"sb_result, {index.home(method, output).place}."
    return braces(
        name=f'"{output.name}"',
        name_length=len(output.name),
        offset=output.kind not in (FLAGS, FACT) and f"offsetof({place}{output.member})",
        list=items and f"&sb_item_lists[SB_{items.singular.upper()}_LIST]",
        choices=output.enum and f"{output.enum.name}_names",
        type=f"SB_OUTPUT_{output.kind.tag.upper()}",
        fact=output.flag and f"SB_{output.flag.upper()}",
        default_in=FORMS[output.forms],
        ref_kind=output.kind is REF and f"SB_REF_{output.refers_to.upper()}",
        beside=output.beside and BESIDE.bits([output.beside]),
        echoes=output.echoes,
        follows=method.row.bits(output.follows),
    )


def runner(method: Method) -> str:
    flags = [output.flag for output in method.outputs if output.kind is FACT]
    facts = " | ".join(f"(result->hit.{flag} ? SB_{flag.upper()} : 0U)" for flag in flags)
    call = run(method, f"&row->{method.row.name}", "prepass", f"&result->{method.result.place}")
    return f"""static sb_outcome run_{method.name}(const sb_world *world, const sb_row *row,
            const sb_ray_prepass *prepass, sb_scratch *scratch, sb_result *result) {{
        {"" if method.is_ray else "(void)prepass;"} sb_outcome outcome = {call};
        if (outcome == SB_ROW_DONE) {{ result->facts = {facts}; }}
        return outcome; }}"""


def asker(method: Method) -> str:
    return f"""static void ask_{method.name}(const sb_world *world, const sb_row *row,
            sb_ray_prepass *prepass) {{
        sb_ask_{method.name}(world, &row->{method.row.name}, prepass); }}"""


def want(method: Method, switches: list[str]) -> str:
    lines = ""
    for switch in switches:
        bits = sum(1 << i for i, output in enumerate(method.outputs) if output.switch == switch)
        lines += f"row->{method.row.name}.{switch} = outputs & {bits:#x}U;\n"
    return f"static void want_of_{method.name}(sb_row *row, sb_set outputs) {{\n{lines}}}"


def method_tables() -> Iterator[str]:
    yield from map(names_of, index.unique(o.enum for m in METHODS for o in m.outputs if o.enum))
    lists = [
        braces(
            name=f'"{items.name}"',
            name_length=len(items.name),
            prefix_length=len(f"{items.singular}_"),
            count_offset=f"offsetof(sb_result, move.{items.singular}_count)",
            items_offset=f"offsetof(sb_result, move.{items.name})",
            item_bytes=f"sizeof(sb_{items.struct})",
            capacity=limit_name(items.most),
        )
        for items in index.RESULT_LISTS
    ]
    yield array("const sb_item_list sb_item_lists", lists)
    entries = []
    tables: dict[str, list[str]] = {}
    for method in METHODS:
        name = method.name
        specs = [output_spec(method, output) for output in method.outputs]
        switches = index.unique(o.switch for o in method.outputs if o.switch and method.row is MOVE)
        tables[name] = specs
        # Methods share a table where they can, since the WebAssembly module holds them all.
        owner = next(other for other, table in tables.items() if table[: len(specs)] == specs)
        if owner == name:
            yield array(f"static const sb_output {name}_outputs", specs)
        if not method.by_hand:
            yield runner(method)
        if method.is_ray:
            yield asker(method)
        if switches:
            yield want(method, switches)
        entries.append(
            f'{{"{name}", &sb_{method.row.name}_fields, {owner}_outputs, {len(specs)}, run_{name}, '
            f"{f'want_of_{name}' if switches else 'NULL'}, "
            f"{f'ask_{name}' if method.is_ray else 'NULL'}}}"
        )
    yield array("static const sb_method methods", entries)


def files() -> dict[str, str]:
    return {
        "core/include/slidebox_methods.h": header(
            "SLIDEBOX_METHODS_H",
            "The methods, their rows and their results. Include <slidebox.h>, which includes this.",
            public_header(),
        ),
        "core/schema/generated/types.h": header(
            "SB_SCHEMA_TYPES_H", "The private types that follow from the schema.", private_header()
        ),
        "core/schema/generated/fields.h": header(
            "SB_SCHEMA_FIELDS_H",
            "A part of core/schema/rows.c: the tables of fields, and the public entry points.",
            field_tables(),
        ),
        "core/schema/generated/methods.h": header(
            "SB_SCHEMA_METHODS_H",
            "A part of core/schema/methods.c: the tables of outputs, and each method's runner.",
            method_tables(),
        ),
    }
