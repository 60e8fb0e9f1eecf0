"""Writes the C# binding's structs, which are laid out as C's are, and its methods."""
import re
from collections.abc import Iterable, Iterator
from html import escape

from . import index
from . import model as m
from .c_client import LISTS, reader_name
from .core import has_defaults
from .index import BANNER, comment
from .model import Field, Limit, Member, Method
from .schema import BESIDE, ENUMS, FILTER, LIMITS, METHODS, MOVE_FLAGS


def pascal(name: str) -> str:
    return name.title().replace("_", "")


#: Rows have a suffix, since Unity has a Ray, a Pose and an Input of its own.
TYPES = {
    **{name: pascal(name[len("sb_") :]) for name in index.STRUCTS},
    **{f"sb_{record.name}": f"{pascal(record.name)}Row" for record in LISTS},
    **{e.c: pascal(e.c[len("sb_") :]).removesuffix("Result") + "Result" for e in index.RESULTS},
    **{f"sb_{enum.name}": pascal(enum.name) for enum in ENUMS},
    **{"sb_vec3": "Vec3", "sb_quaternion": "Quat", "sb_ref": "Ref"},
    **{"uint8_t": "byte", "uint16_t": "ushort", "uint32_t": "uint", "uint64_t": "ulong"},
    **{"double": "double", "bool": "bool"},
}
FIELD_MAKERS = {m.BOOL: "bool", m.NUMBER: "number", m.VECTOR: "vec3", m.SEED: "integer"}
IMPORT = "[DllImport({}Library, CallingConvention = CallingConvention.Cdecl)]\n"


def summary(doc: str) -> str:
    text = escape(doc.strip(), quote=False).replace("SB_AUTO", "Core.Auto").replace("NULL", "unset")
    text = re.sub(r"`(\w+)`", lambda name: f"<c>{pascal(name[1])}</c>", text)
    return comment("///", f"<summary>{text}</summary>") if text else ""


def block(head: str, parts: Iterable[str], gap: str = "\n\n") -> str:
    lines = gap.join(parts).splitlines()
    return f"{head}\n{{\n" + "".join(f"    {line}".rstrip() + "\n" for line in lines) + "}"


def constant(limit: Limit) -> str:
    return f"{summary(limit.doc)}public const int Max{pascal(limit.name)} = {limit.value};"


def enums() -> Iterator[str]:
    for enum in ENUMS:
        choices = (f"{pascal(choice)}," for choice in enum.choices)
        yield block(f"{summary(enum.doc)}public enum {pascal(enum.name)}", choices, "\n")
    flags = [f"{summary(flag.doc)}{pascal(flag.name)} = {flag.bit}," for flag in MOVE_FLAGS]
    yield block("[Flags]\npublic enum MoveFlags : ushort", ["None = 0,", *flags], "\n")


def counter_of(member: Member) -> str:
    """The member that holds the length of a list, or nothing for any other member."""
    counters = {f.name: f.counter for f in index.ROW_FIELDS if f.most and "*" in member.type}
    counters |= {e.name: f"{e.singular}_count" for e in index.RESULT_LISTS if member.length}
    return counters.get(member.name, "")


def declarations(member: Member, is_result: bool) -> Iterator[str]:
    """Every field is blittable, so that no runtime converts a struct on its way to C."""
    doc, name, hidden = summary(member.doc), pascal(member.name), f"_{member.name}"
    fixed = "readonly " * is_result
    item = TYPES.get(member.type.removeprefix("const ").removesuffix(" *"))
    count = f"_{counter_of(member)}"
    if member.length:
        yield f"private readonly {item}Array {hidden};"
        span = f"return MemoryMarshal.CreateReadOnlySpan(ref *({item}*)first, {count});"
        getter = block("get", [block(f"fixed (void* first = &{hidden})", [span])])
        yield block(f"{doc}public ReadOnlySpan<{item}> {name}", [getter])
    elif counter_of(member):
        yield f"private IntPtr {hidden};"
        getter = f"readonly get => new PinnedSlice<{item}>({hidden}, (int){count});"
        setter = f"set => ({hidden}, {count}) = (value.Address, (uint)value.Length);"
        yield block(f"{doc}public PinnedSlice<{item}> {name}", [getter, setter], "\n")
    elif "*" in member.type:
        yield f"internal IntPtr {name};"
    elif item == "bool":
        yield f"private {fixed}byte {hidden};"
        both = f"{{ readonly get => {hidden} != 0; set => {hidden} = value ? (byte)1 : (byte)0; }}"
        yield f"{doc}public bool {name} " + (f"=> {hidden} != 0;" if is_result else both)
    else:
        kind = "MoveFlags" if member.name == "flags" else TYPES[member.type]
        yield f"{doc}public {fixed}{kind} {name};"


def struct(c: str, doc: str, members: list[Member]) -> str:
    is_result = c not in {f"sb_{record.name}" for record in index.RECORDS}
    has_filter = any(member.type == f"sb_{FILTER.name}" for member in members)
    counters = set(map(counter_of, members))
    parts: list[str] = []
    for member in members:
        if member.name in counters:
            parts.append(f"private {'readonly ' * is_result}{TYPES[member.type]} _{member.name};")
        else:
            parts += declarations(member, is_result)
    if has_filter:
        parts.append("void IRow.SetDynamics(IntPtr dynamics) => Filter.Dynamics = dynamics;")
    head = f"public {'readonly ' * is_result}unsafe partial struct {TYPES[c]}"
    return block(f'{summary(doc)}[CStruct("{c}")]\n{head}{" : IRow" * has_filter}', parts)


def structs() -> Iterator[str]:
    yield block("public static partial class Core", (constant(e) for e in LIMITS if e.public))
    yield from enums()
    yield from (struct(name, *definition) for name, definition in index.STRUCTS.items())
    for items in index.RESULT_LISTS:
        item = TYPES[f"sb_{items.struct}"]
        names = ", ".join(f"_{i}" for i in range(int(items.most.value)))
        fields = comment("", f"private readonly {item} {names};").replace("\n ", "\n    ").strip()
        yield block(f"internal readonly struct {item}Array", [fields])


def has_batch(method: Method) -> bool:
    return method.is_ray or method is METHODS[0]


def imports() -> Iterator[str]:
    core, client = (IMPORT.format(name) + "public static extern" for name in ("Core", "Client"))
    for record in LISTS:
        name, row = record.name, TYPES[f"sb_{record.name}"]
        yield f"{client} Field sb_{name}_rows(void* rows, nuint count);"
        if has_defaults(record):
            yield f"{core} {row} sb_default_{name}(WorldHandle world);"
            yield f"{client} {row} sb_client_default_{name}();"
    for method in METHODS:
        arguments = "WorldHandle world, void* row, ScratchHandle scratch, void* result"
        yield f"{core} Status sb_world_{method.name}(\n    {arguments});"
        if has_batch(method):
            arguments = arguments.replace("row,", "rows, nuint count,")
            yield f"{core} Status sb_world_{method.name}_batch(\n    {arguments});"
    for reader in index.unique(map(reader_name, METHODS)):
        arguments = "IntPtr result, void* results, nuint count, ClientError* error"
        yield f"{client} byte {reader}(\n    {arguments});"


def types_of(method: Method) -> tuple[str, str, str]:
    return pascal(method.name), TYPES[f"sb_{method.row.name}"], TYPES[method.result.c]


def descriptor(method: Method) -> str:
    name, row, result = types_of(method)
    run = f"Native.sb_world_{method.name}"
    batch = f"{run}_batch" if has_batch(method) else "null"
    return (
        f"public static readonly Method<{row}, {result}> {name} =\n"
        f'    new("{method.name}", {run}, {batch},\n'
        f"        Native.sb_{method.row.name}_rows, Native.{reader_name(method)});"
    )


def world_methods() -> Iterator[str]:
    for record in filter(has_defaults, LISTS):
        required = ", ".join(f"`{field.name}`" for field in record.fields if field.default is None)
        row = TYPES[f"sb_{record.name}"]
        yield summary(f"Has this world's defaults. The caller sets {required}.") + (
            f"public {row} Default{pascal(record.name)}() => "
            f"Native.sb_default_{record.name}(Handle);"
        )
    for method in METHODS:
        name, row, result = types_of(method)
        doc = summary(f"{method.doc} {method.c_doc}")
        yield (
            f"{doc}public {result} {name}(in {row} row, Dynamics? dynamics = null) =>\n"
            f"    Run(Methods.{name}, row, dynamics);"
        )
        if method is not METHODS[0]:  # That of moves, which may collide, is written by hand.
            yield (
                f"{doc}public void {name}(ReadOnlySpan<{row}> rows, Span<{result}> results,\n"
                f"    Dynamics? dynamics = null) => Run(Methods.{name}, rows, results, dynamics);"
            )


def client_methods() -> Iterator[str]:
    for record in filter(has_defaults, LISTS):
        yield summary("Its settings are left to the defaults of the server's world.") + (
            f"public static {TYPES[f'sb_{record.name}']} Default{pascal(record.name)}() => "
            f"Native.sb_client_default_{record.name}();"
        )
    for method in METHODS:
        name, row, result = types_of(method)
        for verb, into, kind, how in ("", "results", "Span", "Call"), (
            "Begin",
            "reply",
            "Reply",
            "Send",
        ):
            yield summary(method.doc + " It returns at once." * bool(verb)) + (
                f"public void {verb}{name}(ReadOnlySpan<{row}> rows, {kind}<{result}> {into},\n"
                f"    in CallOptions options = default) => "
                f"{how}(Methods.{name}, rows, {into}, options);"
            )


def option(field: Field) -> str:
    kind = f"ReadOnlySpan<{TYPES[f'sb_{field.item.name}']}>" if field.item else TYPES[field.kind.c]
    return f"{summary(field.doc)}public {kind} {pascal(field.name)} {{ get; set; }}"


def call_options() -> Iterator[str]:
    """The lists stay pinned until the call is packed."""
    yield from map(option, BESIDE.fields)
    yield f"internal const int BesideCount = {len(BESIDE.fields)};"
    pins, steps = [], []
    for field in BESIDE.fields:
        name = pascal(field.name)
        if field.item:
            pins.append(f"fixed (void* {field.name} = {name})")
            test, made = (
                f"!{name}.IsEmpty",
                f"{field.item.name}_rows({field.name}, (nuint){name}.Length)",
            )
        else:
            yield f'private static readonly IntPtr {name}Name = Utf8.Keep("{field.name}");'
            test, made = (
                f"{name} != default",
                f"{FIELD_MAKERS[field.kind]}_field({name}Name, {name})",
            )
        steps.append(block(f"if ({test})", [f"call.AddBeside(Native.sb_{made});"]))
    body = block("\n".join(pins), [*steps, "call.Finish();"], "\n")
    yield block("internal readonly void AddBesideAndFinish(ref CallBuilder call)", [body])


def methods() -> Iterator[str]:
    yield block("public sealed partial class World", world_methods())
    yield block("public sealed partial class Client", client_methods())
    yield block("public unsafe ref partial struct CallOptions", call_options())
    yield block("internal static unsafe class Methods", map(descriptor, METHODS))
    yield block("internal static unsafe partial class Native", imports())


def source(parts: Iterable[str]) -> str:
    return (
        f"// <auto-generated>\n// {BANNER}\n// </auto-generated>\n#nullable enable\n"
        "#pragma warning disable CS0169, CS0649 // C fills these fields.\n"
        "using System;\nusing System.Runtime.InteropServices;\n\n"
        f"{block('namespace Slidebox', parts)}\n"
    )


def files() -> dict[str, str]:
    return {
        "clients/csharp/generated/Structs.cs": source(structs()),
        "clients/csharp/generated/Methods.cs": source(methods()),
    }
